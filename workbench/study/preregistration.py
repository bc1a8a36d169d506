"""A study's preregistration."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.hypotheses.planning import Plan, plan
from workbench.hypotheses.rivals import Rivals
from workbench.networks.network import explore
from workbench.results.result import stamp
from workbench.samples.sample import Sample
from workbench.study import log
from workbench.study.citations import references
from workbench.study.document import Block, Document, Link, check_target
from workbench.study.methods_text import decision_rule, estimation, method_text
from workbench.study.parts import fingerprint
from workbench.study.registration import Registration
from workbench.study.script import arguments
from workbench.study.state import State
from workbench.study.wording import joined
from workbench.validate import counted


def write_preregistration(state: State, path: Path) -> Path:
    check_target(path, ".html", ".md")
    if (registration := state.registration) is None:
        raise WorkbenchError("Nothing is registered yet. First call study.register(hypotheses).")
    rule, exploration = decision_rule(registration), _exploration(state, registration)
    options = registration.options
    analysis = (
        "The options will be those of the confirmation sample." if options is None else estimation(options, past=False)
    )
    link = [Link("Public registration", registration.link)] if registration.link else []
    sections: dict[str, list[Block]] = {
        "Registration": [{"Registered": registration.time, "Software": stamp()["made_with"]}, *link],
        "Hypotheses": [hypotheses_table(registration)],
        "Prior and decision rule": [rule, _priors(registration)],
        "Data": [_data(state, registration)],
        "Analysis": [analysis, *([] if options is None else [_options(options)])],
        "Exploration": list(exploration),
        "Chance of decisive evidence": _chance(state, registration),
        "References": [references(" ".join([rule, analysis, *exploration]))],
    }
    warnings = [log.PRACTICE] * state.practice
    if registration.post_hoc:
        warnings.append(f"This registration is {log.POST_HOC}: it was made after a look at the confirmation data.")
    elif any(look.registration == state.active for look in state.looks):
        warnings.append("This copy was written after the confirmation data were opened.")
    elif seen := state.already_seen:
        warnings.append(
            f"{counted(seen, 'confirmation row')} had been seen before, so the test will be {log.POST_HOC}."
        )
    return Document("Practice preregistration" if state.practice else "Preregistration", warnings, sections).write(path)


def registration_facts(registration: Registration) -> dict[str, str]:
    facts = {
        "Registered": registration.time + f" ({log.POST_HOC})" * registration.post_hoc,
        "Public registration": registration.link,
        "Planned n": registration.planned_n and f"{registration.planned_n:,}",
    }
    return {name: str(value) for name, value in facts.items() if value}


def hypotheses_table(registration: Registration) -> pd.DataFrame:
    coords = Rivals(registration.parsed, registration.null).coords
    return pd.DataFrame(
        {"Name": coords["hypothesis"], "Constraints": coords["text"][1], "In words": coords["sentence"][1]}
    )


def _priors(registration: Registration) -> dict[str, str]:
    rivals = Rivals(registration.parsed, registration.null)
    chances = zip(rivals.names, np.exp(rivals.log_priors(registration.prior_probabilities)), strict=True)
    return {
        "Prior": f"Matrix-F, with an SD of {registration.prior_sd:g} for the partial correlations",
        "Prior probabilities": joined(f"{chance:.3g} ({name})" for name, chance in chances),
    }


def _data(state: State, registration: Registration) -> dict[str, str]:
    facts = {
        "Design": registration.design,
        "Splits tried": len(state.splits),
        "Planned n": registration.planned_n and f"{registration.planned_n:,}",
        "Groups": joined(registration.groups or [])
        + f" (column {registration.group_column})" * bool(registration.group_column),
        "Exploration fingerprint": registration.exploration_fingerprint,
        "Confirmation fingerprint": registration.confirmation_fingerprint or "No confirmation data were at hand.",
    }
    return {name: str(value) for name, value in facts.items() if value}


def _options(options: dict[str, Any]) -> dict[str, str]:
    missing = {"use": "Every case with any answer is used.", "drop": "Cases with a missing answer are excluded."}
    facts = {
        "Items": options["items"],
        "Missing answers": missing.get(options.get("missing", "")),
        "Answer levels": options.get("levels"),
    }
    return {
        name: ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in facts.items()
        if value
    }


def _exploration(state: State, registration: Registration) -> list[str]:
    if not registration.explored_with:
        return ["The study had fitted no network when the hypotheses were registered."]
    network = state.latest.network
    same = network is not None and repr(network.method) in registration.explored_with
    described = [method_text(network.method)] if same and network is not None else []
    return [
        f"Before the registration, the exploration was fitted with {joined(registration.explored_with)}.",
        *described,
    ]


def _chance(state: State, registration: Registration) -> list[Block]:
    try:
        planned = _plan(state, registration)
    except WorkbenchError as error:
        return [f"No chance was planned. {error}"]
    attrs, table = planned.ds.attrs, planned.to_frame()
    assumed = joined(f"{edge} = {value:g}" for edge, value in json.loads(attrs["assume"]).items())
    sources = ["the exploration, allowing for its uncertainty"] * (attrs["source"] == "exploration")
    sources += [f"the assumption that {assumed}"] * bool(assumed)
    shown = table.drop(columns="n").map("{:.0%}".format)
    shown.insert(0, "Confirmation n", table["n"].map("{:,}".format))
    return [
        f"From {attrs['trials']:,} simulated confirmations (seed {attrs['seed']}), based on {joined(sources)}. "
        "A verdict is decisive if it supports any of the rivals, and misleading if that one is false.",
        shown,
    ]


def _plan(state: State, registration: Registration) -> Plan:
    """The study's own plan if it is for this very test; otherwise one from the registered exploration."""
    made, exploration = state.latest.plan, state.design.exploration
    if made is not None and _is_for(made, state.calls["plan"], registration):
        return made
    if registration.groups is not None:
        raise WorkbenchError("Planning does not cover hypotheses across groups.")
    if not isinstance(exploration, Sample) or fingerprint(exploration) != registration.exploration_fingerprint:
        raise WorkbenchError("With no exploration at hand, it needs assumed edges: study.plan(assume={...}).")
    n = registration.planned_n or registration.confirmation_n
    return plan(explore(exploration), registration.hypotheses, n, **registration.arguments, progress=False)


def _is_for(made: Plan, code: str, registration: Registration) -> bool:
    texts = Rivals(registration.parsed, registration.null).coords["text"][1]
    given = registration.prior_probabilities
    priors = "prior_probabilities=" not in code if given is None else arguments(prior_probabilities=given) in code
    return priors and made.ds["text"].values.tolist() == texts and made.ds.attrs["prior_sd"] == registration.prior_sd
