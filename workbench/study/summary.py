"""Where a study stands, in a few lines."""

from workbench.networks.method import count_edges
from workbench.results.report import Report
from workbench.study.log import POST_HOC, PRACTICE
from workbench.study.state import State
from workbench.validate import counted


def summarise(state: State) -> Report:
    design, network, registration = state.design, state.latest.network, state.registration
    parts = [design.describe()]
    notes = [PRACTICE] * state.practice
    if len(state.splits) > 1:
        parts.append(f"{len(state.splits)} splits have been tried.")
    if network is not None:
        edges = counted(count_edges(network.ds["present"]), "edge")
        parts.append(f"Explored with {network.ds.attrs['method']}: {edges}.")
    if registration is not None:
        parts.append(f"Registered{f' ({POST_HOC})' * registration.post_hoc}: {'; '.join(registration.hypotheses)}")
    if (look := state.look) is not None:
        parts.append(f"Confirmation{f' ({POST_HOC})' * bool(look.reasons)}: {look.result.verdict.text}")
    elif seen := state.already_seen:
        notes.append(f"{counted(seen, 'confirmation row')} had been seen before, so a new test would be {POST_HOC}.")
    elif design.confirmation is not None:
        step = "study.confirm()" if registration else "study.register(hypotheses)"
        parts.append(f"The confirmation data are sealed. The next step is {step}.")
    items = "" if design.model is None else f" of {counted(len(design.model.nodes), 'item')}"
    return Report(f"{'Practice study' if state.practice else 'Study'}{items}", parts, notes)
