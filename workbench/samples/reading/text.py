"""CSV, TSV and other text files."""

import codecs
import csv
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.cells import decimal_mark, plain
from workbench.samples.reading.grid import Grid, check_columns

SEPARATORS = ["\t", ";", "|", ",", " "]
# Given a free choice, a detector garbles short files.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def read_text(path: Path, encoding: str | None, separator: str | None, decimal: str | None) -> Grid:
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'):
        raise WorkbenchError(f'separator must be one character, such as ";" or "\\t", not {separator!r}.')
    named, encoding = bool(encoding), codecs.lookup(encoding or _encoding(path)).name
    western = encoding == "cp1252" and not named
    if encoding == "utf-8":
        encoding = "utf-8-sig"  # Excel starts its files with a byte-order mark
    with path.open(encoding=encoding) as file:
        separator = separator or _separator("".join(file.readlines(2**16)[:100]))

    def rows() -> Iterator[list[str]]:
        with path.open(encoding=encoding) as file:
            yield from csv.reader(file, delimiter=separator, skipinitialspace=True)

    head = list(islice(rows(), 100))
    check_columns(max(map(len, head), default=0))
    decimal = decimal or decimal_mark(map(plain, {cell for row in head for cell in row}))

    def body(start: int, width: int) -> pd.DataFrame:
        with path.open(encoding=encoding) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # mixed columns are read cell by cell later
            warnings.simplefilter("error", pd.errors.ParserWarning)
            for _ in islice(csv.reader(file, delimiter=separator, skipinitialspace=True), start):
                pass
            try:
                frame = pd.read_csv(
                    file,
                    sep=separator,
                    decimal="," if decimal == "," != separator else ".",
                    names=range(width + 1),  # one to spare, for a separator at the end of the line
                    index_col=False,
                    skipinitialspace=True,
                    keep_default_na=False,  # pandas would take the answer "None" for missing
                    na_values=["", "NA", "NaN", "nan", "."],
                )
            except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
                _check_lengths(rows(), start, width, separator)
                raise WorkbenchError(
                    f"The rows could not be told apart ({str(error).strip()}). Look for a quotation mark that is "
                    "never closed, or for extra separators at the end of a line."
                ) from error
        if frame.pop(width).notna().any() or frame[width - 1].isna().any():
            _check_lengths(rows(), start, width, separator)
        _check_quotes(frame, separator)
        return frame

    western = western and not all(cell.isascii() for row in head for cell in row)
    notes = ["Read the text as Windows-1252. If names look garbled, give encoding=."] * western
    return Grid(rows, body, decimal, separator, notes)


def _encoding(path: Path) -> str:
    import chardet

    content = path.read_bytes()
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if found is None:
        raise Ambiguous(
            "The file's encoding is not one that is recognised. Name it, such as encoding='cp1251', or save the file "
            "as CSV UTF-8. Files other than text are known by their endings, such as .xlsx and .sav.",
            "encoding",
            ["cp1250", "cp1251", "mac_roman", "shift_jis", "gbk"],
        )
    return found


def _separator(opening: str) -> str:
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(opening, delimiters=SEPARATORS)
    if dialect is None or not dialect.delimiter:
        raise Ambiguous(
            "Found no table in the file: its lines have no separator in common. Check that it holds the data, "
            "with a column for each item, or name the separator, such as separator=';'.",
            "separator",
            SEPARATORS,
        )
    return dialect.delimiter


def _check_quotes(frame: pd.DataFrame, separator: str) -> None:
    """A stray quotation mark swallows all the rows up to the next one."""
    swallowed = re.compile(
        rf"\n(?:[^\n{re.escape(separator)}]*{re.escape(separator)}(?! )){{{max(frame.shape[1] - 1, 2)}}}"
    )
    for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        for cell in column.unique().tolist():
            if isinstance(cell, str) and "\n" in cell and swallowed.search(cell):
                raise WorkbenchError(
                    f"The cell that starts with {cell[:20]!r} holds other rows of the file. "
                    "Remove the quotation mark before it."
                )


def _check_lengths(rows: Iterator[list[str]], start: int, width: int, separator: str) -> None:
    """A row with more or fewer cells than the header has its answers under the wrong items."""
    for number, row in enumerate(islice(rows, start, None), start + 1):
        if len(row) == width:
            continue
        if any(cell.strip() for cell in (row[width:] if len(row) > width else row[1:])):
            raise WorkbenchError(
                f"Row {number:,} has {len(row)} cells and the header {width}, so its answers may stand under the wrong "
                f"items. Look there for a missing cell, a stray quotation mark, or a decimal comma or text that holds "
                f"the separator. If the separator is not {separator!r}, name it with separator=."
            )
