"""Which rows of a table can be used."""

import numpy as np

from workbench.stats.arrays import Floats, Ints

INCOMPLETE = "with missing answers"


def usable_rows(values: Floats, design: Floats, missing: str) -> tuple[Ints, dict[str, int]]:
    """Their positions, and how many rows are left out for each reason."""
    usable, excluded = np.ones(len(values), dtype=bool), {}
    empty = np.isnan(values)
    if empty.any() or design.size:
        reasons = {
            "with no answers": empty.all(axis=1),
            "with a missing covariate": np.isnan(design).any(axis=1),
            INCOMPLETE: empty.any(axis=1) & (missing == "drop"),
        }
        for reason, rows in reasons.items():
            if lost := int((rows & usable).sum()):
                excluded[reason] = lost
                usable &= ~rows
    return np.flatnonzero(usable), excluded
