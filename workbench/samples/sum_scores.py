"""Finding a sum or mean score that stands beside its own items."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from workbench.samples.ambiguity import Ambiguous
from workbench.samples.columns import repeated, stem, words
from workbench.stats.arrays import Floats, unit_diagonal
from workbench.validate import listing

_SCORE = re.compile(r"total|tot\b|sum\b|sumscore|summe|score|mean\b|avg|average|composite|gesamt")
_FEWEST_ROWS = 10
_ENOUGH_ROWS = 250
_MOST_ROWS = 10_000


@lru_cache(maxsize=4096)
def named_like_score(name: str) -> bool:
    return _SCORE.search(words(name)) is not None


def check_no_scores(values: Floats, nodes: Sequence[str], low: Floats, high: Floats) -> None:
    """Refuse a column that equals the sum or mean of others, up to rounding, wherever those were answered."""
    n, p = values.shape
    named = [j for j, node in enumerate(nodes) if named_like_score(node)]
    if p < 3 or n < _FEWEST_ROWS or not (np.isfinite([low, high]).all() and (low < high).all()):
        return
    spans = high - low
    if not named and spans.max() < 1.5 * spans.min() and not (values[:20] % 1 > 0).any():
        return  # whole numbers on one scale
    rows, scores = values[:_MOST_ROWS], dict[int, list[int]]()
    for j, signs in _guesses(rows, nodes, named, spans):
        parts = np.flatnonzero(signs).tolist()
        if j in scores or len(parts) < 2 or scores.keys() & parts:
            continue
        if _adds_up(rows[:, [j, *parts]], signs[parts], j in named):
            scores[j] = parts
    if scores:
        found = [f"{nodes[j]!r} adds up {listing((nodes[k] for k in parts), most=30)}" for j, parts in scores.items()]
        raise Ambiguous(
            f"{'; '.join(found)}. A sum or mean score beside its own items makes false edges between them. "
            "Leave out the score, or its items, with items=.",
            "items",
            [node for j, node in enumerate(nodes) if j not in scores],
            [nodes[j] for j in scores],
        )


def _guesses(rows: Floats, nodes: Sequence[str], named: list[int], spans: Floats) -> Iterator[tuple[int, Floats]]:
    """Columns that may be scores, each with the signs of the columns that it may add up."""
    p = len(nodes)
    items = [k for k in range(p) if k not in named]
    stems = np.array(["" if k in named else stem(node) for k, node in enumerate(nodes)])
    scales = [(stems == name) * 1.0 for name in repeated(stems.tolist()) if name]
    yield from ((j, scale) for j in named for scale in scales)
    if len(rows) <= p + 5:
        return
    correlation, sd, complete = _moments(rows, spans)
    precision = np.linalg.inv(correlation)
    # Each item is also its sum less the other items, so the widest columns go first.
    inflation = 30 if complete else 4  # means in place of missing answers blur a sum
    explained = sorted((j for j in items if precision[j, j] > inflation), key=lambda j: -spans[j])
    for j in named:
        slopes = np.zeros(p)
        slopes[items] = np.linalg.solve(correlation[np.ix_(items, items)], correlation[items, j]) / sd[items]
        yield j, _signs(j, slopes)
    yield from ((j, _signs(j, -precision[j] / sd)) for j in [*sorted(named, key=lambda j: -spans[j]), *explained])
    if not complete:
        yield from ((j, scale) for j in explained[:10] for scale in scales if not scale[j])


def _moments(rows: Floats, spans: Floats) -> tuple[Floats, Floats, bool]:
    """Rough correlations and relative SDs, from the most complete rows; and whether those were all complete."""
    p = len(spans)
    enough = max(_ENOUGH_ROWS, 5 * p)
    if np.isnan(rows[:enough]).any():
        gaps = np.isnan(rows).sum(axis=1)
        rows = rows[gaps == 0] if (gaps == 0).sum() >= p + 10 else rows[np.argsort(gaps, kind="stable")]
    rows = rows[:enough] / spans
    answered = ~np.isnan(rows)
    centred = np.where(answered, rows - np.sum(rows, axis=0, where=answered) / np.maximum(answered.sum(axis=0), 1), 0)
    covariance = centred.T @ centred + 1e-12 * np.eye(p)
    return unit_diagonal(covariance) + 1e-9 * np.eye(p), np.sqrt(covariance.diagonal()) * spans, bool(answered.all())


def _signs(j: int, slopes: Floats) -> Floats:
    """+1 or -1 for the columns with a large weight in column j; a reverse-keyed item has -1."""
    sizes = np.abs(slopes)
    sizes[j] = 0
    return np.sign(slopes) * (sizes > 0.4 * sizes.max())


def _adds_up(columns: Floats, signs: Floats, named: bool) -> bool:
    columns = columns[~np.isnan(columns).any(axis=1)]
    score, total = columns[:, 0], columns[:, 1:] @ signs
    if len(score) < _FEWEST_ROWS or not (score.std() > 0 and total.std() > 0):
        return False
    unexplained = max(1 - np.corrcoef(score, total)[0, 1] ** 2, 0)
    if unexplained > 0.6:
        return False
    step = next((10.0**-digits for digits in range(7) if (np.abs(score - score.round(digits)) < 1e-9).all()), 0)
    rounding = unexplained * score.var() <= (0.36 * step) ** 2 or unexplained < 1e-10
    if not named:
        # Among a few coarse rows, some columns add up by chance.
        return bool(rounding and unexplained < 0.02 and len(score) >= 2 * _FEWEST_ROWS)
    # Any item of two answers is within rounding of the others' mean.
    rounded_mean = rounding and np.ptp(score) > 1 and np.ptp(score - total / len(signs)) <= 1 + 1e-9
    return bool(unexplained < 0.02 or rounded_mean)
