"""Finding the table among a sheet's cells: title rows, the header, rows of wording, and footers."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import is_numeric
from workbench.samples.cells import Cells, decimals_or_thousands, is_blank, is_number, plain
from workbench.samples.columns import repeated
from workbench.samples.names import METADATA, PERHAPS_STATUS, TIMES, named_roles
from workbench.samples.reading.grid import Grid, Named
from workbench.samples.roles import role_of_text
from workbench.validate import counted, listing

_HEAD = 200
_SUMMARY = re.compile(
    r"(grand )?totals?|sum|summe|gesamt|mean|average|avg|mittelwert|median|sd|std?\.? ?dev\.?|count", re.IGNORECASE
)
_MOST_ROWS_BY_HAND = 100_000
Rows = Sequence[Sequence[str]]


def find_table(grid: Grid, number_repeats: bool) -> Named:
    raw = _uncommented_header(grid.head(_HEAD))
    rows = [[] if row and row[0].startswith("# ") else [plain(cell) for cell in row] for row in raw]
    top = _header_row(rows)
    notes = list(grid.notes)
    if titles := sum(any(cell.strip() for cell in row) for row in raw[:top]):
        notes.append(f"Left out {counted(titles, 'row')} above the header.")
    names, start, wording = [" ".join(cell.split()) for cell in raw[top]], top + 1, []
    if _is_data(rows, top):
        names, start = [f"V{j + 1}" if cell else "" for j, cell in enumerate(names)], top
        notes.append("The file has no header, so its columns are named V1, V2 and so on.")
    elif _has_row_names(rows, top, grid.separator):
        names = ["", *names]
    if start > top:
        start, worded = _below_the_header(rows, start, notes)
        wording = [] if worded is None else [" ".join(cell.split()) for cell in raw[worded]]
    if wording[:1] == ["ResponseID"] and names[0] == "V1":  # Qualtrics' older format names its own columns below
        names = [text if re.fullmatch(r"V\d+", name) else name for name, text in zip(names, wording, strict=False)]
    names = [
        name or text for name, text in zip_longest(names, wording[: len(names)], fillvalue="")
    ]  # SurveyMonkey's grids
    if grid.decimal is None and grid.separator == ";":
        _check_points(rows[start:], names)
    while not names[-1]:
        names.pop()

    shortest = min(map(len, filter(any, rows[start:])), default=0)
    frame = grid.body(start, max(len(names), min(len(raw[top]), shortest)))  # columns without a name count too
    names += [""] * (frame.shape[1] - len(names))
    _check_header_once(frame, names)
    frame = _without_footers(frame.dropna(how="all"), notes)
    columns = {j: _as_numbers(frame[j].rename(name), grid.decimal) for j, name in enumerate(names)}
    names = _distinct([name or f"Unnamed: {j}" for j, name in enumerate(names)], number_repeats, notes)
    kept = {names[j]: column for j, column in columns.items() if column.name or column.notna().any()}
    labels = {name: label for name, label in zip(names, wording, strict=False) if not is_blank(label)}
    return Named(pd.DataFrame(kept, copy=False), labels, notes)


def _uncommented_header(raw: list[list[str]]) -> list[list[str]]:
    """NumPy writes the header as a comment, right above the numbers."""
    for i, (row, below) in enumerate(pairwise(raw)):
        if not (row and row[0].partition(" ")[0] == "#" and len(row[0]) + len(row) > 2):
            break
        names = row[1:] if row[0] == "#" else [row[0][2:], *row[1:]]
        if len(names) == len(below) > 1 and all(is_number(cell) or is_blank(cell) for cell in map(plain, below)):
            return [*raw[:i], names, *raw[i + 1 :]]
    return raw


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _header_row(rows: Rows) -> int:
    fullest = max(map(_filled, rows), default=0)
    if fullest < 2:
        raise WorkbenchError("Found no table in the file. It needs a row of names, and a column for each item.")
    top = next(i for i, row in enumerate(rows) if 2 * _filled(row) > fullest)
    # What is full enough may still be details of the export, or names of groups of columns.
    for i in range(top + 1, min(top + 10, len(rows))):
        if _filled(rows[i]) > _filled(rows[top]) and _is_heading(rows, i):
            top = i
    return top


def _is_heading(rows: Rows, i: int) -> bool:
    """Whether a row holds texts that differ from each other, and that nobody below gave as an answer."""
    texts = {j: cell for j, cell in enumerate(rows[i]) if not is_blank(cell)}
    if 2 * len(set(texts.values())) <= max(len(texts), 2) or any(map(is_number, texts.values())):
        return False
    return 5 * sum(cell in _column(rows[i + 1 :], j) for j, cell in texts.items()) < len(texts)


def _column(rows: Rows, j: int) -> list[str]:
    return [row[j] for row in rows if j < len(row) and not is_blank(row[j])]


def _is_units(rows: Rows, i: int) -> bool:
    """Whether a row has only short texts, above columns of numbers."""
    texts = {j: cell for j, cell in enumerate(rows[i]) if not is_blank(cell)}
    return bool(texts) and all(
        len(cell) < 15 and not is_number(cell) and (below := _column(rows[i + 1 :], j)) and all(map(is_number, below))
        for j, cell in texts.items()
    )


def _below_the_header(rows: Rows, start: int, notes: list[str]) -> tuple[int, int | None]:
    """The first row of answers, and the row of wording above it, if there is one."""
    filled = [i for i in range(start, len(rows)) if any(rows[i])][:2]
    imports = [i for i in filled if any(cell.startswith('{"ImportId"') for cell in rows[i])]
    worded = None
    if filled and filled[0] not in imports:
        if imports or _is_heading(rows, filled[0]):
            start, worded = filled[0] + 1, filled[0]
            notes.append("Took the row below the header as the items' wording.")
        elif _is_units(rows, filled[0]):
            start = filled[0] + 1
            notes.append("Left out the row below the header, which has text and no answers.")
    if imports:
        start = imports[-1] + 1
        notes.append("Left out Qualtrics' row of import ids.")
    return start, worded


def _check_points(rows: Rows, names: list[str]) -> None:
    """Where semicolons part the cells, ``5.259`` beside ``987`` may well be in the thousands."""
    for j, name in enumerate(names):
        cells = _column(rows, j)
        pointed = [cell for cell in cells if re.fullmatch(r"\d+\.\d{3}", cell)]
        if pointed and any(re.fullmatch(r"\d{3}", cell) for cell in cells):
            raise decimals_or_thousands(pointed[0], name)


def _is_data(rows: Rows, top: int) -> bool:
    """Whether the first row holds answers. Numbers that count up are names: 0, 1, 2 or, above ratings, 1.1, 1.2."""
    cells = [cell for cell in rows[top] if not is_blank(cell)]
    if not all(map(is_number, cells)):
        return False
    if all(map(str.isdecimal, cells)):
        with_gaps = float(cells[-1]) - float(cells[0]) >= len(cells)
        answers = with_gaps and all(cell in _column(rows[top + 1 :], j) for j, cell in enumerate(rows[top]) if cell)
        return answers or cells != sorted(set(cells), key=float)
    below = [cell for row in rows[top + 1 :] for cell in row if is_number(cell)]
    return not (all("." in cell for cell in cells) and all(map(str.isdecimal, below)))


def _has_row_names(rows: Rows, top: int, separator: str | None) -> bool:
    """R's write.table gives the row names no heading. With commas, the extra cell may be half a number."""
    below = [row for row in rows[top + 1 :] if any(row)]
    longer = all(len(row) == len(rows[top]) + 1 for row in below) and any(row[-1] for row in below)
    return separator != "," and longer and len({row[0] for row in below}) == len(below)


