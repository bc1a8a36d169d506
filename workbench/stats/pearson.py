"""Pearson correlations of complete rows."""

from functools import cached_property

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import CONSTANT, Floats, Ints, outer, row_blocks, unit_diagonal
from workbench.stats.covariates import Design
from workbench.stats.estimate import Estimate
from workbench.stats.rows import Rows, Scale
from workbench.stats.sandwich import (
    Sandwich,
    leverage_weight,
    product_variance,
    residual_weights,
    squared_z_changes,
    z_change,
)

_MOST_KEPT_CELLS = 2**18


class Pearson(Sandwich):
    _kept: Floats | None = None  # the centred rows, where a copy of them is small

    def __init__(self, rows: Rows, robust: bool) -> None:
        n, p = rows.values.shape
        self._design = design = Design(rows.covariates)
        self._mean = np.ones(n) @ rows.values / n
        self._slopes = design.scores.T @ rows.values / n
        self.rows = rows
        if n * p <= _MOST_KEPT_CELLS:
            self._kept = self._centred(slice(None))
        products = np.zeros((p, p))
        for block in row_blocks(n, p):
            centred = self._centred(block)
            products += centred.T @ centred
        self._products: Floats = products
        self._spread = np.sqrt(products.diagonal() / n)
        if not (self._spread > CONSTANT * (np.abs(self._mean) + np.abs(self._slopes).sum(axis=0))).all():
            raise Unfittable("An item is constant in these rows, or is fixed by the covariates. Leave it out.")
        scale = design.scale(self._mean, self._spread * np.sqrt(n / (n - 1)), self._slopes)
        super().__init__(unit_diagonal(products), n, design.size, scale, rows, robust)

    def without(self, left_out: Ints) -> "Pearson | None":
        """The estimate of the other rows, from updated cross-products; None where it must be made afresh."""
        n = len(self.rows) - len(left_out)
        if self.rows.covariates.size or len(left_out) > n:
            return None
        centred = self._centred(left_out)
        shift = np.add.reduce(centred) / n
        products = self._products - centred.T @ centred - n * outer(shift)
        if not (products.diagonal() > self._products.diagonal() / 2).all():  # the subtraction would lose digits
            return None
        return _Remainder(self, left_out, self._mean - shift, products)

    def _centred(self, index: Ints | slice) -> Floats:
        if self._kept is not None:
            return self._kept[index]
        centred = self.rows.values[index] - self._mean
        if self._design.size:
            centred -= self._design.scores[index] @ self._slopes
        return centred

    @cached_property
    def _to_residuals(self) -> Floats:
        return residual_weights(self.precision, self.p) / self._spread[:, None]

    def residuals(self, index: Ints | slice) -> Floats:
        """What the other items leave of each item, in standard scores."""
        return self._centred(index) @ self._to_residuals

    def _weighted_residuals(self, index: Ints | slice) -> Floats:
        centred = self._centred(index)
        residuals = centred @ self._to_residuals
        distance = (centred * residuals) @ (np.sqrt(self.precision.diagonal()) / self._spread)
        if self._design.size:
            distance += (self._design.scores[index] ** 2).sum(axis=1)
        residuals *= np.sqrt(leverage_weight(distance, self.p + self._design.size, len(self.rows)))[:, None]
        return residuals

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        u = self._weighted_residuals(index)
        a, b = u[:, first], u[:, second]
        return z_change(a * b, a * a, b * b, self.partial[first, second])

    def summed_squares(self) -> Floats:
        if self.rows.clusters is not None:
            return super().summed_squares()
        return squared_z_changes(map(self._weighted_residuals, row_blocks(len(self.rows), self.p)), self.partial)

    def correlation_variance(self) -> Floats:
        return product_variance(self._centred(slice(None)) / self._spread, self.correlation)


class _Remainder(Pearson):
    """The rest of a sample without covariates. Its rows are copied only if robust errors ask for them."""

    def __init__(self, whole: Pearson, left_out: Ints, mean: Floats, products: Floats) -> None:
        self.answering = n = len(whole.rows) - len(left_out)
        self._whole, self._left_out, self._design, self.robust = whole.rows, left_out, whole._design, whole.robust
        self._mean, self._products, self._spread = mean, products, np.sqrt(products.diagonal() / n)
        scale = Scale(mean, self._spread * (n / (n - 1)) ** 0.5, whole.scale.slopes)
        Estimate.__init__(self, unit_diagonal(products), n, scale)

    @cached_property
    def rows(self) -> Rows:  # type: ignore[override]
        return self._whole.take(np.delete(np.arange(len(self._whole)), self._left_out))
