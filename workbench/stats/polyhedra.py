"""The geometry of linear constraints. A polyhedron is its rows [A | b], and holds every x with A x > b."""

import itertools
from collections import defaultdict

import numpy as np
from scipy.optimize import nnls

from workbench.stats.arrays import Bools, Floats

TOLERANCE = 1e-9


def nearest_in_cone(generators: Floats, target: Floats) -> Floats:
    """The mixture of the rows, with no negative weight, that comes closest to the target."""
    return nnls(generators.T, target, maxiter=100 * len(generators) + 1000)[0] @ generators


def _innermost(rows: Floats) -> Floats:
    """In homogeneous coordinates, a point well inside. By Motzkin's theorem it is 0 just when there is none."""
    mixtures = np.column_stack([_with_truth(rows), np.ones(len(rows) + 1)])
    return nearest_in_cone(mixtures, np.eye(mixtures.shape[1])[-1])[:-1]


def _with_truth(rows: Floats) -> Floats:
    """The rows, and the statement 0 > -1."""
    return np.vstack([rows, -np.eye(rows.shape[1])[-1:]])


def is_empty(rows: Floats) -> bool:
    return bool(np.abs(_innermost(rows)).max() < TOLERANCE)


def implies(rows: Floats, others: Floats) -> bool:
    """Farkas's lemma: whether every point of a non-empty polyhedron meets the other rows too."""
    generators = _with_truth(rows)
    return all(np.abs(nearest_in_cone(generators, row) - row).max() < TOLERANCE for row in others)


def irredundant(rows: Floats) -> Floats:
    """The fewest rows of a non-empty polyhedron, scaled and sorted, so that any spelling gives the same array."""
    rows = rows / np.abs(rows[:, :-1]).max(axis=1, keepdims=True, initial=0)
    rows = rows[np.unique(rows.round(12) + 0.0, axis=0, return_index=True)[1][::-1]]
    keep = np.ones(len(rows), dtype=bool)
    # A row is needed if a walk straight towards it, from inside, meets no other row first.
    cone = _with_truth(rows)
    closing = rows @ cone.T / np.maximum(cone @ _innermost(rows), TOLERANCE**2)
    for index in np.flatnonzero((closing >= 0.99 * closing.diagonal()[:, None]).sum(axis=1) > 1):
        keep[index] = False
        keep[index] = not implies(rows[keep], rows[index, None])
    return rows[keep]


def holds(rows: Floats, points: Floats) -> Bools:
    return np.asarray((points @ rows[:, :-1].T > rows[:, -1] + 1e-14).all(axis=-1))


def _keys(rows: Floats) -> list[bytes]:
    return [row.tobytes() for row in rows.round(12) + 0.0]


def _surroundings(rows: Floats, sign: int, column: int) -> frozenset[bytes]:
    """What the rows say of a signed variable, in a form that is the same for any that could take its place."""
    own = rows[rows[:, column] != 0]
    weights = sign * own[:, column, None]
    return frozenset(_keys(np.hstack([own * (np.arange(rows.shape[1]) != column), weights]) / np.abs(weights)))


def _shared_ceilings(rows: Floats) -> list[dict[tuple[int, int], list[int]]]:
    """Blocks of variables that all lie below the same two or more things, as each signed variable's rows."""
    blocks: dict[frozenset[bytes], dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for sign, column in itertools.product((1, -1), range(rows.shape[1] - 1)):
        own = np.flatnonzero(sign * rows[:, column] < 0)
        if len(own) > 1:
            blocks[_surroundings(rows[own], sign, column)][sign, column] = own.tolist()
    chosen, taken = [], set[int]()
    for block in blocks.values():
        used = [row for own in block.values() for row in own]
        if len(block) > 1 and taken.isdisjoint(used):
            chosen.append(block)
            taken.update(used)
    return chosen


def split_blocks(rows: Floats, most: int, exchangeable: bool = False) -> tuple[list[Floats], float]:
    """Cut a polyhedron into at most ``most`` disjoint ones, by which member of each block is its largest.

    ``(a, b) > (c, d)`` becomes ``(a, b) > c > d`` and ``(a, b) > d > c``. The pieces have no more faces than
    they have variables and bounds, which is what a sampler that draws one variable at a time needs.
    If the variables are ``exchangeable``, one piece stands for its mirror images: their number comes second.
    """
    unit = np.eye(rows.shape[1])
    choices, count, copies, rest = [], 1, 1.0, np.ones(len(rows), dtype=bool)
    settled: set[int] = set()
    for block in sorted(_shared_ceilings(rows), key=len, reverse=True):
        members = np.array([sign * unit[column] for sign, column in block])
        options = [
            np.vstack([rows[own], members[largest] - np.delete(members, largest, axis=0)])
            for largest, own in enumerate(block.values())
        ]
        columns = {column for _, column in block}
        if exchangeable and settled.isdisjoint(columns) and len({_surroundings(rows, *one) for one in block}) == 1:
            options, copies, settled = options[:1], copies * len(block), settled | columns
        if count * len(options) <= most:
            count *= len(options)
            choices.append(options)
            rest[np.concatenate(list(block.values()))] = False
    pieces = [np.vstack([rows[rest], *parts]) for parts in itertools.product(*choices)]
    return [piece for piece in pieces if len(choices) < 2 or not is_empty(piece)], copies


def with_gaps(rows: Floats) -> tuple[Floats, int]:
    """The same polyhedron, led by a row ``u > l`` for each gap that variables share, as in ``u > (a, b) > l``.

    Also gives the number of those rows. Any other row that a variable between two bounds implies is dropped.
    """
    weights = rows[:, :-1]
    between = np.flatnonzero(((weights > 0).sum(axis=0) == 1) & ((weights < 0).sum(axis=0) == 1))
    floor, ceiling = weights[:, between].argmax(axis=0), weights[:, between].argmin(axis=0)
    sums = rows[floor] / weights[floor, between, None] - rows[ceiling] / weights[ceiling, between, None]
    same: dict[bytes, list[Floats]] = defaultdict(list)
    for key, row in zip(_keys(sums), sums, strict=True):
        same[key].append(row)
    gaps = [copies[0] for copies in same.values() if len(copies) > 1 and np.abs(copies[0][:-1]).max() > TOLERANCE]
    return np.vstack([*gaps, rows[[key not in same for key in _keys(rows)]]]), len(gaps)
