"""The Explore panel."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from workbench.hypotheses.verdict import factor_text
from workbench.networks.method import Method, check_method
from workbench.networks.network import Network
from workbench.panels.exploring import ExploringPanel
from workbench.panels.footer import File
from workbench.panels.method_controls import MethodControls
from workbench.panels.pieces import Text, checkbox, choose, columns, offer, reveal, row, styled, tabs
from workbench.panels.table import Column, Table, decimals
from workbench.panels.wording import method_words, plain
from workbench.plots.figure import NEGATIVE, POSITIVE, Figure
from workbench.study.parts import Data
from workbench.study.script import call
from workbench.study.study import Study

_VIEWS = {
    "Network": "present",
    "Present and absent": "both",
    "Undecided": "undecided",
    "Matrix": "matrix",
    "Edge table": "table",
}
_BAYESIAN_VIEWS = ("both", "undecided")
_TITLES = {"both": "Present edges", "undecided": "Undecided edges"}
_HINTS = {
    "graph": "Point at a node or an edge for its numbers. Drag a node to move it. Hold Ctrl and scroll to zoom.",
    "both": "Present: the two items are conditionally dependent. Absent: there is evidence that they are independent.",
    "undecided": "For these pairs the data favour neither an edge nor its absence. More data could go either way.",
    "matrix": "Point at a cell for its numbers. Hold Ctrl and scroll to zoom.",
    "table": "Click a heading to sort. Choose a row to mark its edge in the other views.",
}


class ExplorePanel(ExploringPanel):
    """Fit a network, and watch it follow the method's settings.

    Parameters
    ----------
    study : Study, Sample or DataFrame
        Of a study, the exploration is used. A sample is used whole.
    method : Bayes, NHST, Glasso, Ridge or Full, optional
        By default that of the study's latest network, or ``Bayes()``.
    show : {"present", "both", "undecided", "matrix", "table"}
        ``"both"`` (present beside absent) and ``"undecided"`` need ``Bayes``.
    predictability : bool
        Ring each node with its R².

    Attributes
    ----------
    result : Network
    method, show, predictability, selected_edges
        Read or set them as the mouse does.

    Examples
    --------
    >>> panel = wb.ExplorePanel(wb.datasets.phq9(), wb.NHST(0.01))
    >>> panel.result.method
    NHST(alpha=0.01, correction=None)
    """

    heading = "Explore"
    purpose = "Which items go together once all the others are held constant?"
    shows = "network"
    follows = frozenset({"data", "network"})

    def __init__(
        self,
        study: Study | Data | None = None,
        method: Method | None = None,
        *,
        show: str = "present",
        predictability: bool = False,
        active: bool = True,
    ) -> None:
        super().__init__(study, active=active, begin="Explore")
        self.method_control = MethodControls()
        self.show_control, self.rings_control = tabs(_VIEWS), checkbox("Predictability rings (R²)", predictability)
        self.view, self.absent_view = self.network_view(), self.network_view(second=True)
        self.table, self.filter_control = Table("Edges", rows=15), widgets.Dropdown(description="List")
        self.search_control = widgets.Text(description="With node", placeholder="part of a name")
        self._listing = widgets.VBox([row(self.filter_control, self.search_control), self.table])
        self._counts, self._hint, self._notes = Text(), Text(kind="hint"), Text(kind="hint")
        self._graphs = columns(self.view, self.absent_view)
        self._body = widgets.VBox(
            [
                self._counts,
                row(self.show_control, self.rings_control),
                self._graphs,
                self._listing,
                self._hint,
                self._notes,
            ]
        )
        self._rings: tuple[Network | None, Any] = (None, None)
        self._preset = method is not None
        if method is not None:
            self.method_control.value = check_method(method)
        choose(self.show_control, "show", show)

        for control in (self.method_control, self.group_control):
            self.on(control, self._fit)
        for control in (self.show_control, self.rings_control, self.filter_control, self.search_control):
            self.on(control, self.redraw)
        self.on(self.absent_view, lambda: self._select(self.absent_view.selected_edges), "selected_edges")
        self.on(self.view, lambda: self._select(self.view.selected_edges), "selected_edges")
        self.on(self.table, lambda: self._select([self.table.selected]), "selected")
        settings = styled(row(self.method_control, self.group_control), "wb-settings")
        self.assemble([settings], [self.placeholder, self._body])

    @property
    def method(self) -> Method:
        return self.method_control.value

    @method.setter
    def method(self, method: Method) -> None:
        self.study.explore(method, **self.group)

    @property
    def show(self) -> str:
        return self.show_control.value

    @show.setter
    def show(self, show: str) -> None:
        choose(self.show_control, "show", show)

    @property
    def predictability(self) -> bool:
        return self.rings_control.value

    @predictability.setter
    def predictability(self, rings: bool) -> None:
        self.rings_control.value = bool(rings)

    @property
    def selected_edges(self) -> list[tuple[str, str]]:
        return list(self.view.selected_edges)

    @selected_edges.setter
    def selected_edges(self, edges: list[Any]) -> None:
        self.view.selected_edges = edges

    def wake(self) -> None:
        if self.has_data and (self.latest is None or self.latest.method != self.method):
            self._fit()
        self._preset = False

    def _fit(self) -> None:
        method, group = self.method, self.group
        self.start("Fitting the network", lambda: self.study.explore(method, **group))

    def _select(self, edges: list[Any]) -> None:
        with self.quietly():
            self.view.selected_edges = edges
            self.absent_view.selected_edges = self.view.selected_edges if self.absent_view.network else []
            self.table.selected = self.view.selected_edges[-1] if edges else None

    def refresh(self, changed: frozenset[str]) -> None:
        super().refresh(changed)
        network = self.latest
        reveal(self._body, network is not None)
        if network is None:
            self.view.draw(None)
            self.absent_view.draw(None)
            return
        if "network" in changed:
            if self.changed_elsewhere() and not self._preset:
                self.method_control.value = network.method
            self._describe(network)
        show = self.show
        # The first view stays drawn behind the table, since it holds the selection.
        first = "present" if show in ("both", "table") else show
        rings = self._r2(network) if self.predictability and show not in ("matrix", "table") else None
        self.view.draw(network, first, _TITLES.get(show, ""), rings=rings)
        self.absent_view.draw(network if show == "both" else None, "absent", "Absent edges")
        self._select(self.view.selected_edges)
        reveal(self._graphs, show != "table")
        reveal(self._listing, show == "table")
        reveal(self.rings_control, show not in ("matrix", "table"))
        self._hint.show(_HINTS.get(show, _HINTS["graph"]))
        if show == "table":
            self._list_edges(network)

    def _describe(self, network: Network) -> None:
        ds = network.ds
        if not self._preset or network.method == self.method:
            offer(
                self.show_control, [item for item in _VIEWS.items() if "absent" in ds or item[1] not in _BAYESIAN_VIEWS]
            )
        counts, *cautions = network.method.describe(ds)
        self._counts.show(counts)
        basis = f"{method_words(network.method)} n = {ds.attrs['n']:,}. {ds.attrs['data']}."
        self._notes.show(*map(plain, cautions), " ".join([basis, *network.notes]))

    def _r2(self, network: Network) -> Any:
        if self._rings[0] is not network:
            self._rings = network, network.predictability().ds["r2"].values
        return self._rings[1]

    def _list_edges(self, network: Network) -> None:
        edges = network.to_frame()
        statuses = [status for status in ("present", "absent", "undecided", "contrary") if status in network.ds]
        offer(
            self.filter_control, [(f"{status.capitalize()} edges", status) for status in statuses] + [("All pairs", "")]
        )
        sought = self.search_control.value.strip().casefold()
        nodes = [node for node in network.nodes if node.casefold() == sought] or [
            node for node in network.nodes if sought in node.casefold()
        ]
        edges = edges[edges["node"].isin(nodes) | edges["other"].isin(nodes)]
        if self.filter_control.value:
            edges = edges[edges["status"] == self.filter_control.value]
        edges = edges.iloc[np.argsort(-edges["partial"].abs().to_numpy(), kind="stable")]
        edges = edges.assign(colour=np.where(edges["partial"] < 0, NEGATIVE, POSITIVE))
        edges.index = pd.MultiIndex.from_arrays([edges["node"].to_numpy(), edges["other"].to_numpy()])
        self.table.show(edges, _edge_columns(edges))

    def _plot_options(self) -> dict[str, Any]:
        options: dict[str, Any] = {"show": "present" if self.show == "table" else self.show}
        if self.show == "matrix":
            return options
        return options | ({"predictability": True} if self.predictability else {}) | self.layout_option()

    def still(self) -> Figure | None:
        return None if self.latest is None else self.latest.plot(**self._plot_options())

    def script(self) -> str:
        if self.latest is None:
            return ""
        last = "network.to_frame()" if self.show == "table" else call("network.plot", "", **self._plot_options())
        return f"{super().script()}{last}\n"

    def files(self) -> dict[str, File]:
        files = super().files()
        return files and files | {"GraphML": ("network.graphml", self.latest.export)}


def _p_value(value: float) -> str:
    return "< .001" if value < 0.001 else f"{value:.3f}".lstrip("0")


def _interval(edge: Mapping[str, Any]) -> str:
    return f"{decimals(edge['lower'])} to {decimals(edge['upper'])}"


def _edge_columns(edges: pd.DataFrame) -> list[Column]:
    whisker = ("lower", "upper") if "lower" in edges else None
    known = [
        Column("node", "Edge", lambda edge: f"{edge['node']} – {edge['other']}"),
        Column("status", "Status"),
        Column("partial", "Partial correlation", bars={"partial": "colour"}, whisker=whisker),
        Column("lower", "95% interval", _interval),
        Column("log_bf", "Bayes factor", lambda edge: factor_text(edge["log_bf"]), hint="For an edge, against zero"),
        Column("p_value", "p", lambda edge: _p_value(edge["p_value"])),
        Column("p_adjusted", "Corrected p", lambda edge: _p_value(edge["p_adjusted"])),
        Column("weight", "Drawn weight"),
    ]
    reweighed = not np.allclose(edges["weight"], edges["partial"])
    return [column for column in known if column.name in edges and (reweighed or column.name != "weight")]
