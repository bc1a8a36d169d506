"""Exploration, timed from the DataFrame, so that building the sample counts too."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import Case
from tests.support import answers, complete, with_holes


def explore(load, method, **options):
    frame = load()
    return lambda: wb.explore(wb.Sample(frame, **options), method)


bfi = partial(complete, "bfi")


def tas():
    return wb.datasets.tas().frame.head(1000)


CASES = [
    Case("explore: Bayes, BFI complete", lambda: explore(bfi, wb.Bayes()), 0.005),
    Case("explore: BFI with missing answers", lambda: explore(lambda: wb.datasets.bfi().frame, wb.Bayes()), 0.1),
    Case("explore: Spearman, BFI", lambda: explore(bfi, wb.Bayes(), correlation="spearman")),
    Case("explore: sampler, 60 rows of BFI", lambda: explore(lambda: bfi().head(60), wb.Bayes())),
    Case("explore: PHQ-9", lambda: explore(lambda: wb.datasets.phq9().frame, wb.Bayes())),
    Case("explore: SPI", lambda: explore(lambda: complete("spi"), wb.Bayes())),
    Case("explore: SPI, 5% missing", lambda: explore(lambda: with_holes(complete("spi"), 0.05), wb.Bayes())),
    Case("explore: polychoric, SPI", lambda: explore(lambda: complete("spi"), wb.Bayes(), correlation="polychoric")),
    Case("explore: BFI, 20% missing", lambda: explore(lambda: with_holes(bfi(), 0.2), wb.Bayes())),
    Case("explore: 1,000,000 x 30 (240 MB)", lambda: explore(lambda: answers(1_000_000, 30), wb.Bayes()), 3),
    Case(
        "explore: 1,000,000 x 30, 1% missing",
        lambda: explore(lambda: with_holes(answers(1_000_000, 30), 0.01), wb.Bayes()),
    ),
    Case("split: BFI", lambda: partial(wb.split, wb.datasets.bfi())),
]
