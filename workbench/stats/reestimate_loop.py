"""The compiled loop of ``reestimate``. Importing this module imports numba."""

import math

from workbench.stats.arrays import Floats, Ints
from workbench.stats.compiled import compiled, eliminate


@compiled
def complete_covariance(work: Floats, neighbours: Ints, tolerance: float, max_sweeps: int) -> float:
    """Regress each node on its neighbours in turn, and rewrite its row of ``work[1]``. Returns the last change.

    ``neighbours`` lists the graph's cells as flat indices, in order. ``work`` is (4, p, p); its first two
    matrices start as the correlations.
    """
    correlation, fitted, factor, implied = work[0], work[1], work[2], work[3, 0]
    p = len(correlation)
    gap, before, stride = 0.0, 1.0, 1.0
    for sweep in range(max_sweeps):
        gap, end = 0.0, 0
        for node in range(p):
            start, offset = end, node * p
            while end < len(neighbours) and neighbours[end] < offset + p:
                end += 1
            count = end - start
            for i in range(count):
                row = neighbours[start + i] - offset
                factor[count, i] = correlation[node, row]
                for j in range(i + 1):
                    factor[i, j] = fitted[row, neighbours[start + j] - offset]
            factor[count, count] = 1.0
            eliminate(factor, count, count + 1)
            # Changes count relative to the node's residual variance, which is what the inverse will feel.
            weight = 1 / max(factor[count, count], 1e-4)
            for other in range(p):
                implied[other] = -fitted[node, other]
            for i in range(count - 1, -1, -1):
                slope, row = factor[count, i], neighbours[start + i] - offset
                for k in range(i):
                    factor[count, k] -= factor[i, k] * slope
                for other in range(p):
                    implied[other] += fitted[row, other] * slope
            implied[node] = 0.0
            for other in range(p):
                gap = max(gap, weight * abs(implied[other]))
                fitted[node, other] = fitted[other, node] = fitted[node, other] + stride * implied[other]
        if not gap > tolerance:
            break
        if sweep == 2:  # over-relax by the rate so far; any stride below 2 still raises the likelihood
            stride = 2 / (1 + math.sqrt(1 - min(gap / before, 0.9)))
        before = gap
    return gap
