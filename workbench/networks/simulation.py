"""Made-up people whose answers follow a given network."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import Unfittable, WorkbenchError
from workbench.networks.network import Network
from workbench.stats.arrays import Floats, invert, unit_diagonal
from workbench.stats.simulation import draw_answers, thresholds
from workbench.validate import DEFAULT_SEED, check_integer, check_number, check_seed

MOST_CELLS = 200_000_000


def simulate(
    network: Network | pd.DataFrame, n: int, *, levels: int | None = None, skew: float = 0.0, seed: int = DEFAULT_SEED
) -> pd.DataFrame:
    """Draw rows from a population in which this network is the truth.

    Parameters
    ----------
    network : Network, or a square table of partial correlations
        A fitted network's ``precision`` is used, so the edges that it did not select are exactly zero.
    n : int
        The number of rows.
    levels : int, optional
        Cut the standard normal scores into this many answers, from 1. The network then holds for the scores behind
        the answers, and Pearson correlations understate it.
    skew : float
        The skewness of every ordinal item. Symptom items often have 1 to 3.

    Examples
    --------
    >>> truth = wb.explore(wb.datasets.phq9())
    >>> rows = wb.simulate(truth, 500, levels=4, skew=1.5)
    >>> rows.shape, int(rows.min().min()), int(rows.max().max())
    ((500, 9), 1, 4)
    """
    nodes, precision = population(network)
    n = check_integer("n", n, 1, MOST_CELLS // len(nodes))
    cuts, rng = check_answers(levels, skew), np.random.default_rng(check_seed(seed))
    frame = pd.DataFrame(draw_answers(unit_diagonal(invert(precision)), n, cuts, rng), columns=nodes)
    frame.attrs["seed"] = seed
    return frame


def check_answers(levels: int | None, skew: float) -> Floats | None:
    """The thresholds that these options ask for, or None for normal scores."""
    skew = check_number("skew", skew, -10, 10, closed=True)
    if levels is not None:
        return thresholds(check_integer("levels", levels, 2, 100), skew)
    if skew:
        raise WorkbenchError("skew shapes ordinal answers. Say how many there are, such as levels=5.")
    return None


def population(network: Any) -> tuple[list[str], Floats]:
    """The nodes and the precision matrix of a network, or of a table of partial correlations."""
    if isinstance(network, Network):
        return network.nodes, network.ds["precision"].values
    advice = "Give a network from wb.explore, or a square, symmetric table of partial correlations"
    try:
        table = pd.DataFrame(network)
        if set(table.index) == set(table.columns):
            table = table.loc[table.columns]
        precision = -table.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"This {type(network).__name__} is not a network. {advice}.") from error
    if len(precision) < 2 or precision.shape != precision.T.shape:
        raise WorkbenchError(f"This table has {len(table):,} rows and {table.shape[1]:,} columns. {advice}.")
    np.fill_diagonal(precision, 1)
    if not np.allclose(precision, precision.T):
        raise WorkbenchError(f"This table has gaps or is not symmetric. {advice}, with 0 where there is no edge.")
    try:
        invert(precision)
    except Unfittable:
        raise WorkbenchError("No population has all these partial correlations at once. Make them weaker.") from None
    unnamed = isinstance(table.columns, pd.RangeIndex)
    return [f"x{name + 1}" if unnamed else str(name) for name in table.columns], precision
