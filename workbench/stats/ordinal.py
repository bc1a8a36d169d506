"""Ordinal items as cuts of a normal variable, and the search for a correlation that all their kinds share."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints

FAR = 12.0  # stands for an infinite threshold
LARGEST_CORRELATION = 0.9999


def density(x: Floats) -> Floats:
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


class Ordinal:
    """Items with few distinct answers. All are padded to one number of levels; one more means missing."""

    def __init__(self, values: Floats) -> None:
        distinct = [np.unique(answers[~np.isnan(answers)]) for answers in values.T]
        if min(map(len, distinct)) < 2:
            raise Unfittable("An item is constant in these rows. Leave it out.")
        self.sizes = np.array([len(answers) for answers in distinct])
        self.levels = int(self.sizes.max())
        self.codes = np.column_stack([d.searchsorted(a) for d, a in zip(distinct, values.T, strict=True)])
        self.codes[np.isnan(values)] = self.levels
        counts = np.array([np.bincount(codes, minlength=self.levels + 1)[:-1] for codes in self.codes.T])
        below = counts.cumsum(axis=1)[:, :-1] / counts.sum(axis=1, keepdims=True)
        cuts = np.minimum(ndtri(below), FAR)
        self.thresholds = np.pad(cuts, [(0, 0), (1, 1)], constant_values=[(0, 0), (-FAR, FAR)])
        # (item, level, cut): how one answer moves each threshold; a missing answer moves none.
        is_below = np.arange(self.levels)[:, None] <= np.arange(self.levels - 1)
        shifts = (is_below - below[:, None]) * np.where(cuts < FAR, 1 / density(cuts), 0)[:, None]
        shifts *= len(values) / counts.sum(axis=1)[:, None, None]
        self.threshold_influence = np.pad(shifts, [(0, 0), (0, 1), (0, 0)])


def most_likely(derivatives: Callable[[Floats, Ints], tuple[Floats, Floats]], start: Floats) -> Floats:
    """Many correlations at once, by Newton's method within a shrinking bracket.

    ``derivatives(rho, which)`` gives the score and the information of the pairs ``which``.
    """
    rho = np.clip(start, -0.9, 0.9)
    low, high = np.full_like(rho, -LARGEST_CORRELATION), np.full_like(rho, LARGEST_CORRELATION)
    which = np.arange(len(rho))
    for _ in range(100):
        now = rho[which]
        score, information = derivatives(now, which)
        low[which], high[which] = np.where(score > 0, now, low[which]), np.where(score > 0, high[which], now)
        step = now + score / np.maximum(information, 1e-100)
        inside = (low[which] <= step) & (step <= high[which])
        rho[which] = np.where(inside, step, (low[which] + high[which]) / 2)
        which = which[np.abs(rho[which] - now) > 1e-6]
        if not len(which):
            break
    return rho
