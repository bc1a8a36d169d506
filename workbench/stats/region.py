"""Equalities and inequalities on partial correlations, in one canonical form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.stats.arrays import Bools, Floats, Ints
from workbench.stats.polyhedra import TOLERANCE, holds, implies, irredundant, is_empty

_NARROWEST = 4e-6


@dataclass(frozen=True, eq=False)
class Region:
    """Rows [R | r]. No inequality names a variable that the equalities fix, and none is redundant."""

    equal: Floats  # R x = r, in reduced row echelon form
    greater: Floats  # R x > r

    @staticmethod
    def of(equal: Floats, greater: Floats) -> "Region | None":
        """The canonical form, or None if no partial correlations could meet the rows."""
        k = equal.shape[1] - 1
        equal = _echelon(equal)
        pivots = _pivots(equal)
        if k in pivots:
            return None
        limits = np.column_stack([np.vstack([np.eye(k), -np.eye(k)]), -np.ones(2 * k)])
        greater, limits = (_snapped(rows - rows[:, pivots] @ equal) for rows in (greater, limits))
        if is_empty(np.vstack([greater, limits])):
            return None
        can_fail = greater[:, -1] > -np.abs(greater[:, :-1]).sum(axis=1)
        return Region(equal, irredundant(greater[can_fail]))

    @property
    def involved(self) -> Bools:
        return np.count_nonzero(np.vstack([self.equal, self.greater])[:, :-1], axis=0) > 0

    @property
    def is_sliver(self) -> bool:
        """Whether the inequalities leave next to no room."""
        return bool(self.greater[:, -1].any()) and is_empty(
            self.greater + _NARROWEST * np.eye(self.greater.shape[1])[-1]
        )

    def moved(self, sources: Sequence[int | None]) -> "Region":
        """The same region among other variables: for each, its column here, or None if it is new."""
        columns = [*(-1 if source is None else source for source in sources), -1]
        known = [*(source is not None for source in sources), True]
        return Region(self.equal[:, columns] * known, self.greater[:, columns] * known)

    def within(self, other: "Region") -> bool:
        """Whether this is a part of ``other`` that has some of its volume."""
        return _close(self.equal, other.equal) and implies(self.greater, other.greater)

    def same(self, other: "Region") -> bool:
        return _close(self.equal, other.equal) and _close(self.greater, other.greater)

    def holds(self, points: Floats, slack: float) -> Bools:
        """For each point. An equality holds when it is off by no more than ``slack``."""
        off = np.abs(points @ self.equal[:, :-1].T - self.equal[:, -1])
        return (off <= slack + TOLERANCE).all(axis=-1) & holds(self.greater, points)

    def on_z_scale(self) -> "Region | None":
        """The same statement about Fisher z; None if it has a sum or a multiple, which atanh does not preserve."""
        rows = np.vstack([self.equal, self.greater])
        sizes = np.abs(rows[:, :-1])
        terms = np.count_nonzero(sizes, axis=1)
        simple = (terms == 1) | ((terms == 2) & (rows[:, -1] == 0))
        if not (simple.all() and np.allclose(sizes[sizes > 0], 1, rtol=0, atol=TOLERANCE)):
            return None
        rows[:, -1] = np.arctanh(rows[:, -1])
        return Region(*np.split(rows, [len(self.equal)]))

    def given_equalities(self, mean: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        """For normals with any leading dimensions: the equalities' log density, and the normal given them."""
        if not len(self.equal):
            return np.zeros(mean.shape[:-1]), mean, covariance
        weights, values = self.equal[:, :-1], self.equal[:, -1]
        root = np.linalg.cholesky(weights @ covariance @ weights.T)
        distance = np.linalg.solve(root, (values - mean @ weights.T)[..., None])
        gain = np.linalg.solve(root, weights @ covariance).mT
        spread = np.log(np.diagonal(root, axis1=-2, axis2=-1) * np.sqrt(2 * np.pi))
        log_density = -(distance[..., 0] ** 2 / 2 + spread).sum(axis=-1)
        return log_density, mean + (gain @ distance)[..., 0], covariance - gain @ gain.mT


def _close(first: Floats, second: Floats) -> bool:
    return first.shape == second.shape and bool(np.abs(first - second).max(initial=0) < TOLERANCE)


def _snapped(rows: Floats) -> Floats:
    return np.where(np.abs(rows) < 1e-12, 0.0, rows)


def _pivots(echelon: Floats) -> Ints:
    return (echelon != 0).argmax(axis=1)


def _echelon(rows: Floats) -> Floats:
    rows, rank = rows.copy(), 0
    for column in range(rows.shape[1]):
        sizes = np.abs(rows[rank:, column])
        if sizes.max(initial=0) < TOLERANCE:
            rows[rank:, column] = 0
            continue
        best = rank + sizes.argmax()
        pivot = rows[best] / rows[best, column]
        rows[best] = rows[rank]
        rows -= np.outer(rows[:, column], pivot)
        rows[rank] = pivot
        rank += 1
    return _snapped(rows[:rank])
