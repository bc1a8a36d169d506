"""Cross-validation of network methods."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.errors import Unfittable, WorkbenchError
from workbench.networks.full import Full
from workbench.networks.glasso import Glasso
from workbench.networks.method import Method, check_method
from workbench.networks.nhst import NHST
from workbench.prediction.error import PredictionError as PredictionError
from workbench.prediction.folds import Validation, training_error
from workbench.prediction.schemes import Holdout, KFold, Partition, Scheme
from workbench.prediction.tally import Tally
from workbench.results.result import stamp
from workbench.samples.columns import as_list
from workbench.samples.sample import Sample, as_sample
from workbench.stats.arrays import Floats
from workbench.stats.estimate import Estimate
from workbench.stats.pearson import Pearson
from workbench.stats.theil import observed_mean, ratio
from workbench.validate import DEFAULT_SEED, check_seed, counted

PAPER_METHODS = (NHST(), Glasso(), Full())

_LATENT = (
    "Polychoric slopes are steeper than the answers themselves call for, which raises u_v and favours methods that "
    "shrink. To compare methods by their predictions, use Pearson correlations."
)
_BY_NODE = ("mse", "u_b", "u_v", "u_m", "r2", "train_mse", "relative_mse")
_BY_METHOD = ("log_likelihood", "log_likelihood_sd", "mse_sd", "mse_se", "wins", "edges")
_BY_PAIR = ("difference", "difference_se")


def cross_validate(
    sample: Sample | pd.DataFrame,
    methods: Method | Iterable[Method] = PAPER_METHODS,
    scheme: Scheme = KFold(),  # noqa: B008
    seed: int = DEFAULT_SEED,
    *,
    n_jobs: int = 1,
    progress: bool = True,
) -> PredictionError:
    """How well does each method's network predict people that it has not seen?

    Each node is predicted from the others, in standard scores. The means, SDs, edges and any penalty are learnt
    anew in every fold, from its training rows alone. All methods see the same folds.

    Parameters
    ----------
    methods : method or list of methods
        By default those of Williams & Rodriguez: ``NHST()``, ``Glasso()`` and ``Full()``.
    scheme : Holdout, KFold or LeaveOneOut
        If the sample has a ``cluster``, its rows stay together.
    n_jobs : int
        The number of processes, or -1 for every core. It does not change the numbers.

    Examples
    --------
    >>> error = wb.cross_validate(wb.datasets.bfi(), [wb.NHST(), wb.Full()], wb.KFold(5))
    >>> error.ds.mse.mean("node").round(2).values
    array([0.67, 0.66])
    """
    return validate(as_sample(sample), methods, scheme, seed, n_jobs, progress)


def validate(
    sample: Sample,
    methods: Method | Iterable[Method],
    scheme: Scheme,
    seed: int,
    n_jobs: int,
    progress: bool,
    own_scale: bool = False,
) -> PredictionError:
    """``cross_validate``; with ``own_scale``, each test set is standardised by itself, as in the paper."""
    labelled, seed = label_methods(methods), check_seed(seed)
    validation = Validation(sample.rows, sample.estimator, list(labelled.values()), own_scale)
    running: dict[str, Any] = {"label": "Cross-validating", "n_jobs": n_jobs, "progress": progress}
    if isinstance(scheme, Holdout):
        tallies = _hold_out(validation, scheme, seed, running)
    elif isinstance(scheme, Partition):
        tallies = {sample.n: _partition(validation, sample.estimate, scheme, seed, running)}
    else:
        raise WorkbenchError(f"{scheme!r} is not a scheme. Use wb.KFold(10), wb.LeaveOneOut() or wb.Holdout().")
    measures = [tally.measures() for tally in tallies.values()]
    with jobs.one_thread():
        irreducible = _irreducible_error(sample)
        if isinstance(scheme, Partition):
            precisions = [method.fit(sample.estimate).precision for method in validation.methods]
            measures[0]["train_mse"] = training_error(sample.estimate, precisions, sample.rows)
    sizes = list(tallies) if getattr(scheme, "train", None) else None
    variables = _variables([_derive(each, irreducible) for each in measures], sizes is not None)
    coords = {"method": list(labelled), "rival": list(labelled), **sample.coords, **({"train": sizes} if sizes else {})}
    latent = [_LATENT] if sample.options.correlation == "polychoric" else []
    settings = sample.attrs | {"notes": [*sample.notes, *latent, *_losses(tallies)]}
    attrs = stamp(methods=[repr(method) for method in labelled.values()], scheme=repr(scheme), seed=seed, **settings)
    ds = xr.Dataset(variables | {"irreducible": ("node", irreducible)}, coords, attrs)
    return PredictionError(ds, sample, {size: tally.kept for size, tally in tallies.items()})


def label_methods(methods: Method | Iterable[Method]) -> dict[str, Method]:
    """Each method under a label of its own: its name, and the settings that are not its defaults."""
    labelled: dict[str, Method] = {}
    for given in as_list(methods):
        method = check_method(given)
        values = [(field.name, getattr(method, field.name), field.default) for field in fields(method)]
        changed = ", ".join(f"{name}={value!r}" for name, value, default in values if value != default)
        label = type(method).__name__ + (f"({changed})" if changed else "")
        copies = list(labelled.values()).count(method)
        labelled[f"{label} {copies + 1}" if copies else label] = method
    if not labelled:
        raise WorkbenchError("No method was given. List at least one, such as [wb.NHST(), wb.Full()].")
    return labelled


def _per_task(validation: Validation) -> int:
    """The number of fits that take about a tenth of a second. A task holds all their rows at once."""
    n, p = validation.rows.values.shape
    iterative = validation.estimator.correlation != "pearson" or np.isnan(validation.rows.values.sum())
    return max(1, min(40, (400_000 if iterative else 2_000_000) // (n * p + 2 * p**3)))


def _hold_out(validation: Validation, scheme: Holdout, seed: int, running: dict[str, Any]) -> dict[int, Tally]:
    units, step = validation.rows.units(), _per_task(validation)
    tallies = {size: Tally(units, len(validation.methods)) for size in scheme.sizes(len(units))}
    trials = range(scheme.repeats)
    tasks = [(size, trials[start : start + step]) for size in sorted(tallies) for start in trials[::step]]
    batches = jobs.run(partial(validation.trials, scheme, seed), tasks, **running)
    for (size, done), batch in zip(tasks, batches, strict=True):
        tallies[size].add(batch)
        if done.stop == scheme.repeats:
            tallies[size].check(size)
    return tallies


def _partition(validation: Validation, whole: Estimate, scheme: Partition, seed: int, running: dict[str, Any]) -> Tally:
    units = validation.rows.units()
    folds = scheme.assign(units, seed)
    order, ends = np.argsort(folds, kind="stable"), np.cumsum(np.bincount(folds)).tolist()
    tests = [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    step = _per_task(validation)
    tally = Tally(units, len(validation.methods))
    work = partial(validation.folds, whole if type(whole) is Pearson else None)
    for batch in jobs.run(work, [tests[at : at + step] for at in range(0, len(tests), step)], **running):
        tally.add(batch)
    tally.check()
    return tally


def _irreducible_error(sample: Sample) -> Floats:
    """Each node's residual variance under least squares on the whole sample; unknown if the rows are too few."""
    pearson = replace(sample.estimator, correlation="pearson")
    try:
        estimate = sample.estimate if pearson == sample.estimator else pearson(sample.rows)
        error = training_error(estimate, [Full().fit(estimate).precision], sample.rows)[0]
    except Unfittable:
        return np.full(len(sample.nodes), np.nan)
    return error * (estimate.n + sample.rows.covariates.shape[1]) / (estimate.n - estimate.p)


