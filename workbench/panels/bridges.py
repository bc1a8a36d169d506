"""The Bridges panel."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from workbench.panels.exploring import ExploringPanel
from workbench.panels.footer import File
from workbench.panels.item_lists import NO_COMMUNITIES, CommunityButtons
from workbench.panels.pieces import Picture, Text, button, checkbox, choose, columns, reveal, row, styled, tabs
from workbench.panels.table import Column, Table, decimals
from workbench.panels.wording import method_words
from workbench.plots.figure import Figure
from workbench.plots.scene import community_styles
from workbench.study.parts import Data
from workbench.study.script import call
from workbench.study.study import Study
from workbench.validate import check_integer

# By index: its name on the screen, and what it means.
_INDICES = {
    "strength": ("Bridge strength", "The sum of a node's absolute edges to other communities."),
    "expected_influence": ("Expected influence", "The sum of a node's edges to other communities, with their signs."),
    "expected_influence_2": ("Expected influence, 2 steps", "Also counts what reaches other communities in two steps."),
    "betweenness": ("Betweenness", "How often a node lies on the shortest path between two communities."),
    "closeness": ("Closeness", "How near a node is, on average, to the nodes of other communities."),
}
_VIEWS = {"Ranking": "ranking", "Ranks over resamples": "ranks", "Dropping cases": "cs"}


class BridgePanel(ExploringPanel):
    """Rank the nodes that join the communities, see how stable that is, and look closely at one of them.

    The network is the study's latest; if there is none, it is fitted with ``Bayes()``.

    Parameters
    ----------
    study : Study, Sample or DataFrame
        Of a study, the exploration is used. A sample is used whole.
    index : {"strength", "expected_influence", "expected_influence_2", "betweenness", "closeness"}
    node : str, optional
        The node to look at; by default the highest.
    adjust : bool
        Allow for communities of unequal size.
    resamples : int
        For the check of stability.
    stability : bool
        Run that check at once.

    Attributes
    ----------
    result : Bridges
    stability : Stability or None
    index, node, adjust
        Read or set them as the mouse does.

    Examples
    --------
    >>> panel = wb.BridgePanel(wb.datasets.bfi(), node="E4")
    >>> panel.node, panel.result.ds.sizes["node"]
    ('E4', 25)
    """

    heading = "Bridges"
    purpose = "Which nodes join their community to the others?"
    shows = "bridges"
    follows = frozenset({"data", "network", "bridges", "stability"})

    def __init__(
        self,
        study: Study | Data | None = None,
        index: str = "strength",
        *,
        node: str | None = None,
        adjust: bool = False,
        resamples: int = 1000,
        stability: bool = False,
        active: bool = True,
    ) -> None:
        super().__init__(study, active=active, begin="Rank the bridges")
        self.index_control = widgets.Dropdown(
            options=[(words, name) for name, (words, _) in _INDICES.items()], description="Rank by"
        )
        self.adjust_control = checkbox("Adjust for size", adjust, "Allow for communities of unequal size")
        self.resamples_control = widgets.IntText(
            check_integer("resamples", resamples), description="Resamples", step=100
        )
        self.stability_button, self.show_control = button("Check stability", primary=True), tabs(_VIEWS)
        self.table, self.picture = Table("Bridge ranking", rows=10), Picture()
        self.view, self.close_view = self.network_view(pick="node"), self.network_view(pick="node", second=True)
        self._meaning, self._verdict, self._notes = Text(), Text(), Text(kind="hint")
        graphs = columns(self.view, self.close_view)
        self._body = widgets.VBox(
            [self._meaning, self.show_control, self.table, self.picture, self._verdict, graphs, self._notes]
        )
        self.community_buttons = CommunityButtons(self, then=self._rank)
        self.placeholder.children += (self.community_buttons,)
        self._chosen: str | None = None
        self._wants_stability = stability
        choose(self.index_control, "index", index)
        if node is not None:
            self._chosen = self.check_node(node)

        for control in (self.index_control, self.adjust_control, self.show_control):
            self.on(control, self.redraw)
        self.on(self.stability_button, self._resample)
        self.on(self.table, lambda: self._look_at(self.table.selected), "selected")
        self.on(self.view, lambda: self._look_at(self.view.selected_node), "selected_node")
        self.on(self.close_view, lambda: self._look_at(self.close_view.selected_node), "selected_node")
        settings = row(self.index_control, self.adjust_control, self.resamples_control, self.stability_button)
        self.assemble([styled(settings, "wb-settings")], [self.placeholder, self._body])

    @property
    def index(self) -> str:
        return self.index_control.value

    @index.setter
    def index(self, index: str) -> None:
        choose(self.index_control, "index", index)

    @property
    def adjust(self) -> bool:
        return self.adjust_control.value

    @adjust.setter
    def adjust(self, adjust: bool) -> None:
        self.adjust_control.value = bool(adjust)

    @property
    def node(self) -> str | None:
        return self.table.selected

    @node.setter
    def node(self, node: str | None) -> None:
        self._look_at(None if node is None else self.check_node(node))

    @property
    def stability(self) -> Any:
        self.background.wait()
        return self._stability()

    def _stability(self) -> Any:
        """The study's, unless code has given it other communities than the ranking has."""
        stability, bridges = self.study.latest.stability, self.latest
        matches = stability and bridges and np.array_equal(stability.ds["community"], bridges.ds["community"])
        return stability if matches else None

    def _look_at(self, node: str | None) -> None:
        self._chosen = node
        self.redraw(frozenset({"node"}))

    def wake(self) -> None:
        wanted, self._wants_stability = self._wants_stability, False
        if self.latest is None and self.obstacle():
            return
        if wanted:
            self._resample()
        elif self.latest is None:
            self.start("Ranking the bridges", self._rank)

    def obstacle(self) -> str | None:
        if self.has_data and len(getattr(self.study.overview, "communities", ())) < 2:
            return NO_COMMUNITIES
        return super().obstacle()

    def study_changed(self, changed: frozenset[str]) -> None:
        refitted = "network" in changed and self.study.network is not None and self.latest is None
        if refitted and self.awake and not self.background.in_job and not self.obstacle():
            # In place of a redraw with no ranking, which would flicker under a slider.
            self.start("Ranking the bridges", self._rank)
            if self.latest is not None:
                return
        super().study_changed(changed)

    def _rank(self) -> None:
        if self.study.network is None:
            self.refit(**self.group)
        if self.latest is None:
            self.study.bridges()

    def _resample(self) -> None:
        resamples = self.resamples_control.value

        def work() -> None:
            self._rank()
            ranked, options = self.latest.ds["community"], {}
            if not np.array_equal(ranked, self.study.network.ds["community"]):  # type: ignore[union-attr]
                options["communities"] = ranked.to_series().to_dict()
            self.study.stability(resamples, **options)

        self.start("Resampling", work)

    def refresh(self, changed: frozenset[str]) -> None:
        super().refresh(changed)
        latest, stability = self.study.latest, self._stability()
        reveal(self._body, latest.bridges is not None)
        ungrouped = latest.bridges is None and self.obstacle() == NO_COMMUNITIES
        reveal(self.community_buttons, ungrouped)
        reveal(self.begin_button, not ungrouped)
        self.stability_button.disabled = self.begin_button.disabled
        if latest.bridges is None or latest.network is None:
            self.table.selected = None
            return
        if changed != {"node"}:
            self._show_ranking(latest.bridges, stability, changed)
            hint = "Choose a row or a node. The close-up adds the absent edges whose items correlate most."
            notes = [method_words(latest.network.method), *(stability or latest.bridges).notes]
            self._notes.show(hint, " ".join(notes))
        ranked = self._ranked
        node = self._chosen if self._chosen is not None and self._chosen in ranked else ranked[0]
        self.table.selected = node
        # The ranking may have been given other communities than the sample's.
        network = type(latest.network)(latest.network.ds.assign_coords(community=latest.bridges.ds["community"]))
        label = str(network.ds["label"].values[network.nodes.index(node)])
        with self.view.hold_sync(), self.close_view.hold_sync():
            self.view.draw(network, title=f"The bridges of {node}", highlight=node)
            self.close_view.draw(network, title=node if label == node else f"{node}: {label}", neighbourhood=node)
            self.view.selected_node = self.close_view.selected_node = node

    def _show_ranking(self, bridges: Any, stability: Any, changed: frozenset[str]) -> None:
        index, (words, meaning) = f"bridge_{self.index}", _INDICES[self.index]
        if stability is None:
            ranking = bridges.to_frame(self.index, adjust=self.adjust).rename(columns={self.index: "value"})
            self.show_control.value = "ranking"
        else:
            ranking = stability.ranks(index, adjust=self.adjust)
            if "stability" in changed:
                self.resamples_control.value = int(stability.ds.attrs["resamples"])
        styles, _ = community_styles(bridges.ds["community"].values.tolist())
        ranking["colour"] = ranking["community"].map({style.name: style.fill for style in styles})
        self._ranked = ranking["node"].tolist()
        self.table.show(ranking.set_index(ranking["node"].to_numpy()), _columns(ranking, words))
        self._meaning.show(meaning)
        self._verdict.show(_verdict(stability, index))
        show = self.show_control.value
        reveal(self.show_control, stability is not None)
        reveal(self.table, show == "ranking")
        self.picture.show(None if show == "ranking" else self.still(), f"{words}: {self.show_control.label}")

    def still(self) -> Figure | None:
        if self.latest is None:
            return None
        if self.show_control.value == "cs":
            return self._stability().plot("cs")
        return self.latest.plot(self.index, stability=self._stability(), adjust=self.adjust)

    def files(self) -> dict[str, File]:
        stability = self._stability()
        return super().files() | ({} if stability is None else {"Stability": ("stability.xlsx", stability.export)})

    def script(self) -> str:
        if self.latest is None:
            return ""
        stable = self._stability() is not None
        options = f"{self.index!r}" + ", stability=stability" * stable + ", adjust=True" * self.adjust
        lines = ["stability.plot('cs')" if self.show_control.value == "cs" else f"bridges.plot({options})"]
        if self.node is not None:
            lines.append(call("network.plot", "", highlight=self.node, **self.layout_option()))
            lines.append(call("network.plot", "", neighbourhood=self.node))
        return self.study.code("bridges", *["stability"] * stable) + "\n".join(lines) + "\n"


