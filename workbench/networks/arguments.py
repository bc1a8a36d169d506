"""Checks of the arguments that several analyses take."""

import numpy as np

from workbench.errors import WorkbenchError
from workbench.samples.columns import as_list
from workbench.validate import check_integer

LARGEST_N = 10**8
MOST_TRIALS = 1_000_000
_MOST_SIZES = 1_000


def check_flag(name: str, value: object) -> bool:
    """Python would take ``"no"`` as true."""
    if not isinstance(value, bool | np.bool_):
        raise WorkbenchError(f"{name} must be True or False, not {value!r:.40}.")
    return bool(value)


def check_sizes(name: str, sizes: object, low: int, high: int = LARGEST_N, most: int = _MOST_SIZES) -> tuple[int, ...]:
    """One number of rows or several, without repeats and in the order given."""
    given = as_list(sizes)
    if not 0 < len(given) <= most:
        raise WorkbenchError(f"{name} needs from 1 to {most:,} numbers of rows, such as [200, 500].")
    return tuple(dict.fromkeys(check_integer(f"{name}, a number of rows,", size, low, high) for size in given))
