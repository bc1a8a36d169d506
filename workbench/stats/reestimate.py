"""The maximum-likelihood precision matrix with zeros off a given graph (Algorithm 1 of Williams & Rodriguez)."""

import warnings

import numpy as np

from workbench.errors import ConvergenceWarning
from workbench.stats.arrays import Bools, Floats, identity, invert

TOLERANCE = 1e-8
MAX_SWEEPS = 10_000


def reestimate(correlation: Floats, graph: Bools) -> Floats:
    """The precision matrix that is 0 off ``graph``, and whose inverse equals ``correlation`` on it."""
    from workbench.stats.reestimate_loop import complete_covariance

    p = len(correlation)
    work = np.empty((4, p, p))
    work[:2] = correlation
    gap = complete_covariance(work, np.flatnonzero(graph), TOLERANCE, MAX_SWEEPS)
    if gap > TOLERANCE:
        message = f"Re-estimation stopped with correlations still changing by {gap:.1e} a sweep."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return np.where(np.logical_or(graph, identity(p)), invert(work[1]), 0)
