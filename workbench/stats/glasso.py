"""The graphical lasso, with the penalty that minimises the extended BIC on qgraph's grid.

The search is a branch and bound. Every rough solution proves lower bounds on the criterion at the penalties
near it, and work always goes to the penalty whose bound is lowest. When that one is fully solved, no other can
beat it: the choice is that of solving the whole grid, for a fraction of the work.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from workbench.errors import ConvergenceWarning, Unfittable
from workbench.stats.arrays import Floats, identity, invert
from workbench.stats.predictions import regression_slopes

GRID = np.geomspace(0.01, 1, 100)  # shares of the largest correlation
TOLERANCE = 1e-9
MAX_SWEEPS = 1000
_SOLVED_GAP = 1e-8  # nearly identical items creep on past MAX_SWEEPS, though their gap proves them solved
_SIZE_BINS = 128


@dataclass(frozen=True)
class Selection:
    precision: Floats
    penalty: float
    index: int  # on the grid, from the smallest penalty
    ebic: float


def select_glasso(correlation: Floats, n: float, gamma: float) -> Selection:
    """Minimise n × (trace(RK) − log det K) + edges × (log n + 4 gamma log p). The diagonal is not penalised."""
    from workbench.stats.glasso_loop import advance

    p, top = len(correlation), len(GRID) - 1
    correlation = np.array(correlation, order="C")  # a read-only array would be compiled for anew
    penalties = np.abs(correlation - identity(p)).max() * GRID
    solved = {top: np.eye(p)}
    # Lower bounds, by penalty, on the penalised loss, the loss and the number of edges.
    floors = np.full((3, len(GRID)), -1e100)
    floors[:2, top], floors[2] = p, 0
    weights = np.array([0, n, math.log(n) + 4 * gamma * math.log(p)])
    states, tolerances = np.empty((len(GRID), 2, p, p)), np.zeros(len(GRID))
    states[0], tolerances[0] = _cold_start(correlation, 0), max(penalties[0] / 2, 2 * TOLERANCE)
    states[top, 0], states[top, 1], tolerances[top] = solved[top], 0, TOLERANCE
    work, sizes = np.empty((3, p, p)), np.empty(_SIZE_BINS)
    index = 0 if penalties[top] > TOLERANCE else top
    while index not in solved:
        index, change, loss, gap = advance(
            correlation, states, work, sizes, floors, penalties, tolerances, index, TOLERANCE, MAX_SWEEPS
        )
        final = tolerances[index] == TOLERANCE
        if not math.isfinite(gap):  # too rough to stay positive definite: start again, more finely
            if final:
                raise Unfittable("The glasso found no solution for these correlations. Try wb.Ridge().")
            states[index] = _cold_start(correlation, index)
            continue
        if final:
            solved[index], floors[1:, index] = work[0].copy(), (loss, sizes.sum())
            if change > TOLERANCE and abs(gap) > _SOLVED_GAP:
                message = f"The glasso stopped at penalty {penalties[index]:.3g} with a duality gap of {gap:.1e}."
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
        index = int(weights.dot(floors).argmin())
    return Selection(solved[index], float(penalties[index]), index, float(weights @ floors[:, index]))


def _cold_start(correlation: Floats, index: int) -> tuple[Floats, Floats]:
    """A positive definite covariance matrix within the penalty of the correlations, and its slopes."""
    fitted = correlation + GRID[index] * (identity(len(correlation)) - correlation)
    return fitted, regression_slopes(invert(fitted))
