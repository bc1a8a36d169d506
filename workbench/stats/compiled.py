"""How loops are compiled, and the one that they share. Importing this module imports numba."""

import math
from collections.abc import Callable
from typing import Any

import numba

from workbench.stats.arrays import Floats

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
# For a loop that only compiled code calls. It is cached with its callers.
nested = numba.njit(**_OPTIONS | {"no_cpython_wrapper": True, "_nrt": False})


def compiled(loop: Callable[..., Any]) -> Any:
    """Compile once for each installation. For a read-only package, numba uses the user's own cache folder."""
    try:
        return numba.njit(loop, **_OPTIONS, cache=True)
    except RuntimeError:  # no folder at all can be written to
        return numba.njit(loop, **_OPTIONS)


@nested
def cholesky(matrix: Floats, size: int) -> float:
    """Factor the leading lower triangle in place, with reciprocals on the diagonal.

    Returns the log-determinant, which is not finite unless the matrix is positive definite.
    """
    logarithm = 0.0
    for j in range(size):
        pivot = matrix[j, j]
        for k in range(j):
            pivot -= matrix[j, k] * matrix[j, k]
        logarithm += math.log(pivot)
        matrix[j, j] = scale = 1 / math.sqrt(pivot)
        for i in range(j + 1, size):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = total * scale
    return logarithm
