"""A confirmation: the hypotheses' probabilities, and the edges that they name."""

from typing import Any

import numpy as np
import xarray as xr

from workbench.plots.figure import MUTED, POSITIVE, SERIES, Figure, literal, new_figure
from workbench.plots.lettering import shorten
from workbench.plots.ranking import name_rows

_DASHES = ("-", "--", "-.", ":")


def hypothesis_styles(ds: xr.Dataset) -> list[dict[str, Any]]:
    """Each hypothesis's label and line, the same in every figure. The automatic rivals are grey."""
    colours = [colour for colour in SERIES if colour not in ("#000000", "#F0E442")]
    greys = {"null": ("0.15", "--"), "complement": ("0.6", "-")}
    styles = []
    for index, name in enumerate(ds["hypothesis"].values.tolist()):
        colour, dashes = greys.get(name, (colours[index % len(colours)], _DASHES[index // len(colours) % 4]))
        styles.append({"label": literal(shorten(name, 28)), "color": colour, "linestyle": dashes})
    return styles


def probability_text(value: float) -> str:
    return "< 0.001" if value < 0.0005 else "> 0.999" if value > 0.9995 else f"{value:.3f}"


def plot_confirmation(ds: xr.Dataset) -> Figure:
    styles = hypothesis_styles(ds)
    names = [style["label"] for style in styles]
    edges = [literal("–".join(shorten(node, 24) for node in _nodes(edge))) for edge in ds["edge"].values]
    width = 6.6 + 0.075 * (max(map(len, names)) + max(map(len, edges)))
    figure, (left, right) = new_figure(width, 1.3 + max(0.36 * len(names), 0.21 * len(edges)), 1, 2)
    rows, probability = np.arange(len(names)), ds["probability"].values
    left.barh(rows, probability, min(0.66, 1.6 * len(names) / len(edges)), color=[s["color"] for s in styles])
    for row, value in enumerate(probability):
        left.text(1.02, row, probability_text(value), va="center", fontsize=9, transform=left.get_yaxis_transform())
    before = {"marker": "d", "linestyle": "", "color": "white", "markeredgecolor": "black", "markersize": 5}
    left.plot(np.exp(ds["log_prior"].values), rows, **before, clip_on=False)
    left.set(xlim=(0, 1), xlabel="Posterior probability (◊ prior)")
    name_rows(left, names, size=10)
    right.axvline(0, color=MUTED, linewidth=0.8)
    right.hlines(range(len(edges)), ds["lower"], ds["upper"], color=POSITIVE)
    right.plot(ds["partial"], range(len(edges)), "o", color=POSITIVE, markersize=5)
    right.set_xlabel("Partial correlation, 95% interval")
    name_rows(right, edges, size=9)
    for ax in (left, right):
        ax.grid(axis="x", color="0.9")
    return figure


def _nodes(edge: str) -> list[str]:
    return edge.replace("`", "").split("--", 1)
