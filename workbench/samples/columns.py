"""Columns by name: patterns, and the scale that a name points to."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.validate import listing, unknown

_NUMBERED = re.compile(r"(.*?[^\W\d_])[\W_]*\d+[\W_]*(?:[a-z]|rev|R)?\]?")
_PREFIXED = re.compile(r"([^_.\[]+)[_.\[].+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_name(given: object) -> str:
    """Users' text, with a space for each character that no saved file, SVG or spreadsheet can hold."""
    return _CONTROL.sub(" ", str(given)).strip()


def as_list(given: Any) -> list[Any]:
    if isinstance(given, set | frozenset):
        return sorted(given, key=str)
    return [] if given is None else list(given) if pd.api.types.is_list_like(given) else [given]


def matching(wanted: object, columns: Sequence[str]) -> list[str]:
    """The column of that name or, failing that, those that fit it with ``*`` for any text and ``?`` for one sign."""
    name = as_name(wanted)
    if name in columns:
        return [name]
    # Brackets stay literal: LimeSurvey has them in its names.
    pattern = re.compile(re.sub(r"(\\\*)+", ".*", re.escape(name)).replace(r"\?", "."), re.DOTALL)
    return [column for column in columns if pattern.fullmatch(column)]


def select_columns(wanted: object, columns: Sequence[str], what: str) -> list[str]:
    """The columns that a name, a pattern, or a list of them stands for, each once."""
    found = []
    for name in as_list(wanted):
        if not (matches := matching(name, columns)):
            raise unknown(what, str(name), columns)
        found += matches
    return list(dict.fromkeys(found))


def repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with distinct column names that are plain text."""
    given = frame.columns.tolist()
    names = list(map(as_name, given))
    if len(set(names)) < len(names):
        raise WorkbenchError(f"More than one column is named {listing(repeated(names))}. Give each its own name.")
    as_given = names == given and all(type(name) is str for name in given)  # NumPy's strings print differently
    return frame.copy(deep=False) if as_given else frame.set_axis(names, axis="columns")


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """The scale in an item's name: ``PHQ`` in ``PHQ9``, ``PHQ_9r``, ``PHQ_sleep`` and ``PHQ[SQ009]``."""
    found = _PREFIXED.fullmatch(name) or _NUMBERED.fullmatch(name)
    if found and re.search(r"\d$", found[1]) and not re.search(r"\d\w?\]?$", name):  # PHQ1_sleep, not Q1_2
        found = _NUMBERED.fullmatch(found[1]) or found
    return found[1] if found else name


def words(name: str) -> str:
    """A name as lower-case words: ``ResponseId`` and ``response_id`` both give ``response id``."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
