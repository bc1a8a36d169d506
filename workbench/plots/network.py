"""The network as a figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Wedge
from matplotlib.text import Text

from workbench.errors import WorkbenchError
from workbench.plots.edges import STROKES
from workbench.plots.figure import MUTED, Figure, literal, new_figure
from workbench.plots.layout import Layout
from workbench.plots.lettering import LINE_HEIGHT, shorten, text_width
from workbench.plots.scene import RING, SHOWN, Community, Scene, compose, outline
from workbench.validate import check_choice

_LEGEND_SIZE = 8
_INK = "#222222"
_SIGNS = {"dash": "_", "dot": ".", "cross": "x"}


def plot_network(
    ds: xr.Dataset,
    show: str = "present",
    rings: Any = None,
    ax: Axes | None = None,
    layout: Layout | None = None,
    *,
    edge_scale: float | None = None,
    highlight: str | None = None,
    neighbourhood: str | None = None,
    legend: bool = True,
    title: str | None = None,
) -> Figure:
    """Draw a network's dataset.

    Parameters
    ----------
    show : {"present", "absent", "undecided", "all", "both", "matrix"}
        ``"all"`` draws present and absent edges in one graph, and ``"both"`` sets them side by side.
    rings : array or mapping, optional
        A share from 0 to 1 for each node, such as its R².
    ax : Axes, optional
        Draw here, and not in a new figure.
    layout : mapping, optional
        ``(x, y)`` from -1 to 1, for the nodes that are to leave their usual places.
    edge_scale : float, optional
        The weight that gets the widest line; by default the largest. Give figures one value to compare them.
    highlight : str, optional
        A node whose bridges stand out.
    neighbourhood : str, optional
        A node to magnify: its bridges with their weights, and its most notable absent edges.
    """
    check_choice("show", show, [*SHOWN, "both"])
    if show == "both" and ax is not None:
        raise WorkbenchError('show="both" needs two axes. Draw "present" on one and "absent" on the other.')
    options = {"edge_scale": edge_scale, "highlight": highlight, "neighbourhood": neighbourhood}
    shows = ["present", "absent"] if show == "both" else [show]
    scenes = [compose(ds, each, rings=rings, layout=layout, **options) for each in shows]  # type: ignore[arg-type]
    if ax is not None:
        draw_scene(scenes[0], ax)
        if legend:
            ax.legend(**_legend(scenes, _side(scenes[0]))[0], loc="center left", bbox_to_anchor=(1, 0.5))
        if title is not None:
            ax.set_title(literal(title))
        return ax.get_figure(root=True)  # type: ignore[return-value]
    titles = ["Conditional dependence", "Conditional independence"] if show == "both" else [""]
    figure = plot_scenes(scenes, titles, legend)
    if title is not None:
        figure.suptitle(literal(title))
    return figure


def plot_scenes(scenes: Sequence[Scene], titles: Sequence[str], legend: bool = True) -> Figure:
    """Scenes side by side, or more than three in a grid, with one legend."""
    side = max(map(_side, scenes))
    columns = len(scenes) if len(scenes) <= 3 else int(np.ceil(len(scenes) ** 0.5))
    rows = -(-len(scenes) // columns)
    entries, width = _legend(scenes, side * rows) if legend else ({}, 0)
    figure, _ = new_figure(side * columns + width, (side + 0.3 * any(titles)) * rows, rows, columns)
    for ax in figure.axes[len(scenes) :]:
        ax.remove()
    for scene, ax, title in zip(scenes, figure.axes, titles, strict=True):
        draw_scene(scene, ax)
        ax.set_title(literal(title), fontsize=11)
    if entries.get("handles"):
        figure.legend(**entries, loc="outside right center")
    return figure


def _side(scene: Scene) -> float:
    """Inches at which the letters come out at about 8 points."""
    p = len(scene.names)
    if scene.matrix:
        return min(1.5 + 0.16 * p, 5 + 0.06 * p, 16) + 0.09 * max(map(text_width, scene.lettering.texts))
    return 4.2 if scene.edges.texts and p < 20 else float(np.clip(2.4 + 0.6 * p**0.5, 4, 14))


def draw_scene(scene: Scene, ax: Axes) -> None:
    ax.set_aspect("equal")
    (_draw_matrix if scene.matrix else _draw_graph)(scene, ax)
    if scene.remark:
        ax.text(0.5, 1, scene.remark, transform=ax.transAxes, ha="center", va="top", size=9, color=MUTED)


class _Scaler(Artist):
    """Sizes lines and letters in the layout's units, just before they are drawn and whatever the size of the axes."""

    zorder = -1

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.lines: list[tuple[LineCollection, Any, Sequence[float]]] = []
        self.texts: list[tuple[Text, float]] = []
        self.set_in_layout(False)
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        points = ax.bbox.width / np.ptp(ax.get_xlim()) / renderer.points_to_pixels(1)
        for lines, widths, dashes in self.lines:
            lines.set_linestyle("solid")
            lines.set_linewidth(widths * points)
            if dashes:  # matplotlib measures them in line widths
                lines.set_linestyle([(0, tuple(np.divide(dashes, width))) for width in widths])
        for text, size in self.texts:
            text.set_fontsize(size * points)


