"""Normal or ordinal answers with given correlations behind them."""

import math

import numpy as np
from scipy.special import bdtr, ndtri

from workbench.stats.arrays import Floats


def thresholds(levels: int, skew: float) -> Floats:
    """Where to cut a standard normal score so that the answers are binomial, with exactly this skewness."""
    steps = levels - 1
    chance = (1 - skew * math.sqrt(steps / (4 + skew**2 * steps))) / 2
    return ndtri(bdtr(np.arange(steps), steps, chance))


def draw_answers(correlation: Floats, n: int, cuts: Floats | None, rng: np.random.Generator) -> Floats:
    scores = rng.standard_normal((n, len(correlation))) @ np.linalg.cholesky(correlation).T
    return scores if cuts is None else np.searchsorted(cuts, scores) + 1.0
