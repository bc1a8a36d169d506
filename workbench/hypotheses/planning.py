"""Planning a confirmation: the chance of a decisive verdict, and of a misleading one, at each sample size."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.hypotheses.expectations import Expectation, assumed, explored, read_assumed
from workbench.hypotheses.foresight import Foresight, foresee
from workbench.hypotheses.language import Hypotheses, parse_hypotheses
from workbench.hypotheses.rivals import Rivals
from workbench.hypotheses.verdict import DECISIVE, called, supported
from workbench.networks.arguments import check_sizes
from workbench.networks.bayes import check_prior_sd
from workbench.networks.network import Network, check_network
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats, Ints, outer, unit_diagonal
from workbench.stats.edge_posterior import widen
from workbench.stats.posterior import Prior
from workbench.validate import DEFAULT_SEED, check_choice, check_integer, check_number, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

NEGLIGIBLE = 0.025  # an equality that is off by less than this counts as true
_USUAL_SIZES = (100, 200, 500, 1_000, 2_000, 5_000)
_SEARCHED_UP_TO = 20_000
_MOST_SIZES = 50
OFTEN_MISLEADING = 0.1
_SKEWED, _FEW_ROWS = 2, 500  # an edge's sampling variance over normal theory's; rows that then estimate it poorly


class Plan(Result, kind="plan"):
    """What a confirmation can be expected to show.

    ``ds`` has, by ``n``: ``decisive`` (the chance that the verdict supports some hypothesis), ``misleading`` (that
    it supports a false one) and, by ``hypothesis`` too, ``support`` (that it supports this one, or a special case of
    it). The same three with the prefix ``curve_`` run over a wider range, ``size``. ``true`` is the chance that
    each hypothesis holds. By ``edge``, ``seen`` is the explored or assumed partial correlation, and ``expected``
    (95%: ``lower`` to ``upper``) what the plan expects.
    """

    def needed(self, chance: float = 0.8, hypothesis: str | None = None) -> int | None:
        """The sample size that gives this chance of a decisive and correct verdict, or of one for ``hypothesis``.

        None if no size on the curve does: the hypothesis may be too likely to be false.
        """
        chance, ds = check_number("chance", chance, 0, 1), self.ds
        if hypothesis is None:
            curve = ds["curve_decisive"].values - ds["curve_misleading"].values
        else:
            check_choice("hypothesis", hypothesis, ds["hypothesis"].values.tolist())
            curve = ds["curve_support"].sel(hypothesis=hypothesis).values
        if not (curve >= chance).any():
            return None
        reached = int((curve >= chance).argmax())
        around = slice(max(reached - 1, 0), reached + 1)
        return 10 * math.ceil(math.exp(np.interp(chance, curve[around], np.log(ds["size"].values[around]))) / 10 - 1e-9)

    def to_frame(self) -> pd.DataFrame:
        """One row for each sample size."""
        ds = self.ds
        support = {f"supports {name}": ds["support"].values[:, i] for i, name in enumerate(ds["hypothesis"].values)}
        return pd.DataFrame({**{name: ds[name].values for name in ("n", "decisive", "misleading")}, **support})

    def plot(self) -> "Figure":
        """The chance of each verdict against the sample size."""
        from workbench.plots.planning import plot_plan

        return plot_plan(self.ds)

    def summary(self) -> Report:
        ds, attrs = self.ds, self.ds.attrs
        first = str(ds["hypothesis"].values[0])
        edges = pd.DataFrame(
            {name: ds[name].values.round(3) + 0.0 for name in ("seen", "expected", "lower", "upper")}, ds["edge"].values
        )
        parts: list[str | pd.DataFrame] = [
            f"An 80% chance of a decisive and correct verdict {self._needs(None)}. "
            f"An 80% chance of supporting {called(first)} {self._needs(first)}.",
            *(
                f"{name}: {text} (chance that it is true: {true:.0%})"
                for name, text, true in zip(ds["hypothesis"].values, ds["text"].values, ds["true"].values, strict=True)
            ),
            f"A verdict is decisive above {DECISIVE} to 1, and misleading if it supports something false:",
            self.to_frame().set_index("n").rename_axis(index=None, columns="n").map("{:.0%}".format),
        ]
        if ds["misleading"].max() >= OFTEN_MISLEADING:
            parts.append(
                "A verdict can mislead in two ways. A small sample supports the null when the edges are real but "
                "weak; more people cure that. And a pattern can win though one of its edges is nil, or two are tied; "
                "only leaving the doubtful part out cures that."
            )
        if attrs["source"] == "exploration":
            parts += ["Edges that are picked for being large are overestimated, so the plan expects less:", edges]
        else:
            parts += [f"The plan assumes {attrs['items']} normal items, and these edges:", edges[["expected"]]]
        parts.append(
            "Support for a hypothesis includes support for any that is nested in it. "
            f"From {attrs['trials']:,} simulated confirmations at each size, so each chance is good to about "
            f"{100 / math.sqrt(attrs['trials']):.0f} points. Prior SD {attrs['prior_sd']:g}."
        )
        return Report("Plan for a confirmation", parts, self.notes)

    def _needs(self, hypothesis: str | None) -> str:
        size, searched = self.needed(0.8, hypothesis), self.ds["size"].values
        if size is None:
            return f"is out of reach up to n = {searched[-1]:,}"
        return f"needs n = {size:,}" + " or fewer" * bool(size < searched[0] + 10)


def plan(
    network: Network | None,
    hypotheses: Hypotheses,
    n: int | Sequence[int] | None = None,
    prior_sd: float = 0.25,
    prior_probabilities: Any = None,
    null: bool = True,
    *,
    assume: Mapping[str, float] | None = None,
    items: int | None = None,
    trials: int = 1000,
    seed: int = DEFAULT_SEED,
    sample: Sample | None = None,
    n_jobs: int = 1,
    progress: bool = True,
) -> Plan:
    """Simulate a confirmation before its data are seen: how likely is a decisive verdict, and what n does it take?

    Parameters
    ----------
    network : Network or None
        The exploration. Its uncertainty is carried, and its large edges are discounted.
    hypotheses, prior_sd, prior_probabilities, null
        As they will be given to ``wb.confirm``.
    n : int or list of int, optional
        The sizes of the confirmation sample to report.
    assume : dict, optional
        Partial correlations to take as true, such as ``{"A--B": 0.2}``. Without a network, every edge needs one.
    items : int, optional
        Without a network, how many items there will be; by default, only those that are named.

    Examples
    --------
    >>> outlook = wb.plan(None, "A--B > 0", n=[100, 400], assume={"A--B": 0.2}, items=10)
    >>> bool(outlook.ds.decisive.sel(n=400) > 0.9)
    True
    """
    prior_sd, seed = check_prior_sd(prior_sd), check_seed(seed)
    trials, rng = check_integer("trials", trials, 10, 100_000), np.random.default_rng(seed)
    source = None if network is None else check_network(network).fitted_sample(sample)
    nodes = None if source is None else source.nodes
    rivals = Rivals(parse_hypotheses(hypotheses, nodes), null)
    log_prior = rivals.log_priors(prior_probabilities)
    values = read_assumed({} if assume is None else assume, nodes, rivals.edges)
    if source is not None and items is not None:
        raise WorkbenchError("items is for a plan without an exploration: the network has its own. Leave it out.")
    with jobs.one_thread():
        if source is None:
            truth = assumed(values, rivals.edges, items, trials)
        else:
            truth = explored(source, values, rivals.edges, trials, rng)
        prior = Prior(prior_sd, len(truth.correlation))
        asked, sizes = _sizes(n, math.ceil((prior.p + 3) / truth.counted))
        outlooks = [
            foresee(truth.correlation, size * truth.counted, prior, np.random.default_rng(seed)) for size in sizes
        ]
        offset = log_prior - rivals.under_prior(prior_sd, prior.p, seed).log_total
    # Every size meets the same luck, which makes the curves smooth.
    noise = rng.standard_normal(truth.z.shape) @ np.linalg.cholesky(truth.spread).T
    batch = min(1_000, max(20, 20_000 // len(rivals.edges) ** 2))
    tasks = [
        (outlook, truth.z[start : start + batch] + outlook.se * noise[start : start + batch], start)
        for outlook in outlooks
        for start in range(0, trials, batch)
    ]
    work = partial(_verdicts, rivals, prior, truth.spread, offset, seed)
    verdicts = np.concatenate(list(jobs.run(work, tasks, label="Planning", n_jobs=n_jobs, progress=progress)))
    attrs = stamp(
        hypotheses={h.name: h.text for h in rivals.stated},
        source="assumption" if source is None else "exploration",
        assume={str(edge): value for edge, value in values.items()},
        prior_sd=prior_sd,
        null=bool(null),
        items=prior.p,
        trials=trials,
        seed=seed,
        **({} if source is None else source.attrs | {"notes": [*source.notes, *_notes(truth, asked)]}),
    )
    return Plan(_tally(verdicts.reshape(len(sizes), trials), rivals, truth, asked, sizes).assign_attrs(attrs))


def _notes(truth: Expectation, sizes: list[int]) -> list[str]:
    note = (
        "Some of these edges vary far more than they would on normal items, as those of rare symptoms do. "
        f"Below about {_FEW_ROWS} people the chance of support is then lower than shown."
    )
    return [note] * bool(truth.spread.diagonal().max() > _SKEWED and min(sizes) < _FEW_ROWS)


def _sizes(n: Any, fewest: int) -> tuple[list[int], list[int]]:
    """Those to report, and those to simulate."""
    if n is None:
        n = [size for size in _USUAL_SIZES if size >= 2 * fewest] or [2 * fewest]
    asked = sorted(check_sizes("n", n, fewest, most=_MOST_SIZES))
    searched = np.geomspace(fewest + 40, _SEARCHED_UP_TO, 12).round(-1).astype(int).tolist()
    return asked, sorted({*asked, *(size for size in searched if np.abs(np.log(size) - np.log(asked)).min() > 0.2)})


def _verdicts(
    rivals: Rivals, prior: Prior, spread: Floats, offset: Floats, seed: int, task: tuple[Foresight, Floats, int]
) -> Ints:
    outlook, estimates, start = task
    means, sd = widen(outlook.slope * estimates, outlook.sd**2, spread.diagonal(), prior)
    covariances = np.broadcast_to(unit_diagonal(spread) * outer(sd), (len(estimates), *spread.shape))
    fits = rivals.rough_log_fits(means, covariances, np.random.default_rng([seed, start]))
    return supported(fits + offset, rivals.nested)


def _tally(verdicts: Ints, rivals: Rivals, truth: Expectation, asked: list[int], sizes: list[int]) -> xr.Dataset:
    partials = np.tanh(truth.z)
    true = rivals.true_of(partials, NEGLIGIBLE)
    won = verdicts[..., None] == np.arange(len(rivals.names))
    chances = {
        "decisive": won.any(axis=-1).mean(axis=1),
        "misleading": (won & ~true).any(axis=-1).mean(axis=1),
        "support": (won | (won @ rivals.nested)).mean(axis=1),
    }
    variables: dict[str, Any] = {"true": ("hypothesis", true.mean(axis=0))}
    for name, values in chances.items():
        rest = ["hypothesis"] * (values.ndim - 1)
        variables[name] = (["n", *rest], values[np.searchsorted(sizes, asked)])
        variables[f"curve_{name}"] = (["size", *rest], values)
    lower, upper = np.quantile(partials, [0.025, 0.975], axis=0)
    edges = {"seen": truth.seen, "expected": partials.mean(axis=0), "lower": lower, "upper": upper}
    variables |= {name: ("edge", values[rivals.mentioned]) for name, values in edges.items()}
    return xr.Dataset(variables, {**rivals.coords, "edge": rivals.edge_names, "n": asked, "size": sizes})
