"""Sums within clusters, and what it costs to have few of them."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import ndtri, stdtrit

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints

FEWEST_CLUSTERS = 5


def cluster_sums(blocks: Iterable[tuple[Ints, Floats]], width: int) -> Iterator[Floats]:
    """Add up blocks of ``(units, values)``, sorted by unit. A cluster may run over several blocks."""
    unfinished, total = 0, np.zeros((1, width))
    for units, values in blocks:
        codes = np.append(unfinished, units)
        sums = np.add.reduceat(np.vstack([total, values]), np.append(0, np.flatnonzero(np.diff(codes)) + 1))
        unfinished, total = codes[-1], sums[-1:]
        yield sums[:-1]
    yield total


def few_clusters_factor(scores: Floats, units: Ints) -> float:
    """Undoes the clusters' pull on their own residuals, and widens a normal 95% interval to Student's."""
    sizes = np.bincount(units)
    if len(sizes) < FEWEST_CLUSTERS:
        raise Unfittable(
            f"Standard errors need at least {FEWEST_CLUSTERS} clusters, and these rows have {len(sizes)}. "
            "For so few, name the column in covariates= instead of cluster=."
        )
    n, p = scores.shape
    scores = np.nan_to_num(scores)
    sums = np.column_stack([np.bincount(units, column) for column in scores.T])
    leverage = sizes / n + (sums @ np.linalg.pinv(scores.T @ scores) * sums).sum(axis=1) / sizes
    pull = np.average((1 - (p + 1) / n) / np.maximum(1 - leverage, 1 / len(sizes)), weights=sizes)
    equal_sized = n**2 / (sizes**2).sum()
    return float(max(pull, 1) * (stdtrit(max(equal_sized - 1, 2), 0.975) / ndtri(0.975)) ** 2)
