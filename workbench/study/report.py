"""A study's report."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from workbench.networks.network import Network
from workbench.results.report import Report
from workbench.results.result import Result
from workbench.samples.choosing import HOW_TO_USE
from workbench.study import log
from workbench.study.citations import references
from workbench.study.document import Block, Code, Document, Picture, check_target
from workbench.study.methods_text import methods
from workbench.study.overview import overview
from workbench.study.parts import fingerprint, members
from workbench.study.preregistration import hypotheses_table, registration_facts
from workbench.study.results_text import results
from workbench.study.script import call, script
from workbench.study.state import State
from workbench.validate import counted

if TYPE_CHECKING:
    from workbench.hypotheses.sensitivity import Sensitivity
    from workbench.networks.comparison_result import Comparison
    from workbench.networks.stability_result import Stability
    from workbench.prediction.error import PredictionError


def write_report(state: State, path: Path, study_file: Path | None) -> Path:
    check_target(path, ".html")
    if state.design.model is None and state.opened is not None:  # the data came only with the confirmation
        state = replace(state, design=replace(state.design, confirmation=state.opened))
    latest, look = state.latest, state.look
    sensitivity = None if look is None else look.result.sensitivity()
    method = methods(state)
    sections: dict[str, list[Block]] = {
        "Methods": [method],
        "Results": list(filter(None, [results(state, sensitivity)])),
        "Data": _data(state),
        "The exploration network": _network(latest.network, state),
        "Bridges and centrality": _rankings(state),
        "Stability": _whole(latest.stability, "Each edge's weight, with the middle 95% of its resamples."),
        "Groups": _whole(latest.comparison, "The groups' networks in the exploration sample."),
        "Prediction error": _whole(latest.prediction_error, "Out-of-sample error in the exploration sample."),
        "Planning": _shown(latest.plan, "The chance of decisive and of misleading evidence."),
        "Confirmation": _confirmation(state, sensitivity),
        "All rows (descriptive)": _network(latest.combined, state),
        "Every look": _looks(state),
        "Log": [_log(state)],
        "References": [entries] if (entries := references(method)) else [],
        "Script": _script(state, study_file),
    }
    # Each result repeats its sample's notes, which the section on the data gives once.
    given = {note for sample in members(state.design.exploration, state.opened) for note in sample.notes}
    for blocks in sections.values():
        blocks[:] = [
            replace(block, notes=[note for note in block.notes if note not in given])
            if isinstance(block, Report)
            else block
            for block in blocks
        ]
    warnings = [log.PRACTICE] * state.practice
    if look is not None and look.reasons:
        warnings.append(f"The test in this report is {log.POST_HOC}: {', and '.join(look.reasons)}.")
    return Document("Practice report" if state.practice else "Study report", warnings, sections).write(path)


def _shown(result: Result | None, caption: str) -> list[Block]:
    return [] if result is None else [result.summary(), Picture(result.plot(), caption)]


def _whole(result: "Stability | Comparison | PredictionError | None", caption: str) -> list[Block]:
    return [] if result is None else [result.summary(whole=True), Picture(result.plot(), caption)]


def _data(state: State) -> list[Block]:
    if (known := overview(state)) is None:
        return []
    facts = {"Design": known.description, **({"Splits tried": str(len(state.splits))} if state.splits else {})}
    for name, part in [("Exploration", state.design.exploration), ("Confirmation", state.to_confirm)]:
        if part is not None:
            facts[f"{name} fingerprint"] = str(fingerprint(part))
    opened = list(dict.fromkeys(note for sample in members(state.opened) for note in sample.notes))
    notes = [note if note in opened else f"Exploration sample: {note}" for note in known.notes]
    notes += [f"Confirmation sample: {note}" for note in opened if note not in known.notes]
    owner = {node: name for name, nodes in known.communities.items() for node in nodes}
    items = pd.DataFrame({"Item": known.nodes})
    if owner:
        items["Community"] = [owner[node] for node in known.nodes]
    if known.options["labels"]:
        items["Wording"] = list(known.labels.values())
    if any(known.missing.values()):
        items["Missing in the exploration"] = [f"{count:,}" for count in known.missing.values()]
    notes = [note.removesuffix(HOW_TO_USE) for note in notes]
    return [facts, *([notes] if notes else []), items]


def _network(network: Network | None, state: State) -> list[Block]:
    if network is None:
        return []
    layout = {node: place for node, place in state.layout.items() if node in network.nodes} or None
    blocks: list[Block] = [network.summary(whole=True), Picture(network.plot(layout=layout), "The selected edges.")]
    if "absent" in network.ds and network is state.latest.network:
        blocks.append(Picture(network.plot("absent", layout=layout), "The pairs with evidence for no edge."))
    return blocks


def _rankings(state: State) -> list[Block]:
    latest, blocks = state.latest, list[Block]()
    for ranking, name in [(latest.bridges, "bridge strength"), (latest.centrality, "strength")]:
        if ranking is not None:
            stability = latest.stability_of_ranking if ranking is latest.bridges else latest.stability
            spread = ". Its stability was not assessed." if stability is None else ", with its spread over resamples."
            blocks += [
                ranking.summary(whole=True),
                Picture(ranking.plot(stability=stability), f"The ranking by {name}{spread}"),
            ]
    return blocks


def _confirmation(state: State, sensitivity: "Sensitivity | None") -> list[Block]:
    if (registration := state.registration) is None:
        return []
    blocks: list[Block] = [registration_facts(registration), hypotheses_table(registration)]
    if (result := state.latest.confirmation) is None:
        return [*blocks, "These hypotheses have not been tested on the present data."]
    blocks += _shown(result, "The hypotheses' posterior probabilities, and the edges that they name.")
    return blocks + _shown(sensitivity, "The Bayes factors across prior SDs.")


def _looks(state: State) -> list[Block]:
    """So that a report cannot show the one test that worked."""
    if all(look is state.look for look in state.looks):
        return []
    rows = [
        (
            f"{number}{' (reported above)' * (look is state.look)}",
            look.time,
            "; ".join(state.registrations[look.registration].hypotheses),
            f"{look.n:,}",
            look.result.verdict.text,
            log.POST_HOC * bool(look.reasons),
        )
        for number, look in enumerate(state.looks, start=1)
    ]
    return [pd.DataFrame(rows, columns=["Look", "Time", "Hypotheses", "n", "Outcome", "Mark"])]


def _log(state: State) -> pd.DataFrame:
    rows = [
        (e.time, e.step, e.detail + f" (the last of {counted(e.times, 'setting')})" * (e.times > 1), e.mark)
        for e in state.log
    ]
    table = pd.DataFrame(rows, columns=["Time", "Step", "Detail", "Mark"])
    return table if table["Mark"].any() else table.drop(columns="Mark")


def _script(state: State, study_file: Path | None) -> list[Block]:
    names = list(state.latest.present())
    lines = [script(state, names, study_file).rstrip()]
    if state.look is not None:
        lines.append("sensitivity = confirmation.sensitivity()")
        names.append("sensitivity")
    unknown = []
    for number, look in enumerate(state.looks, start=1):
        if look is not state.look and look.code is not None:
            lines.append(f"look_{number} = {look.code}")
            names.append(f"look_{number}")
        elif look is not state.look:
            unknown.append(f"The data of look {number} are not in the study any more, so the script leaves it out.")
    lines += ["", *(call("print", name) for name in names)]
    return ["This script computes the report's results again.", *unknown, Code("\n".join(lines) + "\n", "script")]
