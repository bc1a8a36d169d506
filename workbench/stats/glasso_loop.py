"""The compiled loops of the graphical lasso. Importing this module imports numba.

They allocate nothing and use no array expression, which keeps their compilation short.
"""

import math

from workbench.stats.arrays import Floats
from workbench.stats.compiled import compiled

_MAX_PASSES = 1000


@compiled
def descend(
    correlation: Floats, fitted: Floats, slopes: Floats, implied: Floats, penalty: float, tolerance: float, sweeps: int
) -> float:
    """Solve each node's lasso in turn, and rewrite its row of ``fitted``. Returns the last sweep's change."""
    p = len(correlation)
    change = 0.0
    for _ in range(sweeps):
        change = 0.0
        for node in range(p):
            for k in range(p):
                implied[k] = 0.0
            for other in range(p):
                slope = slopes[node, other]
                if slope != 0:
                    for k in range(p):
                        implied[k] += slope * fitted[other, k]
            for _ in range(_MAX_PASSES):
                largest = 0.0
                for other in range(p):
                    free = correlation[node, other] - implied[other] + slopes[node, other]
                    slope = math.copysign(max(abs(free) - penalty, 0.0), free)
                    step = slope - slopes[node, other]
                    if step != 0 and other != node:
                        slopes[node, other] = slope
                        largest = max(largest, abs(step))
                        for k in range(p):
                            implied[k] += step * fitted[other, k]
                if not largest > tolerance:
                    break
            implied[node] = 1.0
            for k in range(p):
                change = max(change, abs(implied[k] - fitted[node, k]))
                fitted[node, k] = fitted[k, node] = implied[k]
        if not change > tolerance:
            break
    return change


@compiled
def read_off(
    correlation: Floats,
    fitted: Floats,
    slopes: Floats,
    penalty: float,
    precision: Floats,
    feasible: Floats,
    squares: Floats,
) -> tuple[float, float, float]:
    """Fill in the precision matrix, the nearest feasible covariance, and each edge's squared partial correlation.

    Returns trace(correlation @ precision), the penalised norm, and a bound on the largest eigenvalue of the
    precision matrix scaled to a unit diagonal.
    """
    p = len(correlation)
    trace = norm = largest = 0.0
    for i in range(p):
        residual = 1.0
        for j in range(p):
            residual -= slopes[i, j] * fitted[i, j]
        precision[i, i], feasible[i, i] = 1 / residual, 1.0
    edge = 0
    for i in range(p):
        for j in range(i):
            value = -(slopes[i, j] * precision[i, i] + slopes[j, i] * precision[j, j]) / 2
            precision[i, j] = precision[j, i] = value
            # Held on its limit wherever there is an edge, this leaves a duality gap of second order.
            excess = math.copysign(penalty, value) if value != 0 else fitted[i, j] - correlation[i, j]
            feasible[i, j] = feasible[j, i] = correlation[i, j] + min(max(excess, -penalty), penalty)
            squares[edge] = value * value / (precision[i, i] * precision[j, j])
            norm += 2 * abs(value)
            edge += 1
    for i in range(p):
        row = 0.0
        for j in range(p):
            trace += correlation[i, j] * precision[i, j]
            row += abs(precision[i, j]) / precision[j, j]
        largest = max(largest, row)
    return trace, norm, largest


@compiled
def raise_floors(
    penalties: Floats,
    duals: Floats,
    losses: Floats,
    edges: Floats,
    squares: Floats,
    loss: float,
    norm: float,
    gradient: float,
    eigenvalue: float,
) -> None:
    """Raise the lower bounds on every penalty's loss and edges, given one precision matrix.

    Its duality gap at a penalty limits its distance from that penalty's solution, because the log-determinant
    is self-concordant. Within that distance the loss can fall only so far, and only the smallest of the edges
    (``squares``, ascending) can vanish.
    """
    for point in range(len(penalties)):
        root = math.sqrt(2 * (max(loss + penalties[point] * norm - duals[point], 0.0) + 1e-12))
        if root < 1:
            distance = root / (1 - root)
            losses[point] = max(losses[point], loss - gradient * distance)
            room = eigenvalue * eigenvalue * distance * distance / 2
            left = len(squares)
            for edge in range(len(squares)):
                room -= squares[edge]
                if room < 0:
                    break
                left -= 1
            edges[point] = max(edges[point], left)
        if point:  # the loss never falls as the penalty grows
            losses[point] = max(losses[point], losses[point - 1])
