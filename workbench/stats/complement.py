"""What several polyhedra leave uncovered, and its probability."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr

from workbench.errors import WorkbenchError
from workbench.stats.arrays import Floats
from workbench.stats.polyhedra import holds, is_empty, nearest_in_cone
from workbench.stats.probability import CAUTION, TARGET, LogProbability, log_total

_LARGE = 0.05  # a complement above this keeps its relative accuracy when it is subtracted or counted
_FEW_PIECES = 64
_MOST_STEPS = 20_000
_MOST_DRAWS = 2**21


class Complement:
    """Of polyhedra that may overlap, and of which none lies within another."""

    def __init__(self, covers: Sequence[Floats]) -> None:
        self.covers = covers

    @cached_property
    def _disjoint(self) -> bool:
        return all(is_empty(np.vstack(pair)) for pair in itertools.combinations(self.covers, 2))

    @cached_property
    def is_empty(self) -> bool:
        if len(self.covers) < 2:
            return False
        k = self.covers[0].shape[1] - 1
        points = np.random.default_rng(0).uniform(-1, 1, (256, k))
        if self._outside(points).any():
            return False
        return next(self._pieces(np.zeros(k), np.eye(k)), None) is None

    def log_probability(
        self, covered: Sequence[LogProbability], mean: Floats, covariance: Floats, rng: np.random.Generator
    ) -> LogProbability:
        """``covered`` is the probability of each polyhedron under the same normal."""
        values, errors = np.reshape(covered, (-1, 2)).T
        rest = 1 - np.exp(values).sum()
        # Overlaps can add no more than all but the largest polyhedron.
        overlap = 0 if self._disjoint else np.sort(np.exp(values))[:-1].sum()
        error = np.linalg.norm(np.exp(values) * errors) + overlap / 2
        if rest > _LARGE and error <= 1.5 * TARGET * rest:
            return LogProbability(float(np.log(rest + overlap / 2)), float(error / rest))
        if np.prod([float(len(rows)) for rows in self.covers]) > _FEW_PIECES and (
            counted := self._counted(mean, covariance, rng)
        ):
            return counted
        return self._added(mean, covariance, rng)

    def rough_log_probabilities(
        self, covered: Floats, means: Floats, covariances: Floats, rng: np.random.Generator
    ) -> Floats:
        """Under a batch of normals, for simulations. ``covered`` is (polyhedra, batch)."""
        if self._disjoint:
            rest = 1 - np.exp(covered).sum(axis=0)
        else:
            noise = rng.standard_normal((400, means.shape[-1]))
            roots = np.linalg.cholesky(covariances)
            rest = np.array([self._outside(m + noise @ root.T).mean() for m, root in zip(means, roots, strict=True)])
        return np.log(np.maximum(rest, 1e-300))

    def _outside(self, points: Floats) -> Floats:
        return ~np.any([holds(rows, points) for rows in self.covers], axis=0)

    def _counted(self, mean: Floats, covariance: Floats, rng: np.random.Generator) -> LogProbability | None:
        """The share of plain draws, or None if it is too small to count."""
        root, size = np.linalg.cholesky(covariance), 2**12
        hits = 0
        for draws in range(size, _MOST_DRAWS + 1, size):
            hits += int(self._outside(mean + rng.standard_normal((size, len(mean))) @ root.T).sum())
            if draws == size and hits < _LARGE * size:
                return None
            error = CAUTION * np.sqrt((draws - hits + 2) / (hits * draws))
            if error <= 2 * TARGET:
                break
        return LogProbability(float(np.log(hits / draws)), float(error))

    def _added(self, mean: Floats, covariance: Floats, rng: np.random.Generator) -> LogProbability:
        """The sum over disjoint pieces, likeliest first, until those that are left could add next to nothing."""
        value, squares = -np.inf, -np.inf
        pieces = self._pieces(mean, np.linalg.cholesky(covariance))
        for size in itertools.chain([1, 4], itertools.repeat(16)):
            found = list(itertools.islice(pieces, size))
            if not found:
                left = -np.inf
                break
            part = log_total([rows for rows, _ in found], mean, covariance, rng)
            value, left = np.logaddexp(value, part.value), found[-1][1]
            squares = np.logaddexp(squares, 2 * (part.value + np.log(part.error)))
            if left < value + np.log(TARGET / 4):
                break
        return LogProbability(min(float(value), 0.0), float(np.exp(squares / 2 - value) + np.exp(left - value)))

    def _pieces(self, mean: Floats, root: Floats) -> Iterator[tuple[Floats, float]]:
        """Yield disjoint polyhedra that make up the complement, each with a log bound on all those after it.

        Leaving one polyhedron means, for some i, that its first i - 1 rows hold and row i fails.
        """
        covers = [rows[np.argsort(-_whitened(rows, mean, root)[:, -1], kind="stable")] for rows in self.covers]
        order = itertools.count()
        heap = [(0.0, next(order), 0, covers[0][:0])]
        while heap:
            _, _, done, piece = heapq.heappop(heap)
            while done < len(covers) and is_empty(np.vstack([piece, covers[done]])):
                done += 1
            if done == len(covers):
                yield piece, float(np.logaddexp.reduce([-entry[0] for entry in heap], initial=-np.inf))
                continue
            for i, row in enumerate(covers[done]):
                part = np.vstack([piece, covers[done][:i], -row])
                if not is_empty(part):
                    heapq.heappush(heap, (-_log_bound(_whitened(part, mean, root)), -next(order), done + 1, part))
            if next(order) > _MOST_STEPS:
                raise WorkbenchError(
                    "These hypotheses overlap in too many ways for their complement to be worked out. "
                    "Test fewer of them at once."
                )


def _whitened(rows: Floats, mean: Floats, root: Floats) -> Floats:
    weights = rows[:, :-1] @ root
    return np.column_stack([weights, rows[:, -1] - rows[:, :-1] @ mean]) / np.linalg.norm(weights, axis=1)[:, None]


def _log_bound(rows: Floats) -> float:
    """A polyhedron lies in the half-space of any mixture of its rows, and least squares finds the farthest."""
    mixture = nearest_in_cone(rows, np.eye(rows.shape[1])[-1])
    return float(log_ndtr(-mixture[-1] / np.linalg.norm(mixture[:-1]))) if mixture[:-1].any() else 0.0
