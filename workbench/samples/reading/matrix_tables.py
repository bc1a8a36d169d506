"""Correlation and covariance matrices, as programs write them and as journals print them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.cells import decimal_mark, is_blank, is_number, plain, readings
from workbench.samples.columns import repeated
from workbench.samples.matrices import tidy_matrix
from workbench.stats.arrays import Floats
from workbench.validate import check_choice, listing

# A number with its stars or footnote letter, perhaps in brackets, perhaps followed by an interval or a p-value.
_ENTRY = re.compile(
    r"(?P<open>[(\[])?(?P<number>[+-]?[\d.,]+(?:[eE][+-]?\d+)?)[)\]]?[ *∗⁎†‡+]*(?:[a-d]|ns)?[ *]*(?:[(\[].*)?"
)
_NUMBERING = re.compile(r"\(?(\d{1,4})(?:[.):](?!\d) ?| |$)(.*)")
_STATISTIC = re.compile(
    r"m|means?|sds?|s\.d\.?|std\.? ?dev\w*\.?|standard deviations?|n|α|ω|alpha|omega|cronbach.*|reliability|range"
    r"|min\w*|max\w*|median|mdn|skew\w*|kurt\w*|variance|cr|ave|(m|mean) ?\(sd\)",
    re.IGNORECASE,
)
_SPSS_ROW = re.compile(r"pearson correlation|correlation coefficient|korrelation nach pearson", re.IGNORECASE)
_NOT_A_MATRIX = (
    "n is for a correlation or covariance matrix, and the file does not look like one: its columns must have the "
    "names or the numbers of its rows. For people's answers, leave n out."
)


@dataclass(frozen=True)
class Printed:
    """A matrix's cells as they are printed."""

    nodes: list[str]
    cells: list[list[str]]  # square; "" where nothing is printed
    extras: list[str]  # rows and columns that are not part of it, such as M and SD
    headed: bool  # its columns were matched to its rows by name or number


def _entry(cell: str) -> re.Match[str] | None:
    found = _ENTRY.fullmatch(cell)
    return found if found and is_number(found["number"]) else None


def _is_fraction(cell: str) -> bool:
    return (found := _entry(cell)) is not None and re.search(r"[.,]\d", found["number"]) is not None


def _is_label(cell: str) -> bool:
    return not is_blank(cell) and not _entry(cell)


def _split_number(label: str) -> tuple[int | None, str]:
    found = _NUMBERING.fullmatch(label)
    return (int(found[1]), found[2]) if found else (None, label)


def _join_label(row: list[str]) -> list[str]:
    """Undo the split of ``1. Sleep problems`` at its spaces, or into a number's cell and a name's."""
    start = int(len(row) > 1 and _split_number(row[0])[1] == "" and row[0] != "" and _is_label(row[1]))
    end = next((j for j in range(start, len(row)) if not _is_label(row[j])), len(row))
    return [" ".join(row[:end]), *row[end:]] if end else row


def _tidy_rows(rows: Sequence[Sequence[str]], spaced: bool) -> list[list[str]]:
    cells = [[plain(cell) for cell in row] for row in rows]
    cells = [[cell for cell in row if cell] if spaced else row for row in cells if any(row)]
    width = max(map(len, cells), default=0)
    cells = [row + [""] * (width - len(row)) for row in cells]
    marked = [(i, j) for i, row in enumerate(cells) for j, cell in enumerate(row[:3]) if _SPSS_ROW.fullmatch(cell)]
    if marked and marked[0][0] and marked[0][1]:  # SPSS puts a p-value and a count under each correlation
        first, j = marked[0]
        return [row[j - 1 : j] + row[j + 1 :] for row in (cells[i] for i in [first - 1, *(i for i, _ in marked)])]
    used = [j for j in range(width) if any(row[j] for row in cells)]
    return [row[used[0] :] for row in cells]


def locate(rows: Sequence[Sequence[str]], spaced: bool = False) -> Printed | None:
    """Find a matrix among the rows. With ``spaced``, they were split at every space."""
    cells = _tidy_rows(rows, spaced)
    for top, header in enumerate(cells[:10]):
        if not spaced and any(map(_is_fraction, header)):
            break
        if sum(map(bool, header)) >= 2 and (found := _below_header(header, cells[top + 1 :], spaced)):
            return found
    return _by_position([_join_label(row) if spaced and any(map(_entry, row)) else row for row in cells])


