"""Differences between independent groups, from the mean and SD of each group's Fisher z."""

import numpy as np
from scipy.special import ndtri

from workbench.stats.arrays import Floats, edge_indices
from workbench.stats.estimate import Estimate


def fisher_z(estimate: Estimate) -> tuple[Floats, Floats]:
    """Every edge's Fisher z, with no prior or selection, and its sampling variance."""
    edges = edge_indices(estimate.p)
    return np.arctanh(estimate.partial[edges]), estimate.z_variance[edges]


def difference_interval(mean: Floats, sd: Floats) -> tuple[Floats, Floats, Floats]:
    """The first group's partial correlation less the second's, with a 95% interval (Zou, 2007)."""
    partial, reach = np.tanh(mean), ndtri(0.975) * sd
    below, above = partial - np.tanh(mean - reach), np.tanh(mean + reach) - partial
    difference = partial[0] - partial[1]
    return difference, difference - np.hypot(below[0], above[1]), difference + np.hypot(above[0], below[1])


def log_bf_different(mean: Floats, sd: Floats, prior_variance: float) -> Floats:
    """The log Bayes factor of free edges against equal ones, with the groups along the first axis.

    It is the prior density of the differences at zero over their posterior density there.
    """
    precision = 1 / sd**2
    pooled = (precision * mean).sum(0) / precision.sum(0)
    misfit = (precision * (mean - pooled) ** 2).sum(0)
    log_determinant = np.log(precision.sum(0)) - np.log(precision).sum(0)
    prior_log_determinant = np.log(len(mean)) + (len(mean) - 1) * np.log(prior_variance)
    return (misfit + log_determinant - prior_log_determinant) / 2
