"""The graphical lasso, with the penalty that minimises the extended BIC on qgraph's grid.

The search is a branch and bound. Every rough solution proves lower bounds on the criterion at the penalties
near it, and work always goes to the penalty whose bound is lowest. When that one is fully solved, no other can
beat it: the choice is that of solving the whole grid, for a fraction of the work.
"""

import bisect
import math
import warnings
from dataclasses import dataclass

import numpy as np

from workbench.errors import ConvergenceWarning, Unfittable
from workbench.stats.arrays import Floats, identity, invert
from workbench.stats.predictions import log_determinant, regression_slopes

GRID = np.geomspace(0.01, 1, 100)  # shares of the largest correlation
TOLERANCE = 1e-9
MAX_SWEEPS = 1000
ROUGH = 0.03
STEP = 10


@dataclass(frozen=True)
class Selection:
    precision: Floats
    penalty: float
    index: int  # on the grid, from the smallest penalty
    ebic: float


def select_glasso(correlation: Floats, n: float, gamma: float) -> Selection:
    """Minimise n × (trace(RK) − log det K) + edges × (log n + 4 gamma log p). The diagonal is not penalised."""
    p = len(correlation)
    largest = np.abs(correlation - identity(p)).max()
    if largest < TOLERANCE:
        return Selection(np.eye(p), 0.0, len(GRID) - 1, n * p)
    return _Search(np.ascontiguousarray(correlation), largest * GRID).run(n, math.log(n) + 4 * gamma * math.log(p))


@dataclass
class _Point:
    """How far one penalty has been solved."""

    state: Floats  # the fitted covariance matrix, and each node's slopes
    tolerance: float
    precision: Floats | None = None  # once it is fully solved


class _Search:
    def __init__(self, correlation: Floats, penalties: Floats) -> None:
        p, top = len(correlation), len(penalties) - 1
        self.correlation, self.penalties = correlation, penalties
        # Lower bounds, by penalty, on the penalised loss, the loss and the number of edges.
        self.duals, self.losses, self.edges = np.full(top + 1, -np.inf), np.full(top + 1, -np.inf), np.zeros(top + 1)
        self.duals[top] = self.losses[top] = p
        self.points = {top: _Point(self._cold_start(top), TOLERANCE, np.eye(p))}
        self.visited = [top]

    def run(self, n: float, edge_cost: float) -> Selection:
        self._visit(0, self._cold_start(0))
        while True:
            floors = n * self.losses + edge_cost * self.edges
            index = int(floors.argmin())
            point = self.points.get(index)
            if point is None:
                self._bisect(index)
            elif point.precision is None:
                self._tighten(index)
            else:
                return Selection(point.precision, float(self.penalties[index]), index, float(floors[index]))

    def _cold_start(self, index: int) -> Floats:
        fitted = self.correlation + GRID[index] * (identity(len(self.correlation)) - self.correlation)
        return np.stack([fitted, regression_slopes(invert(fitted))])

    def _bisect(self, index: int) -> None:
        """Visit the middle of the unvisited run around ``index``, starting from a blend of its two ends."""
        place = bisect.bisect(self.visited, index)
        low, high = self.visited[place - 1], self.visited[place]
        middle = (low + high) // 2
        share = (self.penalties[middle] - self.penalties[low]) / (self.penalties[high] - self.penalties[low])
        self._visit(middle, (1 - share) * self.points[low].state + share * self.points[high].state)

    def _visit(self, index: int, state: Floats) -> None:
        bisect.insort(self.visited, index)
        self.points[index] = _Point(state, ROUGH * STEP * self.penalties[index])
        self._tighten(index)

    def _tighten(self, index: int) -> None:
        from workbench.stats.glasso_loop import descend, raise_floors, read_off

        point, penalty, p = self.points[index], self.penalties[index], len(self.correlation)
        point.tolerance = point.tolerance / STEP if point.tolerance > 1e-5 else TOLERANCE
        fitted, slopes = point.state[0], point.state[1]
        change = descend(self.correlation, fitted, slopes, np.empty(p), penalty, point.tolerance, MAX_SWEEPS)
        precision, feasible, squares = np.empty((p, p)), np.empty((p, p)), np.empty(p * (p - 1) // 2)
        trace, norm, eigenvalue = read_off(self.correlation, fitted, slopes, penalty, precision, feasible, squares)
        loss, dual = trace - log_determinant(precision), p + log_determinant(feasible)
        if not math.isfinite(loss + dual):  # too rough to stay positive definite
            if point.tolerance == TOLERANCE:
                raise Unfittable("The glasso found no solution for these correlations. Try wb.Ridge().")
            point.state = self._cold_start(index)
            return self._tighten(index)
        self.duals[index] = max(self.duals[index], dual)
        # The penalised loss is concave in the penalty, so its chords lie below it.
        duals = np.interp(self.penalties, self.penalties[self.visited], self.duals[self.visited])
        misfit = self.correlation @ precision - identity(p)
        gradient = math.sqrt(abs(np.vdot(misfit, misfit.T)))
        squares.sort()
        raise_floors(self.penalties, duals, self.losses, self.edges, squares, loss, norm, gradient, eigenvalue)
        if point.tolerance == TOLERANCE:
            point.precision, self.losses[index], self.edges[index] = precision, loss, np.count_nonzero(squares)
            if change > TOLERANCE:
                gap = loss + penalty * norm - dual
                message = f"The glasso stopped at penalty {penalty:.3g} with a duality gap of {gap:.1e}."
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return None
