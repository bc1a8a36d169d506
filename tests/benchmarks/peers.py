"""Our calls beside the R packages and scikit-learn, each on one core, with a check that the answers agree.

qgraph and lavaan run here. The other R packages are not on conda-forge, so their times were measured once, and are
scaled by how qgraph's first job compares with its time on that machine.
"""

import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.covariance import graphical_lasso

import workbench as wb
from tests.benchmarks.case import median_seconds, milliseconds, print_header, print_row
from tests.benchmarks.cases_explore import bfi, explore, tas
from tests.benchmarks.cases_hypotheses import paper
from tests.benchmarks.cases_prediction import LOO, first, spi_100, validate
from tests.benchmarks.cases_stability import stability
from workbench.stats.arrays import partial_correlations
from workbench.stats.glasso import GRID

QGRAPH_THERE = 0.026  # seconds for the first job, on the machine that timed the packages in RECORDED
BUDGET = 3  # seconds of repeats, for each median
TOLERANCE = 1e-3


class Live(NamedTuple):
    name: str
    peer: str
    times_faster: int
    job: str  # in peers.R
    rows: Callable
    answer: Callable  # ours, from those rows


def glasso(frame):
    return wb.explore(frame, wb.Glasso()).ds["weight"].values


def polychoric(frame):
    return wb.Sample(frame, correlation="polychoric").correlation.to_numpy()


def leave_one_out(frame):
    return wb.cross_validate(frame, wb.Glasso(), LOO, progress=False).ds["mse"].values


LIVE = [
    Live("EBIC glasso, BFI", "qgraph", 5, "glasso_bfi", bfi, glasso),
    Live("EBIC glasso, p = 100, n = 1,000", "qgraph", 10, "glasso_100", spi_100, glasso),
    Live("Polychoric matrix, BFI", "lavaan", 5, "polychoric", bfi, polychoric),
    Live("Leave-one-out of EBIC glasso, 200 rows", "qgraph", 10, "leave_one_out", first(200), leave_one_out),
]
RECORDED = [
    ("Tests and re-estimation, BFI", "GGMnonreg", 0.005, 2, partial(explore, bfi, wb.NHST(), standard_errors="normal")),
    ("The same with robust errors", "GGMnonreg", 0.005, 1, partial(explore, bfi, wb.NHST())),
    (
        "Leave-one-out of the tests, 200 rows",
        "GGMnonreg",
        0.48,
        10,
        partial(validate, first(200), wb.NHST(), LOO, standard_errors="normal"),
    ),
    ("The same with robust errors", "GGMnonreg", 0.48, 5, partial(validate, first(200), wb.NHST(), LOO)),
    ("200 bootstraps of EBIC glasso, BFI", "bootnet", 11.6, 10, stability(bfi, wb.Glasso(), resamples=200)),
    ("Bayesian exploration, BFI", "BGGM", 1.5, 300, partial(explore, bfi, wb.Bayes())),
    (
        "The same, polychoric, 1,000 rows of TAS",
        "BGGM",
        10.7,
        100,
        partial(explore, tas, wb.Bayes(), correlation="polychoric"),
    ),
    ("Confirmation, equation 12", "BGGM", 2.3, 200, partial(paper, "eq12")),
    ("Confirmation, equation 10", "BGGM", 13.4, 500, partial(paper, "eq10")),
    (
        "Bridge strength over 1,000 draws, PTSD",
        "BGGM and networktools",
        45.7,
        100,
        stability(partial(wb.datasets.ptsd, 4), wb.Bayes(alternative="greater")),
    ),
]


def run_r(rscript):
    """By job, the peer's seconds and its answer."""
    with tempfile.TemporaryDirectory() as folder:
        for live in LIVE:
            live.rows().to_csv(Path(folder, f"{live.job}.csv"), index=False)
        one_core = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        subprocess.run([rscript, Path(__file__).with_suffix(".R"), folder], env=one_core, check=True)
        return {
            live.job: [np.loadtxt(Path(folder, live.job + ending)) for ending in (".seconds", ".answer")]
            for live in LIVE
        }


def scikit_learn(frame):
    """It has no EBIC, so this is the plain loop that a user would write."""
    correlation, (n, p), fits = frame.corr().to_numpy(), frame.shape, []
    for penalty in np.abs(correlation - np.eye(p)).max() * GRID:
        with warnings.catch_warnings(action="ignore"):
            precision = graphical_lasso(correlation, penalty, enet_tol=1e-6)[1]
        loss = np.sum(correlation * precision) - np.linalg.slogdet(precision)[1]
        fits.append((n * loss + np.count_nonzero(np.tril(precision, -1)) * np.log(n * p**2), precision))
    return partial_correlations(min(fits, key=lambda fit: fit[0])[1])


def report(name, peer, theirs, times_faster, call, difference=None):
    call()
    ours = median_seconds(call, BUDGET)
    target = f"{times_faster}×{' missed' * bool(theirs / ours < times_faster)}" if times_faster else ""
    agreement = "" if difference is None else f"{difference:.0e}"
    print_row(name, peer, milliseconds(theirs), milliseconds(ours), f"{theirs / ours:,.1f}×", target, agreement)


def difference(ours, theirs):
    largest = np.abs(ours.ravel() - theirs.ravel()).max()
    assert largest < TOLERANCE, f"The answers differ by {largest:.1e}."
    return largest


def main(rscript):
    found = run_r(rscript)
    print_header("Job", "Peer", "Peer, ms", "Here, ms", "Faster", "Target", "Largest difference")
    for live in LIVE:
        (theirs, answer), call = found[live.job], partial(live.answer, live.rows())
        report(live.name, live.peer, theirs, live.times_faster, call, difference(call(), answer))
    for live in LIVE[:2]:
        call, peer = partial(live.answer, live.rows()), partial(scikit_learn, live.rows())
        apart = difference(call(), peer())
        report(live.name, "scikit-learn", median_seconds(peer, BUDGET), None, call, apart)
    scale = found[LIVE[0].job][0] / QGRAPH_THERE
    for name, peer, there, times_faster, prepare in RECORDED:
        report(name, f"{peer}*", there * scale, times_faster, prepare())
    print(f"\n\\* Not run here: timed on another machine, and scaled by {scale:.2f}, as qgraph's first job compares.")
