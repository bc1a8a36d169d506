"""The glasso, the ridge, prediction and cross-validation, timed from the DataFrame."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import Case
from tests.benchmarks.cases_explore import bfi, explore
from tests.support import complete, noise


def first(rows):
    return lambda: bfi().head(rows)


def spi_100():
    return complete("spi").iloc[:1000, :100]


def bfi_with_gaps():
    return wb.datasets.bfi().frame


def validate(load, methods, scheme, **options):
    frame = load()
    return lambda: wb.cross_validate(wb.Sample(frame, **options), methods, scheme, progress=False)


def on_network(load, call):
    frame = load()
    return partial(call, wb.explore(frame, wb.NHST()), frame)


def predict(network, frame):
    return network.predict(frame)


def experiment(name, **options):
    return lambda: partial(getattr(wb.experiments, name), progress=False, **options)


THREE = [wb.NHST(), wb.Glasso(), wb.Full()]
LOO = wb.LeaveOneOut()

CASES = [
    Case("explore: glasso, 20 rows of BFI", lambda: explore(first(20), wb.Glasso())),
    Case("explore: ridge, BFI complete", lambda: explore(bfi, wb.Ridge())),
    Case("predict: BFI with missing answers", lambda: on_network(bfi_with_gaps, predict)),
    Case("predict: 200,000 x 30", lambda: on_network(partial(noise, 200_000, 30, 0), predict)),
    Case("predictability: BFI", lambda: on_network(bfi_with_gaps, lambda network, _: network.predictability())),
    Case("simulate: 100,000 rows", lambda: on_network(bfi, lambda network, _: wb.simulate(network, 100_000, levels=5))),
    Case("theil: BFI", lambda: partial(wb.theil, bfi(), bfi() / 2)),
    Case("cross_validate: 10 folds, three methods, BFI", lambda: validate(bfi_with_gaps, THREE, wb.KFold())),
    Case("cross_validate: 10 folds, three methods, 100 items", lambda: validate(spi_100, THREE, wb.KFold())),
    Case("cross_validate: leave-one-out, three methods, BFI", lambda: validate(bfi_with_gaps, THREE, LOO), long=True),
    Case(
        "cross_validate: leave-one-out, full network, 50,000 x 20",
        lambda: validate(partial(noise, 50_000, 20, 0), wb.Full(), LOO),
        long=True,
    ),
    Case("experiments: Experiment 1, BFI, two cores", experiment("experiment_1", n_jobs=2), 60, long=True),
    Case("experiments: polynomial", experiment("polynomial"), long=True),
]
