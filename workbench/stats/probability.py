"""The probability that a normal vector lies in a polyhedron, however small, with its numerical error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.stats.arrays import Floats
from workbench.stats.polyhedra import gaps, split_blocks
from workbench.stats.tilting import Proposal

TARGET = 0.002  # the relative error at which sampling stops
_TARGET_OF_PIECES = 0.006
REPLICATES = 16
# The spread of a few replicates is itself uncertain, and skewed weights make it too small more often than not.
CAUTION = 1.5
_ROUNDING = 1e-10
_MOST_CELLS = 2_000_000  # in the weights of all the pieces of one polyhedron
_MOST_DRAWS = 30_000_000
_DRAWS_AT_ONCE = 400_000


class LogProbability(NamedTuple):
    value: float
    error: float  # of the log, so the relative error of the probability


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    """Like SciPy's ``logsumexp``, whose checks alone would take a third of a confirmation's time."""
    top = np.maximum(logs.max(axis=axis, keepdims=True), -1e300)
    return np.log(np.maximum(np.exp(logs - top).sum(axis=axis), 1e-300)) + top.squeeze(axis)


def log_probability(rows: Floats, mean: Floats, covariance: Floats, rng: np.random.Generator) -> LogProbability:
    """Of one polyhedron, which may have no rows."""
    if not len(rows):
        return LogProbability(0.0, 0.0)
    width = np.count_nonzero(rows.any(axis=0))
    return log_total(split_blocks(rows, _MOST_CELLS // (3 * width**2)), mean, covariance, rng)


def log_total(pieces: Sequence[Floats], mean: Floats, covariance: Floats, rng: np.random.Generator) -> LogProbability:
    """Of disjoint polyhedra together. Those with the largest errors get more points, until the target is met."""
    proposal = _proposal(pieces, mean, covariance)
    count, d = proposal.shifts.shape
    target = TARGET if count == 1 else _TARGET_OF_PIECES
    logs = np.empty((count, REPLICATES))
    points = np.full(count, max(4, 128 // count))
    todo, draws = np.arange(count), 0
    while True:
        for size in np.unique(points[todo]):
            chosen = todo[points[todo] == size]
            logs[chosen] = _estimates(proposal.take(chosen), int(size), REPLICATES, rng)
        draws += points[todo].sum() * REPLICATES * d
        value = log_sum(logs.ravel()) - np.log(REPLICATES)
        variances = CAUTION**2 * np.exp(logs - value).var(axis=1, ddof=1) / REPLICATES
        error = np.sqrt(variances.sum())
        gain = variances / points
        todo = np.flatnonzero(gain >= gain.max() / 16)
        points[todo] *= 4
        if error <= target or draws + points[todo].sum() * REPLICATES * d > _MOST_DRAWS:
            return LogProbability(min(float(value), 0.0), float(error + _ROUNDING * (1 - value)))


def rough_log_probabilities(rows: Floats, means: Floats, covariances: Floats, rng: np.random.Generator) -> Floats:
    """Of one polyhedron under a batch of normals, to a few per cent: for simulations, whose errors average out."""
    if not len(rows):
        return np.zeros(len(means))
    return np.minimum(_estimates(_proposal([rows], means, covariances), 64, 1, rng)[:, 0], 0)


def _proposal(pieces: Sequence[Floats], mean: Floats, covariance: Floats) -> Proposal:
    """For several pieces under one normal, or for one piece under several."""
    shared = [gaps(piece) for piece in pieces]
    height = max(len(piece) + len(extra) for piece, extra in zip(pieces, shared, strict=True))
    rows = np.zeros((len(pieces), height, mean.shape[-1] + 1))
    for padded, piece, extra in zip(rows, pieces, shared, strict=True):
        padded[: len(piece) + len(extra)] = np.vstack([extra, piece])
    is_gap = np.arange(height) < np.array([len(extra) for extra in shared])[:, None]
    used = np.flatnonzero(rows[..., :-1].any(axis=(0, 1)))
    weights = rows[..., used]
    root = np.linalg.cholesky(covariance[..., used[:, None], used])
    return Proposal.fit(weights @ root, rows[..., -1] - (weights @ mean[..., used, None])[..., 0], is_gap)


def _estimates(proposal: Proposal, points: int, replicates: int, rng: np.random.Generator) -> Floats:
    """(batch, replicates) logs of independent estimates, made a few at a time to bound the memory."""
    count, m, _ = proposal.weights.shape
    fitting = max(1, _DRAWS_AT_ONCE // (points * m))
    across, down = min(fitting, replicates), max(1, fitting // replicates)
    logs = np.empty((count, replicates))
    for start in range(0, count, down):
        some = slice(start, start + down)
        for first in range(0, replicates, across):
            weights = proposal.take(some).log_weights(points, min(across, replicates - first), rng)
            logs[some, first : first + across] = log_sum(weights) - np.log(points)
    return logs
