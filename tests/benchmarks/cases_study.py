"""A study's own overhead: the seal, the log, its file and its documents."""

import itertools
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import workbench as wb
from tests.benchmarks.case import Case
from tests.support import complete, noise
from workbench.samples.overlap import how_overlapping

HYPOTHESIS = "A5--E4 > A3--E3 > 0"
_folder = cache(TemporaryDirectory)
_names = itertools.count()


def path(ending=".nc"):
    return Path(_folder().name, f"{next(_names)}{ending}")


def bfi():
    return wb.datasets.bfi().replace(missing="drop")


def large(n):
    return wb.Sample(noise(n, 30, 0))


def whole(sample, hypothesis, file=None):
    study = wb.Study(sample, path=file)
    study.explore()
    study.register(hypothesis)
    study.confirm()
    return study


def finished():
    study = whole(bfi(), HYPOTHESIS)
    study.bridges()
    study.stability(200)
    study.cross_validate()
    return study


def slider():
    study, priors = wb.Study(bfi(), path=path()), itertools.cycle(range(10, 60))
    study.explore()
    return lambda: study.explore(wb.Bayes(next(priors) / 100))


def saved(study):
    study.save(file := path())
    return partial(wb.load, file)


def saving(study):
    return partial(study.save, path())


def workflow(load, hypothesis):
    return partial(whole, load(), hypothesis)


def overlap(n):
    return partial(how_overlapping, wb.Sample(noise(n, 30, 0)), wb.Sample(noise(n, 30, 1)))


CASES = [
    Case("study: a slider's explore, with autosave, BFI", slider, 0.005),
    Case("study: split to confirm, BFI", lambda: workflow(bfi, HYPOTHESIS)),
    Case("study: split to confirm, SPI", lambda: workflow(lambda: complete("spi"), "q_253--q_952 > 0")),
    Case("study: split to confirm, 1,000,000 × 30", lambda: workflow(partial(large, 10**6), "x1--x2 > 0"), long=True),
    Case("study: overlap, 2 × 1,000 rows", partial(overlap, 1000)),
    Case("study: overlap, 2 × 100,000 rows", partial(overlap, 100_000)),
    Case("study: save a network, BFI", lambda: saving(wb.explore(bfi()))),
    Case("study: save every step, BFI", lambda: saving(finished())),
    Case("study: load every step, BFI", lambda: saved(finished())),
    Case("study: save, 1,000,000 × 30", lambda: saving(whole(large(10**6), "x1--x2 > 0")), long=True),
    Case("study: load, 1,000,000 × 30", lambda: saved(whole(large(10**6), "x1--x2 > 0")), long=True),
    Case("study: export a network to Excel, BFI", lambda: partial(wb.explore(bfi()).export, path(".xlsx"))),
    Case("study: preregistration, BFI", lambda: partial(finished().preregistration, path(".html"))),
    Case("study: report, BFI", lambda: partial(finished().report, path(".html")), long=True),
]
