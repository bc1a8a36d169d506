"""The simulation studies of Rodriguez, Williams, Rast & Mulder, "On Formalizing Theoretical Expectations"."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.hypotheses.evidence import edge_positions
from workbench.hypotheses.language import parse_hypotheses
from workbench.hypotheses.rivals import Rivals
from workbench.networks.arguments import check_sizes
from workbench.networks.edge_sensitivity import check_prior_sds
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.stats.arrays import Floats, edge_matrix, outer, partial_correlations, unit_diagonal
from workbench.stats.estimate import normal_edge_covariance
from workbench.stats.posterior import Prior, closed_form
from workbench.stats.probability import log_sum
from workbench.stats.wishart import wishart
from workbench.validate import DEFAULT_SEED, check_integer, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_NODES = ["y1", "y2", "y3", "y4"]
_PRECISION = edge_matrix(-np.array([0.10, 0.14, 0.18, 0.22, 0.26, 0.30]), 4, fill=1)  # equation 16
_ORDER = ["y3--y4", "y2--y4", "y2--y3", "y1--y4", "y1--y3", "y1--y2"]
_SIZES = range(100, 1501, 100)
_TITLES = {1: "Study 1: specific hypotheses", 2: "Study 2: prior specification"}
_BATCH = 1_000

Condition = tuple[int, int, float]  # the study, the number of edges in the true order, and the prior SD


class ConfirmationStudies(Result, kind="confirmation_studies"):
    """The posterior probability of a true order of edges, over simulated data sets.

    ``ds`` has its mean ``probability`` and its ``sd`` by ``condition`` and ``n``. A condition has the coordinates
    ``study``, ``edges`` (how many are ordered), ``prior_sd`` and ``complexity`` (the order's prior probability).
    """

    def to_frame(self) -> pd.DataFrame:
        """One row for each condition and sample size."""
        table = self.ds.to_dataframe(["condition", "n"]).reset_index()
        return table[["study", "edges", "complexity", "prior_sd", "n", "probability", "sd"]]

    def plot(self) -> "Figure":
        """The paper's Figure 5."""
        from workbench.plots.confirmation_studies import plot_studies

        return plot_studies(self.ds)

    def summary(self) -> Report:
        sizes = self.ds["n"].values
        shown = sizes[np.unique(np.linspace(0, len(sizes) - 1, 6).round().astype(int))]
        parts: list[str | pd.DataFrame] = [
            f"The mean posterior probability of the true order, over {self.ds.attrs['trials']:,} data sets a cell."
        ]
        for study, table in self.to_frame().groupby("study"):
            means = table.pivot(index=["edges", "prior_sd"], columns="n", values="probability")
            parts += [_TITLES[study], means[shown]]
        return Report("Simulation studies of confirmation", parts)


def specific_hypotheses(
    n: Sequence[int] = _SIZES, prior_sds: Sequence[float] = (0.25, 0.5), trials: int = 500, **run: Any
) -> ConfirmationStudies:
    """Study 1: true orders of 4, 5 and 6 edges, each against the null and the complement.

    The more specific a true hypothesis is, the sooner it wins. ``run`` takes ``seed``, ``n_jobs`` and ``progress``.

    Examples
    --------
    >>> table = wb.experiments.specific_hypotheses(n=[500], prior_sds=[0.25], trials=200).to_frame()
    >>> table.probability.is_monotonic_increasing
    True
    """
    return _simulate(_study_1(prior_sds), n, trials, **run)


def prior_specification(
    n: Sequence[int] = _SIZES, prior_sds: Sequence[float] = (0.1, 0.25, 0.4, 0.5), trials: int = 500, **run: Any
) -> ConfirmationStudies:
    """Study 2: a true order of 5 edges against its complement, which the prior SD hardly affects.

    The order is the one that the authors ran, the second of Study 1, and not their equation 19.
    ``run`` takes ``seed``, ``n_jobs`` and ``progress``.

    Examples
    --------
    >>> table = wb.experiments.prior_specification(n=[1000], trials=200).to_frame()
    >>> table.probability.round(1).tolist()
    [0.9, 0.9, 0.9, 0.9]
    """
    return _simulate(_study_2(prior_sds), n, trials, **run)


def confirmation_studies(n: Sequence[int] = _SIZES, trials: int = 500, **run: Any) -> ConfirmationStudies:
    """Both studies; by default at full size, 75,000 data sets. The result's plot is the paper's Figure 5.

    Examples
    --------
    >>> figure = wb.experiments.confirmation_studies(n=[100, 500], trials=20).plot()
    """
    return _simulate(_study_1((0.25, 0.5)) + _study_2((0.1, 0.25, 0.4, 0.5)), n, trials, **run)


def _study_1(prior_sds: Sequence[float]) -> list[Condition]:
    return [(1, edges, sd) for sd in check_prior_sds(prior_sds) for edges in (4, 5, 6)]


def _study_2(prior_sds: Sequence[float]) -> list[Condition]:
    return [(2, 5, sd) for sd in check_prior_sds(prior_sds)]


def _simulate(
    conditions: list[Condition], n: Any, trials: int, seed: int = DEFAULT_SEED, n_jobs: int = 1, progress: bool = True
) -> ConfirmationStudies:
    sizes, seed = sorted(check_sizes("n", n, 10)), check_seed(seed)
    trials = check_integer("trials", trials, 2, 100_000)
    tasks = [
        (condition, size, min(_BATCH, trials - start), [seed, *condition[:2], round(1e6 * condition[2]), size, start])
        for condition, size, start in itertools.product(conditions, sizes, range(0, trials, _BATCH))
    ]
    outcomes = jobs.run(_probabilities, tasks, label="Simulating", n_jobs=n_jobs, progress=progress)
    values = np.concatenate(list(outcomes)).reshape(len(conditions), len(sizes), trials)
    study, edges, prior_sd = map(list, zip(*conditions, strict=True))
    about = {"study": study, "edges": edges, "prior_sd": prior_sd, "complexity": [1 / math.factorial(k) for k in edges]}
    variables = {"probability": values.mean(axis=-1), "sd": values.std(axis=-1, ddof=1)}
    return ConfirmationStudies(
        xr.Dataset(
            {name: (("condition", "n"), table) for name, table in variables.items()},
            {"n": sizes, **{name: ("condition", column) for name, column in about.items()}},
            stamp(trials=trials, seed=seed),
        )
    )


def _probabilities(task: tuple[Condition, int, int, list[int]]) -> Floats:
    """The true order's posterior probability in each of some data sets, under normal theory."""
    (study, edges, prior_sd), n, trials, entropy = task
    rng, rivals = np.random.default_rng(entropy), Rivals(parse_hypotheses(" > ".join(_ORDER[-edges:])), null=study == 1)
    first, second = edge_positions(rivals.edges, _NODES)
    correlation = unit_diagonal(wishart(np.linalg.inv(_PRECISION), n - 1, rng, (trials,)))
    mean, variance, _ = closed_form(correlation, n, Prior(prior_sd, len(_NODES)))
    spread = normal_edge_covariance(partial_correlations(np.linalg.inv(correlation)), first, second)
    fits = rivals.rough_log_fits(mean[:, first, second], spread * outer(np.sqrt(variance[:, first, second])), rng)
    log_bf = fits - rivals.under_prior(prior_sd).log_total
    return np.exp(log_bf[:, 0] - log_sum(log_bf))
