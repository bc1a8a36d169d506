"""A study's Results paragraph."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.hypotheses.confirmation import Confirmation
from workbench.hypotheses.verdict import called, factor_text
from workbench.networks.network import Network
from workbench.results.result import Result
from workbench.study.parts import Part
from workbench.study.state import Latest, State
from workbench.study.wording import decimal, joined, probability

if TYPE_CHECKING:
    from workbench.hypotheses.sensitivity import Sensitivity

_MOST_EDGES = 6  # that a sentence can list


def results(state: State, sensitivity: "Sensitivity | None") -> str:
    latest, exploration, sentences = state.latest, state.design.exploration, []
    if latest.network is not None:
        sentences += [*_network(latest.network, _where(latest.network, exploration)), *_ranking(latest)]
    sentences += [*_comparison(latest), *_prediction(latest, exploration)]
    if (look := state.look) is not None and sensitivity is not None:
        sentences += _confirmation(look.result, sensitivity)
        sentences += ["This test is post hoc, and should be read as exploratory."] * bool(look.reasons)
    elif state.design.confirmation is not None and not state.looks:
        sentences.append("The confirmation sample has not been opened.")
    return " ".join(sentences)


def _where(result: Result, exploration: Part | None) -> str:
    groups = exploration.items() if isinstance(exploration, dict) else ()
    name = next((name for name, sample in groups if sample.fingerprint == result.ds.attrs["fingerprint"]), None)
    return "the exploration sample" + f"'s group {name}" * (name is not None)


def _network(network: Network, where: str) -> Iterator[str]:
    table = network.to_frame()
    counts = table["status"].value_counts()
    kinds = [f"{counts.get(name, 0):,} {name}" for name in ("absent", "undecided", "contrary") if name in counts]
    present = table[table["status"] == "present"]
    yield (
        f"In {where}, {len(present):,} of the {len(table):,} possible edges were "
        f"{joined(['present', *kinds]) if 'absent' in network.ds else 'selected'}."
    )
    strongest = [
        f"{edge.node}–{edge.other} ({_size(edge)})"
        for edge in present.iloc[np.argsort(-present["weight"].abs())[:3]].itertuples()
    ]
    if strongest:
        yield f"The strongest partial correlation{'s were' if len(strongest) > 1 else ' was'} {joined(strongest)}."


def _size(edge: Any) -> str:
    if not hasattr(edge, "lower"):
        return decimal(edge.weight)
    return f"{decimal(edge.partial)}, 95% interval {decimal(edge.lower)} to {decimal(edge.upper)}"


def _ranking(latest: Latest) -> Iterator[str]:
    ranking, index = (latest.bridges, "bridge_strength") if latest.bridges else (latest.centrality, "strength")
    name, stability = index.replace("_", " "), latest.stability
    if stability is not None and np.isfinite(share := float(stability.ds["replication"])):
        yield f"A new sample of this size would be expected to find {share:.0%} of the edges again."
    if ranking is None:
        return
    top = ranking.to_frame().query("strength > 0").head(3)
    if top.empty:
        yield f"Every node's {name} was 0."
        return
    leaders = joined(f"{row.node} ({decimal(row.strength)})" for row in top.itertuples())
    yield f"{name.capitalize()} was highest for {leaders}."
    if (stability := latest.stability_of_ranking) is not None:
        leader = stability.ranks(index).set_index("node").loc[top["node"].iloc[0]]
        cs = float(stability.ds["cs"].sel(statistic=index))
        coefficient = f", and the CS coefficient of {name} was {decimal(cs)}" if np.isfinite(cs) else ""
        coefficient += ", too low for the order to be interpreted" * (cs < 0.25)
        yield (
            f"{leader.name} ranked first in {leader['first']:.0%} of the resamples and among the top three in "
            f"{leader['top']:.0%}{coefficient}."
        )


def _comparison(latest: Latest) -> Iterator[str]:
    if latest.comparison is None:
        return
    ds, overall = latest.comparison.ds, latest.comparison.overall()
    for first, second, (_, row) in zip(ds["first"].values, ds["second"].values, overall.iterrows(), strict=True):
        counts = joined(f"{row[name]:,.0f} {name}" for name in ("different", "equal", "undecided"))
        yield f"Between {first} and {second} in the exploration sample, the edges were {counts}."


def _prediction(latest: Latest, exploration: Part | None) -> Iterator[str]:
    if latest.prediction_error is None:
        return
    ds = latest.prediction_error.ds
    where = f" in {_where(latest.prediction_error, exploration)}" * isinstance(exploration, dict)
    if "train" in ds.dims:
        ds = ds.sel(train=ds["train"].max())
        where += f" with {int(ds['train']):,} training cases"
    means = ds[["mse", "u_m"]].mean("node").to_dataframe()
    errors = [f"{decimal(row.mse, 3)} for {row.Index} (U_m = {decimal(row.u_m)})" for row in means.itertuples()]
    irreducible = float(ds["irreducible"].mean())
    floor = f", against an irreducible error of {decimal(irreducible, 3)}" if np.isfinite(irreducible) else ""
    yield f"The mean squared error of predicting a standardised item{where} was {joined(errors)}{floor}."


def _confirmation(result: Confirmation, sensitivity: "Sensitivity") -> Iterator[str]:
    stated = joined(f"{hypothesis.name} ({hypothesis.text})" for hypothesis in result.hypotheses)
    yield f"In the confirmation sample we tested {stated}."
    edges = result.ds[["partial", "lower", "upper"]].to_dataframe()
    if len(edges) <= _MOST_EDGES:
        sizes = joined(f"{edge.Index} ({_size(edge)})" for edge in edges.itertuples())
        yield f"The partial correlation{'s there were' if len(edges) > 1 else ' there was'} {sizes}."
    yield str(result.verdict)
    best, rival = result.verdict.best, result.verdict.rival
    others = [name for name in result.names if name not in (best, rival)]
    if factors := [f"{factor_text(result.bf(best, name, log=True))} against {called(name)}" for name in others]:
        yield f"The Bayes factor of {called(best)} was {joined(factors)}."
    chances = (f"{probability(row.probability)} ({row.hypothesis})" for row in result.to_frame().itertuples())
    yield f"The posterior probabilities were {joined(chances)}."
    tried = sensitivity.ds["prior_sd"].values
    verb = "held for every prior SD tried" if sensitivity.holds else "did not hold for all the prior SDs tried"
    yield f"The verdict {verb}, from {tried.min():g} to {tried.max():g}."
