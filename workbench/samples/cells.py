"""Cells as people type them: markers for a missing value, and numbers in any usual spelling."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.samples.ambiguity import Ambiguous
from workbench.stats.arrays import Bools, Floats, Ints

# "None" is not among them: it is an answer.
_BLANK = re.compile(
    r"|[-–—.?]+|n/?a|n\.a\.|<na>|nan|nat|null"
    r"|\.[a-z]"  # Stata's
    r"|#([¡¿]?[^\W\d_][\w/]+[!?]|[^\W\d]/[^\W\d]|nv)",  # a spreadsheet's errors, in any language
    re.IGNORECASE,
)
_SPELLINGS = {
    point: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for point, group in [(".", ","), (",", ".")]
}
_ORDINARY = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_MINUS = re.compile(r"^[−–‐] ?(?=[\d.,])")
_RAISED_POINT = re.compile(r"(?<=\d)·(?=\d)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def plain(cell: object) -> str:
    """A cell's text without stray spaces or typographic forms."""
    text = str(cell)
    if text.isascii():
        return " ".join(text.split())
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).split())
    return _MINUS.sub("-", _RAISED_POINT.sub(".", text))


def is_blank(text: str) -> bool:
    return _BLANK.fullmatch(text) is not None


def readings(text: str) -> dict[str, float]:
    """The number that a text is under each decimal mark that fits it: ``1,234`` has two, and ``0,5`` one."""
    return {
        mark: float(text.translate(_TO_PYTHON[mark]))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
    }


def is_number(text: str) -> bool:
    return bool(_SPELLINGS["."].fullmatch(text) or _SPELLINGS[","].fullmatch(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark, if some of these cells leave no doubt about it and none has the other."""
    marked = [text for text in texts if "." in text or "," in text]
    marks = [
        mark
        for mark, other in (".,", ",.")
        if any(not _SPELLINGS[other].fullmatch(text) for text in filter(_SPELLINGS[mark].fullmatch, marked))
    ]
    return marks[0] if len(marks) == 1 else None


def decimals_or_thousands(text: str, column: str) -> Ambiguous:
    return Ambiguous(
        f"In {column!r}, the mark in {text!r} may set off decimals or thousands. Name the file's decimal mark with "
        'wb.read(path, decimal=",") or decimal=".", or convert the column to numbers.',
        "decimal",
        [",", "."],
        [column],
    )


def parse_numbers(texts: list[str], column: str, decimal: str | None = None) -> Floats:
    """Each text's number, or NaN. ``decimal`` settles ``1,234`` where the other texts do not."""
    if decimal == "," or any("," in text for text in texts):
        decimal = decimal_mark(texts) or decimal
    numbers = np.full(len(texts), np.nan)
    for i, text in enumerate(texts):
        if decimal != "," and _ORDINARY.fullmatch(text):
            numbers[i] = float(text)
            continue
        found = readings(text)
        if len(set(found.values())) > 1 and decimal is None and "," in text:
            raise decimals_or_thousands(text, column)
        if found:
            numbers[i] = found.get(decimal or ".", next(iter(found.values())))
        elif text.lstrip("+-").casefold() in ("inf", "infinity"):
            numbers[i] = math.inf
    return numbers


@dataclass(frozen=True)
class Cells:
    """A column by its distinct cells, so that each is looked at once."""

    texts: list[str]
    numbers: Floats  # NaN where a text is no number
    blank: Bools
    positions: Ints  # each row's place in texts; -1 where it is missing

    @staticmethod
    def of(column: pd.Series, decimal: str | None = None) -> "Cells":
        try:
            positions, distinct = pd.factorize(column)
        except TypeError:  # cells that hold lists
            positions, distinct = pd.factorize(column.map(str))
        cells = distinct.tolist()
        texts = [plain(cell) for cell in cells]
        # What a spreadsheet stored as a number is not open to another reading.
        stored = np.array([isinstance(cell, float) for cell in cells], dtype=bool)
        numbers = np.empty(len(cells))
        numbers[stored] = [cell for cell in cells if isinstance(cell, float)]
        numbers[~stored] = parse_numbers([texts[i] for i in np.flatnonzero(~stored)], str(column.name), decimal)
        blank = np.isnan(numbers)
        blank[blank] = [is_blank(texts[i]) for i in np.flatnonzero(blank)]
        return Cells(texts, numbers, blank, positions)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.positions + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, values: np.ndarray) -> np.ndarray:
        """One value for each row, from one for each text."""
        return np.append(values, np.nan)[self.positions]
