"""Random choices of rows that keep a cluster's rows together, and their like for a matrix."""

from dataclasses import replace

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import Bools, Floats, Ints, identity
from workbench.stats.rows import Rows
from workbench.stats.wishart import wishart


def split_rows(units: Ints, strata: Ints, share: float, seed: int) -> Bools:
    """Choose about ``share`` of the rows of each stratum, in whole units. Both arguments are codes by row."""
    sizes = np.bincount(units)
    stratum = np.empty(len(sizes), dtype=np.int64)
    stratum[units] = strata
    # NumPy promises this raw stream, unlike a Generator's methods, on every version and machine.
    order = np.lexsort((np.random.PCG64(seed).random_raw(len(sizes)), stratum))
    # Each stratum's quota carries the rounding of those before it, so that the total is right too.
    totals = np.bincount(strata)
    before = np.cumsum(totals) - totals
    quota = np.floor(share * (before + totals) + 1e-9) - np.floor(share * before + 1e-9)
    midpoints = np.cumsum(sizes[order]) - sizes[order] / 2
    chosen = np.empty(len(sizes), dtype=bool)
    chosen[order] = midpoints < (before + quota)[stratum[order]]
    return chosen[units]


def bootstrap_rows(rows: Rows, rng: np.random.Generator) -> Rows:
    """Draw rows, or whole clusters, with replacement. A cluster drawn twice becomes two."""
    if rows.clusters is None:
        return rows.take(rng.integers(len(rows), size=len(rows)))
    units = rows.units()
    sizes = np.bincount(units)
    drawn = rng.integers(len(sizes), size=len(sizes))
    clusters = np.repeat(np.arange(len(drawn)), sizes[drawn])
    # From each new cluster's rows to those of its original, with the rows sorted by cluster.
    shift = np.cumsum(sizes)[drawn] - np.cumsum(sizes[drawn])
    index = np.argsort(units, kind="stable")[np.arange(len(clusters)) + shift[clusters]]
    return replace(rows.take(index), clusters=clusters)


def keep_rows(rows: Rows, share: float, rng: np.random.Generator) -> Rows:
    """Keep ``share`` of the rows, or of the clusters."""
    units = rows.units()
    count = units.max() + 1
    return rows.take(np.flatnonzero((rng.permutation(count) < round(share * count))[units]))


def redraw_matrix(
    correlation: Floats, n: int, keep: float | None, rng: np.random.Generator, count: int
) -> tuple[Floats, int]:
    """``count`` sums of squares, and their number of rows: of new normal samples, or of a share of this one."""
    p, kept = len(correlation), n if keep is None else round(keep * n)
    if kept <= p:
        raise Unfittable("A matrix cannot be resampled with fewer people than items.")
    if keep is None:
        return wishart(correlation, n - 1, rng, (count,)), n
    # Some of the very rows behind the matrix: their share of its sums of squares is matrix-beta.
    inside = wishart(identity(p), kept - 1, rng, (count,))
    if n - kept >= p:
        outside = wishart(identity(p), n - kept, rng, (count,))
    else:
        dropped = rng.standard_normal((count, n - kept, p))
        outside = dropped.mT @ dropped
    root = np.linalg.cholesky(correlation) @ np.linalg.inv(np.linalg.cholesky(inside + outside))
    squares = root @ inside @ root.mT
    return (squares + squares.mT) / 2, kept
