"""Corrections of p-values for multiple tests."""

import numpy as np

from workbench.stats.arrays import Floats

CORRECTIONS = (None, "bonferroni", "holm", "fdr")


def adjust(p_values: Floats, correction: str | None) -> Floats:
    """Adjusted p-values of one family of tests. ``"fdr"`` is Benjamini and Hochberg's."""
    if correction is None:
        return p_values
    tests = len(p_values)
    if correction == "bonferroni":
        return np.minimum(p_values * tests, 1)
    order = np.argsort(p_values)
    rank = np.arange(1, tests + 1)
    adjusted = np.empty(tests)
    if correction == "holm":
        adjusted[order] = np.maximum.accumulate(p_values[order] * rank[::-1])
    else:
        adjusted[order] = np.minimum.accumulate((p_values[order] * tests / rank)[::-1])[::-1]
    return np.minimum(adjusted, 1)
