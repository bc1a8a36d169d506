"""Array types, and the small matrix operations that every estimate needs."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from workbench.errors import Unfittable

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# Below this share of unexplained variance, an item counts as a combination of the others.
SINGULAR = 1e-10
# Below this ratio of SD to mean, an item varies by rounding error alone.
CONSTANT = 1e-9


def diagonal(matrices: Floats) -> Floats:
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def outer(vectors: Floats) -> Floats:
    return vectors[..., :, None] * vectors[..., None, :]


def unit_diagonal(covariance: Floats) -> Floats:
    """Scale covariance matrices (any leading dimensions) to correlations."""
    return covariance / np.sqrt(outer(diagonal(covariance)))


def partial_correlations(precision: Floats) -> Floats:
    """The partial correlations of precision matrices (any leading dimensions), with a zero diagonal."""
    return identity(precision.shape[-1]) - unit_diagonal(precision)


@cache
def identity(p: int) -> Floats:
    return read_only(np.eye(p))


@cache
def edge_indices(p: int) -> tuple[Ints, Ints]:
    """The two nodes of every edge, in the order used wherever edges are listed."""
    first, second = np.triu_indices(p, 1)
    return read_only(first), read_only(second)


def edge_matrix(values: NDArray[Any], p: int, fill: float = 0) -> NDArray[Any]:
    """Spread one value an edge (last axis) over a symmetric matrix with ``fill`` on its diagonal."""
    first, second = edge_indices(p)
    matrix = np.full((*values.shape[:-1], p, p), fill, dtype=values.dtype)
    matrix[..., first, second] = matrix[..., second, first] = values
    return matrix


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def invert(correlation: Floats) -> Floats:
    """The exactly symmetric inverse of a correlation matrix."""
    factor, failed = lapack.dpotrf(correlation, lower=True)
    if failed or not diagonal(factor).min() ** 2 > SINGULAR:
        raise Unfittable(
            "The correlation matrix has no inverse: there are too few rows for this many items, or one item "
            "is a combination of others. Use more rows or fewer items."
        )
    half, _ = lapack.dtrtri(factor, lower=True)
    return half.T @ half


def row_blocks(n: int, width: int) -> Iterator[slice]:
    """Slices of ``n`` rows, small enough that temporaries of ``width`` columns stay in the cache."""
    size = max(256, 2**15 // width)
    return (slice(start, start + size) for start in range(0, n, size))
