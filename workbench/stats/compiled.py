"""How loops are compiled, and the one that they share. Importing this module imports numba."""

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
_NESTED: dict[str, Any] = {"no_cpython_wrapper": True, "_nrt": False}
nested = numba.njit(**_OPTIONS, **_NESTED)
_UNSIGNED: Any = numba.uint64  # spares the test for a negative index


def compiled(loop: Callable[..., Any]) -> Any:
    """Compile once for each installation. For a read-only package, numba uses the user's own cache folder."""
    try:
        return numba.njit(loop, **_OPTIONS, cache=True)
    except RuntimeError:  # no folder at all can be written to
        return numba.njit(loop, **_OPTIONS)


@nested
def eliminate(matrix: Floats, size: int, rows: int) -> None:
    """Turn the leading lower triangle into L D L', with D on the diagonal. Further ``rows`` are solved along."""
    for j in range(size):
        scale = 1 / matrix[j, j]
        for i in range(_UNSIGNED(j + 1), _UNSIGNED(rows)):
            matrix[j, i] = matrix[i, j]
            share = matrix[i, j] = matrix[i, j] * scale
            if share != 0:
                for k in range(_UNSIGNED(j + 1), _UNSIGNED(i + 1)):
                    matrix[i, k] -= share * matrix[j, k]
