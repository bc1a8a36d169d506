"""What a drawing of a network holds. matplotlib and the browser both draw a ``Scene``, and decide nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE
from workbench.plots.layout import Layout, network_layout, spacing
from workbench.plots.lettering import Lettering, letter, shorten
from workbench.stats.arrays import Bools, Floats, Ints, edge_indices
from workbench.validate import check_choice, check_number, unknown


@dataclass(frozen=True)
class Stroke:
    name: str
    colour: str
    dashes: tuple[float, ...]  # in the layout's units; none for a solid line
    sign: str  # what a cell of the matrix shows besides its colour: "dash", "dot", "cross" or ""


STROKES = (
    Stroke("positive", POSITIVE, (), ""),
    Stroke("negative", NEGATIVE, (0.036, 0.016), "dash"),
    Stroke("absent", MUTED, (0.007, 0.015), "dot"),
    Stroke("undecided", "#9A8449", (0.03, 0.01, 0.005, 0.01), ""),
    Stroke("contrary", "#AA4499", (0.016, 0.016), "cross"),
)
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
MARGIN = 0.17
_ABSENT_NEIGHBOURS = 4


@dataclass(frozen=True)
class Community:
    name: str
    fill: str
    ink: str
    corners: int


@dataclass(frozen=True)
class Edges:
    """From the faintest to the strongest. The ends are positions among the scene's nodes."""

    first: Ints
    second: Ints
    stroke: Ints  # positions in STROKES
    width: Floats
    opacity: Floats
    texts: list[str]  # empty unless the weights are written out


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
    largest = np.abs(weight[edge_indices(len(nodes))]).max(initial=0)
    scale = max(largest, 0.1) if edge_scale is None else check_number("edge_scale", edge_scale, 0)
    matrix = show == "matrix" and neighbourhood is None
    index, room = np.arange(len(nodes)), spacing(len(nodes))
    drawn = np.isin(strokes, [at for at, stroke in enumerate(STROKES) if stroke.name in SHOWN[show]])
    lit = np.ones_like(drawn)

    if neighbourhood is not None:
        drawn = _neighbourhood(ds, strokes, _bridges_of(neighbourhood, nodes, community))
        index, xy, room = _star(nodes.index(neighbourhood), drawn, community, weight)
    elif matrix:
        index = np.argsort(community, kind="stable")
        xy = np.zeros((len(nodes), 2))
    else:
        xy = np.array(list(network_layout(ds, layout).values()))
    if highlight is not None:
        lit = _bridges_of(highlight, nodes, community)

    names = [nodes[at] for at in index]
    size = min(0.075 if neighbourhood else 0.062, 0.24 * room, 0.03 + 0.07 * room + 0.02 * bool(neighbourhood))
    lettering = letter(names, (index + 1).tolist(), room * (1 if rings is None else 0.9), size)
    if matrix:
        lettering = Lettering([shorten(name, 28) for name in names], 0, 0)
    widest = min(0.04, 0.11 * room)
    among = np.ix_(index, index)
    edges = _edges(
        np.where(drawn, strokes, -1)[among], weight[among], lit[among], scale, widest, matrix, neighbourhood is not None
    )
    faded = ~(drawn & lit).any(axis=1) & (np.array(nodes) != highlight) & (highlight is not None)
    return Scene(
        matrix,
        index,
        names,
        xy,
        lettering,
        communities,
        community[index],
        faded[index],
        None if rings is None else _check_rings(rings, nodes)[index],
        edges,
        _key(edges, scale, widest, matrix),
        "" if len(edges.first) else _remark(ds, show, neighbourhood),
    )


def edge_strokes(ds: xr.Dataset) -> Ints:
    """Each pair's position in STROKES, or -1 for a pair that a method with no test of absence left out."""
    present, negative = ds["present"].values, ds["weight"].values < 0
    masks = {"positive": present & ~negative, "negative": present & negative}
    masks |= {stroke.name: ds[stroke.name].values for stroke in STROKES if stroke.name in ds}
    return np.select(list(masks.values()), range(len(masks)), -1)


