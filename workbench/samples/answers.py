"""One column's answers as numbers: missing codes, levels, and answers that carry their own number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.cells import Cells, parse_numbers, plain, readings
from workbench.samples.columns import as_list, matching, repeated, select_columns
from workbench.samples.options import Options
from workbench.stats.arrays import Bools, Floats
from workbench.validate import check_number, listing

_NUMBER = r"(?P<number>[+-]?\d+)"
_NUMBERED = [
    re.compile(rf"{_NUMBER} ?[-–—=:.),] ?(?P<label>[^\d\s].*)"),  # 2 - Most days
    re.compile(rf"[(\[]{_NUMBER}[)\]] ?(?P<label>\D.*)"),  # (2) Most days
    re.compile(rf"{_NUMBER} ?\((?P<label>\D.*)\)"),  # 2 (Most days)
    re.compile(rf"(?P<label>\D.*?) ?[(\[]{_NUMBER}[)\]]"),  # Most days (2)
]
_WITH_UNIT = re.compile(r"(?P<number>[+-]?[\d.,]+) ?(?P<label>%|[^\W\d_]{1,12})")
# Excel turns 1.5 into 01.Mai, and 1-2 into 2-Jan.
_MADE_A_DATE = re.compile(
    r"\d\d?[-. ]+(jan|jän|janv|ene|gen|feb|fév|févr|fev|mar|mär|mrz|mars|mrt|apr|avr|abr|may|mai|mei|mag|jun|juin|giu"
    r"|jul|juil|lug|aug|août|ago|sep|sept|set|oct|okt|ott|out|nov|dec|dez|déc|dic)\.?"
)
_NO = "no false unchecked nein falsch non faux falso não nee onwaar nej nei nie нет ложь 否 いいえ"
_YES = "yes true checked ja wahr oui vrai sí si sì verdadero vero sim verdadeiro waar tak да истина 是 はい"
_YES_NO = dict.fromkeys(_NO.split(), 0.0) | dict.fromkeys(_YES.split(), 1.0)


def is_numeric(dtype: Any) -> bool:
    return dtype.kind in "fiub"


def key(cell: object) -> str:
    """What two spellings of one answer share."""
    return plain(cell).casefold().replace("’", "'")


def _for_column(given: Mapping[Any, Any], column: str) -> list[Any]:
    return [value for pattern, value in given.items() if matching(pattern, [column])]


@dataclass(frozen=True)
class Codes:
    """The missing codes of one column."""

    numbers: list[float]
    texts: set[str]
    waived: bool  # the user has said that the column has no other codes

    @staticmethod
    def of(column: str, options: Options) -> "Codes":
        given = options.missing_codes
        lists = [] if given is None else _for_column(given, column) if isinstance(given, Mapping) else [given]
        codes = [code for entry in lists for code in as_list(entry)]
        numbers = [number for code in codes for number in list(readings(plain(code)).values())[:1]]
        return Codes(numbers, {key(code) for code in codes}, any(not as_list(entry) for entry in lists))

    def cover(self, cells: Cells) -> Bools:
        covered, worded = np.isin(cells.numbers, self.numbers), np.flatnonzero(np.isnan(cells.numbers))
        covered[worded] = [key(cells.texts[i]) in self.texts for i in worded]
        return covered


@dataclass(frozen=True)
class Levels:
    """The score of each text answer."""

    scores: dict[str, float]
    ranks: bool  # the scores only count the levels, so they do not mix with numbers in the column

    @staticmethod
    def of(given: Any) -> "Levels":
        ranks = not (isinstance(given, Mapping) or (isinstance(given, pd.Series) and is_numeric(given.dtype)))
        if ranks and (isinstance(given, set | frozenset) or not pd.api.types.is_list_like(given)):
            raise WorkbenchError('levels lists the answers from lowest to highest, such as ["Never", "Often"].')
        answers = [key(answer) for answer in (given if ranks else given.keys())]
        if ranks and (twice := repeated(answers)):
            raise WorkbenchError(f"levels has {listing(twice)} twice. List each answer once.")
        scores = range(len(answers)) if ranks else dict(given).values()
        return Levels({a: check_number(f"The score of {a!r}", s) for a, s in zip(answers, scores, strict=True)}, ranks)


def _by_column(levels: Any) -> bool:
    return isinstance(levels, Mapping) and not any(isinstance(value, Real | str) for value in levels.values())


def check_named_columns(options: Options, columns: Sequence[str]) -> None:
    """Refuse a misspelt column in the options that are given column by column."""
    if isinstance(options.missing_codes, Mapping):
        select_columns(list(options.missing_codes), columns, "column")
    if _by_column(options.levels):
        select_columns(list(options.levels or ()), columns, "column")


def levels_of(column: pd.Series, options: Options) -> Levels | None:
    """The user's levels for this column or, where they do not speak of it, the order of its categories."""
    given: Any = options.levels
    if _by_column(given):
        given = next(reversed(_for_column(given, str(column.name))), None)
    levels = None if given is None else Levels.of(given)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        cells = Cells.of(pd.Series(column.dtype.categories, name=column.name))
        missing = cells.blank | Codes.of(str(column.name), options).cover(cells)
        order = [key(text) for text, skip in zip(cells.texts, missing, strict=True) if not skip]
        own = _own_numbers(order, str(column.name))
        if (levels is None or not levels.scores.keys() & order) and (own is None or np.isnan(own).any()):
            return Levels.of(list(dict.fromkeys(order)))
    return levels


