"""Communities, matched to the nodes by name."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.items import select_columns
from workbench.validate import listing


def resolve_communities(given: Any, nodes: Sequence[str], columns: Sequence[str]) -> dict[str, list[str]]:
    """Each community's nodes, from either form of mapping. Columns that are not nodes are passed over."""
    if given is None:
        return {}
    if not isinstance(given, Mapping | pd.Series):
        raise WorkbenchError(
            "communities are matched by name, never by position. Give a mapping such as "
            '{"Depression": ["PHQ1", "PHQ2"], "Anxiety": ["GAD1"]}.'
        )
    by_item = not any(pd.api.types.is_list_like(value) for _, value in given.items())
    owner: dict[str, str] = {}
    for key, value in given.items():
        community, wanted = (value, key) if by_item else (key, value)
        for item in select_columns(wanted, columns, "item"):
            if owner.setdefault(item, str(community)) != str(community):
                raise WorkbenchError(
                    f"{item!r} is in both {owner[item]!r} and {str(community)!r}. Keep it in one community."
                )
    if homeless := [node for node in nodes if node not in owner]:
        raise WorkbenchError(
            f"No community has {listing(homeless)}. Add each to a community, or leave it out with items=."
        )
    members = {name: [node for node in nodes if owner[node] == name] for name in dict.fromkeys(owner.values())}
    return {name: items for name, items in members.items() if items}
