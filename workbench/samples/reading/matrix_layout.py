"""Finding a matrix among a file's cells, as programs write it and as journals print it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.errors import WorkbenchError
from workbench.samples.cells import is_blank, is_number, plain
from workbench.samples.columns import repeated
from workbench.validate import listing

# A number with its stars or footnote letter, perhaps in brackets, perhaps followed by an interval or a p-value.
_ENTRY = re.compile(
    r"(?P<open>[(\[])?(?P<number>[+-]?[\d.,]+(?:[eE][+-]?\d+)?)[)\]]?[ *∗⁎†‡+]*(?:[a-d]|ns)?[ *]*(?:[(\[].*)?"
)
_NUMBERING = re.compile(r"\(?(\d{1,4})(?:[.):](?!\d) ?| |$)(.*)")
_STATISTIC = re.compile(
    r"m|means?|sds?|s\.d\.?|std\.? ?dev\w*\.?|standard deviations?|n|α|ω|alpha|omega|cronbach.*|reliability|range"
    r"|min\w*|max\w*|median|mdn|skew\w*|kurt\w*|variance|cr|ave|icc|vif|mw|se|rxx|%|(m|mean) ?\(sd\)",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-:+ ]{6,}")  # a line under the header, as Markdown draws it
_SPSS_ROW = re.compile(r"pearson correlation|correlation coefficient|korrelation nach pearson", re.IGNORECASE)


@dataclass(frozen=True)
class Printed:
    """A matrix's cells as they are printed."""

    nodes: list[str]
    cells: list[list[str]]  # square; "" where nothing is printed
    headed: bool  # its columns were matched to its rows by name or number
    extras: list[str] = field(default_factory=list)  # rows and columns beside it, such as M and SD
    notes: list[str] = field(default_factory=list)


def entry(cell: str) -> re.Match[str] | None:
    found = _ENTRY.fullmatch(cell)
    return found if found and is_number(found["number"]) else None


def is_fraction(cell: str) -> bool:
    return (found := entry(cell)) is not None and re.search(r"[.,]\d", found["number"]) is not None


def _is_label(cell: str) -> bool:
    return not is_blank(cell) and not entry(cell)


def _split_number(label: str) -> tuple[int | None, str]:
    found = _NUMBERING.fullmatch(label)
    return (int(found[1]), found[2]) if found else (None, label)


def _join_label(row: list[str]) -> list[str]:
    """Undo the split of ``1. Sleep problems`` at its spaces, or into a number's cell and a name's."""
    start = int(len(row) > 1 and _split_number(row[0])[1] == "" and row[0] != "" and _is_label(row[1]))
    end = next((j for j in range(start, len(row)) if not _is_label(row[j])), len(row))
    return [" ".join(row[:end]), *row[end:]] if end else row


def _tidy_rows(rows: Sequence[Sequence[str]], spaced: bool) -> list[list[str]]:
    cells = [[plain(cell) for cell in row] for row in rows if not _RULE.fullmatch("".join(row).strip())]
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
        if not spaced and any(map(is_fraction, header)):
            break
        if sum(map(bool, header)) >= 2 and (found := _below_header(header, cells[top + 1 :], spaced)):
            return found
    return _by_position([_join_label(row) if spaced and any(map(entry, row)) else row for row in cells])


def _below_header(header: list[str], rows: list[list[str]], spaced: bool) -> Printed | None:
    """The matrix whose columns this header names or numbers, if it does."""
    if spaced:
        rows = [_join_label(row) for row in rows]
    elif len(header) > 2 and 2 * sum(_split_number(row[0])[1] == "" and _is_label(row[1]) for row in rows) > len(rows):
        header, rows = header[1:], [[f"{row[0]} {row[1]}".strip(), *row[2:]] for row in rows]
    rows = [row for row in rows if row[0]]
    if not rows or any(is_fraction(row[0]) for row in rows):
        return None
    if header[0] in (rows[0][0], "1", "1.") or _STATISTIC.fullmatch(header[0]):
        header = ["", *header]  # the corner was lost in copying
    headings = {j: heading for j, heading in enumerate(header) if j and heading}
    items, numbered = _item_rows(rows, headings)
    nodes = list(items.values())
    columns = _item_columns(headings, nodes, numbered)
    if len(nodes) < 2 or len(columns) < len(nodes) - 1:
        return None
    if twice := repeated(nodes) or repeated([nodes[k] for k in columns.values()]):
        raise WorkbenchError(f"The matrix has {listing(twice)} more than once. Keep one table, with one name for each.")
    printed = {(name, j): cell for i, name in items.items() for j, cell in enumerate(rows[i]) if j and cell}
    by_name = {nodes[k]: j for j, k in columns.items()}
    notes = []
    if not numbered and (lone := _column_without_row(headings, by_name, nodes, printed)):
        nodes.insert(0 if lone < min(columns) else len(nodes), headings[lone])
        by_name[headings[lone]] = lone
        notes.append(f"Took {headings[lone]!r} for an item, though it has a column and no row.")
    elif len(columns) == 1 and not numbered:
        return None
    for name, j in printed:
        if j > max(headings) and name in by_name:  # without a column, that is its diagonal
            raise WorkbenchError(f"The matrix's row for {name!r} is longer than its header. Check the columns.")
    extras = [heading for j, heading in headings.items() if j not in by_name.values()]
    for j, heading in headings.items():
        if heading.isdecimal() and heading in extras and any((node, j) in printed for node in nodes):
            raise WorkbenchError(f"The matrix has a column {heading} but no such row. Add the row, with its name.")
    extras += [row[0] for i, row in enumerate(rows) if i not in items and any(map(entry, row[1:]))]
    cells = [[printed.get((node, by_name.get(other, 0)), "") for other in nodes] for node in nodes]
    return Printed(nodes, cells, headed=True, extras=extras, notes=notes)


