"""The exact posterior by Gibbs sampling: for small samples, and as the oracle of the closed form."""

from collections.abc import Iterator

import numpy as np

from workbench.stats.arrays import Floats, outer, partial_correlations
from workbench.stats.posterior import EPSILON, Prior, posterior_centre
from workbench.stats.wishart import wishart_from_inverse

_BURN_IN = 60


def z_draws(
    correlation: Floats, n: float, prior: Prior, rng: np.random.Generator, chains: int, steps: int
) -> Iterator[Floats]:
    """Yield ``steps`` arrays (chains, p, p) of the edges' Fisher z."""
    s, centre, vectors = posterior_centre(correlation, n, prior)
    p = len(s)
    # The chains run in the eigenvectors' basis, with their signs fixed, so column order changes no draw.
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(p)])
    a, b = prior.gibbs_freedom(n)
    precision = np.broadcast_to(np.diag(centre), (chains, p, p))
    for step in range(-_BURN_IN, steps):
        scale = wishart_from_inverse(precision + EPSILON * np.eye(p), b, rng)
        precision = wishart_from_inverse(scale + np.diag(s), a, rng)
        if step >= 0:
            # Flipping an eigenvector leaves the posterior as it is, and rids the draws of most autocorrelation.
            flipped = precision * outer(rng.choice([-1.0, 1.0], (chains, p)))
            yield np.arctanh(partial_correlations(vectors @ flipped @ vectors.T))


def sampled_moments(correlation: Floats, n: float, prior: Prior, seed: int) -> tuple[Floats, Floats]:
    """Each edge's posterior mean and variance of z under normal theory."""
    p = len(correlation)
    chains, steps = max(2, 400 // p), 250
    total, squares = np.zeros((2, p, p))
    for z in z_draws(correlation, n, prior, np.random.default_rng(seed), chains, steps):
        total += z.sum(axis=0)
        squares += (z**2).sum(axis=0)
    mean = (total + total.T) / (2 * chains * steps)
    return mean, (squares + squares.T) / (2 * chains * steps) - mean**2 + np.eye(p)
