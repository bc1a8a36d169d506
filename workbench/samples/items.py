"""From a user's table to the items: which columns are nodes, and their answers as numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples import roles
from workbench.samples.answers import Codes, check_named_columns, clean_column
from workbench.samples.checks import MOST_NODES, check_magnitudes, check_size
from workbench.samples.choosing import (
    Choice,
    choose_columns,
    leave_out_background,
    leave_out_unlisted,
    left_out_notes,
    other_uses,
)
from workbench.samples.coding import Coding, blank_codes, cell_notes, check_all_read, find_mirrors, gather
from workbench.samples.missing_codes import check_no_codes
from workbench.samples.options import Options
from workbench.samples.people import check_one_row_each
from workbench.samples.strays import check_no_strays
from workbench.samples.sum_scores import check_no_scores
from workbench.stats.arrays import Floats
from workbench.validate import listing


@dataclass(frozen=True)
class Items:
    nodes: list[str]
    values: Floats  # one row for each row of the table; NaN is a missing answer
    left_out: dict[str, str]  # the other columns, with the reason
    notes: list[str]
    coding: Coding
    cell_notes: list[str]  # counts, which hold for these rows only


def extract_items(table: pd.DataFrame, options: Options) -> Items:
    """Choose the nodes, code their answers, and refuse what is ambiguous. The table's names must be text."""
    columns = table.columns.tolist()
    check_named_columns(options, columns)
    covariates, cluster, person = other_uses(columns, options)
    choice = choose_columns(table, columns, options, [*covariates, *cluster, *person])
    if len(choice.wanted or choice.names) > 2 * MOST_NODES:
        check_size(len(table), len(choice.wanted or choice.names))

    names = choice.names
    values = gather(table, names, choice.answers)
    coded = blank_codes(values, names, choice.answers, options)
    low, high = _ends(values)
    ends = dict(zip(names, zip(low.tolist(), high.tolist(), strict=True), strict=True))
    unread = {name for name, column in choice.answers.items() if column.unread}
    by_value = roles.roles_by_value(values, low, high) if len(values) else {}
    choice.leave_out({names[j]: role for j, role in by_value.items() if names[j] not in unread})
    remarks = leave_out_background(choice, ends)
    leave_out_unlisted(choice)
    nodes = choice.names
    if nodes != names:
        del values  # first, so that two copies never exist at once
        values = gather(table, nodes, choice.answers)
        coded = blank_codes(values, nodes, choice.answers, options)
        low, high = _ends(values)

    check_all_read(choice.answers, options)
    check_magnitudes(low, high, nodes)
    _check_none_was_kept(choice)
    if len(nodes) < 2 and choice.left_out:
        raise WorkbenchError(
            f"A network needs at least 2 items, but there {'is 1' if nodes else 'are none'}. "
            f"{' '.join(left_out_notes(choice.left_out))} Name the columns of answers with items=."
        )
    for name in (person or choice.people)[:1]:
        if name not in nodes:
            check_one_row_each(table, name, cluster, nodes, values)
    waived = _waived(nodes, options)
    check_no_codes(values, nodes, low, high, waived)
    check_no_strays(values, nodes, low, high, waived)
    _check_covariates(table, covariates, options)
    if len(nodes) <= MOST_NODES:
        check_no_scores(values, nodes, low, high)

    mirrors = find_mirrors(options.reverse, nodes, {node: ends[node] for node in nodes}, choice.levels)
    coding = Coding(nodes, options, choice.levels, mirrors)
    coding.reverse(values)
    notes = [*remarks, *_recoding_notes(choice, mirrors)]
    return Items(nodes, values, choice.left_out, notes, coding, cell_notes(choice.answers, coded))


def _ends(values: Floats) -> tuple[Floats, Floats]:
    """Each column's lowest and highest answer; NaN where it has none."""
    n, p = values.shape
    # NumPy reduces a few long rows much faster than many short ones.
    stacked, rest = values[: n - n % 32].reshape(n // 32, 32 * p), values[n - n % 32 :]
    low, high = (
        extreme.reduce(np.vstack([extreme.reduce(stacked, axis=0, initial=np.nan).reshape(32, p), rest]), axis=0)
        for extreme in (np.fmin, np.fmax)
    )
    return low, high


def _check_none_was_kept(choice: Choice) -> None:
    """pandas reads the answer "None" as missing, which would take away everyone without the symptom."""
    scored = {
        name: column
        for name, column in choice.answers.items()
        if (scale := choice.levels[name]) and "none" in scale.scores
    }
    gaps = [name for name, column in scored.items() if np.isnan(column.values).mean() > 0.05]
    if gaps and not any("none" in column.words for column in scored.values()):
        raise WorkbenchError(
            f"Nobody answered 'None', and many answers are missing in {listing(gaps)}: pandas.read_csv takes 'None' "
            "for missing. Read the file with wb.read; or, if nobody chose it, take 'None' out of levels."
        )


def _waived(names: list[str], options: Options) -> set[str]:
    return set() if options.missing_codes is None else {name for name in names if Codes.of(name, options).waived}


def _check_covariates(table: pd.DataFrame, covariates: list[str], options: Options) -> None:
    for name in covariates:
        column = clean_column(table[name], options)
        if column.dtype.kind == "f":
            values = column.to_numpy()[:, None]
            check_no_codes(values, [name], *_ends(values), _waived([name], options))


def _recoding_notes(choice: Choice, mirrors: dict[str, float]) -> list[str]:
    notes = []
    for how in dict.fromkeys(column.how for column in choice.answers.values() if column.how):
        names = [name for name, column in choice.answers.items() if column.how == how]
        notes.append(f"Scored the answers in {listing(names, most=40)} {how}.")
    if mirrors:
        notes.append(f"Reverse-scored {listing(mirrors, most=40)}.")
    return notes
