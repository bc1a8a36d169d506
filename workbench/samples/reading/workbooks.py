"""Excel and OpenDocument workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.samples.cells import decimal_mark, plain
from workbench.samples.reading.grid import Grid, check_bytes, check_columns, pick_sheet


def read_workbook(path: Path, sheet: str | None, decimal: str | None) -> Grid:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
    with pd.ExcelFile(path, engine="calamine") as book, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*load_merged_cells")  # between pandas and calamine
        shown = [entry.name for entry in book.book.sheets_metadata if str(entry.visible).endswith(".Visible")]
        wanted = shown if sheet is None else [name for name in book.sheet_names if name == sheet]
        sheets = pd.read_excel(book, wanted, header=None, dtype=object, na_filter=False) if wanted else {}
        # A sheet of notes, or a codebook, has next to no numbers.
        tables = [name for name, cells in sheets.items() if cells.shape[0] >= 3 and cells.shape[1] >= 2]
        numeric = [name for name in tables if _share_of_answers(sheets[name]) > 0.4]
        name = pick_sheet(sheet, dict.fromkeys(book.sheet_names), numeric or tables)
        notes = [f"Read the sheet {name!r}."] if len(book.sheet_names) > 1 else []
    cells = sheets[name]
    check_columns(cells.shape[1])

    def rows() -> Iterator[list[str]]:
        return ([str(cell) for cell in row] for row in cells.to_numpy())

    def body(start: int, width: int) -> pd.DataFrame:
        values = cells.to_numpy()[start:]
        return pd.DataFrame(np.where(values == "", np.nan, values)).infer_objects()

    typed = {cell for cell in cells.head(100).to_numpy().ravel() if isinstance(cell, str)}
    return Grid(rows, body, decimal or decimal_mark(map(plain, typed)), notes=notes)


def _share_of_answers(cells: pd.DataFrame) -> float:
    """The share of the first filled cells that are numbers or recur, as answers do and descriptions do not."""
    filled = pd.Series([cell for cell in cells.head(200).to_numpy().ravel() if cell != ""], dtype=object)
    numbers = np.array([isinstance(cell, int | float) for cell in filled], dtype=bool)
    return float((numbers | filled.duplicated().to_numpy()).sum() / max(len(filled), 1))
