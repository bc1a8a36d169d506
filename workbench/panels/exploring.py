"""What the panels that use the exploration share."""

from typing import Any

import ipywidgets as widgets

from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, offer, reveal, styled
from workbench.validate import unknown


class ExploringPanel(Panel):
    """Has a choice of group, for data given by group, and something to show while there is no result.

    After a change of data it waits for a click. Running at once would count the rows of every split that the user
    tries as explored.
    """

    def __init__(self, study: Any, *, active: bool, begin: str) -> None:
        super().__init__(study, active=active)
        self.group_control = widgets.Dropdown(description="Group")
        self.begin_button = button(begin, primary=True)
        self.why_empty = styled(Text(), "wb-idle")
        self.placeholder = styled(widgets.VBox([self.why_empty, self.begin_button]), "wb-idle")
        self._groups: list[str] = []
        self._seen: Any = None
        self.has_data = False
        self.on(self.begin_button, self.begin)

    def begin(self) -> None:
        """Run the panel's step."""
        self.wake()

    def obstacle(self) -> str | None:
        """What the data lack for the panel's step, if anything."""
        return None if self.has_data else "There are no data to explore yet. Choose them in Data and split."

    @property
    def group(self) -> dict[str, Any]:
        """The argument that names the chosen group, if there are groups."""
        return {"group": self.group_control.value} if self._groups else {}

    def refresh(self, changed: frozenset[str]) -> None:
        if "data" in changed:
            overview = self.study.overview
            self.has_data = overview is not None and overview.n_exploration > 0
            self._groups = [] if overview is None else overview.groups
            offer(self.group_control, self._groups)
            reveal(self.group_control, self._groups)
        if self._groups and self.shows in changed and self.latest is not None:
            samples: Any = self.study.exploration
            fitted = self.latest.ds.attrs["fingerprint"]
            self.group_control.value = next(name for name in self._groups if samples[name].fingerprint == fitted)
        obstacle = self.obstacle() if self.latest is None else None
        self.why_empty.show(obstacle or "Nothing has been run on these data yet." if self.latest is None else None)
        self.begin_button.disabled = obstacle is not None
        reveal(self.placeholder, self.latest is None)

    def changed_elsewhere(self) -> bool:
        """Whether the result is new, and not from the panel's own job. That job is then out of date, and ends."""
        seen, self._seen = self._seen, self.latest
        elsewhere = seen is not self._seen and not self.background.in_job
        if elsewhere:
            self.background.cancel()
        return elsewhere

    def check_node(self, node: str) -> str:
        nodes = getattr(self.study.overview, "nodes", [])
        if node not in nodes:
            raise unknown("node", node, nodes)
        return node
