"""The share of each node's variance that a network explains, and its interval."""

import numpy as np
from scipy.special import fdtr

from workbench.stats.arrays import Floats, Ints
from workbench.stats.predictions import predict_scores
from workbench.stats.theil import observed_mean, ratio


def explained_share(correlation: Floats, precision: Floats) -> Floats:
    """R² of each node's regression under ``precision``, in the data that gave ``correlation``."""
    residual = precision / precision.diagonal()[:, None]
    return np.clip(1 - np.vecdot(residual @ correlation, residual), 0, 1)


def variance_inflation(precision: Floats, scores: Floats, units: Ints) -> Floats:
    """The sampling variance of each R² as the rows show it, over what normal theory expects."""
    errors, totals = (scores - predict_scores(precision, scores)[0]) ** 2, scores**2
    unexplained = ratio(observed_mean(errors), observed_mean(totals))
    influence = np.zeros((units.max() + 1, len(precision)))
    np.add.at(influence, units, np.nan_to_num(errors - unexplained * totals))
    seen = np.mean(influence**2, axis=0) * len(influence) / len(scores) / np.mean(~np.isnan(scores), axis=0) ** 2
    return ratio(seen, 4 * (1 - unexplained) * unexplained**2, 1)


def share_limit(r2: Floats, predictors: Ints | int, n: float, inflation: Floats, above: float) -> Floats:
    """The population R² under which a sample's R² exceeds ``r2`` with probability ``above``.

    The odds of a sample's R² are close to a scaled F (Gurland's approximation). ``inflation`` widens it.
    """
    low, high = np.zeros_like(r2), np.ones_like(r2)
    total, residual = n - 1, np.maximum(n - 1 - predictors, 1e-3)
    observed = r2 / np.maximum(1 - r2, 1e-12)
    for _ in range(30):
        middle = (low + high) / 2
        odds = middle / (1 - middle)
        mean = predictors + total * odds
        freedom = mean**2 / (predictors + total * odds * (odds + 2))
        too_low = 1 - fdtr(freedom / inflation, residual / inflation, observed * residual / mean) < above
        low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
    return low
