"""A result in other programs' formats. Users' text never becomes a spreadsheet formula."""

import re
from io import BytesIO
from typing import Any

import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.results.files import FilePath, as_path, write_bytes
from workbench.validate import check_choice

FIGURES = (".svg", ".pdf", ".png")
_SHEET_ROWS = 1_048_575
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def export(result: Any, path: FilePath, **plot_options: Any) -> None:
    path = as_path(path)
    suffix, content = path.suffix.lower(), BytesIO()
    check_choice("file ending", suffix, (".csv", ".xlsx", *FIGURES, ".graphml"))
    if suffix in FIGURES:
        result.plot(**plot_options).savefig(content, format=suffix[1:], dpi=300)
    elif plot_options:
        raise WorkbenchError(f"Options such as {next(iter(plot_options))}= are for figures. Leave them out.")
    elif suffix == ".csv":
        # The byte-order mark is what makes Excel read UTF-8.
        _flat(result.to_frame(), _quoted).to_csv(content, index=False, encoding="utf-8-sig")
    elif suffix == ".xlsx":
        _workbook(result.to_frame(), result.ds, content)
    elif hasattr(result, "to_networkx"):
        import networkx as nx

        nx.write_graphml(result.to_networkx(), content)
    else:
        raise WorkbenchError("Only a network can be written as GraphML. Use .csv or .xlsx.")
    write_bytes(path, content.getbuffer())


def _flat(table: pd.DataFrame, guard: Any) -> pd.DataFrame:
    """The table with its row labels as columns, and ``guard`` applied to every piece of text."""
    if not isinstance(table.index, pd.RangeIndex) and (any(table.index.names) or table.index.dtype.kind != "i"):
        table = table.reset_index(allow_duplicates=True)
    columns = [
        column if pd.api.types.is_numeric_dtype(column) else column.map(lambda x: guard(x) if isinstance(x, str) else x)
        for _, column in table.items()
    ]
    names = [guard(" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)) for name in table]
    return pd.concat(columns, axis="columns").set_axis(names, axis="columns")


def _quoted(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _workbook(table: pd.DataFrame, ds: xr.Dataset, content: BytesIO) -> None:
    """The table; then every variable, on one sheet for each set of dimensions; then the settings."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    sheets = {"table": table}
    for dims in dict.fromkeys(variable.dims for variable in ds.data_vars.values() if variable.dims):
        part = ds[[name for name, variable in ds.data_vars.items() if variable.dims == dims]]
        sheets[f"{len(sheets)} {', '.join(map(str, dims))}"[:31]] = part.to_dataframe(dims).reset_index()
    settings = {name: variable.item() for name, variable in ds.data_vars.items() if not variable.dims} | ds.attrs
    sheets["settings"] = pd.DataFrame(settings.items(), columns=["setting", "value"])
    if max(map(len, sheets.values())) > _SHEET_ROWS:
        raise WorkbenchError("This result has more numbers than a sheet has rows. Use .csv, or save it as netCDF.")

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.quotePrefix = "s", bool(_FORMULA.match(value))
        return text

    book = Workbook(write_only=True)
    for title, numbers in sheets.items():
        sheet, flat = book.create_sheet(title), _flat(numbers, lambda text: _NOT_IN_XML.sub(" ", text))
        for row in (flat.columns, *flat.itertuples(index=False, name=None)):
            sheet.append([cell(sheet, value) for value in row])
    book.save(content)
