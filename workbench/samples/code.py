"""Python code for the calls that make a sample."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def plain(value: Any) -> Any:
    """The same value in JSON's types, whose ``repr`` is also its code."""
    if isinstance(value, Mapping | pd.Series):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        return plain(value.tolist())
    if pd.api.types.is_list_like(value):
        return [plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def call_code(function: str | None, *arguments: Any, **options: Any) -> str | None:
    """``function(arguments, options)`` as code, or None if the function's own code is unknown."""
    written = [*(repr(plain(value)) for value in arguments), *(f"{k}={plain(v)!r}" for k, v in options.items())]
    return function and f"{function}({', '.join(written)})"