def _columns(ranking: pd.DataFrame, title: str) -> list[Column]:
    stable = "top" in ranking
    # Closeness, and an index that is adjusted for size, are small numbers.
    places = int(np.clip(1 - np.floor(np.log10(ranking["value"].abs().max() or 1)), 0, 5))
    known = [
        Column("rank", "Node", lambda node: f"{node['rank']}. {node['node']}"),
        Column("label", "Wording"),
        Column("community", "Community", swatch="colour"),
        Column(
            "value",
            title,
            lambda node: decimals(node["value"], max(places, 2) if places else 0),
            bars={"value": "colour"},
            whisker=("lower", "upper") if stable else None,
        ),
        Column("median_rank", "Ranks", lambda node: f"{node['best_rank']} to {node['worst_rank']}", hint="Middle 95%"),
        Column(
            "top",
            "In\N{NO-BREAK SPACE}top\N{NO-BREAK SPACE}3",
            lambda node: f"{node['top']:.0%}",
            hint="The share of resamples",
        ),
    ]
    worded = (ranking["label"] != ranking["node"]).any()
    return [column for column in known if column.name in ranking and (worded or column.name != "label")]


def _verdict(stability: Any, index: str) -> str:
    if stability is None:
        return "One borderline edge can change a rank. Check stability before you build on this order."
    cs = float(stability.ds["cs"].loc[index])
    spread = f"Lines and ranks span the middle 95% of {stability.ds.attrs['resamples']:,} resamples."
    if np.isnan(cs):
        return spread
    reading = "stable" if cs >= 0.5 else "only moderately stable" if cs >= 0.25 else "too unstable to interpret"
    return f"{spread} The CS coefficient is {cs:.2f}, so by the usual marks of 0.25 and 0.5 the order is {reading}."
