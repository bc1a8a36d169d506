"""The motivating example of Williams & Rodriguez: polynomials fitted to a straight line."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr
from numpy.polynomial.legendre import legvander

from workbench import jobs
from workbench.networks.arguments import MOST_TRIALS, check_sizes
from workbench.results.report import MOST_ROWS, Report
from workbench.results.result import Result, stamp
from workbench.samples.columns import as_list
from workbench.stats.arrays import Floats
from workbench.stats.theil import PARTS, decompose
from workbench.validate import DEFAULT_SEED, check_choice, check_integer, check_number, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_INTERCEPT, _SLOPE = -5, 2
_REACH = np.sqrt(3)  # of a uniform predictor with unit variance
_EXAMPLE_ROWS = 50
_LARGEST_SET = 1_000_000
_TRIALS_A_TASK = 250


class Polynomials(Result, kind="polynomials"):
    """``ds`` has, by ``snr``, ``train`` and ``degree``: ``u_b``, ``u_v``, ``u_m``, and ``mse`` and ``train_mse`` in
    units of the irreducible error. ``x`` and ``y`` are one simulated training set."""

    def to_frame(self) -> pd.DataFrame:
        return self.ds.drop_dims("row").to_dataframe(["snr", "train", "degree"]).reset_index()

    def plot(self, show: str = "error") -> "Figure":
        """``"error"`` is the paper's Figure 2, and ``"fits"`` its Figure 1."""
        from workbench.plots.overfitting import plot_polynomial_error, plot_polynomial_fits

        check_choice("show", show, ("error", "fits"))
        return (plot_polynomial_error if show == "error" else plot_polynomial_fits)(self.ds)

    def summary(self) -> Report:
        ds = self.ds.drop_dims("row").isel(snr=-1, drop=True)
        table = ds.isel(degree=-1, drop=True).assign(true_u_m=ds["u_m"].sel(degree=1, drop=True)).to_dataframe()
        parts: list[str | pd.DataFrame] = [
            f"A polynomial of degree {int(ds['degree'][-1])} fitted to a straight line, by training size, at a "
            f"signal-to-noise ratio of {float(self.ds['snr'][-1]):g}; "
            f"{self.ds.attrs['trials']:,} trials with {self.ds.attrs['test']:,} test rows. Errors are in units of "
            "the irreducible error, and true_u_m is that of the straight line.",
            table.iloc[::-1].iloc[:: -(-len(table) // MOST_ROWS)].iloc[::-1].rename_axis(None),
        ]
        return Report("The polynomial example", parts)


def polynomial(
    train: int | Iterable[int] = (11, *range(20, 251, 10)),
    degree: int = 10,
    snr: float | Iterable[float] = (0.1, 0.5),
    test: int = 50,
    trials: int = 1000,
    *,
    seed: int = DEFAULT_SEED,
    n_jobs: int = 1,
    progress: bool = True,
) -> Polynomials:
    """Fit every polynomial up to ``degree`` to data from a straight line. The plots are the paper's Figures 1 and 2.

    Parameters
    ----------
    train : list of int
        Numbers of training rows, each above ``degree``.
    snr : list of float
        Signal-to-noise ratios, R² / (1 − R²).

    Examples
    --------
    >>> result = wb.experiments.polynomial(train=[50, 250], trials=200)
    >>> round(float(result.ds.u_m.sel(train=250, degree=10, snr=0.5)), 2)
    0.95
    """
    degree, seed = check_integer("degree", degree, 1, 20), check_seed(seed)
    sizes = sorted(check_sizes(f"train (for degree {degree})", train, degree + 1, _LARGEST_SET))
    test, trials = check_integer("test", test, 3, _LARGEST_SET), check_integer("trials", trials, 1, MOST_TRIALS)
    ratios = np.unique([check_number("snr", each, 0) for each in as_list(snr) or [snr]])
    step = max(1, min(_TRIALS_A_TASK, 100_000 // (max(sizes) + test)))
    tasks = [(size, start, min(step, trials - start)) for size in sizes for start in range(0, trials, step)]
    totals = np.zeros((len(PARTS) + 1, len(ratios), len(sizes), degree + 1))
    work = partial(_trials, degree, ratios, test, seed)
    for task, total in zip(
        tasks, jobs.run(work, tasks, label="Fitting", n_jobs=n_jobs, progress=progress), strict=True
    ):
        totals[:, :, sizes.index(task[0])] += total
    x, y = _draw(np.random.default_rng(seed), (_EXAMPLE_ROWS,), ratios[-1])
    names = (*PARTS, "train_mse")
    ds = xr.Dataset(
        {name: (("snr", "train", "degree"), total / trials) for name, total in zip(names, totals, strict=True)},
        {"snr": ratios, "train": sizes, "degree": np.arange(degree + 1)},
        stamp(trials=trials, test=test, seed=seed),
    )
    return Polynomials(ds.assign(x=("row", x), y=("row", y)))


def _draw(rng: np.random.Generator, shape: tuple[int, ...], snr: float) -> tuple[Floats, Floats]:
    x = rng.uniform(-_REACH, _REACH, shape)
    return x, _INTERCEPT + _SLOPE * (x + rng.standard_normal(shape) / np.sqrt(snr))


def _trials(degree: int, ratios: Floats, test: int, seed: int, task: tuple[int, int, int]) -> Floats:
    """Sums over some trials, by measure, signal-to-noise ratio and degree."""
    size, start, count = task
    rng, totals = np.random.default_rng([seed, size, start]), []
    for snr in ratios:
        x, y = _draw(rng, (count, size + test), snr)
        y = y[..., None] * np.sqrt(snr) / _SLOPE
        # Legendre's polynomials give the fits of raw powers without their rounding. One QR holds every degree.
        terms = legvander(x / _REACH, degree)
        basis, triangle = np.linalg.qr(terms[:, :size])
        fitted = np.cumsum(terms @ np.linalg.inv(triangle) * (y[:, :size].mT @ basis), axis=2)
        training = np.mean((y[:, :size] - fitted[:, :size]) ** 2, axis=1)
        totals.append(np.sum([*decompose(y[:, size:], fitted[:, size:]), training], axis=1))
    return np.stack(totals, axis=1)
