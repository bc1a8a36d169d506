"""Columns that are not items: identifiers, timestamps, a survey platform's own columns, and background."""

import re
from statistics import median

import numpy as np
import pandas as pd

from workbench.samples.cells import is_blank, is_number, plain
from workbench.samples.names import (
    BACKGROUND,
    IDENTIFIERS,
    METADATA,
    PERHAPS_BACKGROUND,
    PERHAPS_DATE,
    PERHAPS_IDENTIFIER,
    PERHAPS_KEY,
    PERHAPS_PERSON,
    PERHAPS_STATUS,
    PERSON,
    TIMES,
)
from workbench.stats.arrays import Floats

TEXT, EMPTY = "text", "empty"
MOST_LEVELS = 12  # a column with more distinct texts is not a rating scale
_MOST_WAVES = 10
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)
_SEVERAL_CHOICES = re.compile(r"\d\d?(, ?\d\d?){2,}")
_ADDRESS = re.compile(r"\S+@\S+|\d+(\.\d+){3}|https?://\S+")


def _may_identify(column: pd.Series, fewest: int) -> bool:
    if column.dtype.kind == "f" and (column.dropna() % 1 != 0).any():
        return False
    return fewest == 0 or column.nunique() >= fewest


def person_columns(table: pd.DataFrame, named: dict[str, str]) -> list[str]:
    """The columns whose name and values say that they identify a person."""
    fewest = {PERSON: 0, PERHAPS_PERSON: min(MOST_LEVELS, len(table))}
    return [name for name, role in named.items() if role in fewest and _may_identify(table[name], fewest[role])]


def roles_by_name(table: pd.DataFrame, named: dict[str, str]) -> dict[str, str]:
    """The columns that their names rule out. Background is judged later, beside the items."""
    roles, fewest = {}, {PERHAPS_IDENTIFIER: min(MOST_LEVELS, len(table)), PERHAPS_KEY: len(table)}
    for name, role in named.items():
        if role in (IDENTIFIERS, TIMES, METADATA):
            roles[name] = role
        elif role in fewest and _may_identify(table[name], fewest[role]):
            roles[name] = IDENTIFIERS
        elif role == PERHAPS_DATE and pd.to_numeric(table[name], errors="coerce").min() > 10_000:  # a count of days
            roles[name] = TIMES
        elif role == PERHAPS_STATUS and not pd.to_numeric(table[name], errors="coerce").max() > 2:
            roles[name] = METADATA
    return roles


def named_background(named: dict[str, str]) -> dict[str, bool]:
    """The columns named like background variables, and whether the name leaves no doubt."""
    doubted = (BACKGROUND, PERHAPS_BACKGROUND, PERHAPS_IDENTIFIER)
    return {name: role == BACKGROUND for name, role in named.items() if role in doubted}


def role_of_text(column: pd.Series) -> str | None:
    """What a column that is not numeric holds, judged by its first cells; None if those may be answers."""
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return TIMES
    cells = [text for cell in column.head(2000).dropna().head(200).tolist() if not is_blank(text := plain(cell))]
    others = [text for text in cells if not is_number(text)]
    if any(map(_SEVERAL_CHOICES.fullmatch, others)):
        return TEXT
    if 2 * len(others) <= len(cells):
        return None
    for role, pattern in [(TIMES, _DATE_OR_TIME), (IDENTIFIERS, _ADDRESS)]:
        if 2 * sum(pattern.fullmatch(text) is not None for text in others) > len(cells):
            return role
    return TEXT if len({text for text in others if not text[0].isdigit()}) > 4 * MOST_LEVELS else None


def roles_by_value(values: Floats, low: Floats, high: Floats) -> dict[int, str]:
    """The columns of numbers that are empty, or number the people, or are dates or seconds since 1970."""
    n, p = values.shape
    roles = dict.fromkeys(np.flatnonzero(np.isnan(low)).tolist(), EMPTY)
    found, spans = {}, high - np.where(np.isinf(low), np.nan, low)
    for j in np.flatnonzero((low > 1900_01_00) & (high < 2100_00_00) & (n >= 10)).tolist():
        days = values[:, j][~np.isnan(values[:, j])]
        if (np.isin(days % 100, range(1, 32)) & np.isin(days // 100 % 100, range(1, 13))).all():
            found[j] = TIMES
    for j in np.flatnonzero((spans >= n - 1) & (low >= 0) & (n >= 10)).tolist():
        if any(1e9 * unit < low[j] and high[j] < 2.5e9 * unit for unit in (1, 1000)):
            found[j] = TIMES
        elif j not in found and low[j].is_integer() and high[j].is_integer():
            column = values[:, j][~np.isnan(values[:, j])]
            in_order = (n >= 50 or (n >= 15 and j == 0 and spans[j] < 5 * n)) and (np.diff(column) > 0).all()
            counts_rows = len(column) == n and (in_order or spans[j] == n - 1)
            # Numbers of one length: in the first column, or long ones among ratings.
            long = (j == 0 and low[j] >= 1e4) or (low[j] >= 1e5 and 2 * (spans <= 100).sum() > p)
            same_length = long and len(column) >= 20 and len(f"{low[j]:.0f}") == len(f"{high[j]:.0f}")
            if (counts_rows or same_length) and len(pd.unique(np.floor(column))) == len(column):
                found[j] = IDENTIFIERS
    # Where most columns look so, they are ranks or large measurements.
    ranks = n >= 15 and 2 * (np.abs(spans - n) <= 3).sum() > p
    return roles if ranks or 2 * len(found) > p else roles | found


def numbers_people_in_waves(column: pd.Series) -> bool:
    """Whether a column counts through many whole numbers, most of them equally often: 1, 1, 2, 2, 3, 3, …"""
    if column.dtype.kind not in "iuf" or not column.notna().any() or float(column.max()) - float(column.min()) < 19:
        return False
    seen, counts = np.unique(column.dropna().to_numpy(dtype=float), return_counts=True)
    dense = 20 <= len(seen) > (seen[-1] - seen[0]) / 2 and (seen % 1 == 0).all()
    return bool(dense and 2 <= counts.max() <= _MOST_WAVES and 3 * (counts == counts.max()).sum() >= 2 * len(seen))


def on_the_items_scale(ends: tuple[float, float], others: list[tuple[float, float]], sure: bool) -> bool:
    """Whether a column named like background is coded like the items, and so may be one of them."""
    low, high = ends
    if sure or not others:
        return high - low == 1 and 2 * others.count(ends) > len(others)  # all is yes or no
    usual = median(top - bottom for bottom, top in others)
    return low % 1 > 0 or high % 1 > 0 or 0.75 * usual <= high - low <= 1.25 * usual
