"""Refusals of data that no method could analyse, with the items named."""

from collections.abc import Sequence

import numpy as np

from workbench.errors import Unfittable, WorkbenchError
from workbench.stats.arrays import SINGULAR, Floats
from workbench.stats.estimate import Estimate
from workbench.validate import counted, listing

FEWEST_ROWS = 5
MOST_NODES = 1_000


def check_size(n: int, p: int) -> None:
    if p < 2:
        raise WorkbenchError(
            f"A network needs at least 2 items, but there {'is 1' if p else 'are none'}. "
            "Name the columns of answers with items=."
        )
    if p > MOST_NODES:
        raise WorkbenchError(f"There are {p:,} items, and the limit is {MOST_NODES:,}. Choose some with items=.")
    if n < FEWEST_ROWS:
        raise WorkbenchError(
            f"Too few rows: {counted(n, 'usable row')}, and at least {FEWEST_ROWS} are needed. Add more people."
        )


def check_not_a_matrix(values: Floats) -> None:
    if values.shape[0] != values.shape[1] or len(values) < 2:
        return
    full = np.where(np.isnan(values), values.T, values)
    if np.allclose(full, full.T, equal_nan=True):
        raise WorkbenchError(
            "This is a correlation or covariance matrix, not people's answers. "
            "Use wb.Sample.from_matrix(matrix, n) with its sample size."
        )


def check_items_vary(values: Floats, nodes: Sequence[str]) -> None:
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    for faulty, fault in [
        (np.isnan(low), "Nobody answered {}. Leave that out with items=."),
        (np.isinf(low) | np.isinf(high), "There is an infinite value in {}. Correct it, or make it missing."),
        (
            low == high,
            "Every answer is the same in {}. A constant item has no correlations: drop it with items=.",
        ),
    ]:
        if faulty.any():
            raise WorkbenchError(fault.format(listing(np.array(nodes)[faulty])))


def check_items_differ(estimate: Estimate, nodes: Sequence[str]) -> None:
    """Refuse copies, sum scores and impossible matrices. Too few rows are each method's own business."""
    copies = np.argwhere(np.triu(np.abs(estimate.correlation) > 1 - SINGULAR, 1))
    if len(copies) and estimate.n >= 2 * FEWEST_ROWS:
        pair = listing(nodes[i] for i in copies[0])
        raise WorkbenchError(f"{pair} are duplicates: they correlate perfectly. Leave one out with items=.")
    if estimate.n <= estimate.p + 1:
        return
    try:
        estimate.precision  # noqa: B018
    except Unfittable:
        values, vectors = np.linalg.eigh(estimate.correlation)
    else:
        return
    weights = np.abs(vectors[:, 0])
    involved = [nodes[i] for i in np.argsort(-weights) if weights[i] > 0.05 * weights.max()]
    if values[0] < -1e-8:
        raise WorkbenchError(
            "No set of people could have these correlations (the matrix is not positive definite), mostly "
            f"because of {listing(involved, most=4)}. Check for typing errors, rounding and pairwise deletion."
        )
    raise WorkbenchError(
        f"{involved[0]!r} is an exact combination of {listing(involved[1:], most=30)}, as a sum score is. "
        "Leave it out with items=."
    )
