"""The experiments on real data of Williams & Rodriguez, "Why Overfitting is Not (Usually) a Problem …"."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.networks.arguments import check_sizes
from workbench.networks.full import Full
from workbench.networks.method import Method
from workbench.networks.nhst import NHST
from workbench.networks.ridge import Ridge
from workbench.prediction.cross_validation import PAPER_METHODS, label_methods, validate
from workbench.prediction.error import PredictionError
from workbench.prediction.schemes import Holdout, LeaveOneOut
from workbench.results.report import Report
from workbench.results.result import stamp
from workbench.samples import datasets
from workbench.samples.columns import as_list
from workbench.samples.options import Options
from workbench.samples.sample import Sample, as_sample
from workbench.validate import DEFAULT_SEED

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

Data: TypeAlias = Sample | pd.DataFrame | None
Sizes: TypeAlias = int | Sequence[int]

_HUNDREDS = range(100, 1001, 100)
_OWN_SCALE = (
    "As in the paper, each test set is standardised by its own mean and SD. That forces u_b to 0 and lowers the "
    "MSE by about 2%. wb.cross_validate uses the training scale."
)


def experiment_1(
    sample: Data = None,
    train: Sizes = _HUNDREDS,
    test: int = 50,
    trials: int = 1000,
    methods: Iterable[Method] = PAPER_METHODS,
    *,
    standard_errors: str = "normal",
    seed: int = DEFAULT_SEED,
    n_jobs: int = 1,
    progress: bool = True,
) -> PredictionError:
    """Each node's test error as the training set grows. The plot is the paper's Figure 3.

    Parameters
    ----------
    sample : Sample or DataFrame, optional
        By default the complete rows of BFI. The paper also used ``wb.datasets.iri()`` and ``.tas()``.
    standard_errors : {"normal", "robust"}
        The paper's tests are those of normal theory. This replaces the sample's own setting.

    Examples
    --------
    >>> wb.experiments.experiment_1(train=[100, 400], trials=5).ds.mse.dims
    ('method', 'node', 'train')
    """
    scheme = Holdout(train, test, trials)
    result = validate(paper_sample(sample, standard_errors), methods, scheme, seed, n_jobs, progress, own_scale=True)
    return _titled(result, "Experiment 1", "mse nodes", notes=[*result.notes, _OWN_SCALE])


def experiment_2(
    sample: Data = None,
    sizes: Sizes = _HUNDREDS,
    methods: Iterable[Method] = PAPER_METHODS,
    *,
    standard_errors: str = "normal",
    n_jobs: int = 1,
    progress: bool = True,
) -> PredictionError:
    """Leave-one-out error in the first 100, 200, … rows. The plot is the paper's Figure 4.

    The ``train`` coordinate holds these ``sizes``. The other arguments are those of ``experiment_1``.

    Examples
    --------
    >>> wb.experiments.experiment_2(sizes=[60, 80], methods=[wb.NHST(), wb.Full()]).ds.wins.shape
    (2, 2)
    """
    whole, sizes = paper_sample(sample, standard_errors), check_sizes("sizes", sizes, 4)
    if max(sizes) > len(whole.rows):
        raise WorkbenchError(f"The sample has {whole.n:,} rows, not {max(sizes):,}. Choose smaller sizes.")
    methods = list(label_methods(methods).values())
    return PredictionError.over_sizes(
        whole,
        {
            size: validate(whole.subset(np.arange(size)), methods, LeaveOneOut(), DEFAULT_SEED, n_jobs, progress)
            for size in sizes
        },
        title="Experiment 2",
        figure="mse duels",
    )


def experiment_3(
    sample: Data = None,
    train: Sizes = _HUNDREDS,
    test: int = 50,
    trials: int = 1000,
    methods: Iterable[Method] = PAPER_METHODS,
    **options: Any,
) -> PredictionError:
    """The test log-likelihood of the whole network as the training set grows. The plot is the paper's Figure 5.

    It takes the arguments of ``experiment_1`` and runs the same trials, so if you have that result,
    ``.plot("likelihood")`` draws this figure at once.

    Examples
    --------
    >>> wb.experiments.experiment_3(train=[100, 400], trials=5).ds.log_likelihood.dims
    ('method', 'train')
    """
    return _titled(experiment_1(sample, train, test, trials, methods, **options), "Experiment 3", "likelihood")


def ridge_comparison(
    sample: Data = None, train: Sizes = range(50, 201, 10), test: int = 50, trials: int = 1000, **options: Any
) -> PredictionError:
    """Experiment 3 in small samples, with the ridge in place of the glasso. The plot is the paper's Figure B1.

    The ``options`` are those of ``experiment_1``.

    Examples
    --------
    >>> result = wb.experiments.ridge_comparison(train=[50, 100], trials=5)
    >>> result.ds.log_likelihood.idxmax("method").values.tolist()
    ['Ridge', 'Ridge']
    """
    result = experiment_1(sample, train, test, trials, [NHST(), Ridge(), Full()], **options)
    return _titled(result, "Ridge comparison", "likelihood")


class AlphaTradeoff(PredictionError, kind="alpha_tradeoff"):
    """A ``PredictionError`` whose ``ds`` adds each method's ``alpha``, and its ``accuracy``: the full network's
    MSE over its own, by ``method`` and ``train``."""

    def plot(self, show: str | Sequence[str] | None = None, train: int | None = None) -> "Figure":
        """By default the paper's Figure 6. The arguments are those of ``PredictionError.plot``."""
        from workbench.plots.overfitting import plot_alpha_tradeoff

        return plot_alpha_tradeoff(self.ds) if show is None and train is None else super().plot(show, train)

    def summary(self, *, whole: bool = False) -> Report:
        ds = self.ds.isel(method=slice(-1))
        table = ds["accuracy"].to_pandas().set_axis(ds["alpha"].values).rename_axis(index=None, columns="train")
        parts: list[str | pd.DataFrame] = [
            f"{ds.attrs['scheme']}, seed {ds.attrs['seed']}. {ds.attrs['data']}.",
            "The full network's test MSE over that at each alpha. Below 1, the full network predicts better:",
            table,
            "Do not choose alpha from this after seeing the data: the tests would no longer hold their error rate. "
            "It shows what a strict alpha costs in prediction.",
        ]
        return Report(f"The alpha trade-off, n = {ds.attrs['n']:,}", parts, self.notes)


