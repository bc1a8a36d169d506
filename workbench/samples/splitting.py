"""Splitting a sample into a half to explore and a half to confirm on."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.code import plain
from workbench.samples.sample import Sample, as_sample
from workbench.stats.drawing import split_rows
from workbench.validate import DEFAULT_SEED, check_number, check_seed, counted


def split(
    sample: Sample | pd.DataFrame, explore_share: float = 0.5, seed: int = DEFAULT_SEED, stratify: Any = None
) -> tuple[Sample, Sample]:
    """Split the rows at random into an exploration sample and a confirmation sample.

    A cluster stays whole. The same seed gives the same split on every machine.

    Parameters
    ----------
    explore_share : float
        The share of the rows to explore.
    stratify : str or list of str, optional
        Columns whose values are to be equally common in both halves.

    Examples
    --------
    >>> exploration, confirmation = wb.split(wb.datasets.bfi(), seed=1, stratify="gender")
    >>> exploration.n, confirmation.n
    (1400, 1400)
    """
    sample = as_sample(sample)
    share = check_number("explore_share", explore_share, 0, 1)
    units = sample.rows.units()
    chosen = split_rows(units, _strata(sample, stratify), share, check_seed(seed))
    sizes = int(chosen.sum()), int((~chosen).sum())
    needed = len(sample.nodes) + sample.rows.covariates.shape[1] + 3
    if min(sizes) < needed:
        raise WorkbenchError(
            f"Too few rows to split: the halves would have {sizes[0]:,} and {sizes[1]:,}, and "
            f"{counted(len(sample.nodes), 'item')} need at least {needed} in each. "
            "Use fewer items or another explore_share, or explore without a split."
        )
    halves = _half(sample, chosen, "exploration"), _half(sample, ~chosen, "confirmation")
    for position, half in enumerate(halves):
        settings = f"{share!r}, seed={int(seed)}, stratify={plain(stratify)!r}"
        half.origin = sample.origin and f"wb.split({sample.origin}, {settings})[{position}]"
    return halves


def _strata(sample: Sample, stratify: Any) -> np.ndarray:
    if stratify is None:
        return np.zeros(sample.n, dtype=np.int64)
    names = list(stratify) if pd.api.types.is_list_like(stratify) else [stratify]
    codes = np.column_stack([pd.factorize(sample.column(name))[0] for name in names])
    strata = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
    units = sample.rows.units()
    if len(np.unique(np.column_stack([units, strata]), axis=0)) > units.max() + 1:
        raise WorkbenchError(
            f"{stratify!r} varies within a cluster, and clusters stay whole. "
            "Stratify by something that a cluster's rows share."
        )
    return strata


def _half(sample: Sample, chosen: np.ndarray, name: str) -> Sample:
    try:
        return sample.subset(np.flatnonzero(chosen))
    except WorkbenchError as error:
        raise WorkbenchError(f"The {name} half cannot be analysed. {error}") from error
