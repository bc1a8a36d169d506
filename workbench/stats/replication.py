"""The chance that a new sample of the same size selects an edge again.

An edge's selection frequency over resamples overstates it: resamples scatter around the estimate, and an
edge was selected partly because its estimate came out large. So the frequency is used only to locate the
edge's threshold, and the estimate is replaced by its empirical-Bayes posterior, learnt from all the edges.
"""

from contextlib import suppress

import numpy as np
from scipy.special import ndtr, ndtri

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, edge_indices
from workbench.stats.differences import fisher_z
from workbench.stats.estimate import Estimate

_LARGEST_SCORE = 10
_USUAL_THRESHOLD = 3.0
_GRID = np.linspace(-12, 12, 121)
_EM_STEPS = 300


def edge_scores(estimate: Estimate) -> Floats:
    """Every edge's estimate, before any selection or shrinkage, in standard errors."""
    if estimate.n >= estimate.p + 3:
        with suppress(Unfittable):
            z, variance = fisher_z(estimate)
            return z / np.sqrt(variance)
    # There are no partial correlations, and what a penalty selects follows the plain correlations.
    return np.arctanh(estimate.correlation[edge_indices(estimate.p)]) * np.sqrt(estimate.n - 3)


def replication_chances(scores: Floats, weights: Floats, draws: Floats) -> Floats:
    """For each edge with a weight, the chance of its being selected again with the same sign; NaN for the rest.

    ``draws`` holds the weights of the resamples, one in each row.
    """
    chances = np.full(len(weights), np.nan)
    selected = weights != 0
    if not selected.any():
        return chances
    scores, sign = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE), np.sign(weights[selected])
    found = (np.sign(draws[:, selected]) == sign).sum(0)
    threshold = scores[selected] * sign - ndtri((found + 0.5) / (len(draws) + 1))
    # An edge that never fell out shows only a bound on its threshold. The other edges say where it lies.
    always = found == len(draws)
    typical = _USUAL_THRESHOLD if always.all() else np.median(threshold[~always])
    threshold = np.where(always, np.minimum(threshold, typical), threshold)
    power = ndtr(_GRID * sign[:, None] - threshold[:, None])
    chances[selected] = (_posterior(scores)[selected] * power).sum(1)
    return chances


def _posterior(scores: Floats) -> Floats:
    """Each true score's distribution on the grid. The prior mixes a point at 0 with narrow normals, by EM."""
    likelihood = np.exp(-((scores[:, None] - _GRID) ** 2) / 2)
    components = np.vstack([np.abs(_GRID) < 1e-9, np.exp(-2 * (_GRID - _GRID[::5, None]) ** 2)])
    components /= components.sum(1, keepdims=True)
    marginal = likelihood @ components.T
    shares = np.full(len(components), 1 / len(components))
    for _ in range(_EM_STEPS):
        # The floor keeps unused components from underflowing.
        shares = np.maximum(shares * (1 / (marginal @ shares) @ marginal) / len(scores), 1e-30)
    posterior = likelihood * (shares @ components)
    return posterior / posterior.sum(1, keepdims=True)
