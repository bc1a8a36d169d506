"""The geometry of linear constraints. A polyhedron is its rows [A | b], and holds every x with A x > b."""

import itertools
from collections import defaultdict

import numpy as np
from scipy.optimize import nnls

from workbench.stats.arrays import Bools, Floats

TOLERANCE = 1e-9


def _in_cone(generators: Floats, target: Floats) -> bool:
    weights, _ = nnls(generators.T, target, maxiter=100 * len(generators) + 1000)
    return bool(np.abs(weights @ generators - target).max() < TOLERANCE and weights.max() < 1 / TOLERANCE)


def _with_truth(rows: Floats) -> Floats:
    """The rows, and the statement 0 > -1."""
    return np.vstack([rows, -np.eye(rows.shape[1])[-1:]])


def is_empty(rows: Floats) -> bool:
    """Motzkin's theorem: there is no point just when some mixture of the rows reads 0 > 0."""
    mixtures = np.column_stack([_with_truth(rows), np.ones(len(rows) + 1)])
    return _in_cone(mixtures, np.eye(mixtures.shape[1])[-1])


def implies(rows: Floats, others: Floats) -> bool:
    """Farkas's lemma: whether every point of a non-empty polyhedron meets the other rows too."""
    generators = _with_truth(rows)
    return all(_in_cone(generators, row) for row in others)


def irredundant(rows: Floats) -> Floats:
    """The fewest rows of a non-empty polyhedron, scaled and sorted, so that any spelling gives the same array."""
    rows = rows / np.abs(rows[:, :-1]).max(axis=1, keepdims=True)
    rows = rows[np.unique(rows.round(12) + 0.0, axis=0, return_index=True)[1][::-1]]
    keep = np.ones(len(rows), dtype=bool)
    for index, row in enumerate(rows):
        keep[index] = False
        keep[index] = not implies(rows[keep], row[None])
    return rows[keep]


def holds(rows: Floats, points: Floats) -> Bools:
    return (points @ rows[:, :-1].T > rows[:, -1]).all(axis=-1)


def _shared_ceilings(rows: Floats) -> list[dict[tuple[int, int], list[int]]]:
    """Blocks of variables that all lie below the same two or more things, as each signed variable's rows."""
    blocks: dict[frozenset[bytes], dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for sign, column in itertools.product((1, -1), range(rows.shape[1] - 1)):
        own = np.flatnonzero(sign * rows[:, column] < 0)
        if len(own) > 1:
            ceilings = rows[own] / np.abs(rows[own, column, None])
            ceilings[:, column] = 0
            blocks[frozenset(row.tobytes() for row in ceilings.round(12) + 0.0)][sign, column] = own.tolist()
    chosen, taken = [], set[int]()
    for block in blocks.values():
        used = [row for own in block.values() for row in own]
        if len(block) > 1 and taken.isdisjoint(used):
            chosen.append(block)
            taken.update(used)
    return chosen


def split_blocks(rows: Floats, most: int) -> list[Floats]:
    """Cut a polyhedron into at most ``most`` disjoint ones, by which member of each block is its largest.

    ``(a, b) > (c, d)`` becomes ``(a, b) > c > d`` and ``(a, b) > d > c``. The pieces have no more faces than
    they have variables and bounds, which is what a sampler that draws one variable at a time needs.
    """
    unit = np.eye(rows.shape[1])
    choices, count, rest = [], 1, np.ones(len(rows), dtype=bool)
    for block in sorted(_shared_ceilings(rows), key=len, reverse=True):
        if count * len(block) > most:
            continue
        count *= len(block)
        members = np.array([sign * unit[column] for sign, column in block])
        choices.append(
            [
                np.vstack([rows[own], members[largest] - np.delete(members, largest, axis=0)])
                for largest, own in enumerate(block.values())
            ]
        )
        rest[np.concatenate(list(block.values()))] = False
    pieces = [np.vstack([rows[rest], *parts]) for parts in itertools.product(*choices)]
    return [piece for piece in pieces if len(choices) < 2 or not is_empty(piece)]


def gaps(rows: Floats) -> Floats:
    """The implied rows ``u > l`` for each gap that several variables share, as in ``u > (a, b, c) > l``."""
    weights = rows[:, :-1]
    between = np.flatnonzero(((weights > 0).sum(axis=0) == 1) & ((weights < 0).sum(axis=0) == 1))
    floor, ceiling = weights[:, between].argmax(axis=0), weights[:, between].argmin(axis=0)
    sums = rows[floor] / weights[floor, between, None] - rows[ceiling] / weights[ceiling, between, None]
    same: dict[bytes, list[Floats]] = defaultdict(list)
    for row in sums[np.abs(sums[:, :-1]).max(axis=1, initial=0) > TOLERANCE]:
        same[(row.round(12) + 0.0).tobytes()].append(row)
    return np.array([copies[0] for copies in same.values() if len(copies) > 1]).reshape(-1, rows.shape[1])
