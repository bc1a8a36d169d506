"""Choosing one of the proposed patterns of hypotheses."""

from collections.abc import Callable

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.hypotheses.language import parse_hypotheses
from workbench.hypotheses.proposals import Proposal, propose
from workbench.networks.centrality import bridges
from workbench.networks.network import Network
from workbench.panels.item_lists import NO_COMMUNITIES
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, offer, reveal, row, styled


class Patterns(widgets.VBox):
    """Closed at first, and it computes nothing while closed."""

    def __init__(self, panel: Panel, insert: Callable[[str], object]) -> None:
        self._panel = panel
        self.open_button, self.insert_button = button("Proposed patterns"), button("Insert", primary=True)
        self.node_control, self.other_control = (
            widgets.Dropdown(description="Bridge node"),
            widgets.Dropdown(description="and"),
        )
        self.pattern_control, self._preview = widgets.Dropdown(description="Pattern"), Text(kind="hint")
        nodes = row(self.node_control, self.other_control)
        super().__init__([nodes, self.pattern_control, self._preview, self.insert_button])
        styled(self, "wb-settings")
        self._proposals: dict[str, Proposal] = {}
        self._network: Network | None = None
        self._set_open(False)

        def insert_chosen() -> None:
            insert(self._proposals[self.pattern_control.value].text)
            self._set_open(False)

        panel.on(self.open_button, lambda: self._set_open(not self._is_open))
        panel.on(self.insert_button, insert_chosen)
        for control in (self.node_control, self.other_control, self.pattern_control):
            panel.on(control, self._propose)

    def show(self, network: Network | None) -> None:
        self.open_button.disabled = network is None
        if network is not self._network:
            self._network = network
            self._set_open(False)

    def _set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        reveal(self, is_open)
        if is_open:
            self._propose()

    def _propose(self) -> None:
        assert self._network is not None
        self._proposals = {}
        grouped = len(set(self._network.ds["community"].values)) > 1
        with self._panel.quietly():
            try:
                ranked = bridges(self._network).to_frame()["node"].tolist()
                offer(self.node_control, ranked)
                others = [(node, node) for node in ranked if node != self.node_control.value]
                offer(self.other_control, [("no other", ""), *others])
                self._proposals = propose(self._network, self.node_control.value, self.other_control.value or None)
            except WorkbenchError as error:
                self._preview.show(str(error) if grouped else NO_COMMUNITIES)
            offer(self.pattern_control, [(proposal.title, key) for key, proposal in self._proposals.items()])
        for control in (self.node_control, self.other_control, self.pattern_control):
            reveal(control, grouped)
        if self._proposals:
            rivals = parse_hypotheses(self._proposals[self.pattern_control.value].text)
            self._preview.show(*(f"{rival.name}: {rival.sentence}" for rival in rivals))
        self.insert_button.disabled = not self._proposals
