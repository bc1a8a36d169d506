"""Polychoric (for binary items, tetrachoric) correlations, by two-step maximum likelihood."""

from functools import cached_property

import numpy as np
from scipy.special import ndtr, owens_t

from workbench.stats.arrays import Floats, Ints, edge_indices, edge_matrix, row_blocks
from workbench.stats.ordinal import Ordinal, density, most_likely

_IMPOSSIBLE = 1e-15  # rounding error in a cell's probability


def _cells(corners: Floats) -> Floats:
    return np.diff(np.diff(corners, axis=1), axis=2)


def bivariate_cdf(h: Floats, k: Floats, rho: Floats) -> Floats:
    """P(X < h, Y < k) for standard normal variables, by Owen's T function."""
    h, k = np.where(h == 0, 1e-14, h), np.where(k == 0, 1e-14, k)
    spread = np.sqrt(1 - rho**2)
    wedges = owens_t(h, (k - rho * h) / (h * spread)) + owens_t(k, (h - rho * k) / (k * spread))
    return (ndtr(h) + ndtr(k) - (h * k < 0)) / 2 - wedges


class Polychoric:
    """Each two items are estimated from the rows that answer both."""

    def __init__(self, items: Ordinal, start: Floats) -> None:
        self._items = items
        p = len(items.sizes)
        self._pairs = first, second = edge_indices(p)
        self._counts = self._tables()
        # One empty cell would put a 2 × 2 table's correlation at ±1, so it gets half a person.
        binary = (items.sizes[first] == 2) & (items.sizes[second] == 2)
        self._counts[binary, :2, :2] = np.maximum(self._counts[binary, :2, :2], 0.5)
        self._rho = most_likely(self._derivatives, start[first, second])
        self.correlation = edge_matrix(self._rho, p, fill=1)

    def _tables(self) -> Floats:
        (n, p), levels = self._items.codes.shape, self._items.levels
        tables = np.zeros((p * levels, p * levels))
        for block in row_blocks(n, p):
            chosen = (self._items.codes[block, :, None] == np.arange(levels)).reshape(-1, p * levels).astype("f4")
            tables += chosen.T @ chosen
        return tables.reshape(p, levels, p, levels)[self._pairs[0], :, self._pairs[1]]

    def _cell_scores(self, rho: Floats, which: Ints) -> tuple[Floats, Floats, Floats]:
        """Each cell's probability, and the first and minus the second derivative of its logarithm."""
        h = self._items.thresholds[self._pairs[0][which], :, None]
        k = self._items.thresholds[self._pairs[1][which], None, :]
        rho = rho[:, None, None]
        cdf = ndtr(h) * ndtr(k)
        cdf[:, 1:-1, 1:-1] = bivariate_cdf(h[:, 1:-1], k[:, :, 1:-1], rho)
        probability = np.maximum(_cells(cdf), _IMPOSSIBLE)
        rest = 1 - rho**2
        height = np.exp((2 * rho * h * k - h**2 - k**2) / (2 * rest)) / (2 * np.pi * np.sqrt(rest))
        slope = height * (rho / rest + (h * k * (1 + rho**2) - rho * (h**2 + k**2)) / rest**2)
        # A person in a cell that this correlation rules out pulls it back, however the rounding falls.
        score = np.where(probability > _IMPOSSIBLE, _cells(height) / probability, -30 * rho / rest)
        return probability, score, score**2 - _cells(slope) / probability

    def _derivatives(self, rho: Floats, which: Ints) -> tuple[Floats, Floats]:
        probability, score, curvature = self._cell_scores(rho, which)
        counts = self._counts[which]
        ruled_out = ((counts > 0) & (probability <= _IMPOSSIBLE)).any(axis=(1, 2))
        return (counts * score).sum(axis=(1, 2)), np.where(ruled_out, 0, (counts * curvature).sum(axis=(1, 2)))

    @cached_property
    def _table(self) -> Floats:
        """(item, other, level, other's level): one row's influence on each correlation."""
        items, (first, second) = self._items, self._pairs
        _, score, curvature = self._cell_scores(self._rho, np.arange(len(first)))
        together = self._counts.sum(axis=(1, 2))[:, None, None]
        information = np.maximum((self._counts * curvature).sum(axis=(1, 2), keepdims=True) / together, 1e-9)
        table = np.pad(score * len(items.codes) / together, [(0, 0), (0, 1), (0, 1)])
        table -= self._through_thresholds(score, first, second)[:, :, None]
        table -= self._through_thresholds(score.mT, second, first)[:, None, :]
        full = np.zeros((len(items.sizes), len(items.sizes), *table.shape[1:]))
        full[first, second] = table / information
        full[second, first] = (table / information).mT
        return full

    def _through_thresholds(self, score: Floats, item: Ints, other: Ints) -> Floats:
        """How each answer to ``item`` moves the expected score, by moving that item's thresholds."""
        cuts, rho = self._items.thresholds[item, 1:-1, None], self._rho[:, None, None]
        along = np.diff(ndtr((self._items.thresholds[other, None, :] - rho * cuts) / np.sqrt(1 - rho**2)), axis=2)
        slopes = -(np.diff(score, axis=1) * density(cuts) * along).sum(axis=2)
        return np.einsum("elc,ec->el", self._items.threshold_influence[item], slopes)

    def influence(self, index: Ints) -> Floats:
        """(rows, p, p): each row's influence on each correlation."""
        codes, (p, _, size, _) = self._items.codes[index], self._table.shape
        offsets = np.arange(p) * size**2
        return self._table.take((offsets * p + codes * size)[:, :, None] + (offsets + codes)[:, None, :])
