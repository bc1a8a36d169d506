"""What every reader gives: a file's cells, before anything is made of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.validate import check_choice, listing

MOST_BYTES = 2 * 10**9
MOST_COLUMNS = 20_000


@dataclass(frozen=True)
class Grid:
    """Rows of cells, among which the header has yet to be found."""

    rows: Callable[[], Any]  # an iterator over the rows, each a list of texts
    body: Callable[[int, int], pd.DataFrame]  # the rows from this one on, with so many numbered columns
    decimal: str | None = None
    separator: str | None = None
    notes: list[str] = field(default_factory=list)

    def head(self, count: int) -> list[list[str]]:
        return list(islice(self.rows(), count))


@dataclass(frozen=True)
class Named:
    """A table with its column names in place."""

    frame: pd.DataFrame
    labels: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    value_labels: dict[str, dict[Any, str]] = field(default_factory=dict)
    filtered: dict[str, int] = field(default_factory=dict)  # by reason, the people's rows that were left out


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise WorkbenchError(
            f"The file holds {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Save only the columns that you need, or load it yourself and use wb.Sample(frame)."
        )


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise WorkbenchError(
            f"The file has {count:,} columns, and the limit is {MOST_COLUMNS:,}. Save only those that you need."
        )


def pick_sheet(sheet: str | None, tables: Mapping[str, Any], likely: list[str]) -> str:
    """The sheet or object that the user named, or else the only one that is likely to hold the data."""
    if sheet is not None:
        check_choice("sheet", sheet, tables)
        return sheet
    if len(likely) > 1:
        message = f"The file holds several tables: {listing(likely)}. Choose one, as in sheet={likely[0]!r}."
        raise Ambiguous(message, "sheet", likely)
    if not likely:
        raise WorkbenchError("The file holds no table. Check that it is the one with the data.")
    return likely[0]
