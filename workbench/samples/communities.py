"""Communities, matched to the nodes by name."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.columns import as_list, as_name, matching, select_columns, stem
from workbench.validate import listing

FROM_NAMES = "names"


class Detected(Mapping[str, list[str]]):
    """Communities that were found in the data, and say so wherever they are used."""

    @property
    @abstractmethod
    def members(self) -> dict[str, list[str]]:
        """Each community's items."""

    @property
    @abstractmethod
    def origin(self) -> str:
        """How they were found, as a note."""

    def __getitem__(self, name: str) -> list[str]:
        return self.members[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)


class Marked(dict[str, list[str]]):
    """Each community's items, with the note that says that the researcher did not choose them."""

    origin = ""


def marked(members: Mapping[str, list[str]], notes: Sequence[str]) -> dict[str, list[str]]:
    """The communities as a plain value, which keeps the mark of ``community_notes``."""
    if not notes:
        return dict(members)
    communities = Marked(members)
    communities.origin = notes[0]
    return communities


def _from_names(given: Any) -> bool:
    return isinstance(given, str) and given == FROM_NAMES


def _pairs(given: Any, columns: Sequence[str]) -> list[tuple[str, Any]]:
    """(community, item or pattern), from either form of mapping."""
    if not isinstance(given, Mapping | pd.Series):
        raise WorkbenchError(
            "communities are matched by name, never by position. Give a mapping such as "
            '{"Depression": ["PHQ1", "PHQ2"], "Anxiety": "GAD*"}, or "names" to take them from the column names.'
        )
    entries = list(given.items())
    if not any(pd.api.types.is_list_like(value) for _, value in entries):
        keys, values = (sum(bool(matching(entry[side], columns)) for entry in entries) for side in (0, 1))
        if keys >= values:
            return [(as_name(community), item) for item, community in entries if not pd.isna(community)]
    return [(as_name(community), item) for community, items in entries for item in as_list(items)]


def listed_items(given: Any, columns: Sequence[str]) -> list[Any]:
    """The names and patterns that the communities hold."""
    return [] if given is None or _from_names(given) else [item for _, item in _pairs(given, columns)]


def resolve_communities(given: Any, nodes: Sequence[str], columns: Sequence[str]) -> dict[str, list[str]]:
    """Each community's nodes. Columns that are not nodes are passed over."""
    if given is None:
        return {}
    if _from_names(given):
        return propose_communities(nodes)
    owner: dict[str, str] = {}
    for community, wanted in _pairs(given, columns):
        for item in select_columns([wanted], columns, "item"):
            if owner.setdefault(item, community) != community and item in nodes:
                raise WorkbenchError(
                    f"{item!r} is in both {owner[item]!r} and {community!r}. Keep it in one community."
                )
    if owner and (homeless := [node for node in nodes if node not in owner]):
        raise WorkbenchError(
            f"No community has {listing(homeless)}. Add each to a community, or leave it out with items=."
        )
    members = {name: [node for node in nodes if owner[node] == name] for name in dict.fromkeys(owner.values())}
    return {name: items for name, items in members.items() if items}


def propose_communities(nodes: Sequence[str]) -> dict[str, list[str]]:
    """Group ``PHQ1``, ``PHQ2``, ``GAD1``, … by what stands before their numbers."""
    members: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for node in nodes:
        members.setdefault(spellings.setdefault(stem(node).casefold(), stem(node)), []).append(node)
    if not 2 <= len(members) < len(nodes) or 2 * sum(len(items) == 1 for items in members.values()) > len(nodes):
        raise WorkbenchError(
            "The column names do not fall into groups, as PHQ1, PHQ2, GAD1 and GAD2 would. List each community's "
            "items in communities=, or detect them with wb.detect_communities(network)."
        )
    return members


def community_notes(given: Any) -> list[str]:
    """The note that marks communities which the researcher did not choose."""
    if _from_names(given):
        return ["The communities were proposed from the column names."]
    return [given.origin] if isinstance(given, Detected | Marked) else []