def _draw_graph(scene: Scene, ax: Axes) -> None:
    xy, edges, lettering, radius = scene.xy, scene.edges, scene.lettering, scene.lettering.radius
    reach = max(np.abs(xy).max(), 1) + scene.margin
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
    ax.set_axis_off()
    scaler = _Scaler(ax)

    def write(x: float, y: float, words: str, size: float, **style: Any) -> None:
        text = ax.text(x, y, literal(words), ha="center", zorder=4, linespacing=LINE_HEIGHT, in_layout=False, **style)
        scaler.texts.append((text, size))

    for at in np.unique(edges.stroke)[::-1]:
        mine = edges.stroke == at
        segments = np.stack([xy[edges.first[mine]], xy[edges.second[mine]]], axis=1)
        lines = LineCollection(list(segments), colors=to_rgba_array(STROKES[at].colour, edges.opacity[mine][:1]))
        lines.set_alpha(edges.opacity[mine])
        scaler.lines.append((ax.add_collection(lines), edges.width[mine], STROKES[at].dashes))  # type: ignore[arg-type]
    plate = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"}
    for first, second, words in zip(edges.first, edges.second, edges.texts, strict=False):
        x, y = 0.36 * xy[first] + 0.64 * xy[second]
        write(x, y, words, 0.8 * lettering.size, va="center", color=_INK, bbox=plate)

    _draw_nodes(scene, xy, radius, ax)
    if scene.rings is not None:
        for shares, colour in [(np.ones(len(xy)), "#E4E4E4"), (scene.rings, "#444444")]:
            arcs = [
                Wedge(place, RING[1] * radius, 90 - 360 * share, 90, width=(RING[1] - RING[0]) * radius)
                for place, share in zip(xy, shares, strict=True)
            ]
            ax.add_collection(PatchCollection(arcs, facecolors=colour, linewidths=0, zorder=2.5))
    drop = radius * (1.15 if scene.rings is None else RING[1] + 0.1)
    veil = plate | {"boxstyle": "round,pad=0.08", "alpha": 0.8}  # a halo would turn the letters into outlines
    for (x, y), words, at, faded in zip(xy, lettering.texts, scene.community, scene.faded, strict=True):
        if lettering.inside:
            write(
                x, y, words, lettering.size, va="center_baseline", color=MUTED if faded else scene.communities[at].ink
            )
        else:
            write(x, y - drop, words, lettering.size, va="top", color=MUTED if faded else _INK, bbox=veil)


def _draw_nodes(scene: Scene, xy: Any, radius: float, ax: Axes) -> None:
    styles = [scene.communities[at] for at in scene.community]
    fills = to_rgba_array([style.fill for style in styles])
    fills[scene.faded] = 0.25 * fills[scene.faded] + 0.75
    shapes = [place + radius * outline(style.corners) for place, style in zip(xy, styles, strict=True)]
    rims = np.where(scene.faded, "#CCCCCC", "#444444")
    ax.add_collection(PolyCollection(shapes, facecolors=fills, edgecolors=rims, linewidths=0.6, zorder=3))