def _below_header(header: list[str], rows: list[list[str]], spaced: bool) -> Printed | None:
    if spaced:
        rows = [_join_label(row) for row in rows]
    elif len(header) > 2 and 2 * sum(_split_number(row[0])[1] == "" and _is_label(row[1]) for row in rows) > len(rows):
        header, rows = header[1:], [[f"{row[0]} {row[1]}".strip(), *row[2:]] for row in rows]
    rows = [row for row in rows if row[0]]
    if not rows or any(_is_fraction(row[0]) for row in rows):
        return None
    if header[0] in (rows[0][0], "1", "1.") or _STATISTIC.fullmatch(header[0]):
        header = ["", *header]  # the corner was lost in copying
    numbers, names = map(list, zip(*(_split_number(row[0]) for row in rows), strict=True))
    numbered = [i for i, number in enumerate(numbers) if number is not None and names[i]]
    is_numbered = len(numbered) >= 2 and [numbers[i] for i in numbered] == list(range(1, len(numbered) + 1))
    names = names if is_numbered else [row[0] for row in rows]
    headings = {heading.casefold() for heading in header[1:]}
    kept = numbered
    if not is_numbered:
        # Headings of sections and footnotes have no entries; nor has the first row of a lower triangle.
        has_entries = [any(map(_entry, row[1:])) for row in rows]
        kept = [i for i, name in enumerate(names) if name.casefold() in headings]
        others = [i for i, name in enumerate(names) if has_entries[i] and not _STATISTIC.fullmatch(name)]
        dashed = [i for i, row in enumerate(rows) if not has_entries[i] and any(c and is_blank(c) for c in row[1:])]
        kept = sorted({*kept, *others, *dashed})
    nodes = [names[i] for i in kept]
    places = {name.casefold(): k for k, name in enumerate(nodes)} | {name: k for k, name in enumerate(nodes)}

    def place(heading: str) -> int | None:
        number, rest = _split_number(heading)
        if is_numbered and _STATISTIC.fullmatch(heading):
            return None
        by_name = places.get(heading, places.get(heading.casefold(), places.get(rest.casefold())))
        return (
            number - 1 if by_name is None and number and number <= len(nodes) and (is_numbered or not rest) else by_name
        )

    columns = {j: k for j, heading in enumerate(header) if j and heading and (k := place(heading)) is not None}
    if len(nodes) < 2 or len(columns) < max(len(nodes) - 1, 1) or (len(columns) == 1 and not is_numbered):
        return None
    extras = [heading for j, heading in enumerate(header) if j and heading and j not in columns]
    last = max(j for j, heading in enumerate(header) if heading)
    has_numbers = any(_entry(cell) for row in rows for cell in row[last : last + 1])
    if not is_numbered and last not in columns and has_numbers and not _STATISTIC.fullmatch(header[last]):
        columns[last] = len(nodes)  # an upper triangle needs no row for its last item
        nodes.append(extras.pop())
    if len(set(columns.values())) < len(columns) or repeated(nodes):
        twice = repeated(nodes) or repeated([nodes[k] for k in columns.values()])
        raise WorkbenchError(f"The matrix has {listing(twice)} more than once. Keep one table, with one name for each.")
    cells = [[""] * len(nodes) for _ in nodes]
    for k, i in enumerate(kept):
        if any(rows[i][last + 1 :]) and not (k == len(nodes) - 1 and k not in columns.values()):
            raise WorkbenchError(f"The matrix's row for {nodes[k]!r} is longer than its header. Check the columns.")
        for j in columns.keys() & range(len(rows[i])):
            cells[k][columns[j]] = rows[i][j]
    extras += [names[i] for i in range(len(rows)) if i not in kept and any(map(_entry, rows[i][1:]))]
    return Printed(nodes, cells, extras, headed=True)


