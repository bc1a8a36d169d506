"""Theil's decomposition of the mean squared error (equations 7 and 8 of Williams & Rodriguez)."""

import numpy as np

from workbench.stats.arrays import Floats

PARTS = ("mse", "u_b", "u_v", "u_m")


def ratio(numerator: Floats, denominator: Floats, otherwise: float = np.nan) -> Floats:
    """``numerator / denominator`` where the denominator is positive."""
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise, float)
    return np.divide(numerator, denominator, out=result, where=denominator > 0)


def observed_mean(values: Floats, axis: int = -2) -> Floats:
    """The mean of what is not NaN; NaN, without a warning, where nothing is."""
    seen = ~np.isnan(values)
    return ratio(np.where(seen, values, 0).sum(axis), seen.sum(axis))


def decompose(actual: Floats, predicted: Floats) -> Floats:
    """The ``PARTS`` (first axis) of each column of (…, rows, columns) arrays. Pairs with a NaN are left out."""
    error = actual - predicted
    predicted = np.where(np.isnan(error), np.nan, predicted)
    bias, level = observed_mean(error), observed_mean(predicted)
    mse = observed_mean(error**2)
    predicted -= level[..., None, :]
    spread = observed_mean(predicted**2)
    # (S_P − r S_A)² is the part of the error that a line in the predictions explains. Rounding is no spread.
    covariance = observed_mean(predicted * (error - bias[..., None, :]))
    variance = ratio(covariance**2, np.where(spread > (1e-13 * level) ** 2, spread, 0), 0)
    u_b, u_v = ratio(bias**2, mse, 0), ratio(variance, mse, 0)
    return np.where(np.isnan(mse), np.nan, [mse, u_b, u_v, np.maximum(1 - u_b - u_v, 0)])
