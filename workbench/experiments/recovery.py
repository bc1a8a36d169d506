"""The premise of Williams & Rodriguez: how many false and true edges each method finds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.errors import Unfittable, WorkbenchError
from workbench.experiments.overfitting import paper_sample
from workbench.networks.arguments import MOST_TRIALS, check_sizes
from workbench.networks.bayes import Bayes
from workbench.networks.glasso import Glasso
from workbench.networks.method import Method
from workbench.networks.network import Network, explore
from workbench.networks.nhst import NHST
from workbench.networks.simulation import MOST_CELLS, check_answers, population
from workbench.prediction.cross_validation import label_methods
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.options import Options
from workbench.samples.sample import Sample
from workbench.stats.arrays import Bools, Floats, edge_indices, invert, unit_diagonal
from workbench.stats.estimator import Estimator
from workbench.stats.rows import Rows
from workbench.stats.simulation import draw_answers
from workbench.stats.theil import ratio
from workbench.validate import DEFAULT_SEED, check_integer, check_seed, counted

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_RATES = ("false_positive_rate", "sensitivity")


class EdgeRecovery(Result, kind="edge_recovery"):
    """``ds`` has, by ``method`` and ``n``: ``false_positive_rate`` (the share of the true zeros that are selected)
    and ``sensitivity`` (the share of the true edges), each with its simulation error, ending in ``_se``."""

    def to_frame(self) -> pd.DataFrame:
        return self.ds.to_dataframe(["method", "n"]).reset_index()

    def plot(self) -> "Figure":
        """Both rates against the sample size."""
        from workbench.plots.overfitting import plot_recovery

        return plot_recovery(self.ds)

    def summary(self) -> Report:
        attrs = self.ds.attrs
        false, true = (self.ds[rate].to_pandas().rename_axis(None) for rate in _RATES)
        parts: list[str | pd.DataFrame] = [
            f"The truth has {counted(attrs['edges'], 'edge')} and {counted(attrs['zeros'], 'zero')}. "
            f"{counted(attrs['trials'], 'sample')} of each size; {attrs['data']}.",
            "False-positive rate, the share of the zeros that are selected:",
            false,
            "Sensitivity, the share of the edges that are found:",
            true,
        ]
        return Report("Recovery of a known network", parts, self.notes)


def edge_recovery(
    network: Network | Sample | pd.DataFrame | None = None,
    n: int | Iterable[int] = (100, 250, 500, 1000, 2500, 5000),
    methods: Iterable[Method] = (NHST(), Glasso(), Bayes()),
    trials: int = 1000,
    *,
    levels: int | None = None,
    skew: float = 0.0,
    correlation: str = "pearson",
    standard_errors: str = "normal",
    seed: int = DEFAULT_SEED,
    n_jobs: int = 1,
    progress: bool = True,
) -> EdgeRecovery:
    """The false-positive rate and the sensitivity of each method, on samples simulated from a known network.

    Parameters
    ----------
    network : Network, square table of partial correlations, or data, optional
        The truth. For data, by default the complete rows of BFI, it is what ``wb.explore`` finds in them.
    levels, skew
        Ordinal answers, as in ``wb.simulate``.
    correlation, standard_errors
        How each simulated sample is analysed, as in ``wb.Sample``.

    Examples
    --------
    >>> result = wb.experiments.edge_recovery(n=1000, methods=[wb.NHST(0.1)], trials=50)
    >>> round(result.ds.false_positive_rate.item(), 1)
    0.1
    """
    rows = isinstance(network, pd.DataFrame) and len(network) != network.shape[1]
    if network is None or rows or isinstance(network, Sample):
        network = explore(paper_sample(None, "robust") if network is None else network)
    nodes, precision = population(network)
    Options(correlation=correlation, standard_errors=standard_errors)  # refuses an unknown option
    if correlation == "polychoric" and levels is None:
        raise WorkbenchError("Polychoric correlations need ordinal answers. Say how many there are, such as levels=5.")
    labelled, trials = label_methods(methods), check_integer("trials", trials, 1, MOST_TRIALS)
    sizes = sorted(check_sizes("n", n, 4, MOST_CELLS // len(nodes)))
    truth, estimator = precision[edge_indices(len(nodes))] != 0, Estimator(correlation, standard_errors == "robust")
    design = _Design(
        unit_diagonal(invert(precision)),
        truth,
        check_answers(levels, skew),
        estimator,
        [*labelled.values()],
        check_seed(seed),
    )
    step = max(1, min(25, 2_000_000 // len(nodes) ** 3))
    tasks = [(size, range(trials)[start : start + step]) for size in sizes for start in range(0, trials, step)]
    powers = np.zeros((3, len(_RATES), len(labelled), len(sizes)))
    outcomes = jobs.run(design.run, tasks, label="Simulating", n_jobs=n_jobs, progress=progress)
    for (size, done), (sums, cause) in zip(tasks, outcomes, strict=True):
        powers[..., sizes.index(size)] += sums
        if done.stop == trials and not powers[..., sizes.index(size)].any():
            raise Unfittable(f"No sample of {size:,} rows could be fitted. {cause}")
    fitted = powers[0, 0, 0].astype(int)
    means = powers[1] / fitted
    errors = np.sqrt(ratio(np.maximum(powers[2] / fitted - means**2, 0), fitted - 1))
    names = (*_RATES, *(f"{rate}_se" for rate in _RATES))
    answers = "normal items" if levels is None else f"items with {levels} levels and skewness {skew:g}"
    lost = trials * len(sizes) - int(fitted.sum())
    attrs = stamp(
        methods=[repr(method) for method in labelled.values()],
        edges=int(truth.sum()),
        zeros=int((~truth).sum()),
        trials=trials,
        seed=design.seed,
        data=f"{answers}, {correlation.capitalize()} correlations, {standard_errors} standard errors",
        notes=[f"Left out, for every method, {counted(lost, 'sample')} that could not be fitted."] if lost else [],
    )
    variables = {name: (("method", "n"), values) for name, values in zip(names, [*means, *errors], strict=True)}
    return EdgeRecovery(xr.Dataset(variables, {"method": list(labelled), "n": sizes}, attrs))


@dataclass(frozen=True)
class _Design:
    correlation: Floats
    truth: Bools  # by edge
    cuts: Floats | None
    estimator: Estimator
    methods: Sequence[Method]
    seed: int

    def run(self, task: tuple[int, range]) -> tuple[Floats, str]:
        """The count, sum and sum of squares of each rate and method; and why a sample was lost, if one was."""
        (size, trials), edges = task, edge_indices(len(self.correlation))
        kinds, sums, cause = np.array([~self.truth, self.truth], float), np.zeros((3, 2, len(self.methods))), ""
        for trial in trials:
            values = draw_answers(self.correlation, size, self.cuts, np.random.default_rng([self.seed, size, trial]))
            try:
                estimate = self.estimator(Rows.plain(values))
                selected = np.array([method.fit(estimate).present[edges] for method in self.methods])
            except Unfittable as error:
                cause = str(error)
                continue
            sums += ratio(kinds @ selected.T, kinds.sum(axis=1, keepdims=True)) ** np.arange(3)[:, None, None]
        return sums, cause
