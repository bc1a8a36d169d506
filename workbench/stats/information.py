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
from workbench.stats.products import matrix_sums, product_sums, squared_changes, squared_traces
from workbench.stats.sandwich import z_changes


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
        lost, self._sums, self._total = np.zeros((3, p, p)), np.zeros((3, p, p)), np.zeros((p, p))
        for index, open_ in completion.open_directions(self._weights):
            residuals = (scores[index] @ self._weights)[:, None]
            vectors = residuals * np.sqrt(leverage[index, None, None])
            if open_.size:
                lost += product_sums(np.hstack([residuals, open_])) - product_sums(residuals)
                vectors = np.hstack([vectors, open_])
            self._sums += product_sums(vectors)
            self._total += vectors.reshape(-1, p).T @ vectors.reshape(-1, p)
        overlap = squared_traces(matrix_sums(self._weights[-p:] / spread[:, None]), partial)
        self._length = overlap / squared_traces(matrix_sums(self._expected) - lost / len(scores), partial)
        self.variance = self._length * overlap / (2 * (1 - partial**2) ** 2)

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        residuals = self._completion.scores[index] @ self._weights * np.sqrt(self._leverage[index, None])
        products = outer(residuals) + self._completion.uncertainty(index, self._weights) - self._expected
        return z_changes(products, first, second, self._partial) * self._length[first, second]

    def summed_squares(self) -> Floats:
        """Of every edge's influences, over independent rows."""
        p, edges = len(self._partial), edge_indices(len(self._partial))
        total, centre = z_changes(np.stack([self._total, self._expected]), *edges, self._partial)
        centring = edge_matrix(centre * (2 * total - len(self._leverage) * centre), p)
        return (squared_changes(self._sums, self._partial) - centring) * self._length**2