def community_styles(owners: Sequence[str]) -> tuple[list[Community], Ints]:
    """The look of each community, and each node's position among them."""
    names = list(dict.fromkeys(owners))
    styles = []
    for at, name in enumerate(names):
        fill = FILLS[at % len(FILLS)]
        light = np.dot(list(bytes.fromhex(fill[1:])), (0.3, 0.59, 0.11)) > 128
        styles.append(Community(name, fill, "#111111" if light else "#FFFFFF", CORNERS[at // len(FILLS) % 4]))
    return styles, np.array([names.index(owner) for owner in owners])


def _bridges_of(node: str, nodes: list[str], community: Ints) -> Bools:
    """The pairs that join a node to other communities; with only one community, to any node."""
    if node not in nodes:
        raise unknown("node", node, nodes)
    at = nodes.index(node)
    pairs = np.zeros((len(nodes), len(nodes)), dtype=bool)
    pairs[at] = (community != community[at]) | (community.max() == 0)
    return pairs | pairs.T


def _neighbourhood(ds: xr.Dataset, strokes: Ints, bridges: Bools) -> Bools:
    """The bridges that are present, and the absent ones whose ordinary correlations are largest."""
    surprise = np.where(bridges & (strokes == 2), np.abs(ds["correlation"].values), 0)
    surprise = np.triu(surprise)
    absent = surprise > np.sort(surprise, axis=None)[-min(_ABSENT_NEIGHBOURS + 1, surprise.size)]
    return (bridges & ds["present"].values) | absent | absent.T


def _star(centre: int, drawn: Bools, community: Ints, weight: Floats) -> tuple[Ints, Floats, float]:
    around = np.flatnonzero(drawn[centre])
    around = around[np.lexsort((-np.abs(weight[centre, around]), community[around]))]
    angles = np.linspace(0, 2 * np.pi, len(around), endpoint=False) + 0.3
    xy = np.vstack([[0, 0], 0.92 * np.column_stack([np.sin(angles), np.cos(angles)])])
    return np.r_[centre, around], xy, min(0.5, 1.84 * np.sin(np.pi / max(len(around), 2)))


def _looks(share: Any, widest: float, matrix: bool) -> tuple[Any, Any]:
    """The width and opacity of an edge that has this share of the edge scale."""
    share = np.minimum(share, 1)
    return widest * np.maximum(share, 0.07), 0.12 + 0.88 * share**0.75 if matrix else np.minimum(0.25 + 1.5 * share, 1)


def _edges(strokes: Ints, weight: Floats, lit: Bools, scale: float, widest: float, matrix: bool, close: bool) -> Edges:
    first, second = np.nonzero(np.triu(strokes >= 0, 1))
    order = np.lexsort((np.abs(weight[first, second]), lit[first, second]))
    ends = first[order], second[order]
    stroke, weights, present = strokes[ends], weight[ends], strokes[ends] < 2
    width, opacity = _looks(np.abs(weights) / scale, widest, matrix)
    crowding = np.clip(7 / np.sqrt(max((~present).sum(), 1)), 0.15, 1)
    width = np.where(present, width, 0.008 if close else 0.004 + 0.004 * crowding**2)
    opacity = np.where(present, opacity, np.where(stroke == 2, 0, 0.3) if matrix else crowding)
    if close or not (matrix or lit.all()):
        width, opacity = np.where(lit[ends], np.maximum(width, 0.005), width), np.where(lit[ends], 1, 0.13 * opacity)
    texts = [f"{value:.2f}".replace("-", "−") if value else "" for value in weights] if close else []
    return Edges(*ends, stroke, width, opacity, texts)


def _key(edges: Edges, scale: float, widest: float, matrix: bool) -> list[tuple[int, str, float, float]]:
    """Each stroke in use. Positive and negative are drawn at round weights, to show the scale."""
    strong = float(f"{0.8 * scale:.1g}")
    strong = strong if strong <= scale else float(f"{scale / 2:.1g}")
    key = []
    for at in np.unique(edges.stroke).tolist():
        if at >= 2:
            key.append((at, STROKES[at].name, 0.007, float(edges.opacity[edges.stroke == at][0]) if matrix else 1.0))
            continue
        for value in (strong, float(f"{strong / 4:.1g}")):
            width, opacity = _looks(value / scale, widest, matrix)
            key.append((at, f"{'+−'[at]}{value:.2f}", float(width), float(opacity)))
    return key


def _check_rings(rings: Any, nodes: list[str]) -> Floats:
    shares = np.asarray([rings.get(node, np.nan) for node in nodes] if hasattr(rings, "get") else rings, dtype=float)
    if shares.shape != (len(nodes),):
        raise WorkbenchError(f"rings needs one number from 0 to 1 for each of the {len(nodes)} nodes.")
    return np.clip(np.nan_to_num(shares), 0, 1)


def _remark(ds: xr.Dataset, show: str, neighbourhood: str | None) -> str:
    if neighbourhood is not None:
        return "This node has no bridges."
    if show in ("absent", "undecided"):
        return f"No edge is {show}." if show in ds else "Only the Bayes method tells absent edges from undecided ones."
    return "No edge was selected."


def outline(corners: int) -> Floats:
    """A node's shape, at radius 1."""
    count = corners or 64
    angles = (np.arange(count) + 0.5) * 2 * np.pi / count
    return np.column_stack([np.sin(angles), -np.cos(angles)]) / np.cos(np.pi / count) ** 0.55
