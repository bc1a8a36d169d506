"""Which rows of a table can be used."""

import numpy as np

from workbench.stats.arrays import Floats, Ints
from workbench.validate import counted


def usable_rows(values: Floats, design: Floats, missing: str) -> tuple[Ints, list[str]]:
    """Their positions, and a note on each kind of row that is left out."""
    usable, notes = np.ones(len(values), dtype=bool), []
    empty = np.isnan(values)
    if empty.any() or design.size:
        reasons = {
            "with no answers": empty.all(axis=1),
            "with a missing covariate": np.isnan(design).any(axis=1),
            'with missing answers, as missing="drop" asks': empty.any(axis=1) & (missing == "drop"),
        }
        for reason, rows in reasons.items():
            if lost := int((rows & usable).sum()):
                notes.append(f"Left out {counted(lost, 'row')} of {len(values):,} {reason}.")
                usable &= ~rows
    return np.flatnonzero(usable), notes
