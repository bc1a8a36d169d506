"""From a user's table to the items: which columns are nodes, and their answers as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.options import Options
from workbench.stats.arrays import Floats
from workbench.validate import listing, unknown


@dataclass(frozen=True)
class Items:
    nodes: list[str]
    values: Floats  # one row for each row of the table; NaN is a missing answer
    notes: list[str]


def select_columns(wanted: object, columns: Sequence[str], what: str) -> list[str]:
    """The columns that a name, or a list of names, stands for."""
    if wanted is None:
        return []
    names = [str(name) for name in (wanted if pd.api.types.is_list_like(wanted) else [wanted])]  # type: ignore[attr-defined]
    for name in names:
        if name not in columns:
            raise unknown(what, name, columns)
    return names


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with distinct column names that are plain text."""
    names = [str(name).strip() for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        repeated = dict.fromkeys(name for name in names if names.count(name) > 1)
        raise WorkbenchError(f"More than one column is named {listing(repeated)}. Give each its own name.")
    return frame.set_axis(names, axis="columns")


def extract_items(table: pd.DataFrame, options: Options) -> Items:
    columns = table.columns.tolist()
    if options.items is None:
        nodes = [name for name, dtype in table.dtypes.items() if pd.api.types.is_numeric_dtype(dtype)]
        taken = [options.covariates, options.cluster, options.id]
        nodes = [n for n in nodes if not any(n in select_columns(t, columns, "column") for t in taken)]
    else:
        nodes = select_columns(options.items, columns, "item")
    chosen = table if nodes == columns else table[nodes]
    return Items(nodes, chosen.to_numpy(dtype=float, na_value=np.nan), [])
