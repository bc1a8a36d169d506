"""Ranks of nodes, with 1 for the largest value. Tied nodes are treated alike, wherever their columns stand."""

import numpy as np

from workbench.stats.arrays import Floats, Ints

# Values that differ by less than this share of the largest are tied.
TIED = 1e-9


def rank_spans(values: Floats) -> tuple[Ints, Ints]:
    """The best and the worst rank that each node (last axis) shares with those it ties with."""
    p = values.shape[-1]
    order = np.argsort(-values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    drops = -np.diff(ordered, prepend=np.inf, append=-np.inf) > TIED * np.abs(values).max(-1, keepdims=True)
    places = np.arange(1, p + 1)
    best = np.maximum.accumulate(np.where(drops[..., :-1], places, 1), axis=-1)
    worst = np.minimum.accumulate(np.where(drops[..., 1:], places, p)[..., ::-1], axis=-1)[..., ::-1]
    back = np.argsort(order, axis=-1)
    return np.take_along_axis(best, back, axis=-1), np.take_along_axis(worst, back, axis=-1)


def rank_shares(values: Floats) -> Floats:
    """From (resamples, p) values, how often each node (row) takes each rank (column). Ties share their ranks."""
    resamples, p = values.shape
    best, worst = rank_spans(values)
    share = (1 / (worst - best + 1)).ravel()
    row = np.arange(p) * (p + 1)
    opening, closing = (np.bincount((row + end).ravel(), share, p * (p + 1)) for end in (best - 1, worst))
    shares = (opening - closing).reshape(p, p + 1).cumsum(-1)[:, :p] / resamples
    return np.where(shares > 1e-12, np.minimum(shares, 1), 0)


def rank_quantile(shares: Floats, probability: float) -> Ints:
    """The first rank by which each node's ``rank_shares`` add up to ``probability``."""
    return (shares.cumsum(-1) < probability - 1e-9).sum(-1) + 1
