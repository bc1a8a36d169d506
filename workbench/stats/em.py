"""Maximum-likelihood second moments of rows with missing cells, by expectation-maximisation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints, invert, outer, row_blocks

TOLERANCE = 1e-6
MAX_STEPS = 3_000
# A variable that the others explain this closely means that the likelihood has no maximum.
_COLLAPSED = 1e6


@dataclass
class _Holes:
    """Rows that miss the same number of cells."""

    rows: Ints  # (r,)
    patterns: Ints  # (u, c): the distinct sets of missing columns
    pattern_of_row: Ints  # (r,)
    covariance: Floats  # (u, c, c): of the missing cells, given the others


class Completion:
    """``scores`` (n, d), of about unit size, with each NaN replaced in place by its expectation."""

    def __init__(self, scores: Floats) -> None:
        missing = np.isnan(scores)
        scores[missing] = 0
        self.scores = scores
        self.missing_count = missing.sum(axis=1)
        self.incomplete = np.flatnonzero(self.missing_count)
        self._holes = []
        for count in np.unique(self.missing_count[self.incomplete]).tolist():
            alike = np.flatnonzero(self.missing_count == count)
            for rows in np.array_split(alike, min(len(alike), 1 + len(alike) * (count**2 + missing.shape[1]) // 2**20)):
                packed = np.packbits(missing[rows], axis=1)
                _, sample, which = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
                patterns = np.nonzero(missing[rows[sample]])[1].reshape(-1, count)
                self._holes.append(_Holes(rows, patterns, which, np.empty(0)))
        self._complete_products = np.zeros((scores.shape[1], scores.shape[1]))
        for block in row_blocks(*scores.shape):
            complete = scores[block][self.missing_count[block] == 0]
            self._complete_products += complete.T @ complete

    def fit(self, shrinkage: float = 0) -> Floats:
        """The second moments. With ``shrinkage``, cells are filled in from moments pulled toward independence."""
        moments = self._step(np.eye(self.scores.shape[1]))
        last_change = np.inf
        for _ in range(MAX_STEPS):
            precision = invert(moments * (1 - shrinkage) + np.diag(moments.diagonal() * shrinkage))
            if precision.diagonal().max() > _COLLAPSED:
                break
            previous, moments = moments, self._step(precision)
            # On the scale of the residuals, so that a slow drift toward a singular matrix is not taken for rest.
            change = np.abs((moments - previous) * outer(np.sqrt(precision.diagonal()))).max()
            if change <= TOLERANCE * max(1 - change / last_change, 0.01):
                return moments
            last_change = change
        raise Unfittable("The estimate for the missing answers does not settle.")

    def _step(self, precision: Floats) -> Floats:
        n, d = self.scores.shape
        products = self._complete_products.copy()
        for holes in self._holes:
            cells = holes.patterns[:, :, None] * d + holes.patterns[:, None, :]
            holes.covariance = np.linalg.inv(precision.take(cells))
            block = self.scores[holes.rows]
            where = np.arange(len(block))[:, None], holes.patterns[holes.pattern_of_row]
            block[where] -= np.einsum("tij,tj->ti", holes.covariance[holes.pattern_of_row], (block @ precision)[where])
            self.scores[holes.rows] = block
            spread = holes.covariance * np.bincount(holes.pattern_of_row)[:, None, None]
            products += block.T @ block + np.bincount(cells.ravel(), spread.ravel(), d * d).reshape(d, d)
        return (products + products.T) / (2 * n)

    def open_directions(self, weights: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Every row, in blocks, with vectors (rows, missing cells, m) whose outer products sum to ``uncertainty``."""
        m, complete = weights.shape[1], np.flatnonzero(self.missing_count == 0)
        for block in row_blocks(len(complete), m):
            yield complete[block], np.empty((0, 0, m))
        for holes in self._holes:
            directions = np.linalg.cholesky(holes.covariance).mT @ weights[holes.patterns]
            for block in row_blocks(len(holes.rows), m * holes.patterns.shape[1]):
                yield holes.rows[block], directions[holes.pattern_of_row[block]]

    @cached_property
    def _roots(self) -> tuple[sparse.csr_array, Ints]:
        """Rows whose outer products add up to a pattern's covariance; and where each data row's start."""
        values, columns, lengths = [], [], [np.zeros(1, dtype=int)]
        starts, used = np.zeros(len(self.scores), dtype=int), 0
        for holes in self._holes:
            count = holes.patterns.shape[1]
            values.append(np.linalg.cholesky(holes.covariance).mT.ravel())
            columns.append(np.repeat(holes.patterns, count, axis=0).ravel())
            lengths.append(np.full(holes.patterns.size, count))
            starts[holes.rows] = used + holes.pattern_of_row * count
            used += holes.patterns.size
        parts = np.concatenate(values), np.concatenate(columns), np.cumsum(np.concatenate(lengths))
        return sparse.csr_array(parts, shape=(used, self.scores.shape[1])), starts

    def uncertainty(self, index: Ints, weights: Floats) -> Floats:
        """(rows, m, m): the covariance of ``scores @ weights`` that each row's missing cells leave open."""
        roots, starts = self._roots
        counts = self.missing_count[index]
        row, slot = np.nonzero(np.arange(counts.max()) < counts[:, None])
        stacked = np.zeros((len(index), max(counts.max(), 2), weights.shape[1]))
        stacked[row, slot] = roots[starts[index][row] + slot] @ weights
        return stacked.mT @ stacked
