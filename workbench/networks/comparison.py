"""Comparing the networks of independent groups."""

from functools import partial
from itertools import combinations
from operator import call
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.networks.bayes import Bayes
from workbench.networks.comparison_result import Comparison
from workbench.networks.groups import Groups, as_groups, in_group
from workbench.networks.method import Method, check_method
from workbench.networks.permutation import Permuter, Tally, check_comparable, global_strength
from workbench.networks.resampling import batch_size
from workbench.results.result import stamp
from workbench.samples.answers import clean_column
from workbench.samples.columns import with_text_names
from workbench.samples.notes import notes_of_groups
from workbench.samples.sample import Sample
from workbench.stats.arrays import edge_matrix
from workbench.stats.corrections import adjust
from workbench.stats.differences import difference_interval, log_bf_different
from workbench.stats.edge_posterior import edge_posterior
from workbench.validate import DEFAULT_SEED, check_integer, check_seed, counted, listing

_BY_CONTRAST = ("contrast", "node", "other")


def compare(
    groups: Groups | Sample | pd.DataFrame,
    by: Any = None,
    method: Method | None = None,
    *,
    prior_sd: float = 0.25,
    threshold: float = 3,
    permutations: int = 1000,
    seed: int = DEFAULT_SEED,
    n_jobs: int = 1,
    progress: bool = True,
) -> Comparison:
    """Compare the partial correlations of two or more independent groups.

    Each edge gets a Bayes factor, which can support equality as well as a difference. Groups with rows also get
    permutation tests: of the largest difference, of global strength, and of each edge.

    Parameters
    ----------
    groups : mapping of samples, or one sample
        Such as ``{"women": a, "men": b}``. Matrices work too.
    by : str, optional
        With one sample, the column that holds each row's group.
    method : Bayes, NHST, Glasso, Ridge or Full, optional
        Fits the networks that are drawn, and whose global strength is tested. By default ``Bayes``.
    prior_sd, threshold : float
        As in ``Bayes``, for the tests of the differences.
    permutations : int
        For each pair of groups; 0 leaves those tests out.

    Examples
    --------
    >>> result = wb.compare(wb.datasets.phq9(), by="gender", permutations=100)
    >>> result.ds.sizes["group"], len(result.to_frame())
    (2, 36)
    """
    test = Bayes(prior_sd, threshold=threshold)
    method = test if method is None else check_method(method)
    permutations, seed = check_integer("permutations", permutations, 0, 100_000), check_seed(seed)
    samples = as_groups(groups, by)
    pairs = list(combinations(samples, 2))
    variables = _estimates(samples, method, test.prior_sd, seed)
    notes = notes_of_groups({name: sample.notes for name, sample in samples.items()})
    if by is not None:
        notes = _notes_of_whole(groups, samples, by)
    if matrices := [name for name, sample in samples.items() if not sample.has_rows]:
        permutations = 0
        notes.append(
            f"There are no rows for {listing(matrices)}, so no permutation tests, and errors assume normal items. "
            "On skewed items that finds too many differences."
        )
    if permutations:
        variables |= _permutation_tests(
            [Permuter.of(samples[a], samples[b], method) for a, b in pairs], permutations, seed, n_jobs, progress
        )
        notes += _permutation_notes(variables["permutations"][1], permutations)
    described = max(samples.values(), key=lambda sample: bool(sample.communities))
    coords = {
        **described.coords,
        "other": described.nodes,
        "group": list(samples),
        "contrast": [f"{a} - {b}" for a, b in pairs],
        "first": ("contrast", [a for a, _ in pairs]),
        "second": ("contrast", [b for _, b in pairs]),
    }
    attrs = stamp(
        by="" if by is None else str(by),
        method=repr(method),
        prior_sd=test.prior_sd,
        threshold=test.threshold,
        seed=seed,
        data="; ".join(dict.fromkeys(sample.attrs["data"] for sample in samples.values())),
        fingerprints={name: sample.fingerprint for name, sample in samples.items()},
        notes=notes,
    )
    return Comparison(xr.Dataset(variables, coords, attrs))