@dataclass(frozen=True)
class Answers:
    """A column of text, read as far as it can be."""

    values: Floats  # for each row
    words: list[str]  # the distinct answers that are neither numbers nor missing
    unread: list[str]  # the answers that have no score
    mostly_numbers: bool
    how: str  # how the words were scored, for a note
    markers: int  # cells that spell out a missing value
    coded: int  # cells with a missing code


def read_answers(column: pd.Series, codes: Codes, levels: Levels | None) -> Answers:
    cells = Cells.of(column)
    counts, values, scores = cells.counts, cells.numbers.copy(), levels.scores if levels else {}
    keys = [key(text) for text in cells.texts]
    known = np.array([text in scores for text in keys], dtype=bool)
    coded = codes.cover(cells)
    blank = cells.blank & ~known & ~coded
    live = ~blank & ~coded
    worded = live & np.isnan(values)
    words = np.flatnonzero(worded)
    how = ""
    if levels and known[live].any() and (known[live].all() or known[words].any()):
        if levels.ranks:
            values[live] = np.nan
        values[known] = [scores[keys[i]] for i in np.flatnonzero(known)]
        how = "in the order of their levels, from 0" if levels.ranks else "as levels says"
    elif (own := _own_numbers([keys[i] for i in words], str(column.name), not (live & ~worded).any())) is not None:
        values[words], how = own, "by the number in each"
        coded |= np.isin(values, codes.numbers)
    elif len(words) and all(keys[i] in _YES_NO for i in words) and np.isin(values[live & ~worded], [0, 1]).all():
        values[words], how = [_YES_NO[keys[i]] for i in words], "as 0 for no and 1 for yes"
    unread = {keys[i]: cells.texts[i] for i in np.flatnonzero(live & np.isnan(values))[::-1]}
    values[blank | coded] = np.nan
    return Answers(
        cells.spread(values),
        sorted({keys[i] for i in words}),
        sorted(unread.values()),
        bool(counts[live & ~worded].sum() >= counts[worded].sum()),
        how,
        int(sum(counts[i] for i in np.flatnonzero(blank) if keys[i])),
        int(counts[coded].sum()),
    )


def _own_numbers(texts: list[str], column: str, units: bool = False) -> Floats | None:
    """The numbers in answers such as ``2 - Most days`` or ``7 h``, if most are spelt alike; NaN for the others."""
    for spelling in [*_NUMBERED, _WITH_UNIT] if units else _NUMBERED:
        found = [None if _MADE_A_DATE.fullmatch(text) else spelling.fullmatch(text) for text in texts]
        labels, numbers = ({match[part] for match in found if match} for part in ("label", "number"))
        # One unit for the column, or one wording for each number.
        alike = len(labels) == 1 if spelling is _WITH_UNIT else len(numbers) >= len(labels)
        if alike and 2 * found.count(None) < len(texts):
            return parse_numbers([match["number"] if match else "" for match in found], column)
    return None


def clean_column(column: pd.Series, options: Options) -> pd.Series:
    """A covariate, cluster or id column with NaN for what is missing: floats if it holds numbers, otherwise text."""
    codes = Codes.of(str(column.name), options)
    if is_numeric(column.dtype):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        if not (column.dtype.kind in "iu" and (np.abs(values) >= 2**53).any()):  # long ids would collide as floats
            return pd.Series(np.where(np.isin(values, codes.numbers), np.nan, values), column.index, name=column.name)
    cells = Cells.of(column)
    missing = cells.blank | codes.cover(cells)
    if (np.abs(cells.numbers[~missing]) < 2**53).all():
        return pd.Series(cells.spread(np.where(missing, np.nan, cells.numbers)), column.index, name=column.name)
    texts = np.array(cells.texts, dtype=object)
    texts[missing] = np.nan
    return pd.Series(cells.spread(texts), column.index, name=column.name, dtype="str")
