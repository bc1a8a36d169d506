"""Polyserial correlations of one ordinal item with continuous variables, by two-step maximum likelihood."""

import numpy as np
from scipy.special import ndtr

from workbench.stats.arrays import Floats, Ints
from workbench.stats.ordinal import Ordinal, density, most_likely


class Polyserial:
    def __init__(self, items: Ordinal, item: int, scores: Floats, start: Floats) -> None:
        """``scores`` (n, m) are the continuous variables' standard scores, with NaN where missing."""
        self._items, self._item, self._scores = items, item, scores
        self._codes = items.codes[:, item]
        self.correlation = most_likely(self._derivatives, start)

    def _terms(self, rho: Floats, which: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        """By row: the score, and how fast it falls with rho, with the lower and upper cut, and with x."""
        x = self._scores[:, which]
        both = (self._codes < self._items.levels)[:, None] & ~np.isnan(x)
        x, level = np.where(both, x, 0), np.where(self._codes < self._items.levels, self._codes, 0)
        cuts = self._items.thresholds[self._item][np.stack([level, level + 1])][:, :, None]
        spread = np.sqrt(1 - rho**2)
        z = (cuts - rho * x) / spread
        side = np.where(z[0] > 0, -1, 1)  # take the difference in the nearer tail
        probability = np.maximum(side * (ndtr(side * z[1]) - ndtr(side * z[0])), 1e-300)
        slopes = density(z) * np.array([-1, 1])[:, None, None] * both / probability
        speed = (rho * cuts - x) / spread**3
        bend = cuts / spread**3 + 3 * rho * speed / spread**2
        score = (slopes * speed).sum(axis=0)
        with_z = slopes * (score + z * speed) / spread
        with_rho = score**2 - (slopes * (bend - z * speed**2)).sum(axis=0)
        return score, with_rho, with_z - slopes * rho / spread**3, (slopes / spread**3 - rho * with_z).sum(axis=0)

    def _derivatives(self, rho: Floats, which: Ints) -> tuple[Floats, Floats]:
        score, information, _, _ = self._terms(rho, which)
        return score.sum(axis=0), information.sum(axis=0)

    def influence(self) -> Floats:
        """(n, m): each row's influence on each correlation, also by way of the thresholds, means and SDs."""
        (n, m), rho = self._scores.shape, self.correlation
        score, information, with_cuts, along_x = self._terms(rho, np.arange(m))
        by_level = (self._codes[:, None] == np.arange(self._items.levels)).T @ with_cuts / n
        through_cuts = self._items.threshold_influence[self._item] @ (by_level[0, 1:] + by_level[1, :-1])
        answered = ~np.isnan(self._scores)
        x = np.where(answered, self._scores, 0)
        through_x = (along_x.sum(axis=0) * x + (along_x * x).sum(axis=0) * (x**2 - answered) / 2) / answered.sum(axis=0)
        return (score - through_cuts[self._codes] + through_x) / np.maximum(information.mean(axis=0), 1e-9)
