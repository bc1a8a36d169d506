"""The compiled loops of the graphical lasso. Importing this module imports numba.

They allocate nothing and use no array expression, which keeps their compilation short.
"""

import math

from workbench.stats.arrays import Floats
from workbench.stats.compiled import compiled, eliminate, nested

_MAX_PASSES = 1000
_ROUGH = 0.05  # the tolerance of a first visit, as a share of the penalty

# The loss, trace(RK) − log det K; the norm that is penalised; the dual's value; the length of the loss's gradient,
# in K's own metric; and a bound on the eigenvalues of K scaled to a unit diagonal.
Assessment = tuple[float, float, float, float, float]


@compiled
def advance(
    correlation: Floats,
    states: Floats,
    work: Floats,
    sizes: Floats,
    floors: Floats,
    penalties: Floats,
    tolerances: Floats,
    index: int,
    final: float,
    sweeps: int,
) -> tuple[int, float, float, float]:
    """One step of the search at ``index``: solve it more finely or, if it is unvisited, visit the middle of its run.

    ``states`` holds each penalty's fitted covariance matrix and slopes, and ``tolerances`` their accuracy, which is 0
    until it is visited. Returns the penalty that was worked on, its last change, loss and duality gap.
    """
    low, high = max(index - 1, 0), index + 1  # the nearest visited on either side; both ends of the grid always are
    while not tolerances[low]:
        low -= 1
    while not tolerances[high]:
        high += 1
    if tolerances[index]:
        tolerances[index] = tolerances[index] / 10 if tolerances[index] > 1e-5 else final
    else:
        index = (low + high) // 2
        share = (penalties[index] - penalties[low]) / (penalties[high] - penalties[low])
        for part in range(2):
            for i in range(len(correlation)):
                for j in range(len(correlation)):
                    states[index, part, i, j] = (1 - share) * states[low, part, i, j] + share * states[high, part, i, j]
        tolerances[index] = max(_ROUGH * penalties[index], 2 * final)
    penalty, fitted, slopes = penalties[index], states[index, 0], states[index, 1]
    change = _descend(correlation, fitted, slopes, work[0, 0], penalty, tolerances[index], sweeps)
    found = _assess(correlation, fitted, slopes, penalty, work, sizes)
    gap = found[0] + penalty * found[1] - found[2]
    if abs(gap) < math.inf:
        _raise_floors(floors, penalties, low, index, high, found, sizes)
    return index, change, found[0], gap


@nested
def _descend(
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
            enough = tolerance
            for done in range(_MAX_PASSES):
                largest = 0.0
                for other in range(p):
                    free = correlation[node, other] - implied[other] + slopes[node, other]
                    if slopes[node, other] == 0 and abs(free) <= penalty:
                        continue
                    slope = math.copysign(max(abs(free) - penalty, 0.0), free)
                    step = slope - slopes[node, other]
                    if step != 0 and other != node:
                        slopes[node, other] = slope
                        largest = max(largest, abs(step))
                        for k in range(p):
                            implied[k] += step * fitted[other, k]
                if not done:  # the next sweep undoes accuracy beyond this
                    enough = max(tolerance, min(0.3 * largest, 0.01 * penalty))
                if not largest > enough:
                    break
            implied[node] = 1.0
            for k in range(p):
                change = max(change, abs(implied[k] - fitted[node, k]))
                fitted[node, k] = fitted[k, node] = implied[k]
        if not change > tolerance:
            break
    return change


@nested
def _assess(
    correlation: Floats, fitted: Floats, slopes: Floats, penalty: float, work: Floats, sizes: Floats
) -> Assessment:
    """Judge a solution, however rough. ``work[0]`` receives its precision matrix, and ``sizes`` a count of its edges
    in bins of the square root of their partial correlation. What is not positive definite gives NaN.
    """
    p, precision, other, factor = len(correlation), work[0], work[1], work[2]
    for i in range(p):
        residual = 1.0
        for j in range(p):
            residual -= slopes[i, j] * fitted[i, j]
        precision[i, i] = factor[i, i] = 1 / residual
        other[i, i] = 1.0
    for size in range(len(sizes)):
        sizes[size] = 0.0
    norm = 0.0
    for i in range(p):
        for j in range(i):
            value = -(slopes[i, j] * precision[i, i] + slopes[j, i] * precision[j, j]) / 2
            precision[i, j] = precision[j, i] = value
            norm += 2 * abs(value)
            # The dual's matrix. Held on its limit wherever there is an edge, it leaves a gap of second order.
            excess = math.copysign(penalty, value) if value != 0 else fitted[i, j] - correlation[i, j]
            factor[i, j] = value
            other[i, j] = correlation[i, j] + min(max(excess, -penalty), penalty)
            if value != 0:
                square = value * value / (precision[i, i] * precision[j, j])
                sizes[int(math.sqrt(math.sqrt(square)) * (len(sizes) - 1)) if 0 < square < 1 else 0] += 1
    eliminate(other, p, p)
    eliminate(factor, p, p)
    dual = loss = eigenvalue = squares = 0.0
    for i in range(p):
        dual += 1 + math.log(other[i, i])
        loss -= math.log(factor[i, i])
        row = 0.0
        for k in range(p):
            other[i, k] = 0.0
        for j in range(p):
            value = precision[i, j]
            if value != 0:
                row += abs(value) / precision[j, j]
                for k in range(p):
                    other[i, k] += value * correlation[j, k]
        eigenvalue, loss = max(eigenvalue, row), loss + other[i, i]
        squares += (other[i, i] - 1) * (other[i, i] - 1)
        for j in range(i):
            squares += 2 * other[i, j] * other[j, i]
    return loss, norm, dual, math.sqrt(abs(squares)), eigenvalue


@nested
def _raise_floors(
    floors: Floats, penalties: Floats, low: int, index: int, high: int, found: Assessment, sizes: Floats
) -> None:
    """Raise the lower bounds on the penalised loss, the loss and the edges (the rows of ``floors``) of the penalties
    from ``low`` to ``high``, given the solution at ``index``.

    Its duality gap at a penalty limits its distance from that penalty's own solution, because the log-determinant
    is self-concordant. Within that distance the loss can fall only so far, and only the smallest edges can vanish.
    """
    loss, norm, dual, gradient, eigenvalue = found
    floors[0, index] = max(floors[0, index], dual)
    for point in range(low, high + 1):
        if low < point < high and point != index:  # the penalised loss is concave, so its chords lie below it
            end = low if point < index else high
            share = (penalties[point] - penalties[index]) / (penalties[end] - penalties[index])
            floors[0, point] = max(floors[0, point], (1 - share) * floors[0, index] + share * floors[0, end])
        root = math.sqrt(2 * (max(loss + penalties[point] * norm - floors[0, point], 0.0) + 1e-12))
        if root < 1:
            distance = root / (1 - root)
            room, safe = eigenvalue * eigenvalue * distance * distance / 2, 0.0
            for size in range(1, len(sizes)):
                if room <= 0:
                    safe += sizes[size]
                elif sizes[size]:
                    least = size * size / ((len(sizes) - 1) * (len(sizes) - 1))
                    safe += max(sizes[size] - room / (least * least), 0.0)
                    room -= sizes[size] * least * least
            floors[1, point] = max(floors[1, point], loss - gradient * distance)
            floors[2, point] = max(floors[2, point], math.ceil(safe - 1e-9))
    for point in range(low + 1, len(penalties)):  # the loss never falls as the penalty grows
        floors[1, point] = max(floors[1, point], floors[1, point - 1])
