"""A study's state to and from a tree of Datasets."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import xarray as xr

from workbench.results.kinds import rebuild
from workbench.samples.columns import as_list
from workbench.samples.overlap import Traces
from workbench.samples.storage import from_dataset, to_dataset, used_columns
from workbench.study.design import SPLIT, Design, draw
from workbench.study.log import Entry
from workbench.study.memory import Memory
from workbench.study.parts import Part, fingerprint, members
from workbench.study.registration import Registration
from workbench.study.state import Latest, Look, State

_PLAIN = ("practice", "opening", "calls", "active", "draft")
_TUPLES = ("splits", "explored", "columns")


def record(state: State) -> dict[str, Any]:
    """All but the arrays, in JSON's types."""
    design = state.design
    return {
        **{name: getattr(state, name) for name in (*_PLAIN, *_TUPLES, "layout")},
        "design": {**design.split_arguments, "basis": design.basis},
        "halves": [fingerprint(design.exploration), fingerprint(design.confirmation)],
        "groups": {role: list(part) if isinstance(part, dict) else None for role, part in _data(state).items()},
        "opened_own": state.opened is not None and state.opened is design.confirmation,
        "registrations": [asdict(registration) for registration in state.registrations],
        "looks": [vars(look) | {"result": look.result.kind} for look in state.looks],
        "look": next((i for i, look in enumerate(state.looks) if look is state.look), None),
        "results": {name: result.kind for name, result in _results(state).items()},
        "memory": [known.columns for known, _ in state.memory.tables],
        "log": [asdict(entry) for entry in state.log],
    }


def _data(state: State) -> dict[str, Part]:
    if state.opened is None or state.opened is state.design.confirmation:
        return state.design.given
    return state.design.given | {"opened": state.opened}


def _results(state: State) -> dict[str, Any]:
    return {name: result for name, result in state.latest.present().items() if name != "confirmation"}


def to_tree(state: State) -> xr.DataTree:
    design = state.design
    columns = [*as_list(design.stratify), *used_columns(design.basis), *state.columns]
    for registration in state.registrations:
        columns += [*used_columns(registration.options or {}), *as_list(registration.group_column)]
    groups = {"/": xr.Dataset(attrs={"study": json.dumps(record(state))})}
    for role, part in _data(state).items():
        groups |= {f"data/{role}_{i}": to_dataset(sample, columns) for i, sample in enumerate(members(part))}
    groups |= {f"results/{name}": result.ds for name, result in _results(state).items()}
    groups |= {f"looks/{i}": look.result.ds for i, look in enumerate(state.looks)}
    for i, (known, marked) in enumerate(state.memory.tables):
        hashes = np.column_stack([known.answers, known.labels, known.ids, marked.astype(np.uint64)])
        groups[f"memory/{i}"] = xr.Dataset({"hashes": (("row", "field"), hashes)})
    return xr.DataTree.from_dict(groups)


def from_tree(tree: xr.DataTree) -> State:
    saved = json.loads(tree.attrs["study"])
    saved |= {name: tuple(saved[name]) for name in _TUPLES}

    def dataset(path: str) -> xr.Dataset:
        return tree[path].to_dataset()

    data: dict[str, Any] = {}
    for role, names in saved["groups"].items():
        samples = [from_dataset(dataset(f"data/{role}_{i}")) for i in range(len(names or [role]))]
        data[role] = samples[0] if names is None else dict(zip(names, samples, strict=True))
    opened = data.pop("opened", None)
    design = Design(**data, **{name: saved["design"][name] for name in (*SPLIT, "basis")})
    design = design if design.sample is None else draw(design)
    if [fingerprint(design.exploration), fingerprint(design.confirmation)] != saved["halves"]:
        raise ValueError("The split differs from the one that was saved.")
    looks = tuple(
        Look(**look | {"result": rebuild(look["result"], dataset(f"looks/{i}"))})
        for i, look in enumerate(saved["looks"])
    )
    results: dict[str, Any] = {name: rebuild(k, dataset(f"results/{name}")) for name, k in saved["results"].items()}
    tables = []
    for i, columns in enumerate(saved["memory"]):
        *hashes, marked = np.ascontiguousarray(dataset(f"memory/{i}")["hashes"].values.T)
        tables.append((Traces(tuple(columns), *hashes), marked.astype(bool)))
    state = State(
        **{name: saved[name] for name in (*_PLAIN, *_TUPLES)},
        opened=design.confirmation if saved["opened_own"] else opened,
        design=design,
        memory=Memory(tuple(tables)),
        latest=Latest(**results, confirmation=None if saved["look"] is None else looks[saved["look"]].result),
        registrations=tuple(Registration(**registration) for registration in saved["registrations"]),
        looks=looks,
        layout={node: (x, y) for node, (x, y) in saved["layout"].items()},
        log=tuple(Entry(**entry) for entry in saved["log"]),
    )
    _reattach(state)
    return state


def _reattach(state: State) -> None:
    """Give each live result its sample again."""
    samples = {sample.fingerprint: sample for sample in members(state.design.exploration)}
    for result in _results(state).values():
        if hasattr(result, "sample"):
            result.sample = samples.get(result.ds.attrs.get("fingerprint", ""))
    if state.look is not None and state.opened is not None:
        state.look.result.sample = state.registrations[state.look.registration].tested(state.opened)