def _derive(measures: dict[str, Floats], irreducible: Floats) -> dict[str, Floats]:
    mse = measures["mse"]
    overall = observed_mean(mse, axis=1)
    best = mse <= mse.min(axis=0) * (1 + 1e-9)  # methods that tie share the node
    return measures | {
        "r2": 1 - ratio(mse, measures["baseline"]),
        "relative_mse": mse / irreducible,
        "wins": observed_mean(ratio(best, best.sum(axis=0)), axis=1),
        "difference": overall[:, None] - overall,
    }


def _variables(measures: Sequence[dict[str, Floats]], by_size: bool) -> dict[str, Any]:
    variables = {}
    for names, dims in [(_BY_NODE, ("method", "node")), (_BY_METHOD, ("method",)), (_BY_PAIR, ("method", "rival"))]:
        for name in filter(measures[0].__contains__, names):
            values = np.stack([each[name] for each in measures], axis=-1)
            variables[name] = ((*dims, "train"), values) if by_size else (dims, values[..., 0])
    return variables


def _losses(tallies: dict[int, Tally]) -> list[str]:
    return [
        f"Left out, for every method, {counted(tally.failures, 'training set')}"
        f"{f' of {size:,} rows' if len(tallies) > 1 else ''} that could not be fitted. {tally.cause}"
        for size, tally in tallies.items()
        if tally.failures
    ]
