"""Exploration, timed from the DataFrame, so that building the sample counts too."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import Case
from tests.support import complete


def explore(load, method, **options):
    frame = load()
    return lambda: wb.explore(wb.Sample(frame, **options), method)


bfi = partial(complete, "bfi")

CASES = [
    Case("explore: Bayes, BFI complete", lambda: explore(bfi, wb.Bayes()), 0.005),
    Case("explore: NHST, BFI complete", lambda: explore(bfi, wb.NHST()), 0.005),
    Case("explore: NHST, normal theory, BFI", lambda: explore(bfi, wb.NHST(), standard_errors="normal"), 0.0025),
]