def _check_header_once(frame: pd.DataFrame, names: list[str]) -> None:
    named = [j for j, name in enumerate(names) if name]
    if len(named) < 2 or any(is_numeric(frame[j].dtype) for j in named):
        return
    for j in named:
        frame = frame[frame[j].astype(str).str.strip() == names[j]]
    if len(frame):
        raise WorkbenchError(
            "The header is repeated further down, so the file may hold several tables, such as two waves. "
            "Delete the repeated header if the rows below it are other people; otherwise save each table apart."
        )


def _without_footers(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop remarks and totals from the end."""
    dropped = _rows_from_totals(frame)
    for row in frame.iloc[: len(frame) - dropped].tail(20).to_numpy(dtype=object)[::-1]:
        cells = [cell for cell in row if not pd.isna(cell)]
        label = plain(cells[0]) if isinstance(cells[0], str) else ""
        above = frame.iloc[: -dropped - 1, int(np.argmax(~pd.isna(row)))].tail(_HEAD)
        remark = len(cells) == 1 and not is_number(label) and not is_blank(label)
        # These are also genders and names, so they count only below numbers.
        short = label.casefold() in ("m", "n", "min", "max") and any(is_number(plain(cell)) for cell in above)
        if not (remark or short or _SUMMARY.fullmatch(label.rstrip(":"))) or (above == cells[0]).any():
            break
        dropped += 1
    if dropped:
        notes.append(f"Left out {counted(dropped, 'row')} of totals or remarks below the table.")
    return frame.iloc[: len(frame) - dropped]


def _rows_from_totals(frame: pd.DataFrame) -> int:
    """How many last rows to drop because the first of them holds the sums or the means of those above it."""
    if not 20 <= len(frame) <= _MOST_ROWS_BY_HAND:
        return 0
    values = frame.select_dtypes("number").to_numpy(dtype=float)
    values = values[:, ((np.abs(values[:-10]) < 1e100).sum(axis=0) > 5) & ~(np.abs(values) > 1e100).any(axis=0)]
    close = 0.01 * np.nanstd(values[:-10], axis=0)
    totals, counts = np.nansum(values[:-10], axis=0), (~np.isnan(values[:-10])).sum(axis=0)
    for dropped, row in zip(range(10, 0, -1), values[-10:], strict=True):
        # Someone who gives the middle answer throughout is close to the means too.
        unlike_answers = 2 * (values[:-10] == row).any(axis=0).sum() <= len(row)
        for expected in (totals, totals / counts):
            if unlike_answers and (np.abs(row - expected) < close).sum() >= max(3, 0.7 * len(row)):
                return dropped
        totals, counts = totals + np.nan_to_num(row), counts + ~np.isnan(row)
    return 0


def _as_numbers(column: pd.Series, decimal: str | None) -> pd.Series:
    """Spell out a text column's numbers while the file's decimal mark is known. Other text stays."""
    if is_numeric(column.dtype) or role_of_text(column):
        return column
    cells = Cells.of(column, decimal)
    is_text = ~(np.abs(cells.numbers) < 2**53) & np.array([bool(text) for text in cells.texts], dtype=bool)
    if not is_text.any():
        return pd.Series(cells.spread(cells.numbers), column.index, name=column.name)
    if cells.counts[is_text & ~cells.blank].sum() > cells.counts[~is_text].sum():
        return column
    mixed = np.where(is_text, np.array(cells.texts, dtype=object), cells.numbers)
    return pd.Series(cells.spread(mixed), column.index, name=column.name)


def _distinct(names: list[str], number_repeats: bool, notes: list[str]) -> list[str]:
    roles = named_roles(names)
    twice = [name for name in repeated(names) if roles.get(name) not in (METADATA, TIMES, PERHAPS_STATUS)]
    if twice and not number_repeats:
        raise Ambiguous(
            f"More than one column is named {listing(twice)}. Give each its own name in the header, or add "
            f"number_repeats=True to call the second {twice[0] + '_2'!r}.",
            "number_repeats",
            [True],
            twice,
        )
    if twice:
        notes.append(f"Numbered the repeated names {listing(twice)} with _2, _3 and so on.")
    taken, seen, distinct = set(names), dict.fromkeys(names, 0), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return distinct
