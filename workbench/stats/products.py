"""Sums over rows of what an edge's influence needs, by matrix products instead of a (p, p) matrix for each row."""

import numpy as np

from workbench.stats.arrays import Floats

_MOST_PAIRED = 16  # past this many vectors a row, forming its matrix is cheaper than pairing them


def product_sums(vectors: Floats) -> Floats:
    """Row t's matrix M is the sum of the outer products of ``vectors[t]``, of shape (count, p).

    Returns the sums over rows of M_ij², of M_ii M_ij, and of M_ii M_jj.
    """
    _, count, p = vectors.shape
    diagonals = vectors[:, 0] ** 2 if count == 1 else np.einsum("tap,tap->tp", vectors, vectors)
    crossed = squares = diagonals.T @ diagonals
    if count > _MOST_PAIRED:
        crossed = sum((stack.T @ stack) ** 2 for stack in vectors)
    elif count > 1:
        own = (vectors**2).reshape(-1, p)
        pairs = np.concatenate([vectors[:, a, None] * vectors[:, :a] for a in range(1, count)], axis=1).reshape(-1, p)
        crossed = own.T @ own + 2 * (pairs.T @ pairs)
    return np.array([crossed, (vectors * diagonals[:, None]).reshape(-1, p).T @ vectors.reshape(-1, p), squares])


def matrix_sums(matrix: Floats) -> Floats:
    """``product_sums`` of a single row whose matrix is at hand."""
    diagonal = matrix.diagonal()[:, None]
    return np.stack([matrix**2, diagonal * matrix, diagonal * diagonal.T])


def squared_changes(sums: Floats, rho: Floats) -> Floats:
    """For every edge, the sum over rows of [M_ij + ρ (M_ii + M_jj) / 2]² / (1 - ρ²)²."""
    crossed, mixed, squares = sums
    fourth = squares.diagonal()
    total = crossed + rho * (mixed + mixed.T) + rho**2 * (2 * squares + fourth[:, None] + fourth) / 4
    return total / (1 - rho**2) ** 2


def squared_traces(sums: Floats, rho: Floats) -> Floats:
    """For every edge, the sum over rows of tr(N M N M) on its two nodes, with N = [[ρ, 1], [1, ρ]]."""
    crossed, mixed, squares = sums
    half = rho**2 * (squares.diagonal() + crossed) + 4 * rho * mixed + crossed + squares
    return half + half.T
