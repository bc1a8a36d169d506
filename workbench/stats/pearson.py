"""Pearson correlations of complete rows, with sandwich errors."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints, outer, row_blocks, unit_diagonal
from workbench.stats.estimate import Estimate
from workbench.stats.rows import Rows, Scale


class Pearson(Estimate):
    def __init__(self, rows: Rows, robust: bool) -> None:
        n, p = rows.values.shape
        mean = np.ones(n) @ rows.values / n
        products = np.zeros((p, p))
        for block in row_blocks(n, p):
            centred = rows.values[block] - mean
            products += centred.T @ centred
        sd = np.sqrt(products.diagonal() / (n - 1))
        if not (sd > 1e-12 * np.abs(mean)).all():
            raise Unfittable("An item is constant in these rows.")
        super().__init__(unit_diagonal(products), n, Scale(mean, sd, np.empty((0, p))))
        self._rows = rows
        self._robust = robust

    def _scores(self) -> Iterator[Floats]:
        n = len(self._rows)
        for block in row_blocks(n, self.p):
            yield self.scale.standardise(self._rows.take(block)) * np.sqrt(n / (n - 1))

    def _residuals(self) -> Iterator[Floats]:
        """Standardised residuals, times the square root of each row's leverage weight."""
        n = len(self._rows)
        for scores in self._scores():
            residuals = scores @ self.precision
            leverage = (1 + np.einsum("ti,ti->t", residuals, scores)) / n
            weight = (1 - self.p / n) / np.maximum(1 - leverage, 1 / n)
            yield residuals / np.sqrt(self.precision.diagonal()) * np.sqrt(weight)[:, None]

    @cached_property
    def edge_variance(self) -> Floats:
        if not self._robust:
            return super().edge_variance
        squares, cubes = np.zeros((2, self.p, self.p))
        for u in self._residuals():
            u2 = u * u
            squares += u2.T @ u2
            cubes += (u2 * u).T @ u
        rho, fourth = self.partial, squares.diagonal()
        total = squares + rho * (cubes + cubes.T) + rho**2 * (2 * squares + fourth[:, None] + fourth) / 4
        return np.maximum(total / (len(self._rows) * (1 - rho**2) ** 2), 1)

    def edge_covariance(self, first: Ints, second: Ints) -> Floats:
        if not self._robust:
            return super().edge_covariance(first, second)
        rho = self.partial[first, second]
        total = np.zeros((len(rho), len(rho)))
        for u in self._residuals():
            influence = u[:, first] * u[:, second] + rho * (u[:, first] ** 2 + u[:, second] ** 2) / 2
            total += influence.T @ influence
        return unit_diagonal(total) * outer(np.sqrt(self.edge_variance[first, second]))

    def correlation_variance(self) -> Floats:
        n = len(self._rows)
        squares = sum((z**2).T @ z**2 for z in self._scores())
        return (squares / n - self.correlation**2) / (n - 1)
