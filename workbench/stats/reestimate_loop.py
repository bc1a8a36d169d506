"""The compiled loop of ``reestimate``. Importing this module imports numba."""

import numba
import numpy as np

from workbench.stats.arrays import Bools, Floats


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def complete_covariance(fitted: Floats, graph: Bools, tolerance: float, max_sweeps: int) -> float:
    """Regress each node on its neighbours in turn, and rewrite its other cells. Returns the last change."""
    p = len(fitted)
    near = np.empty(p, np.int64)
    factor = np.empty((p, p))
    slopes = np.empty(p)
    implied = np.empty(p)
    gap = 0.0
    for _ in range(max_sweeps):
        gap = 0.0
        for node in range(p):
            count = 0
            for other in range(p):
                if graph[node, other]:
                    near[count] = other
                    count += 1
            for i in range(count):  # Cholesky factor (reciprocal diagonal) and forward solve
                for j in range(i + 1):
                    total = fitted[near[i], near[j]]
                    for k in range(j):
                        total -= factor[i, k] * factor[j, k]
                    factor[i, j] = total * factor[j, j] if j < i else 1 / np.sqrt(total)
                total = fitted[node, near[i]]
                for k in range(i):
                    total -= factor[i, k] * slopes[k]
                slopes[i] = total * factor[i, i]
            for other in range(p):
                implied[other] = 0.0
            for i in range(count - 1, -1, -1):
                slope = slopes[i] * factor[i, i]
                for k in range(i):
                    slopes[k] -= factor[i, k] * slope
                row = near[i]
                for other in range(p):
                    implied[other] += fitted[row, other] * slope
            for other in range(p):
                if other != node and not graph[node, other]:
                    change = abs(implied[other] - fitted[node, other])
                    if not change <= gap:
                        gap = change
                    fitted[node, other] = fitted[other, node] = implied[other]
        if not gap > tolerance:
            break
    return gap