def alpha_tradeoff(
    sample: Data = None,
    train: Sizes = (250, 500, 1000),
    alphas: Sequence[float | str] = ("bonferroni", 0.01, 0.05, 0.1, 0.2),
    test: int = 50,
    trials: int = 1000,
    **options: Any,
) -> AlphaTradeoff:
    """What a strict alpha costs in prediction. The plot is the paper's Figure 6.

    Do not choose alpha from it after seeing the data. The ``options`` are those of ``experiment_1``.

    Parameters
    ----------
    alphas : list
        Each is an error rate, or the name of a correction, which is applied at 0.05.

    Examples
    --------
    >>> result = wb.experiments.alpha_tradeoff(train=250, alphas=["bonferroni", 0.2], trials=10)
    >>> result.ds.accuracy.round(1).values.ravel()
    array([0.9, 1. , 1. ])
    """
    listed: list[Any] = as_list(alphas) or [alphas]
    tests = [NHST(0.05, alpha) if isinstance(alpha, str) else NHST(alpha) for alpha in listed]
    result = experiment_1(sample, train, test, trials, [*tests, Full()], **options)
    names = [f"0.05, {each.correction}" if each.correction else f"{each.alpha:g}" for each in tests]
    mse = result.ds["mse"].mean("node")
    ds = result.ds.assign(accuracy=1 / mse * mse.isel(method=-1, drop=True)).assign_coords(
        alpha=("method", [*names, ""])
    )
    return AlphaTradeoff(ds.assign_attrs(title="The alpha trade-off"), result.sample, result.tested)


def paper_sample(sample: Data, standard_errors: str) -> Sample:
    given = datasets.bfi().replace(missing="drop") if sample is None else as_sample(sample)
    Options(standard_errors=standard_errors)  # refuses an unknown option
    return given if given.standard_errors == standard_errors else given.replace(standard_errors=standard_errors)


def _titled(result: PredictionError, title: str, figure: str, **attrs: Any) -> PredictionError:
    result.ds.attrs |= stamp(title=title, figure=figure, **attrs)
    return result