def _estimates(samples: dict[str, Sample], method: Method, prior_sd: float, seed: int) -> dict[str, Any]:
    fits, posteriors = [], []
    for name, sample in samples.items():
        with in_group(name):
            check_comparable(sample.estimate)
            posteriors.append(edge_posterior(sample.estimate, prior_sd, seed))
            fits.append(method.fit(sample.estimate, seed))
    mean, sd = np.stack([each.mean for each in posteriors]), np.stack([each.sd for each in posteriors])
    edges = ~np.eye(mean.shape[-1], dtype=bool)
    prior_variance = posteriors[0].prior.z_variance
    pairs = np.array(list(combinations(range(len(samples)), 2))).T
    contrasts = (*difference_interval(mean[pairs], sd[pairs]), log_bf_different(mean[pairs], sd[pairs], prior_variance))
    by_group = {
        "partial": np.tanh(mean),
        "weight": [fit.weight for fit in fits],
        "present": [fit.present for fit in fits],
        "correlation": [fit.estimate.correlation for fit in fits],
    }
    return {
        "n": ("group", [sample.n for sample in samples.values()]),
        "global_strength": ("group", [global_strength(fit.weight) for fit in fits]),
        **{name: (("group", "node", "other"), np.array(values)) for name, values in by_group.items()},
        **{
            name: (_BY_CONTRAST, np.where(edges, values, 0))
            for name, values in zip(("difference", "lower", "upper", "log_bf"), contrasts, strict=True)
        },
        "log_bf_any": (("node", "other"), np.where(edges, log_bf_different(mean, sd, prior_variance), 0)),
    }


def _permutation_tests(
    permuters: list[Permuter], permutations: int, seed: int, n_jobs: int, progress: bool
) -> dict[str, Any]:
    """Every pair of groups is permuted by itself, so that a third group's differences cannot disturb its test."""
    p, places, tasks = permuters[0].rows.values.shape[1], [], []
    for place, permuter in enumerate(permuters):
        permuter.observed  # noqa: B018  (computed once, before the workers get their copies)
        size = batch_size(len(permuter.rows), p)
        for start in range(0, permutations, size):
            stream = np.random.SeedSequence(seed, spawn_key=(place, start))
            places.append(place)
            tasks.append(partial(permuter.tally, min(size, permutations - start), stream))
    tallies: dict[int, Tally] = {}
    for place, tally in zip(
        places, jobs.run(call, tasks, label="Permuting", n_jobs=n_jobs, progress=progress), strict=True
    ):
        tallies[place] = tallies[place].plus(tally) if place in tallies else tally
    raw, corrected, strength = map(np.array, zip(*map(Permuter.p_values, permuters, tallies.values()), strict=True))
    return {
        "permutations": ("contrast", [len(tally.strengths) for tally in tallies.values()]),
        "p_value": (_BY_CONTRAST, edge_matrix(raw, p, fill=1)),
        "p_adjusted": (_BY_CONTRAST, edge_matrix(np.minimum(corrected * len(permuters), 1), p, fill=1)),
        "largest_score": ("contrast", [permuter.observed[0].max() for permuter in permuters]),
        "largest_p": ("contrast", adjust(corrected.min(1), "holm")),
        "strength_p": ("contrast", adjust(strength, "holm")),
    }


def _permutation_notes(fitted: list[int], permutations: int) -> list[str]:
    notes = []
    if failed := permutations * len(fitted) - sum(fitted):
        notes.append(
            f"{counted(failed, 'permutation')} could not be fitted, as when a rare answer falls in one group only. "
            "The p-values rest on the others."
        )
    if (least := len(fitted) / (min(fitted) + 1)) >= 0.05:
        notes.append(
            f"With so few permutations, corrected p-values cannot fall below {min(least, 1):.2f}. Ask for more."
        )
    return notes


def _notes_of_whole(whole: Any, samples: dict[str, Sample], by: Any) -> list[str]:
    """What the groups' common table left out."""
    if isinstance(whole, Sample):
        notes, column = whole.notes, whole.membership(by)
    else:
        first = next(iter(samples.values()))
        notes, column = first.notes, clean_column(with_text_names(whole)[str(by).strip()], first.options)
    homeless = int(column.isna().sum())
    return notes + [f"Left out {counted(homeless, 'row')} with no value of {by}."] * (homeless > 0)
