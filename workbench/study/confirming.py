"""Opening the confirmation data under a registration."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.errors import WorkbenchError
from workbench.hypotheses.confirmation import Confirmation, confirm
from workbench.networks.method import Method
from workbench.networks.network import Network, explore
from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study.conforming import FIXED, check_same_coding, conform, overruled
from workbench.study.design import check_apart, check_groups
from workbench.study.exploring import one_of
from workbench.study.ledger import Ledger
from workbench.study.parts import Data, Part, each, members, size
from workbench.study.pooling import pool
from workbench.study.registration import Registration
from workbench.study.script import call, origin
from workbench.study.state import State

DESCRIPTIVE = "Descriptive only: this network uses all rows, including those that suggested the hypotheses."


def look(ledger: Ledger, sample: Data | None, check_coding: bool) -> Confirmation:
    """The look is on record, and in the study's file, before anyone sees its result."""
    start = ledger.state
    place, registration = start.active, start.registration
    if place is None or registration is None:
        raise WorkbenchError(
            "No hypotheses are registered, so the confirmation data stay sealed. "
            'First call study.register("A--B > C--D > 0"), and then study.confirm().'
        )
    given = start.to_confirm if sample is None else sample
    if given is None:
        raise WorkbenchError("This study has no confirmation data. When you have some, call study.confirm(sample).")
    data = _conformed(start, registration, given)
    tested = registration.tested(data)
    earlier = start.earlier_look(place, data)
    if earlier is None and (sample is not None or start.design.sample is None):
        _check_new(start, data, check_coding)
    result = earlier.result if earlier else confirm(tested, registration.hypotheses, **registration.arguments)
    notes = [note for one in _samples(given) for note in overruled(one, registration.options)]
    if registration.planned_n not in (None, size(data)):
        notes.append(f"The planned n was {registration.planned_n:,}, and this sample has {size(data):,}.")
    code = _code(registration, "sealed", data)
    alone = _code(registration, source, data) if (source := origin(data)) else None

    def record(state: State) -> State:
        if place >= len(state.registrations) or state.registrations[place].key != registration.key:
            raise WorkbenchError("The study was started over during this step. Register again.")
        state = state.with_look(place, data, result, list(dict.fromkeys(notes)), alone)
        found = state.earlier_look(place, data)
        moved = state.active != place or state.design.record != start.design.record
        if moved or found is None or found.result is state.latest.confirmation:
            return state
        return replace(state.without("combined").with_result("confirmation", found.result, code), opened=data)

    found = ledger.commit(record).earlier_look(place, data)
    assert found is not None
    found.result.sample = tested
    return found.result


def _code(registration: Registration, name: str, data: Part) -> str:
    if isinstance(data, Sample) and registration.group_column is not None:
        name = call(f"{name}.groups", "", registration.group_column)
    return call("wb.confirm", name, registration.hypotheses, **registration.arguments)


def _samples(data: Data) -> list[object]:
    return list(data.values()) if isinstance(data, Mapping) else [data]


def _conformed(state: State, registration: Registration, given: Data) -> Part:
    options = registration.options
    if options is not None and state.design.model is not None:
        # Communities and wording change no number, so today's are used where the items allow.
        today = settings(state.design.model)
        options = options | {k: v for k, v in today.items() if k not in FIXED and today["items"] == options["items"]}
    data = each(given, lambda sample: conform(sample, options))
    same = all(a is b for a, b in zip(members(data), _samples(given), strict=True))
    return given if same and given is state.to_confirm else data  # type: ignore[return-value]


def _check_new(state: State, data: Part, check_coding: bool) -> None:
    check_groups(data)
    if (exploration := state.design.exploration) is None:
        return
    check_apart(exploration, data)
    if check_coding:
        for name, sample in data.items() if isinstance(data, dict) else [("", data)]:
            known = exploration.get(name) if isinstance(exploration, dict) else exploration
            check_same_coding(members(exploration)[0] if known is None else known, sample)


def combined(state: State, method: Method, group: str | None) -> tuple[Network, str]:
    if state.latest.confirmation is None or state.opened is None:
        raise WorkbenchError("The network of all rows would open the sealed data. Register and confirm first.")
    sample, name = one_of(state.opened, group, "sealed")
    if state.design.exploration is not None:
        first, first_name = one_of(state.design.exploration, group, "exploration")
        sample, name = pool(first, sample), f"pool({first_name}, {name})"
    network = explore(sample, method)
    network.annotate([DESCRIPTIVE], status="descriptive")
    return network, call("wb.explore", name, method)
