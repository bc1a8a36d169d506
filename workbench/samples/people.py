"""Finding people who have more than one row."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import clean_column
from workbench.samples.columns import words
from workbench.samples.options import Options
from workbench.stats.arrays import Floats
from workbench.validate import listing

_WAVE = re.compile(r"event|wave|time|visit|session|occasion|phase|week|day|instance|assessment")
_MOST_WAVES = 50


def check_one_row_each(
    table: pd.DataFrame, person: str, cluster: Sequence[str], nodes: Sequence[str], values: Floats
) -> None:
    """Refuse several rows of answers from one person, unless each person's rows lie in one cluster."""
    if person in cluster or table[person].is_unique:
        return
    people = clean_column(table[person], Options())
    counted = people.notna().to_numpy() & ~np.isnan(values).all(axis=1)
    rows = table.drop(columns=nodes, errors="ignore").assign(**{person: people})[counted]
    again = rows[person].duplicated()
    if not again.any() or (cluster and again.equals(rows.duplicated([person, *cluster]))):
        return
    cause = (
        f"Some people have several rows: {person!r} repeats in {int(again.sum()):,} of them, and counting each "
        "row as a person would overstate the evidence."
    )
    keep_all = f"To keep every row, add cluster={person!r}."
    for name in sorted(rows.columns.drop(person), key=lambda name: not _WAVE.search(words(name))):
        waves = rows[name].dropna().convert_dtypes().astype(str).unique().tolist()
        named = _WAVE.search(words(name)) or 4 * again.sum() > len(rows)
        if named and 1 < len(waves) <= _MOST_WAVES and not rows[[person, name]].astype(str).duplicated().any():
            choices = [{name: wave} for wave in waves]
            raise Ambiguous(
                f"{cause} Pick one wave, as in wb.read(path, where={choices[0]!r}), or select those rows of your "
                f"DataFrame; {name!r} has {listing(waves)}. {keep_all}",
                "where",
                choices,
                [person, name],
            )
    raise Ambiguous(
        f"{cause} Keep one row for each, or pick one wave with wb.read(path, where={{column: value}}). {keep_all}",
        "cluster",
        [person],
        [person],
    )
