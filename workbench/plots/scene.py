"""What a drawing of a network holds. matplotlib and the browser both draw a ``Scene``, and decide nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.plots.edges import ABSENT, STROKES, Edges, Pen, edge_strokes
from workbench.plots.layout import Layout, network_layout, spacing
from workbench.plots.lettering import LINE_HEIGHT, Lettering, letter, shorten, text_width
from workbench.stats.arrays import Bools, Floats, Ints
from workbench.validate import check_choice, check_number, unknown

SHOWN = {
    "present": ("positive", "negative"),
    "absent": ("absent",),
    "undecided": ("undecided", "contrary"),
    "all": ("positive", "negative", "absent"),
    "matrix": tuple(stroke.name for stroke in STROKES),
}
# From Paul Tol's schemes for colour-blind readers. Each further round of twelve takes another shape.
FILLS = (
    *("#88CCEE", "#EEDD88", "#44BB99", "#EE8866", "#AA4499", "#DDDDDD"),
    *("#332288", "#FFBBCC", "#117733", "#AAAA00", "#661100", "#4477AA"),
)
CORNERS = (0, 4, 6, 5)  # none for a circle
RING = (1.12, 1.36)  # from and to, in node radii
_LEAST_MARGIN = 0.17
_ABSENT_NEIGHBOURS = 4


@dataclass(frozen=True)
class Community:
    name: str
    fill: str
    ink: str
    corners: int


@dataclass(frozen=True)
class Scene:
    matrix: bool
    index: Ints  # each drawn node's position in the network
    names: list[str]
    xy: Floats
    lettering: Lettering
    communities: list[Community]
    community: Ints
    faded: Bools
    rings: Floats | None
    edges: Edges
    key: list[tuple[int, str, float, float]]  # for the legend: stroke, words, width and opacity
    remark: str  # why there is nothing to see, if so

    @property
    def margin(self) -> float:
        """Around the layout's square, for the names of the outermost nodes."""
        names = self.lettering
        if names.inside:
            return _LEAST_MARGIN
        lines = 1 + max(text.count("\n") for text in names.texts)
        below = (RING[1] + 0.1) * names.radius + lines * LINE_HEIGHT * names.size
        return max(_LEAST_MARGIN, below, 0.5 * names.size * max(map(text_width, names.texts)))


def compose(
    ds: xr.Dataset,
    show: str = "present",
    *,
    rings: Any = None,
    layout: Layout | None = None,
    edge_scale: float | None = None,
    highlight: str | None = None,
    neighbourhood: str | None = None,
) -> Scene:
    """The scene of a network's dataset. ``plot_network`` describes the options."""
    check_choice("show", show, SHOWN)
    nodes = ds["node"].values.tolist()
    communities, community = community_styles(ds["community"].values.tolist())
    strokes, weight = edge_strokes(ds), ds["weight"].values
    close, matrix = neighbourhood is not None, show == "matrix" and neighbourhood is None
    drawn = np.isin(strokes, [at for at, stroke in enumerate(STROKES) if stroke.name in SHOWN[show]])
    index: Ints = np.arange(len(nodes))
    xy: Floats = np.zeros((len(nodes), 2))
    room = spacing(len(nodes))
    if neighbourhood is not None:
        drawn = _neighbourhood(ds, strokes, _bridges_of(neighbourhood, nodes, community))
        index, xy, room = _star(nodes.index(neighbourhood), drawn, community, weight)
    elif matrix:
        index = np.argsort(community, kind="stable")
    else:
        xy = np.array(list(network_layout(ds, layout).values()))

    lit, faded = None, np.zeros(len(nodes), dtype=bool)
    if highlight is not None:
        lit = _bridges_of(highlight, nodes, community)
        faded = ~(drawn & lit).any(axis=1) & (np.array(nodes) != highlight)
    if edge_scale is None:
        # Bridges are weak beside the edges within communities, so where they are the subject they set the scale.
        counted = _crossing(community) if close or highlight is not None else ~np.eye(len(nodes), dtype=bool)
        edge_scale = max(np.abs(weight[counted]).max(), 0.1)
    widest = min(0.04, (0.11 if highlight is None else 0.22) * room)
    pen = Pen(check_number("edge_scale", edge_scale, 0), widest, matrix, close)
    among = np.ix_(index, index)
    edges = pen.edges(np.where(drawn, strokes, -1)[among], weight[among], None if lit is None else lit[among])

    names = [nodes[at] for at in index]
    if matrix:
        lettering = Lettering([shorten(name, 28) for name in names], radius=0, size=0)
    else:
        size = min(0.24 * room, 0.08 if close else min(0.062, 0.03 + 0.07 * room))
        lettering = letter(names, (index + 1).tolist(), room * (1 if rings is None else 0.9), size)
    return Scene(
        matrix=matrix,
        index=index,
        names=names,
        xy=xy,
        lettering=lettering,
        communities=communities,
        community=community[index],
        faded=faded[index],
        rings=None if rings is None else _check_rings(rings, nodes)[index],
        edges=edges,
        key=pen.key(edges),
        remark="" if len(edges.first) else _remark(ds, show, close),
    )


