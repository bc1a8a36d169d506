"""Refusals of data that no method could analyse, with the items named."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.errors import Unfittable, WorkbenchError
from workbench.stats.arrays import SINGULAR, Floats
from workbench.stats.estimate import Estimate
from workbench.stats.estimator import Estimator
from workbench.stats.incomplete import FEWEST_PAIRS, pair_counts
from workbench.stats.rows import Rows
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


def check_magnitudes(low: Floats, high: Floats, nodes: Sequence[str]) -> None:
    """Refuse units in which a sum of squares would overflow, or vanish."""
    size = np.maximum(np.abs(low), np.abs(high))
    if (faulty := ((size > 1e50) & np.isfinite(size)) | ((size > 0) & (size < 1e-50))).any():
        raise WorkbenchError(
            f"The numbers in {listing(np.array(nodes)[faulty])} are too large or too small to work with. "
            "Correct them, or change their units."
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


def check_pairs_answered(values: Floats, nodes: Sequence[str]) -> None:
    pairs = pair_counts(values)
    if pairs.diagonal().min() < FEWEST_PAIRS:
        rarest = nodes[int(pairs.diagonal().argmin())]
        raise WorkbenchError(f"Hardly anybody answered {rarest!r}. Leave it out with items=.")
    if pairs.min() < FEWEST_PAIRS:
        first, second = divmod(int(pairs.argmin()), len(pairs))
        raise WorkbenchError(
            f"{nodes[first]!r} and {nodes[second]!r} are {'hardly ever' if pairs.min() else 'never'} answered by the "
            "same person, so their association is unknown. Leave one out with items=."
        )


def check_items_differ(correlation: Floats, n: float, nodes: Sequence[str]) -> None:
    """Refuse copies, sum scores and impossible matrices. Too few rows are each method's own business."""
    copies = np.argwhere(np.triu(np.abs(correlation) > 1 - SINGULAR, 1))
    if len(copies) and n >= 2 * FEWEST_ROWS:
        pair = listing(nodes[i] for i in copies[0])
        raise WorkbenchError(f"{pair} are duplicates: they correlate perfectly. Leave one out with items=.")
    if n <= len(nodes) + 1:
        return
    values, vectors = np.linalg.eigh(correlation)
    weights = np.abs(vectors[:, 0])
    involved = [nodes[i] for i in np.argsort(-weights) if weights[i] > 0.05 * weights.max()]
    if values[0] < -1e-8:
        raise WorkbenchError(
            "No set of people could have these correlations (the matrix is not positive definite), mostly "
            f"because of {listing(involved, most=4)}. Check for typing errors, rounding and pairwise deletion."
        )
    if values[0] < SINGULAR:
        raise WorkbenchError(
            f"{involved[0]!r} is an exact combination of {listing(involved[1:], most=30)}, as a sum score is. "
            "Leave it out with items=."
        )


def checked_estimate(estimator: Estimator, rows: Rows, nodes: Sequence[str]) -> Estimate:
    """The rows' estimate, or a refusal that names the items at fault."""
    check_size(len(rows), len(nodes))
    estimate = None
    try:
        # The slow search for the fault runs only once the estimate has failed.
        if np.isinf(rows.values).any():
            raise Unfittable("An answer is infinite.")
        estimate = estimator(rows)
        estimate.precision  # noqa: B018
    except Unfittable:
        _name_the_fault(rows, nodes)
        if estimate is None:
            raise
        check_items_differ(estimate.correlation, estimate.n, nodes)
    return estimate


def _name_the_fault(rows: Rows, nodes: Sequence[str]) -> None:
    check_items_vary(rows.values, nodes)
    check_pairs_answered(rows.values, nodes)
    table = pd.DataFrame(rows.values)
    pairwise = table.corr(min_periods=2 * FEWEST_ROWS).fillna(0).to_numpy()
    # Pairwise correlations can show copies, but need not form a possible matrix.
    check_items_differ(np.where(np.abs(pairwise) > 1 - SINGULAR, pairwise, np.eye(len(nodes))), len(rows), nodes)
    complete = table.dropna()
    if len(complete) > 2 * len(nodes) and (complete.nunique() > 1).all():
        check_items_differ(complete.corr().to_numpy(), len(complete), nodes)
