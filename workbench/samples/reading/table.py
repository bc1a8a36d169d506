"""A file as a tidy table, and that table as a sample."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import Codes
from workbench.samples.checks import MOST_NODES
from workbench.samples.code import call_code
from workbench.samples.columns import with_text_names
from workbench.samples.missing_codes import refuse_codes
from workbench.samples.options import Options
from workbench.samples.reading.grid import Grid, Named, check_bytes
from workbench.samples.reading.layout import find_table
from workbench.samples.reading.matrix_layout import Printed, locate
from workbench.samples.reading.matrix_tables import looks_like_matrix, read_matrix
from workbench.samples.reading.statistical import read_labelled, read_r
from workbench.samples.reading.surveys import keep_where, without_tests
from workbench.samples.reading.text import read_text
from workbench.samples.reading.workbooks import read_workbook
from workbench.samples.sample import Sample
from workbench.validate import check_choice

FILE_OPTIONS = ("where", "sheet", "encoding", "separator", "decimal", "number_repeats", "triangle", "diagonal")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_LABELLED = (".sav", ".zsav", ".dta")
_R = (".rds", ".rda", ".rdata")
_NO_ANSWER = re.compile(
    r"do(n.?t| not) know|refus|not applicable|no answer|not answered|prefer not|missing|^n/?a$"
    r"|keine angabe|wei(ß|ss) nicht",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Table(Named):
    """A file's table, with every column, before any is chosen or checked as an item."""

    is_matrix: bool = False
    path: str = ""
    file_options: dict[str, Any] = field(default_factory=dict)

    def sample(self, n: int | None = None, **options: Any) -> Sample:
        """The sample that ``wb.read`` gives for this file with these options."""
        sample = self._sample(n, **options)
        sample.origin = call_code(
            "wb.read", self.path, **({} if n is None else {"n": n}), **self.file_options, **options
        )
        return sample

    def _sample(self, n: int | None, **options: Any) -> Sample:
        for name in options:
            check_choice("option", name, [*(option.name for option in fields(Options)), *FILE_OPTIONS])
        options["labels"] = self.labels | dict(options.get("labels") or {})
        if not self.is_matrix:
            sample = Sample(self.frame, notes=self.notes, **options)
            sample.filtered = self.filtered
            self._check_value_labels(sample)
            return sample
        if n is None:
            raise Ambiguous(
                "The file holds a correlation or covariance matrix. Give the number of people behind it as n, "
                "as in wb.read(path, n=500).",
                "n",
            )
        own = {name: options.pop(name) for name in ("items", "communities", "labels") if name in options}
        sample = Sample.from_matrix(self.frame, n, notes=self.notes, **own)
        return sample.replace(**options) if options else sample

    def _check_value_labels(self, sample: Sample) -> None:
        """Refuse values that the file labels "don't know" or the like, but does not declare missing."""
        found = {}
        for node in filter(self.value_labels.__contains__, sample.nodes):
            codes = Codes.of(node, sample.options)
            labelled = [value for value, label in self.value_labels[node].items() if _NO_ANSWER.search(label)]
            used = [value for value in labelled if value not in codes.numbers and (self.frame[node] == value).any()]
            if (numbers := [float(value) for value in used if not isinstance(value, str)]) and not codes.waived:
                found[node] = numbers
        if found:
            refuse_codes(found, "labelled so in the file")


def read_table(
    path: str | PathLike[str],
    *,
    matrix: bool = False,
    where: Mapping[Any, Any] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    number_repeats: bool = False,
    triangle: str | None = None,
    diagonal: str | None = None,
) -> Table:
    """The table in a file; ``read`` explains the options. With ``matrix``, anything but a matrix is refused."""
    file = _existing(path)
    suffix = file.suffix.lower()
    given = zip(
        FILE_OPTIONS, (where, sheet, encoding, separator, decimal, number_repeats, triangle, diagonal), strict=True
    )
    file_options = {name: value for name, value in given if value}
    check_choice("decimal", decimal, [".", ",", None])
    with _refusing(file):
        source: Grid | Named
        if suffix in _LABELLED:
            source = read_labelled(file, encoding)
        elif suffix in _R:
            source = read_r(file, sheet, encoding)
        elif suffix in _WORKBOOKS:
            source = read_workbook(file, sheet, decimal)
        else:
            source = read_text(file, encoding, separator, decimal)
        rows = _rows_if_square(source, matrix)
    printed = _find_matrix(rows, isinstance(source, Grid) and source.separator == " ", matrix)
    if matrix or printed:
        if where is not None:
            raise WorkbenchError("where picks people's rows, and the file holds a matrix. Choose items with items=.")
        frame, notes = read_matrix(printed, triangle, diagonal)
        return Table(frame, notes=[*source.notes, *notes], is_matrix=True, path=str(path), file_options=file_options)
    with _refusing(file):
        table = find_table(source, number_repeats) if isinstance(source, Grid) else source
    table = without_tests(replace(table, frame=with_text_names(table.frame)))
    if where is not None:
        table = keep_where(table, where)
    if not len(table.frame):
        raise WorkbenchError("The file has a header but no rows of answers. Check that the export included the data.")
    return Table(
        **vars(replace(table, frame=table.frame.reset_index(drop=True))), path=str(path), file_options=file_options
    )


def _existing(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise WorkbenchError(
            f"wb.read takes the path of a file, not a {type(path).__name__}. For a DataFrame, use wb.Sample(frame)."
        )
    file = Path(path)
    with _refusing(file):
        file = file.expanduser()
        if not file.is_file():
            raise WorkbenchError(f"There is no file {str(file.absolute())!r}. Check its name and its folder.")
        check_bytes(file.stat().st_size)
    return file


@contextmanager
def _refusing(file: Path) -> Iterator[None]:
    """The libraries meet a damaged file with errors of every kind."""
    try:
        yield
    except WorkbenchError:
        raise
    except Exception as error:
        remedy = "Check that it is whole, has no password, and is what its ending says; or save it again as CSV."
        if isinstance(error, UnicodeError) or type(error) is LookupError:
            remedy = "Check the encoding."
        elif file.suffix.lower() in _R:
            remedy = "In R, save the data frame alone with saveRDS, without the rest of the workspace."
        cause = str(error).strip()[:200] or type(error).__name__
        raise WorkbenchError(f"Could not read {file.name!r} ({cause}). {remedy}") from error


def _rows_if_square(source: Grid | Named, matrix: bool) -> list[list[str]]:
    """All the rows as text, unless there are too many for a matrix of that width."""
    width = source.frame.shape[1] if isinstance(source, Named) else max(map(len, source.head(50)), default=0)
    most = (4 * width if matrix or width < 50 else width) + 20
    if width > MOST_NODES + 20:
        return []
    if isinstance(source, Grid):
        rows = source.head(most + 1)
        return rows if len(rows) <= most else []
    if len(source.frame) > most:
        return []
    frame = source.frame if source.frame.index.dtype.kind in "iu" else source.frame.reset_index(names="")
    return [list(map(str, row)) for row in [frame.columns, *frame.to_numpy(dtype=object)]]


def _find_matrix(rows: list[list[str]], spaced: bool, expected: bool) -> Printed | None:
    if expected:
        return locate(rows, spaced)
    try:
        printed = locate(rows, spaced)
    except WorkbenchError:
        return None
    return printed if printed and looks_like_matrix(printed) else None
