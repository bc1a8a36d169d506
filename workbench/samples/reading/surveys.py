"""Rows to leave out: a survey platform's previews and tests, and whatever ``where`` does not keep."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.answers import is_numeric, key
from workbench.samples.cells import Cells, plain, readings
from workbench.samples.columns import as_list, select_columns
from workbench.samples.reading.grid import Named
from workbench.samples.roles import platforms
from workbench.validate import counted, listing, unknown

# The columns that mark a row as no real response, and how.
_NOT_RESPONSES: dict[str, dict[str, list[Any]]] = {
    "Qualtrics": {
        "status": [1, 2, 8, 9, 12, 17, "Survey Preview", "Survey Test", "Spam", "Offline Survey Preview"],
        "distributionchannel": ["preview", "test"],
    },
    "SoSci Survey": {"mode": ["admin", "debug", "pretest", "orphan"]},
}
_SOSCI_NOT_ANSWERED = -9


def _equals(column: pd.Series, wanted: list[Any]) -> pd.Series:
    """Where a column has one of these values, be they written as text or as numbers."""
    cells = Cells.of(column, ".")
    texts, numbers = set(map(key, wanted)), {readings(plain(value)).get(".") for value in wanted}
    found = [key(text) in texts or number in numbers for text, number in zip(cells.texts, cells.numbers, strict=True)]
    return pd.Series(cells.spread(pd.array(found, dtype=float).to_numpy()) == 1, column.index)


def without_tests(table: Named) -> Named:
    frame, notes = table.frame, list(table.notes)
    columns = {name.casefold(): name for name in frame.columns}
    for platform in platforms(tuple(frame.columns)):
        tests = pd.Series(False, frame.index)
        for name, marks in _NOT_RESPONSES.get(platform, {}).items():
            if name in columns:
                tests |= _equals(frame[columns[name]], marks)
        # If there is nothing else, the test responses are what the user wants to try things on.
        if tests.any():
            done = "Kept" if tests.all() else "Left out"
            notes.append(f"{done} {counted(int(tests.sum()), 'row')} that {platform} marks as preview, test or spam.")
            frame = frame if tests.all() else frame[~tests]
        if platform == "SoSci Survey":
            frame = _without_unanswered(frame, notes)
    return replace(table, frame=frame, notes=notes)


def _without_unanswered(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    numeric = frame[[name for name, dtype in frame.dtypes.items() if is_numeric(dtype)]]
    unanswered = numeric == _SOSCI_NOT_ANSWERED
    signed = numeric.isin(range(-6, -3)).any() | (numeric < _SOSCI_NOT_ANSWERED).any()
    names = numeric.columns[unanswered.any() & ~signed]
    if len(names):
        count = counted(int(unanswered[names].sum().sum()), "cell")
        notes.append(f"Made {count} with SoSci Survey's -9 (not answered) missing, in {listing(names)}.")
    return frame.assign(**{name: numeric[name].mask(unanswered[name]) for name in names})


def keep_where(table: Named, where: Any) -> Named:
    if not isinstance(where, Mapping):
        raise WorkbenchError('where names a column and the value to keep, such as where={"wave": 1}.')
    frame, notes = table.frame, list(table.notes)
    for given, wanted in where.items():
        name = select_columns([given], frame.columns.tolist(), "column")[0]
        labels, keep = table.value_labels.get(name, {}), pd.Series(False, frame.index)
        for value in as_list(wanted):
            found = _equals(frame[name], [value, *(code for code in labels if key(labels[code]) == key(value))])
            if not found.any():
                raise unknown(f"{name}:", value, frame[name].dropna().convert_dtypes().unique().tolist()[:100])
            keep |= found
        notes.append(f"Left out {counted(int((~keep).sum()), 'row')} where {name!r} is not {listing(as_list(wanted))}.")
        frame = frame[keep]
    return replace(table, frame=frame, notes=notes)
