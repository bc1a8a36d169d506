"""A study's Results paragraph."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.hypotheses.confirmation import Confirmation
from workbench.networks.network import Network
from workbench.study.state import Latest, State
from workbench.study.wording import decimal, joined

if TYPE_CHECKING:
    from workbench.hypotheses.sensitivity import Sensitivity


def results(state: State, sensitivity: "Sensitivity | None") -> str:
    latest, sentences = state.latest, []
    if latest.network is not None:
        sentences += [*_network(latest.network), *_ranking(latest)]
    sentences += _prediction(latest)
    if (look := state.look) is not None and sensitivity is not None:
        sentences += _confirmation(look.result, sensitivity)
        sentences += ["This test is post hoc, and should be read as exploratory."] * bool(look.reasons)
    elif state.design.confirmation is not None and not state.looks:
        sentences.append("The confirmation sample has not been opened.")
    return " ".join(sentences)


def _network(network: Network) -> Iterator[str]:
    table = network.to_frame()
    counts = table["status"].value_counts()
    kinds = [f"{counts.get(name, 0):,} {name}" for name in ("absent", "undecided", "contrary") if name in counts]
    present = table[table["status"] == "present"]
    yield (
        f"In the exploration sample, {len(present):,} of the {len(table):,} possible edges were "
        f"{joined(['present', *kinds]) if 'absent' in network.ds else 'selected'}."
    )
    strongest = [
        f"{edge.node}–{edge.other} ({_size(edge)})"
        for edge in present.iloc[np.argsort(-present["weight"].abs())[:3]].itertuples()
    ]
    if strongest:
        yield f"The strongest {'were' if len(strongest) > 1 else 'was'} {joined(strongest)}."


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
    yield f"The highest in {name}: {joined(f'{row.node} ({decimal(row.strength)})' for row in top.itertuples())}."
    if (stability := latest.stability_of_ranking) is not None:
        leader = stability.ranks(index).set_index("node").loc[top["node"].iloc[0]]
        cs = float(stability.ds["cs"].sel(statistic=index))
        coefficient = f", and the CS coefficient of {name} was {decimal(cs)}" if np.isfinite(cs) else ""
        yield (
            f"{leader.name} ranked first in {leader['first']:.0%} of the resamples and among the top three in "
            f"{leader['top']:.0%}{coefficient}."
        )


def _prediction(latest: Latest) -> Iterator[str]:
    if latest.prediction_error is None:
        return
    ds, where = latest.prediction_error.ds, ""
    if "train" in ds.dims:
        ds = ds.sel(train=ds["train"].max())
        where = f" with {int(ds['train']):,} training cases"
    means = ds[["mse", "u_m"]].mean("node").to_dataframe()
    errors = [f"{decimal(row.mse, 3)} for {row.Index} (U_m = {decimal(row.u_m)})" for row in means.itertuples()]
    irreducible = float(ds["irreducible"].mean())
    floor = f", against an irreducible error of {decimal(irreducible, 3)}" if np.isfinite(irreducible) else ""
    yield f"The mean squared error of predicting a standardised item{where} was {joined(errors)}{floor}."


def _confirmation(result: Confirmation, sensitivity: "Sensitivity") -> Iterator[str]:
    stated = joined(f"{hypothesis.name} ({hypothesis.text})" for hypothesis in result.hypotheses)
    yield f"In the confirmation sample we tested {stated}."
    yield str(result.verdict)
    chances = (f"{decimal(row.probability, 3)} ({row.hypothesis})" for row in result.to_frame().itertuples())
    yield f"The posterior probabilities were {joined(chances)}."
    tried = sensitivity.ds["prior_sd"].values
    verb = "held for every prior SD tried" if sensitivity.holds else "did not hold for all the prior SDs tried"
    yield f"The verdict {verb}, from {tried.min():g} to {tried.max():g}."
