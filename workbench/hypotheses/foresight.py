"""What the posterior of a sample that has not been seen will look like."""

from typing import NamedTuple

import numpy as np

from workbench.stats.arrays import Floats, edge_indices, partial_correlations, unit_diagonal
from workbench.stats.posterior import Prior, closed_form
from workbench.stats.wishart import wishart


class Foresight(NamedTuple):
    """Under normal theory, on the scale of Fisher z."""

    se: float  # of an edge's estimate
    slope: float  # of the posterior mean on that estimate
    sd: float  # of the posterior


def foresee(correlation: Floats, n: float, prior: Prior, rng: np.random.Generator) -> Foresight:
    """From the posteriors of enough simulated samples to hold a few thousand edges."""
    p = len(correlation)
    edges = (slice(None), *edge_indices(p))
    samples = unit_diagonal(wishart(correlation, n - 1, rng, (1 + 4_000 // p**2,)))
    z = np.arctanh(partial_correlations(np.linalg.inv(samples))[edges])
    mean, variance, _ = closed_form(samples, n, prior)
    return Foresight((n - p - 1) ** -0.5, (mean[edges] * z).sum() / (z**2).sum(), np.sqrt(variance[edges].mean()))
