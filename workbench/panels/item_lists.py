"""Choosing the items, and putting them in communities."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.networks.detection import detect_communities
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, reveal, row, styled
from workbench.study.overview import Overview

UNASSIGNED = "Other"  # a sample has communities for all its items or for none
NO_COMMUNITIES = (
    "Bridges join communities, such as two disorders' symptoms, and these items are not in two or more yet. "
    "Assign them in Data and split, under Items and communities."
)


class CommunityButtons(widgets.HBox):
    """Two ways to give every item a community with one click. ``then`` goes on with the job."""

    def __init__(self, panel: Panel, then: Callable[[], object] = lambda: None) -> None:
        self.names_button, self.detect_button = button("From the items' names"), button("Detect in the exploration")
        super().__init__([widgets.Label("Or all communities at once"), self.names_button, self.detect_button])
        styled(self, "wb-row", "wb-tight")
        study = panel.study

        def assign(find: Callable[[], Any]) -> None:
            def work() -> None:
                study.use(items=getattr(study.overview, "nodes", None), communities=find())
                then()

            panel.start("Finding communities", work)

        panel.on(self.names_button, lambda: assign(lambda: "names"))
        panel.on(self.detect_button, lambda: assign(lambda: detect_communities(study.network or panel.refit())))


class ItemLists(widgets.VBox):
    """The unused columns beside the items. Each button gives its changes of options to ``change``."""

    def __init__(self, panel: Panel, change: Callable[..., object]) -> None:
        self.unused_control = styled(widgets.SelectMultiple(description="Other columns", rows=12), "wb-list")
        self.items_control = styled(widgets.SelectMultiple(description="Items", rows=12), "wb-list")
        self.add_button, self.remove_button = button("Use as items →"), button("← Leave out")
        self.reverse_button, self.assign_button = button("Reverse-score"), button("Assign")
        self.name_control = widgets.Combobox(description="Community of the chosen items", placeholder="a name")
        self.at_once, self.clear_button = CommunityButtons(panel), button("None")
        moves = widgets.VBox([self.add_button, self.remove_button, self.reverse_button])
        wholesale = row(self.at_once, self.clear_button)
        super().__init__(
            [
                styled(widgets.HBox([self.unused_control, moves, self.items_control]), "wb-lists"),
                Text("Hold Shift or Ctrl to choose several.", kind="hint"),
                styled(row(self.name_control, self.assign_button), "wb-tight"),
                styled(wholesale, "wb-tight"),
            ]
        )
        panel.on(
            self.add_button, lambda: change(**self._with_items({*self._overview.nodes, *_chosen(self.unused_control)}))
        )
        panel.on(
            self.remove_button,
            lambda: change(**self._with_items({*self._overview.nodes} - {*_chosen(self.items_control)})),
        )
        panel.on(self.reverse_button, lambda: change(reverse=self._toggled_reverse(_chosen(self.items_control))))
        panel.on(self.assign_button, lambda: change(items=self._overview.nodes, communities=self._assigned()))
        panel.on(self.clear_button, lambda: change(items=self._overview.nodes, communities=None))

    def show(self, overview: Overview) -> None:
        self._overview = overview
        self._owner = {node: name for name, nodes in overview.communities.items() for node in nodes}
        reversed_items = overview.options.get("reverse") or []

        def words(node: str) -> str:
            name = node + " (reversed)" * (node in reversed_items)
            wording = overview.labels[node] if overview.labels[node] != node else None
            return "  ·  ".join(filter(None, [name, self._owner.get(node), wording]))

        offer_several(self.items_control, [(words(node), node) for node in overview.nodes])
        offer_several(self.unused_control, [(name, name) for name in overview.columns if name not in overview.nodes])
        self.items_control.description = f"Items ({len(overview.nodes)})"
        self.name_control.options = list(overview.communities)
        reveal(self.reverse_button, overview.has_rows)

    def _with_items(self, wanted: set[str]) -> dict[str, Any]:
        items = [name for name in self._overview.columns if name in wanted]
        changes = {"items": items, "communities": _members(items, self._owner) if self._owner else None}
        if left_out := [node for node in self._overview.options.get("reverse") or [] if node not in wanted]:
            return changes | {"reverse": self._toggled_reverse(left_out)}
        return changes

    def _assigned(self) -> dict[str, list[str]]:
        chosen, name = _chosen(self.items_control), self.name_control.value.strip()
        if not name:
            raise WorkbenchError("Type a name for the community, or pick one, and then click Assign.")
        return _members(self._overview.nodes, self._owner | dict.fromkeys(chosen, name))

    def _toggled_reverse(self, chosen: list[str]) -> Any:
        given = self._overview.options.get("reverse") or []
        ranges = dict(given) if isinstance(given, Mapping) else dict.fromkeys(given)
        toggled = {node: ranges.get(node) for node in self._overview.nodes if (node in ranges) != (node in chosen)}
        return toggled if any(toggled.values()) else list(toggled) or None


def offer_several(control: Any, options: list[tuple[str, str]]) -> None:
    """Give a list other options, and keep those that are chosen."""
    if tuple(options) != tuple(control.options):
        chosen, control.value = control.value, ()  # first, or the browser looks for them in the new, shorter list
        control.options = options
        control.value = [value for _, value in options if value in chosen]


def _chosen(control: Any) -> list[str]:
    if not control.value:
        raise WorkbenchError(f"First click one or more names under “{control.description}”.")
    return list(control.value)


def _members(items: list[str], owner: dict[str, str]) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    for item in items:
        members.setdefault(owner.get(item, UNASSIGNED), []).append(item)
    return members
