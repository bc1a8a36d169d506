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
    Case("explore: NHST, BFI complete", lambda: explore(bfi, wb.NHST()), 0.005),
    Case("explore: NHST, normal theory, BFI", lambda: explore(bfi, wb.NHST(), standard_errors="normal"), 0.0025),
    Case("explore: BFI with missing answers", lambda: explore(lambda: wb.datasets.bfi().frame, wb.Bayes()), 0.1),
    Case("explore: Spearman, BFI", lambda: explore(bfi, wb.Bayes(), correlation="spearman")),
    Case("sample: polychoric matrix, BFI", lambda: partial(wb.Sample, bfi(), correlation="polychoric"), 0.098),
    Case("explore: polychoric, 1,000 rows of TAS", lambda: explore(tas, wb.Bayes(), correlation="polychoric"), 0.107),
    Case("explore: sampler, 60 rows of BFI", lambda: explore(lambda: bfi().head(60), wb.Bayes())),
    Case("explore: PHQ-9", lambda: explore(lambda: wb.datasets.phq9().frame, wb.Bayes())),
    Case("explore: SPI", lambda: explore(lambda: complete("spi"), wb.Bayes())),
    Case("explore: SPI, 5% missing", lambda: explore(lambda: with_holes(complete("spi"), 0.05), wb.Bayes())),
    Case("explore: polychoric, SPI", lambda: explore(lambda: complete("spi"), wb.Bayes(), correlation="polychoric")),
    Case("explore: BFI, 20% missing", lambda: explore(lambda: with_holes(bfi(), 0.2), wb.Bayes())),
    Case("explore: 5,000 x 300", lambda: explore(lambda: answers(5_000, 300), wb.Bayes())),
    Case("explore: 100,000 x 30", lambda: explore(lambda: answers(100_000, 30), wb.Bayes())),
    Case("explore: 1,000,000 x 30 (240 MB)", lambda: explore(lambda: answers(1_000_000, 30), wb.Bayes()), 3),
    Case(
        "explore: 1,000,000 x 30, 1% missing",
        lambda: explore(lambda: with_holes(answers(1_000_000, 30), 0.01), wb.Bayes()),
    ),
    Case("split: BFI", lambda: partial(wb.split, wb.datasets.bfi())),
]
