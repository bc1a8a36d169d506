"""Independent groups that answered the same items."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.columns import select_columns, with_text_names
from workbench.samples.overlap import how_overlapping
from workbench.samples.sample import Sample, as_sample
from workbench.validate import listing

MOST_GROUPS = 30
Groups = Mapping[Any, Sample | pd.DataFrame]


def as_groups(groups: Groups | Sample | pd.DataFrame, by: Any = None) -> dict[str, Sample]:
    """The samples of a mapping, or of each value of the column ``by``, with their items in one order."""
    if isinstance(groups, Sample | pd.DataFrame) and by is not None:
        samples = _by_column(groups, by)
    elif isinstance(groups, Mapping) and by is None:
        samples = _from_mapping(groups)
    else:
        raise WorkbenchError(
            'Give the groups either as a mapping, such as {"women": a, "men": b}, or as one sample with a column, '
            'such as by="gender".'
        )
    _check_alike(samples)
    nodes = next(iter(samples.values())).nodes
    samples = {name: s if s.nodes == nodes else s.replace(items=nodes) for name, s in samples.items()}
    for a, b in combinations(samples, 2):
        if how := how_overlapping(samples[a], samples[b]) or _shared_clusters(samples[a], samples[b]):
            numbering = " If two files only number them alike, make the numbers distinct."
            raise WorkbenchError(
                f"The groups {a!r} and {b!r} overlap: {how}. They must be independent, so keep each person or "
                f"cluster in one group.{numbering * ('ID' in how or 'cluster' in how)}"
            )
    return samples


@contextmanager
def in_group(name: str) -> Iterator[None]:
    """Say which group a refusal is about."""
    try:
        yield
    except WorkbenchError as error:
        raise WorkbenchError(f"In the group {name!r}: {error}") from error


def _from_mapping(groups: Groups) -> dict[str, Sample]:
    _check_count([str(name) for name in groups])
    samples = {}
    for name, data in groups.items():
        if str(name) in samples:
            raise WorkbenchError(f"Two groups are called {str(name)!r}. Give each its own name.")
        with in_group(str(name)):
            samples[str(name)] = as_sample(data)
    return samples


def _by_column(data: Sample | pd.DataFrame, by: Any) -> dict[str, Sample]:
    if isinstance(data, Sample) and not data.has_rows:
        raise WorkbenchError('A matrix has no rows to group. Give one matrix for each group: {"women": a, "men": b}.')
    table = data.source if isinstance(data, Sample) else with_text_names(data)
    column = select_columns([by], table.columns.tolist(), "column")[0]
    if isinstance(data, pd.DataFrame):
        data = Sample(table, items=Sample(table.drop(columns=column)).nodes)
    elif column in data.nodes:
        data = data.replace(items=[node for node in data.nodes if node != column])
    _check_count([str(value) for value in data.membership(column).dropna().unique()])
    return data.groups(column)


def _check_count(names: list[str]) -> None:
    if not 2 <= len(names) <= MOST_GROUPS:
        remedy = "Add another." if len(names) < 2 else "Merge some; cut a number such as age into bands."
        found = f"{len(names):,}: {listing(names, 4)}" if names else "none"
        raise WorkbenchError(f"A comparison takes from 2 to {MOST_GROUPS} groups, and found {found}. {remedy}")


def _check_alike(samples: dict[str, Sample]) -> None:
    items = dict.fromkeys(node for sample in samples.values() for node in sample.nodes)
    lacking = {name: [item for item in items if item not in sample.nodes] for name, sample in samples.items()}
    if gaps := [f"{name!r} lacks {listing(missing, 20)}" for name, missing in lacking.items() if missing]:
        raise WorkbenchError(
            f"The groups have different items: {'; '.join(gaps)}. Every edge depends on all the other items, "
            "so keep those that the groups share, with items=."
        )
    # A matrix may hold any kind of correlation.
    kinds = {name: sample.options.correlation for name, sample in samples.items() if sample.has_rows}
    if len(set(kinds.values())) > 1:
        found = ", ".join(f"{kind} in {name!r}" for name, kind in kinds.items())
        raise WorkbenchError(f"The groups have different kinds of correlation: {found}. Give all the same one.")


def _shared_clusters(a: Sample, b: Sample) -> str | None:
    if a.options.cluster is None or b.options.cluster is None:
        return None
    first, second = (set(sample.column(sample.options.cluster).dropna()) for sample in (a, b))
    shared = sorted(map(str, first & second))
    return f"both have rows from the clusters {listing(shared, 3)}" if shared else None
