"""The network that can be clicked."""

from collections.abc import Sequence
from typing import Any

import anywidget
import numpy as np
import traitlets
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.networks.network import Network, check_network
from workbench.panels.assets import asset, module
from workbench.panels.still import Still
from workbench.plots.edges import STROKES, edge_strokes
from workbench.plots.figure import Figure
from workbench.plots.layout import check_layout
from workbench.plots.scene import CORNERS, RING, Scene, compose, outline
from workbench.validate import check_choice, unknown

Edge = tuple[str, str]
_PAIR_NUMBERS = ("partial", "weight", "lower", "upper", "log_bf", "p_value", "p_adjusted")


def _send_marks(marks: dict[Edge, Any], _: Any) -> list[list[str]]:
    return [[*edge, str(mark)] for edge, mark in marks.items()]


class NetworkView(Still, anywidget.AnyWidget):
    """A network to drag, zoom, hover over and click.

    Parameters
    ----------
    network : Network, optional
    show, **options
        As for ``draw``.
    pick : {"edges", "node"}
        What a click chooses: any number of edges, or one node. Two nodes in turn stand for their edge.
    second : bool
        It stands beside another view, whose legend names the communities.

    Attributes
    ----------
    selected_edges : list of (str, str)
        In the order chosen. Like the rest, it can be read, set and observed.
    selected_node : str or None
    marks : dict
        For some edges, a short text such as a tier's number.
    positions : dict
        ``(x, y)`` of the nodes that were dragged.
    """

    _esm = module("network_words.js", "network_drawing.js", "network_view.js")
    _css = asset("theme.css", "network_view.css")

    _scene = traitlets.Dict().tag(sync=True)
    pick = traitlets.Unicode().tag(sync=True)
    second = traitlets.Bool().tag(sync=True)

    selected_edges: Any = traitlets.List().tag(sync=True)
    selected_node = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    marks: Any = traitlets.Dict().tag(sync=True, to_json=_send_marks)
    # Lists of pairs, since a node's name need not be safe as a JavaScript key.
    positions: Any = traitlets.Dict().tag(
        sync=True, to_json=lambda places, _: list(places.items()), from_json=lambda pairs, _: dict(pairs)
    )

    def __init__(
        self,
        network: Network | None = None,
        show: str = "present",
        *,
        pick: str = "edges",
        second: bool = False,
        **options: Any,
    ) -> None:
        check_choice("pick", pick, ("edges", "node"))
        self.network: Network | None = None
        self._nodes: list[str] = []
        self._options: dict[str, Any] = {}
        super().__init__(pick=pick, second=second)
        self.draw(network, show, **options)

    def draw(self, network: Network | None, show: str = "present", title: str = "", **options: Any) -> None:
        """Show a network, or nothing. ``show``, ``rings``, ``highlight``, … are those of ``Network.plot``."""
        scene = {} if network is None else _serialise(check_network(network).ds, compose(network.ds, show, **options))
        self.network, self._options = network, {"show": show, "title": title or None, **options}
        self._nodes = [] if network is None else network.nodes
        known = set(self._nodes)
        with self.hold_sync():
            self._scene = scene and scene | {"title": title, "movable": options.get("neighbourhood") is None}
            self.selected_edges = [edge for edge in self.selected_edges if known.issuperset(edge)]
            self.marks = {edge: mark for edge, mark in self.marks.items() if known.issuperset(edge)}
            self.positions = {node: place for node, place in self.positions.items() if node in known}
            self.selected_node = self.selected_node if self.selected_node in known else None

    def still(self) -> Figure | None:
        from workbench.plots.network import plot_network

        return None if self.network is None else plot_network(self.network.ds, layout=self.positions, **self._options)

    def edge(self, edge: str | Sequence[str]) -> Edge:
        """``"A1--B2"`` or two names, as the view holds an edge: its nodes in the network's order."""
        ends = [name.strip() for name in edge.split("--")] if isinstance(edge, str) else list(edge)
        if len(ends) != 2 or ends[0] == ends[1]:
            raise WorkbenchError(f'An edge is two different nodes, such as ("A1", "B2"), not {edge!r}.')
        first, second = sorted(map(self._node, ends), key=self._nodes.index)
        return first, second

    def _node(self, name: str) -> str:
        if name not in self._nodes:
            raise unknown("node", name, self._nodes)
        return name

    @traitlets.validate("selected_edges")
    def _check_edges(self, proposal: Any) -> list[Edge]:
        return list(dict.fromkeys(map(self.edge, proposal.value)))

    @traitlets.validate("selected_node")
    def _check_node(self, proposal: Any) -> str | None:
        return None if proposal.value is None else self._node(proposal.value)

    @traitlets.validate("marks")
    def _check_marks(self, proposal: Any) -> dict[Edge, Any]:
        return {self.edge(edge): mark for edge, mark in proposal.value.items()}

    @traitlets.validate("positions")
    def _check_positions(self, proposal: Any) -> dict[str, tuple[float, float]]:
        return check_layout(proposal.value, self._nodes)


def _floats(values: Any) -> bytes:
    return np.asarray(values, dtype="<f4").tobytes()


def _serialise(ds: xr.Dataset, scene: Scene) -> dict[str, Any]:
    """The scene, and for hovering the numbers of every pair of its nodes. Bytes are 32-bit floats."""
    edges, pairs = scene.edges, tuple(scene.index[end] for end in np.tril_indices(len(scene.index), -1))
    return {
        "matrix": scene.matrix,
        "margin": scene.margin,
        "ring": RING,
        "index": scene.index.tolist(),
        "names": scene.names,
        "labels": ds["label"].values[scene.index].tolist(),
        "xy": scene.xy.tolist(),
        "lettering": vars(scene.lettering),
        "communities": [vars(each) for each in scene.communities],
        "outlines": {str(each): outline(each).round(3).tolist() for each in CORNERS},
        "community": scene.community.tolist(),
        "faded": scene.faded.tolist(),
        "rings": None if scene.rings is None else scene.rings.tolist(),
        "strokes": [vars(stroke) for stroke in STROKES],
        "edges": {name: _floats(values) for name, values in vars(edges).items() if name != "texts"},
        "edge_texts": edges.texts,
        "pairs": {name: _floats(ds[name].values[pairs]) for name in _PAIR_NUMBERS if name in ds}
        | {"stroke": _floats(edge_strokes(ds)[pairs])},
        "key": scene.key,
        "remark": scene.remark,
    }
