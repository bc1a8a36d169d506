"""Finding a sum or mean score that stands beside its own items."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.samples.ambiguity import Ambiguous
from workbench.samples.columns import stem, words
from workbench.stats.arrays import Floats, unit_diagonal
from workbench.validate import listing

_SCORE = re.compile(r"total|tot\b|sum\b|sumscore|summe|score|mean\b|avg|average|composite|gesamt")
_FEWEST_ROWS = 10
_ENOUGH_ROWS = 500


@lru_cache(maxsize=4096)
def named_like_score(name: str) -> bool:
    return _SCORE.search(words(name)) is not None


def check_no_scores(values: Floats, nodes: Sequence[str], low: Floats, high: Floats) -> None:
    """Refuse a column that equals the sum or mean of others, up to rounding, wherever those were answered."""
    n, p = values.shape
    named = [j for j, node in enumerate(nodes) if named_like_score(node)]
    spans = high - low
    if p < 3 or n < _FEWEST_ROWS or not 0 < spans.min() <= spans.max() < np.inf:
        return
    if not named and spans.max() < 1.5 * spans.min() and not (values[:20] % 1 > 0).any():
        return  # whole numbers on one scale
    rows = values[: 20 * _ENOUGH_ROWS]
    rows = rows[np.argsort(np.isnan(rows).sum(axis=1), kind="stable")[: max(_ENOUGH_ROWS, 5 * p)]]
    rows = (rows - low) / spans
    answered = ~np.isnan(rows)
    centred = np.where(answered, rows - np.nansum(rows, axis=0) / np.maximum(answered.sum(axis=0), 1), 0)
    covariance = centred.T @ centred + 1e-12 * np.eye(p)
    correlation, sd = unit_diagonal(covariance) + 1e-9 * np.eye(p), np.sqrt(covariance.diagonal()) * spans

    def weights(j: int, others: list[int]) -> Floats:
        slopes = np.zeros(p)
        slopes[others] = np.linalg.solve(correlation[np.ix_(others, others)], correlation[others, j]) / sd[others]
        return slopes

    precision = np.linalg.inv(correlation)
    explained = [j for j in np.flatnonzero(precision.diagonal() > 4).tolist() if j not in named and len(rows) > p + 5]
    guesses = []
    for j in named:
        scale = stem(nodes[j]).casefold()
        guesses.append((j, np.array([stem(nodes[k]).casefold() == scale and k not in named for k in range(p)]) * 1.0))
        if len(rows) > p + 5:
            guesses += [(j, weights(j, [k for k in range(p) if k not in named])), (j, -precision[j] / sd)]
    # Each item is also its sum less the others, so those with the fewest negative weights go first.
    guesses += sorted(((j, -precision[j] / sd) for j in explained), key=lambda guess: _signs(*guess).sum() * -1)
    scores: dict[int, list[int]] = {}
    for j, slopes in guesses:
        signs = _signs(j, slopes)
        parts = np.flatnonzero(signs).tolist()
        if j in scores or len(parts) < 2 or (j not in named and scores.keys() & parts):
            continue
        if _adds_up(values[: 20 * _ENOUGH_ROWS, [j, *parts]], signs[parts], j in named):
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
    step = next((10.0**-digits for digits in range(7) if (np.abs(score - score.round(digits)) < 1e-9).all()), 0)
    rounding = unexplained * score.var() <= (0.36 * step) ** 2 or unexplained < 1e-10
    if not named:
        # Among a few coarse rows, some columns add up by chance.
        return bool(rounding and unexplained < 0.02 and len(score) >= 2 * _FEWEST_ROWS)
    return bool(unexplained < 0.02 or (rounding and unexplained < 0.3 and np.ptp(score - total / len(signs)) <= 1))
