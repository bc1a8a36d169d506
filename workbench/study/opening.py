"""Starting a study, resuming it from its file, and saving a copy, without ever losing another study."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.results.files import is_taken
from workbench.samples.overlap import same_rows
from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study import log
from workbench.study.conforming import overruled
from workbench.study.design import ROLES, Design, redesign
from workbench.study.ledger import Ledger, flush_all
from workbench.study.parts import members
from workbench.study.state import State
from workbench.study.studyfile import StudyFile


def changed(state: State, changes: Mapping[str, Any]) -> State:
    """The state after a change of data, split or options."""
    design = redesign(state.design, changes, explored=state.is_explored)
    return state if design is state.design else state.with_design(design, _notes(design, changes))


def _notes(design: Design, changes: Mapping[str, Any]) -> list[str]:
    return overruled(changes.get("confirmation"), None if design.model is None else settings(design.model))


def practising(state: State) -> State:
    if state.practice:
        return state
    if state.registrations:
        raise WorkbenchError("A study with registered hypotheses cannot become a practice study. Start a new one.")
    return replace(state, practice=True, log=log.append(state.log, "practice", log.PRACTICE))


def start(arguments: dict[str, Any], path: Path | None, practice: bool) -> Ledger:
    arguments = {name: value for name, value in arguments.items() if name not in ROLES or value is not None}
    design = redesign(Design(), arguments, explored=False)
    opening = _hashes(design)
    if path is not None and is_taken(path):
        ledger = resume(path)
        # When the same cell is run again, whatever was changed since, by code or by mouse, stands.
        before = ledger.state.opening if design.given else _hashes(Design())
        edits = {name: arguments[name] for name in opening if opening[name] != before.get(name)}
        if edits.keys() & ROLES:
            _check_same_data(ledger.state, design, path)
            edits |= {role: arguments[role] for role in design.given}
        ledger.state = _with_all_columns(ledger.state, design)
        if edits:
            latest = opening if design.given else ledger.state.opening
            ledger.commit(lambda state: replace(changed(state, edits), opening=latest))
        if practice:
            ledger.commit(practising)
        return ledger
    state = practising(State()) if practice else State()
    state = replace(state.with_design(design, _notes(design, arguments)), opening=opening)
    ledger = Ledger(State(), None if path is None else StudyFile(path))
    ledger.commit(lambda _: state)
    return ledger


def _hashes(design: Design) -> dict[str, str]:
    given = design.split_arguments
    for role, (rows, *options) in design.record["data"].items():
        # Options that are not set are left out, so that a version that has more of them finds the same hashes.
        given[role] = [rows, *({name: own[name] for name in sorted(own) if own[name] is not None} for own in options)]
    return {name: hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16] for name, value in given.items()}


def resume(path: Path) -> Ledger:
    flush_all()
    file, state = StudyFile.open(path)
    return Ledger(state, file)


def _with_all_columns(state: State, given: Design) -> State:
    """The file has only the columns in use. Take the others from the table at hand, so that they can be chosen."""
    tables = {}
    for role, part in state.design.given.items():
        if isinstance(part, Sample) and isinstance(whole := given.given.get(role), Sample):
            with suppress(WorkbenchError):
                own = settings(part)
                changes = {name: value for name, value in own.items() if value != settings(whole).get(name)}
                tables[role] = whole.replace(**changes) if changes else whole
    with suppress(WorkbenchError):
        design = redesign(state.design, tables, explored=True)
        if design.record == state.design.record:
            return state.with_design(design, [])
    return state


def _check_same_data(state: State, design: Design, path: Path) -> None:
    held, given = state.design.given, design.given
    if state.opened is not None and state.design.confirmation is None:
        held = held | {"confirmation": state.opened}

    def matches(role: str, others: list[Sample]) -> bool:
        return all(any(same_rows(sample, other) for other in others) for sample in members(given[role]))

    clash = any(not matches(role, members(held[role])) for role in given if role in held)
    if held and (clash or not any(matches(role, members(*held.values())) for role in given)):
        raise WorkbenchError(
            f"{path} holds a study of other data, and was left alone. Choose another path for a new study. To go "
            "on with that study on these data, remembering what it has seen, call wb.load(path).use(...)."
        )


def save(ledger: Ledger, path: Path, autosave: bool) -> None:
    flush_all()
    ledger.save(ledger.files.get(path) or _replaceable(path, ledger.state), autosave=autosave)


def _replaceable(path: Path, state: State) -> StudyFile:
    """The file at ``path``, if writing this study over it would forget nothing."""
    if not is_taken(path):
        return StudyFile(path)
    file, old = StudyFile.open(path)
    ours = members(*state.design.given.values())
    if not all(any(same_rows(a, b) for b in ours) for a in members(*old.design.given.values())):
        raise WorkbenchError(f"{path} holds a study of other data, and was left alone. Choose another name.")
    if not _history(old) <= _history(state):
        raise WorkbenchError(
            f"{path} holds steps that this study does not know of, and was left alone. Choose another name, or "
            "resume that study with wb.load(path)."
        )
    return file


def _history(state: State) -> set[str]:
    keys = [json.dumps(registration.key) for registration in state.registrations]
    return {*keys, *state.explored, *(keys[look.registration] + look.fingerprint for look in state.looks)}
