"""The observed information of rows with missing cells, which turns a row's score into its influence on an edge.

A row's score is ``w x xᵀ + C - Σ``: x is the row completed, C the covariance of what was filled in, Σ the
second moments and w the leverage weight. The observed information, unlike the expected, stays right when
whether an answer is missing depends on the other answers.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints, edge_indices, edge_matrix, invert, outer, row_blocks
from workbench.stats.em import Completion
from workbench.stats.sandwich import index_blocks, squared_z_changes, z_changes


class ExactInformation:
    """Inverts the information of all d (d + 1) / 2 moments: time grows as d⁶, and memory as d⁴."""

    def __init__(self, completion: Completion, moments: Floats, partial: Floats, leverage: Floats) -> None:
        self._completion, self._moments, self._leverage = completion, moments, leverage
        d, p = len(moments), len(partial)
        self._cells = np.triu_indices(d)
        self._position = np.zeros((d, d), dtype=int)
        self._position[self._cells] = self._position[self._cells[::-1]] = np.arange(len(self._cells[0]))
        factor, failed = lapack.dpotrf(self._information().T, lower=True, overwrite_a=True)
        if failed:
            raise Unfittable("Too many answers are missing to tell the edges apart. Leave out the emptiest items.")
        inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        inverse += np.tril(inverse, -1).T

        first, second = edge_indices(p)
        i, j, rho, theta = first + d - p, second + d - p, partial[first, second], invert(moments).diagonal()
        slopes = np.stack([1 / np.sqrt(theta[i] * theta[j]), rho / theta[i], rho / theta[j]]) / (1 - rho**2)
        cells = self._position[[i, i, j], [j, i, j]]
        edges = np.tile(np.arange(len(rho)), 3)
        gradient = sparse.csr_array((slopes.ravel(), (edges, cells.ravel())), shape=(len(rho), len(inverse)))
        self._weights = gradient @ inverse.T
        self._edge = edge_matrix(np.arange(len(rho)), p)
        self.variance = edge_matrix((self._weights[np.arange(len(rho)), cells] * slopes).sum(axis=0), p, fill=1)

    def _parts(self, index: Ints) -> tuple[Floats, Floats]:
        x, (i, j) = self._completion.scores[index], self._cells
        return x[:, i] * x[:, j], self._completion.uncertainty(index, np.eye(x.shape[1]))[:, i, j]

    def _information(self) -> Floats:
        (i, j), at, incomplete = self._cells, self._position, self._completion.incomplete
        # Sums of products of two moments; the information pairs their four indices crosswise.
        products = outer(self._moments[i, j]) / 2
        for start in range(0, len(incomplete), 512):
            filled, open_ = self._parts(incomplete[start : start + 512])
            products -= sparse.csr_array(open_.T / len(self._leverage)) @ (filled + open_ / 2)
        products += products.T
        information = np.empty_like(products)
        for block in row_blocks(len(i), len(i)):
            a, b = i[block, None], j[block, None]
            information[block] = products[at[a, i], at[b, j]] + products[at[a, j], at[b, i]]
        return information

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        filled, open_ = self._parts(index)
        scores = filled * self._leverage[index, None] + open_ - self._moments[self._cells]
        edges = self._edge[first, second]
        every_edge = np.array_equal(edges, np.arange(len(self._weights)))
        return scores @ (self._weights if every_edge else self._weights[edges]).T


class FactoredInformation:
    """For lightly missing data, in the time that complete rows take.

    An edge's direction comes from the Kronecker product nearest the information, and its length from the
    information itself. That Rayleigh quotient makes the variance's error second order in the missing share.
    """

    def __init__(self, completion: Completion, moments: Floats, partial: Floats, leverage: Floats) -> None:
        self._completion, self._partial, self._leverage = completion, partial, leverage
        scores, p = completion.scores, len(partial)
        spread = np.sqrt(invert(moments).diagonal()[-p:])
        self._weights = invert(scores.T @ scores / len(scores))[:, -p:] / spread
        self._expected = self._weights.T @ moments @ self._weights
        lost = np.zeros((p, p))
        by_count = completion.incomplete[np.argsort(completion.missing_count[completion.incomplete], kind="stable")]
        for index in index_blocks(by_count, p):
            open_ = completion.uncertainty(index, self._weights)
            lost += self._pairing(open_, open_ + outer(scores[index] @ (self._weights * np.sqrt(2))))
        direction = (self._weights[-p:] / spread[:, None])[None]
        overlap = self._pairing(direction, direction)
        self._length = overlap / (self._pairing(self._expected[None], self._expected[None]) - lost / len(scores))
        self.variance = self._length * overlap / (2 * (1 - partial**2) ** 2)

    def _pairing(self, left: Floats, right: Floats) -> Floats:
        """For every edge, the sum over rows of tr(N L N R) on its two nodes, with N = [[ρ, 1], [1, ρ]]."""
        rho = self._partial
        left_squares, right_squares = np.einsum("tii->ti", left), np.einsum("tii->ti", right)
        squares = left_squares.T @ right_squares
        crossed = np.einsum("tij,tij->ij", left, right)
        mixed = np.einsum("ti,tij->ij", left_squares, right) + np.einsum("ti,tij->ij", right_squares, left)
        half = rho**2 * (squares.diagonal() + crossed) + 2 * rho * mixed + crossed + squares
        return half + half.T

    def _residuals(self, index: Ints) -> Floats:
        return self._completion.scores[index] @ self._weights * np.sqrt(self._leverage[index, None])

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        products = outer(self._residuals(index)) - self._expected
        products += self._completion.uncertainty(index, self._weights)
        return z_changes(products, first, second, self._partial) * self._length[first, second]

    def summed_squares(self) -> Floats:
        """Over independent rows; the complete ones go through matrix products."""
        p, edges = len(self._partial), edge_indices(len(self._partial))
        complete = np.flatnonzero(self._completion.missing_count == 0)
        residuals = [self._residuals(complete[block]) for block in row_blocks(len(complete), p)]
        total = z_changes(sum((u.T @ u for u in residuals), np.zeros((p, p))), *edges, self._partial)
        centre = z_changes(self._expected, *edges, self._partial)
        squares = squared_z_changes(iter(residuals), self._partial)[edges] - centre * (
            2 * total - len(complete) * centre
        )
        squares *= self._length[edges] ** 2
        for index in index_blocks(self._completion.incomplete, p):
            squares += (self.influence(index, *edges) ** 2).sum(axis=0)
        return edge_matrix(squares, p)
