"""Rows to leave out: a survey platform's previews and tests, and whatever ``where`` does not keep."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.answers import is_numeric, key
from workbench.samples.cells import Cells, plain, readings
from workbench.samples.columns import as_list, select_columns
from workbench.samples.names import platforms
from workbench.samples.reading.grid import Named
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


def _keeping(table: Named, keep: pd.Series, reason: str) -> Named:
    if not (lost := int((~keep).sum())):
        return table
    notes = [*table.notes, f"Left out {counted(lost, 'row')} {reason}."]
    return replace(table, frame=table.frame[keep], notes=notes, filtered=table.filtered | {reason: lost})


def without_tests(table: Named) -> Named:
    columns = {name.casefold(): name for name in table.frame.columns}
    for platform in platforms(table.frame.columns.tolist()):
        tests, reason = pd.Series(False, table.frame.index), f"that {platform} marks as preview, test or spam"
        for name, marks in _NOT_RESPONSES.get(platform, {}).items():
            if name in columns:
                tests |= _equals(table.frame[columns[name]], marks)
        # If there is nothing else, the test responses are what the user wants to try things on.
        if tests.all():
            table = replace(table, notes=[*table.notes, f"Kept {counted(len(tests), 'row')} {reason}."])
        else:
            table = _keeping(table, ~tests, reason)
        if platform == "SoSci Survey":
            table = _without_unanswered(table)
    return table


def _without_unanswered(table: Named) -> Named:
    numeric = table.frame[[name for name, dtype in table.frame.dtypes.items() if is_numeric(dtype)]]
    unanswered = numeric == _SOSCI_NOT_ANSWERED
    signed = numeric.isin(range(-6, -3)).any() | (numeric < _SOSCI_NOT_ANSWERED).any()
    columns = {name: numeric[name].mask(unanswered[name]) for name in numeric.columns[unanswered.any() & ~signed]}
    # No count, as this note stays with an exploration half.
    note = "SoSci Survey's -9 (not answered) is missing, unless an item's scale reaches that far."
    return replace(table, frame=table.frame.assign(**columns), notes=[*table.notes, note])


def keep_where(table: Named, where: Any) -> Named:
    if not isinstance(where, Mapping):
        raise WorkbenchError('where names a column and the value to keep, such as where={"wave": 1}.')
    for given, wanted in where.items():
        frame = table.frame
        name = select_columns([given], frame.columns.tolist(), "column")[0]
        labels, keep = table.value_labels.get(name, {}), pd.Series(False, frame.index)
        for value in as_list(wanted):
            found = _equals(frame[name], [value, *(code for code in labels if key(labels[code]) == key(value))])
            if not found.any():
                raise unknown(f"{name}:", value, frame[name].dropna().convert_dtypes().unique().tolist()[:100])
            keep |= found
        table = _keeping(table, keep, f"where {name!r} is not {listing(as_list(wanted))}")
    return table
