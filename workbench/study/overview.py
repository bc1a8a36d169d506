"""What can be shown of a study's data without looking at anyone's answers."""

from dataclasses import dataclass
from typing import Any

from workbench.samples.storage import settings
from workbench.study.parts import members, size
from workbench.study.state import State


@dataclass(frozen=True)
class Overview:
    """Names, options and sizes. The notes and the missing answers are those of the exploration alone."""

    nodes: list[str]
    communities: dict[str, list[str]]
    labels: dict[str, str]
    columns: list[str]  # every column of the table
    options: dict[str, Any]  # as ``wb.Sample`` and ``study.use`` take them
    groups: list[str]  # where the data were given by group
    has_rows: bool
    is_split: bool  # the study drew the halves itself
    explored: bool  # so that another split would put explored rows among the sealed ones
    n_exploration: int
    n_confirmation: int
    explore_share: float
    seed: int
    stratify: str | list[str] | None
    missing: dict[str, int]  # by node
    notes: list[str]
    description: str


def overview(state: State) -> Overview | None:
    design = state.design
    if (model := design.model) is None:
        return None
    explored = members(design.exploration)
    gaps = [sample.frame.isna().sum() for sample in explored if sample.has_rows]
    notes = [note for sample in explored for note in sample.notes]
    first = next(iter(design.given.values()))
    return Overview(
        nodes=list(model.nodes),
        communities={name: list(items) for name, items in model.communities.items()},
        labels=dict(model.labels),
        columns=model.source.columns.tolist(),
        options=settings(model),
        groups=list(first) if isinstance(first, dict) else [],
        has_rows=model.has_rows,
        is_split=design.sample is not None,
        explored=state.is_explored,
        n_exploration=size(design.exploration),
        n_confirmation=size(design.confirmation),
        **design.split_arguments,
        missing={node: sum(int(counts[node]) for counts in gaps) for node in model.nodes} if gaps else {},
        notes=list(dict.fromkeys(notes)),
        description=design.describe(),
    )