def _by_position(rows: list[list[str]]) -> Printed | None:
    """A square or triangle of numbers, with names above it, beside it, or nowhere."""
    body = [i for i, row in enumerate(rows) if any(map(_entry, row))]
    if len(body) < 2:
        return None
    beside = all(_is_label(rows[i][0]) for i in body)
    cells = [rows[i][beside:] for i in body]
    p = max(j + 1 for row in cells for j, cell in enumerate(row) if cell)
    above = [cell for cell in rows[body[0] - 1] if cell] if body[0] else []
    if not beside and len(cells) == p + 1 and all(cell.isdecimal() for cell in cells[0][:p]):
        above, cells = cells[0][:p], cells[1:]
    if len(cells) != p:
        return None
    nodes = [rows[i][0] for i in body] if beside else above if len(above) == p else [f"V{j + 1}" for j in range(p)]
    if beside and set(above) & set(nodes) and above[-p:] != nodes:
        return None  # names that agree only in part may also be in another order
    return Printed(nodes, [(row + [""] * p)[:p] for row in cells], [], headed=False)


def _values(printed: Printed) -> Floats:
    entries = [[_entry(cell) for cell in row] for row in printed.cells]
    values = np.full((len(entries), len(entries)), np.nan)
    found = {(i, j): readings(entry["number"]) for i, row in enumerate(entries) for j, entry in enumerate(row) if entry}
    mark = decimal_mark(entry["number"] for row in entries for entry in row if entry) or "."
    for (i, j), reading in found.items():
        values[i, j] = reading.get(mark, next(iter(reading.values())))
    for i, j in np.argwhere(np.isnan(values)).tolist():
        if not is_blank(cell := printed.cells[i][j]) and i != j:
            raise WorkbenchError(
                f"The matrix's cell for {printed.nodes[i]!r} and {printed.nodes[j]!r} holds {cell[:40]!r}, "
                "which is not a number. Every correlation is needed, significant or not."
            )
    return values


def looks_like_matrix(printed: Printed) -> bool:
    """Whether to ask for n, as a few people's answers may make a square too."""
    if printed.headed:
        return any(_is_fraction(cell) for row in printed.cells for cell in row)
    try:
        tidy_matrix(_values(printed))
    except WorkbenchError:
        return False
    return True


def read_matrix(printed: Printed | None, triangle: str | None, diagonal: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The full matrix, and notes on what was left out."""
    check_choice("triangle", triangle, ["lower", "upper", None])
    check_choice("diagonal", diagonal, ["variances", "ignore", None])
    if printed is None:
        raise WorkbenchError(_NOT_A_MATRIX)
    values = _values(printed)
    notes = [f"Left out {listing(printed.extras)}, beside the matrix."] if printed.extras else []
    if triangle:
        other = np.triu_indices(len(values), 1)
        values[other if triangle == "lower" else other[::-1]] = np.nan
        notes.append(f"Read the {triangle} triangle alone.")
    own = values.diagonal()
    bracketed = any(row[i][:1] in ("(", "[") for i, row in enumerate(printed.cells))
    if diagonal == "ignore" or (bracketed and diagonal is None):
        np.fill_diagonal(values, 1)
        notes.append("Put ones on the diagonal, in place of its reliabilities or other figures.")
    elif ((own == 1) | np.isnan(own)).all():
        if (np.abs(values) > 1).any() and np.isnan(own).any():
            raise WorkbenchError(
                "The matrix has values outside -1 to 1, and no variances on its diagonal. Look for a lost decimal mark."
            )
        np.fill_diagonal(values, 1)
    elif (
        diagonal is None
        and not (np.abs(values - np.diag(np.nan_to_num(own))) > 1).any()
        and _may_be_other(printed, own)
    ):
        raise Ambiguous(
            "The diagonal may hold the variances of a covariance matrix, or reliabilities or SDs beside "
            'correlations. Say which with diagonal="variances" or diagonal="ignore".',
            "diagonal",
            ["variances", "ignore"],
        )
    return tidy_matrix(pd.DataFrame(values, columns=printed.nodes)), notes


def _may_be_other(printed: Printed, own: Floats) -> bool:
    """Whether a diagonal is in the range of reliabilities, or stands among starred correlations."""
    starred = any("*" in cell for row in printed.cells for cell in row)
    return bool(starred or (np.nanmax(own) <= 1 and np.nanmedian(own) >= 0.5))