def _draw_matrix(scene: Scene, ax: Axes) -> None:
    p, edges = len(scene.names), scene.edges
    cells = np.zeros((p, p, 4))
    colours = to_rgba_array([stroke.colour for stroke in STROKES])[edges.stroke]
    colours[:, 3] = edges.opacity
    cells[edges.first, edges.second] = cells[edges.second, edges.first] = colours
    ax.imshow(cells, interpolation="none")
    _draw_nodes(scene, np.column_stack([range(p), range(p)]), 0.33, ax)
    cell = min(72 * (_side(scene) - 0.09 * max(map(text_width, scene.lettering.texts)) - 0.4) / p, 14)
    for at, stroke in enumerate(STROKES):
        if stroke.sign:
            ends = edges.first[edges.stroke == at], edges.second[edges.stroke == at]
            ax.plot(np.r_[ends], np.r_[ends[::-1]], **_sign(stroke.sign, cell))
    borders = np.flatnonzero(np.diff(scene.community)) + 0.5
    for rule in (ax.hlines, ax.vlines):
        rule(borders, -0.5, p - 0.5, color="#444444", linewidth=0.5)
    names = [literal(text) for text in scene.lettering.texts]
    ax.set_xticks(range(p), names, rotation=90, size=min(0.8 * cell, 9))
    ax.set_yticks(range(p), names, size=min(0.8 * cell, 9))
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#444444", linewidth=0.5)


def _sign(sign: str, cell: float) -> dict[str, Any]:
    size, colour = (0.2, MUTED) if sign == "dot" else (0.45, _INK)
    return {"marker": _SIGNS[sign], "ms": size * cell, "mew": 0.07 * cell, "color": colour, "linestyle": "none"}


def _legend(scenes: Sequence[Scene], height: float) -> tuple[dict[str, Any], float]:
    """The arguments of a legend that fits in ``height`` inches, and its width."""
    scene, points = scenes[0], 72 * _side(scenes[0]) / (2 + 2 * scenes[0].margin)
    rows: list[tuple[Any, str]] = []
    for at, words, width, opacity in {entry[1]: entry for each in scenes for entry in each.key}.values():
        stroke = STROKES[at]
        if scene.matrix:
            cell = Line2D([], [], marker="s", ms=10, mew=0, linestyle="none", color=stroke.colour, alpha=opacity)
            rows.append(((cell, Line2D([], [], **_sign(stroke.sign, 10))) if stroke.sign else cell, words))
        else:
            dashes: Any = (0, tuple(np.divide(stroke.dashes, width))) if stroke.dashes else "solid"
            look: dict[str, Any] = {"lw": width * points, "ls": dashes, "alpha": opacity, "solid_capstyle": "butt"}
            rows.append((Line2D([], [], color=stroke.colour, **look), words))
    if scene.rings is not None and not scene.matrix:
        rows.append((Line2D([], [], marker="o", ms=8, mfc="none", mew=2, color="#444444", ls="none"), "ring: R²"))
    rows += [(Patch(visible=False), "")] * bool(rows)
    for at in sorted({at for each in scenes for at in each.community.tolist()}):
        community = scene.communities[at]
        rows += [(_swatch(community), shorten(community.name, 40))] * bool(community.name)
        members = {
            int(each.index[node]): f"{each.lettering.texts[node]}  {shorten(each.names[node], 64)}"
            for each in scenes
            for node in np.flatnonzero(each.community == at)
            if each.lettering.numbered
        }
        rows += [(Patch(visible=False), words) for _, words in sorted(members.items())]
    columns = max(1, int(np.ceil(len(rows) * 1.45 * _LEGEND_SIZE / (72 * height - 20))))
    parts = np.array_split([text_width(words) for _, words in rows], columns)
    arguments = {"handles": [handle for handle, _ in rows], "labels": [literal(words) for _, words in rows]}
    look = {"frameon": False, "fontsize": _LEGEND_SIZE, "labelspacing": 0.4, "handlelength": 2.6, "columnspacing": 0.5}
    return arguments | look | {"ncols": columns}, sum(part.max(initial=0) + 4.5 for part in parts) * _LEGEND_SIZE / 72


def _swatch(community: Community) -> Line2D:
    shape: Any = outline(community.corners)
    marker: Any = np.vstack([shape, shape[:1]])
    return Line2D([], [], marker=marker, ms=8, mfc=community.fill, mec="#444444", mew=0.5, linestyle="none")
