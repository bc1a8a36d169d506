"""Spearman correlations: Pearson's of the ranks, with the ranks' own sampling error added."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.stats.arrays import Floats, Ints
from workbench.stats.covariates import Design, observed_scale
from workbench.stats.incomplete import Incomplete
from workbench.stats.pearson import Pearson
from workbench.stats.rows import Rows
from workbench.stats.sandwich import Sandwich, residual_weights, z_changes

# A continuous item's ranks are binned for their sampling error alone, which keeps memory linear in the rows.
_BINS = 128


class Spearman(Sandwich):
    def __init__(self, rows: Rows, pearson: Callable[[Rows], Pearson | Incomplete]) -> None:
        ranks = np.full(rows.values.shape, np.nan)
        self._bins = np.full(rows.values.shape, _BINS, dtype=np.uint8)
        for item, answers in enumerate(rows.values.T):
            answered = ~np.isnan(answers)
            _, level, counts = np.unique(answers[answered], return_inverse=True, return_counts=True)
            midranks = ((counts.cumsum() - counts / 2) / counts.sum())[level]
            ranks[answered, item] = midranks
            self._bins[answered, item] = level if len(counts) <= _BINS else midranks * _BINS
        self._ranked = ranked = pearson(replace(rows, values=ranks))
        design = Design(rows.covariates)
        scale = observed_scale(rows, design)
        super().__init__(ranked.correlation, ranked.answering, design.size, scale, rows, ranked.robust)

    @cached_property
    def precision(self) -> Floats:
        return self._ranked.precision

    @cached_property
    def _shifts(self) -> Floats:
        """(item, bin, p): how an answer, by raising the ranks above it, moves that item's products with residuals."""
        residuals = self._ranked.residuals(slice(None))
        shifts = np.zeros((self.p, _BINS + 1, self.p))
        ones, starts = np.ones(len(residuals)), np.arange(len(residuals) + 1)
        for item, bins in enumerate(self._bins.T):
            counts = np.trim_zeros(np.bincount(bins)[:_BINS], "b")
            sums = (sparse.csc_array((ones, bins, starts), (_BINS + 1, len(bins))) @ residuals)[: len(counts)]
            above = (sums[::-1].cumsum(axis=0)[::-1] - sums / 2) / counts.sum()
            shifts[item, : len(counts)] = (above - counts @ above / counts.sum()) * len(bins) / counts.sum()
        return shifts / self._ranked.scale.sd[:, None, None]

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        half = residual_weights(self.precision, self.p).T @ self._shifts[np.arange(self.p), self._bins[index]]
        return self._ranked.influence(index, first, second) + z_changes(half + half.mT, first, second, self.partial)

    def normal_variance(self) -> Floats:
        return self._ranked.normal_variance()

    def correlation_variance(self) -> Floats:
        return self._ranked.correlation_variance()