def community_styles(owners: Sequence[str]) -> tuple[list[Community], Ints]:
    """The look of each community, and each node's position among them."""
    names = list(dict.fromkeys(owners))
    styles = []
    for at, name in enumerate(names):
        fill = FILLS[at % len(FILLS)]
        light = np.dot(list(bytes.fromhex(fill[1:])), (0.3, 0.59, 0.11)) > 128
        styles.append(Community(name, fill, "#111111" if light else "#FFFFFF", CORNERS[at // len(FILLS) % 4]))
    return styles, np.array([names.index(owner) for owner in owners])


def _crossing(community: Ints) -> Bools:
    """The pairs that join two communities; with only one community, every pair."""
    return community[:, None] != community if community.any() else ~np.eye(len(community), dtype=bool)


def _bridges_of(node: str, nodes: list[str], community: Ints) -> Bools:
    if node not in nodes:
        raise unknown("node", node, nodes)
    at = nodes.index(node)
    pairs = np.zeros((len(nodes), len(nodes)), dtype=bool)
    pairs[at] = _crossing(community)[at]
    return pairs | pairs.T


def _neighbourhood(ds: xr.Dataset, strokes: Ints, bridges: Bools) -> Bools:
    """The bridges that are present, and the absent ones whose ordinary correlations are largest."""
    surprise = np.triu(np.where(bridges & (strokes == ABSENT), np.abs(ds["correlation"].values), 0))
    absent = surprise > np.sort(surprise, axis=None)[-min(_ABSENT_NEIGHBOURS + 1, surprise.size)]
    return (bridges & ds["present"].values) | absent | absent.T


def _star(centre: int, drawn: Bools, community: Ints, weight: Floats) -> tuple[Ints, Floats, float]:
    around = np.flatnonzero(drawn[centre])
    around = around[np.lexsort((-np.abs(weight[centre, around]), community[around]))]
    angles = np.linspace(0, 2 * np.pi, len(around), endpoint=False) + 0.3
    xy = np.vstack([[0, 0], 0.92 * np.column_stack([np.sin(angles), np.cos(angles)])])
    return np.r_[centre, around], xy, min(0.5, 1.84 * np.sin(np.pi / max(len(around), 2)))


def _check_rings(rings: Any, nodes: list[str]) -> Floats:
    shares = np.asarray([rings.get(node, np.nan) for node in nodes] if hasattr(rings, "get") else rings, dtype=float)
    if shares.shape != (len(nodes),):
        raise WorkbenchError(f"rings needs one number from 0 to 1 for each of the {len(nodes)} nodes.")
    return np.clip(np.nan_to_num(shares), 0, 1)


def _remark(ds: xr.Dataset, show: str, close: bool) -> str:
    if close:
        return "This node has no bridges."
    if show in ("absent", "undecided"):
        return f"No edge is {show}." if show in ds else "Only the Bayes method tells absent edges from undecided ones."
    return "No edge was selected."


def outline(corners: int) -> Floats:
    """A node's shape, at radius 1."""
    count = corners or 48
    angles = (np.arange(count) + 0.5) * 2 * np.pi / count
    return np.column_stack([np.sin(angles), -np.cos(angles)]) / np.cos(np.pi / count) ** 0.55