def _item_rows(rows: list[list[str]], headings: dict[int, str]) -> tuple[dict[int, str], bool]:
    """The items' names by row, and whether they are numbered 1, 2, 3, …"""
    split = {i: _split_number(row[0]) for i, row in enumerate(rows)}
    numbered = {i: name for i, (number, name) in split.items() if number is not None and name}
    if len(numbered) >= 2 and [split[i][0] for i in numbered] == list(range(1, len(numbered) + 1)):
        return numbered, True
    named = {heading.casefold() for heading in headings.values()}

    def is_item(name: str, *cells: str) -> bool:
        neuroticism = name == "N" and any(map(is_fraction, cells))
        # Headings of sections, and footnotes, have neither a number nor a dash beside them.
        filled = any(cell and (entry(cell) or is_blank(cell)) for cell in cells)
        return name.casefold() in named or neuroticism or (filled and not _STATISTIC.fullmatch(name))

    items = {i: row[0] for i, row in enumerate(rows) if is_item(*row)}
    first, last = min(items, default=0), max(items, default=0)
    if first and named >= {"1"} and sum(map(is_fraction, rows[first])) == 1:
        items = {first - 1: rows[first - 1][0]} | items  # the empty first row of a lower triangle
    elif str(len(items) + 1) in named and last + 1 < len(rows) and not any(rows[last + 1][1:]):
        items[last + 1] = rows[last + 1][0]  # the empty last row of an upper one
    return items, False


def _item_columns(headings: dict[int, str], nodes: list[str], numbered: bool) -> dict[int, int]:
    """For each column that belongs to an item, that item's place."""
    places = {name.casefold(): k for k, name in enumerate(nodes)} | {name: k for k, name in enumerate(nodes)}
    by_number = numbered and "1" in {heading.strip("().") for heading in headings.values()}
    columns = {}
    for j, heading in headings.items():
        number, rest = _split_number(heading)
        place = places.get(heading, places.get(heading.casefold(), places.get(rest.casefold())))
        if place is None and number and number <= len(nodes) and (numbered or not rest):
            columns[j] = number - 1
        elif place is not None and not (by_number and number is None):  # there, "N" heads the counts
            columns[j] = place
    return columns


def _column_without_row(
    headings: dict[int, str], columns: dict[str, int], nodes: list[str], printed: dict[tuple[str, int], str]
) -> int | None:
    """A lower triangle may leave out its first row, and an upper one its last: both would be empty."""
    pairs = ((node, columns.get(other, 0)) for i, node in enumerate(nodes) for other in nodes[:i])
    mirrored = ((other, columns.get(node, 0)) for i, node in enumerate(nodes) for other in nodes[:i])
    lower, upper = (any(entry(printed.get(place, "")) for place in side) for side in (pairs, mirrored))
    if lower and upper:
        return None
    j = min(columns.values()) - 1 if lower else max(columns.values()) + 1
    known = j in headings and not _STATISTIC.fullmatch(headings[j]) and not headings[j].isdecimal()
    return j if known and all(is_fraction(printed.get((node, j), "")) for node in nodes) else None


def _by_position(rows: list[list[str]]) -> Printed | None:
    """A square or triangle of numbers, with names above it, beside it, or nowhere."""
    body = [i for i, row in enumerate(rows) if any(map(entry, row))]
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
    return Printed(nodes, [(row + [""] * p)[:p] for row in cells], headed=False)
