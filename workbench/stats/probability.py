"""The probability that a normal vector lies in a polyhedron, however small, with its numerical error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from workbench.stats.arrays import Floats
from workbench.stats.polyhedra import split_blocks, with_gaps
from workbench.stats.tilting import Proposal

TARGET = 0.0027  # the relative error at which sampling stops
_TARGET_OF_PIECES = 0.008
REPLICATES = 16
# The spread of a few replicates is itself uncertain, and skewed weights make it too small more often than not.
CAUTION = 2
_UNSEEN = 0.3  # in draws: what a far tail that no point has reached may hold, of which the spread shows nothing
_ROUNDING = 1e-10
_MOST_CELLS = 5_000_000  # in the weights of all the pieces of one polyhedron
_MOST_DRAWS = 10_000_000  # in one round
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
    weights = rows[:, :-1]
    products = weights @ covariance @ weights.T
    if np.count_nonzero(products) == len(rows):  # the constraints are independent
        value = log_ndtr((weights @ mean - rows[:, -1]) / np.sqrt(products.diagonal())).sum()
        return LogProbability(float(value), float(_ROUNDING * (len(rows) - value)))
    used = np.flatnonzero(weights.any(axis=0))
    spherical = np.array_equal(covariance[used[:, None], used], covariance[used[0], used[0]] * np.eye(len(used)))
    pieces, copies = split_blocks(rows, _MOST_CELLS // (3 * len(used) ** 2), spherical and not mean[used].any())
    value, error = log_total(pieces, mean, covariance, rng)
    return LogProbability(value + np.log(copies), error)


def log_total(pieces: Sequence[Floats], mean: Floats, covariance: Floats, rng: np.random.Generator) -> LogProbability:
    """Of disjoint polyhedra together. Points are added where they are needed, until the target is met."""
    proposal = _proposal(pieces, mean, covariance)
    count, d = proposal.shifts.shape
    target = TARGET if count == 1 else _TARGET_OF_PIECES
    logs = np.empty((count, REPLICATES))
    points = np.full(count, max(4, 64 // count))
    while True:
        # Every piece is drawn afresh: keeping those that happened to vary little would bias the sum downwards.
        for size in np.unique(points):
            chosen = np.flatnonzero(points == size)
            logs[chosen] = _estimates(proposal.take(chosen), int(size), REPLICATES, rng)
        value = log_sum(logs.ravel()) - np.log(REPLICATES)
        shares = np.exp(logs - value)
        spread = np.sqrt(shares.var(axis=1, ddof=1).sum() / REPLICATES)
        error = np.hypot(CAUTION * spread, _UNSEEN / (REPLICATES * points.sum()))
        total = min(points.sum() * np.clip(2 * error / target, 2, 16), _MOST_DRAWS / (REPLICATES * d))
        if error <= target or total < 1.5 * points.sum():
            return LogProbability(min(float(value), 0.0), float(error + _ROUNDING * (1 - value)))
        need = shares.mean(axis=1) + shares.std(axis=1) * np.sqrt(points)
        points = 2 ** np.ceil(np.log2(np.maximum(total * need / need.sum(), 4))).astype(int)


def rough_log_probabilities(rows: Floats, means: Floats, covariances: Floats, rng: np.random.Generator) -> Floats:
    """Of one polyhedron under a batch of normals, to a few per cent: for simulations, whose errors average out."""
    if not len(rows):
        return np.zeros(len(means))
    return np.minimum(_estimates(_proposal([rows], means, covariances), 64, 1, rng)[:, 0], 0)


def _proposal(pieces: Sequence[Floats], mean: Floats, covariance: Floats) -> Proposal:
    """For several pieces under one normal, or for one piece under several."""
    led, gaps = zip(*map(with_gaps, pieces), strict=True)
    rows = np.zeros((len(led), max(map(len, led)), mean.shape[-1] + 1))
    for padded, piece in zip(rows, led, strict=True):
        padded[: len(piece)] = piece
    is_gap = np.arange(rows.shape[1]) < np.array(gaps)[:, None]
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
