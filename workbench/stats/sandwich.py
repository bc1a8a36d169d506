"""Sampling error from the rows' own influence on each edge, summed within clusters."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from workbench.stats.arrays import Floats, Ints, edge_indices, edge_matrix, outer, unit_diagonal
from workbench.stats.clusters import cluster_sums, few_clusters_factor
from workbench.stats.estimate import Estimate
from workbench.stats.products import product_sums, squared_changes
from workbench.stats.rows import Rows, Scale


class Sandwich(Estimate):
    """An estimate from rows. A subclass says how each row moves the edges."""

    def __init__(
        self, correlation: Floats, answering: float, covariates: int, scale: Scale, rows: Rows, robust: bool
    ) -> None:
        super().__init__(correlation, answering - covariates, scale)
        self.answering = answering  # the mean number of rows that answer a pair
        self.rows = rows
        self.robust = robust

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        """(rows, edges): an edge's error in Fisher z is about the mean of its column over all rows."""
        raise NotImplementedError

    def normal_variance(self) -> Floats:
        """K's diagonal if the items were normal and the rows independent."""
        return np.ones((self.p, self.p))

    def summed_squares(self) -> Floats:
        """For every edge, the sum of the squared influences of the rows, or of the clusters."""
        squares = sum(np.einsum("te,te->e", block, block) for block in self._influences(*edge_indices(self.p)))
        return edge_matrix(np.asarray(squares), self.p)

    @cached_property
    def edge_variance(self) -> Floats:
        if not self.robust:
            return self.normal_variance()
        variance = self.summed_squares() * self.answering / len(self.rows) ** 2
        if self.rows.clusters is not None:
            variance *= few_clusters_factor(self.scale.standardise(self.rows), self.rows.units())
        # Two rare symptoms that never occur together would drive this toward 0, and invent an edge.
        return np.maximum(variance, self.normal_variance())

    def edge_covariance(self, first: Ints, second: Ints) -> Floats:
        correlation = super().edge_covariance(first, second)
        if self.robust:
            products = sum(block.T @ block for block in self._influences(first, second))
            observed = unit_diagonal(products + 1e-12 * np.eye(len(first)))
            # With few rows or clusters an edge, these are noise or singular, and would make some contrast look certain.
            lean = np.clip(2 * len(first) / (self.rows.units().max() + 1) - 0.1, 0, 1)
            correlation = lean * correlation + (1 - lean) * observed
        return correlation * outer(np.sqrt(self.edge_variance[first, second]))

    def _influences(self, first: Ints, second: Ints) -> Iterator[Floats]:
        """The influences of the rows, or of the clusters, a block at a time."""
        units = self.rows.units()
        blocks = index_blocks(np.argsort(units, kind="stable"), self.p)
        if self.rows.clusters is None:
            return (self.influence(index, first, second) for index in blocks)
        return cluster_sums(((units[index], self.influence(index, first, second)) for index in blocks), len(first))


def index_blocks(index: Ints, p: int) -> Iterator[Ints]:
    """Blocks of rows, small enough to hold a (p, p) matrix for each."""
    size = max(8, 2**17 // p**2)
    return (index[start : start + size] for start in range(0, len(index), size))


def residual_weights(precision: Floats, p: int) -> Floats:
    """Columns that turn scores into the standardised residuals of the last ``p`` variables, which are the items."""
    return precision[:, -p:] / np.sqrt(precision.diagonal()[-p:])


def z_change(cross: Floats, first_square: Floats, second_square: Floats, rho: Floats) -> Floats:
    """How Fisher z moves with the cross-product and the two squares of its nodes' residuals."""
    change = first_square + second_square
    change *= rho / 2
    change += cross
    change *= 1 / (1 - rho**2)
    return change


def z_changes(products: Floats, first: Ints, second: Ints, partial: Floats) -> Floats:
    """``z_change`` of some edges, from matrices (…, p, p) of residuals' products."""
    squares, cells = np.einsum("...ii->...i", products), products.reshape(*products.shape[:-2], -1)
    cross = cells.take(first * len(partial) + second, -1)
    return z_change(cross, squares.take(first, -1), squares.take(second, -1), partial[first, second])


def squared_z_changes(residuals: Iterator[Floats], partial: Floats) -> Floats:
    """For every edge, the sum over rows of ``z_change`` squared, in two matrix products."""
    return squared_changes(np.asarray(sum(product_sums(u[:, None]) for u in residuals)), partial)


def leverage_weight(distance: Floats, variables: float | Floats, n: float) -> Floats:
    """Undoes a row's pull on its own residuals. ``distance`` is its squared Mahalanobis distance."""
    return (1 - variables / n) / np.maximum(1 - (1 + distance) / n, 1 / n)


def product_variance(scores: Floats, correlation: Floats) -> Floats:
    """The variance of the mean product of each two columns of standard scores, over the rows that have both."""
    answered = ~np.isnan(scores)
    pairs = len(scores) if answered.all() else answered.T.astype(float) @ answered
    squares = np.where(answered, scores**2, 0)
    return np.maximum(squares.T @ squares / pairs - correlation**2, 0) / np.maximum(pairs - 1, 1)
