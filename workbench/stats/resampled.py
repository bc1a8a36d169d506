"""Summaries of statistics over resamples, which lie along the first axis."""

import numpy as np

from workbench.stats.arrays import Floats

# The shares of cases dropped, and the rule of the CS coefficient (Epskamp, Borsboom & Fried, 2018).
DROPS = np.linspace(0.05, 0.75, 10)
CS_CORRELATION, CS_CERTAINTY = 0.7, 0.95


def middle(draws: Floats) -> Floats:
    """The ends of the middle 95% of the draws."""
    return np.quantile(draws, [0.025, 0.975], axis=0)


def crossing_p_value(differences: Floats) -> Floats:
    """The two-sided p-value of a percentile interval: twice the share of draws on the rarer side of 0."""
    rarer = np.minimum((differences <= 0).sum(0), (differences >= 0).sum(0))
    return np.minimum(2 * (rarer + 1) / (len(differences) + 1), 1)


def correlation_with(original: Floats, draws: Floats) -> Floats:
    """Pearson's correlation along the last axis; NaN where either side is constant."""
    a, b = (values - values.mean(-1, keepdims=True) for values in (original, draws))
    varies = (np.ptp(original, axis=-1) > 1e-12) & (np.ptp(draws, axis=-1) > 1e-12)
    return (a * b).sum(-1) / np.sqrt(np.where(varies, (a**2).sum(-1) * (b**2).sum(-1), np.nan))


def cs_coefficient(correlations: Floats) -> Floats:
    """From (subsamples, drops, …) correlations, the largest drop up to which they stay high. NaN counts as low."""
    holds = (correlations >= CS_CORRELATION).mean(0) >= CS_CERTAINTY
    return np.r_[0, DROPS][np.cumprod(holds, axis=0).sum(0)]
