"""Figures of the error by node: Theil's shares beside the MSE, actual against predicted, and predictability."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from workbench.plots.cloud import prediction_cloud
from workbench.plots.figure import MUTED, SERIES, Figure, literal, new_figure
from workbench.plots.lettering import shorten
from workbench.stats.arrays import Floats

# Williams & Rodriguez's marks for an acceptable level of overfitting.
ACCEPTABLE_U_M, ACCEPTABLE_MSE = 0.90, 1.1
SHARES = {
    "u_m": ("$U_m$, the rest", "#C9D3DA"),
    "u_v": ("$U_v$, variance", "#CC79A7"),
    "u_b": ("$U_b$, bias", "#40304F"),
}
MARKERS = "osD^vP*X"


def series_style(place: int) -> dict[str, Any]:
    """The colour and marker of a method, the same in every figure."""
    return {"color": SERIES[place % len(SERIES)], "marker": MARKERS[(place + place // len(SERIES)) % len(MARKERS)]}


def method_title(label: object) -> str:
    """A method's label, with its settings one to a line."""
    return literal(label).replace("(", "\n").replace(", ", "\n").replace(")", "")


def plot_decomposition(ds: xr.Dataset) -> Figure:
    """Each node's MSE under every method, and one panel of stacked shares for each method."""
    methods, nodes = ds["method"].values.tolist(), ds["node"].values.tolist()
    figure, (left, *panels) = _by_node(nodes, [2.9] + [1.5] * len(methods))
    rows = np.arange(len(nodes))
    offsets = (np.arange(len(methods)) - (len(methods) - 1) / 2) * min(0.2, 0.6 / len(methods))
    floor = ds["irreducible"].values
    for place, (method, ax) in enumerate(zip(methods, panels, strict=True)):
        one = ds.isel(method=place)
        style = series_style(place)
        left.plot(one["mse"].values, rows + offsets[place], ls="", ms=3.5, label=literal(method), **style)
        _stack_shares(ax, one, min(0.8, np.floor(10 * np.nanmin(ds["u_m"].values) - 0.1) / 10), labelled=not place)
        ax.set_title(method_title(method), fontsize=10)
    if np.isfinite(floor).any():
        left.barh(
            rows, (ACCEPTABLE_MSE - 1) * floor, 0.8, floor, color="#E6E6E6", label="Irreducible error to 1.1 times it"
        )
        left.vlines(floor, rows - 0.4, rows + 0.4, color="black", lw=0.9, zorder=1.5)
        left.use_sticky_edges = False
    left.set_xlabel("Test MSE, in standard scores")
    if "train" in ds.coords:
        left.set_title(f"{int(ds['train']):,} training rows", fontsize=10)
    figure.legend(loc="outside lower center", ncols=min(4, len(methods) + 1), frameon=False, fontsize=9)
    return figure


def plot_theil(ds: xr.Dataset) -> Figure:
    ds = ds if "node" in ds.dims else ds.expand_dims(node=[""])
    figure, (left, right) = _by_node(ds["node"].values.tolist(), [2.6, 3.2])
    left.barh(np.arange(ds.sizes["node"]), ds["mse"].values, 0.8, color=SERIES[0])
    left.set_xlabel("Mean squared error")
    _stack_shares(right, ds, 0, labelled=True)
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def plot_predictability(ds: xr.Dataset) -> Figure:
    ds = ds.sortby("r2", ascending=False)
    figure, (ax,) = _by_node(ds["node"].values.tolist(), [4.0])
    rows = np.arange(ds.sizes["node"])
    ax.hlines(rows, ds["lower"].values, ds["upper"].values, color=SERIES[0], lw=1.2)
    ax.plot(ds["r2"].values, rows, "o", ms=4, clip_on=False)
    ax.set(xlim=(0, None), xlabel="$R^2$" + ", with its 95% interval" * bool(np.isfinite(ds["lower"]).any()))
    ax.grid(axis="x", color="#EEEEEE")
    return figure


def plot_predictions(ds: xr.Dataset, actual: Floats, predicted: Floats) -> Figure:
    """One node: a panel for each method, with the line of perfect predictions and the line that fits."""
    columns = min(len(predicted), 3)
    rows = -(-len(predicted) // columns)
    figure, axes = new_figure(
        1.2 + 2.5 * columns, 1.2 + 2.6 * rows, rows, columns, sharex=True, sharey=True, squeeze=False
    )
    cloud = prediction_cloud(ds, actual, predicted)
    for place, (ax, values, line) in enumerate(zip(axes.flat, cloud.predicted, cloud.lines, strict=False)):
        one, colour = ds.isel(method=place), series_style(place)["color"]
        ax.scatter(values, cloud.actual, 7, colour, alpha=cloud.opacity, linewidths=0)
        if line is not None:
            ax.plot(*line, color="black", lw=1.3)
        ax.plot(cloud.perfect, cloud.perfect, color=MUTED, lw=1, ls="--")
        numbers = "MSE {:.3f}   $U_b$ {:.3f}   $U_v$ {:.3f}".format(
            *(float(one[part]) for part in ("mse", "u_b", "u_v"))
        )
        ax.set_title(f"{method_title(one['method'].item())}\n{numbers}", fontsize=9)
        ax.set_xlabel("Predicted")
    for ax in axes.flat[len(predicted) :]:
        ax.remove()
    for ax in axes[:, 0]:
        ax.set_ylabel("Actual (jittered)" if cloud.jittered else "Actual")
    node, wording = ds["node"].item(), ds["label"].item()
    figure.suptitle(literal(shorten(node if wording == node else f"{node}: {wording}", 12 + 28 * columns)), fontsize=11)
    lines = [
        Line2D([], [], color=MUTED, lw=1, ls="--", label="Perfect"),
        Line2D([], [], color="black", label="Best line"),
    ]
    figure.legend(handles=lines, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure


def _by_node(nodes: Sequence[str], widths: Sequence[float]) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with one row for each node."""
    names, crowded = [literal(shorten(node, 28)) for node in nodes], len(nodes) > 50
    width = sum(widths) + 0.6 + 0.075 * max(map(len, names))
    height = 1.5 + len(nodes) * (0.125 if crowded else 0.2)
    figure, axes = new_figure(width, height, 1, len(widths), width_ratios=widths, squeeze=False)
    for ax in axes[0]:
        ax.set(ylim=(len(nodes) - 0.4, -0.6), yticks=[])
    axes[0, 0].set_yticks(range(len(nodes)), names, fontsize=7 if crowded else 9)
    return figure, list(axes[0])


def _stack_shares(ax: Axes, ds: xr.Dataset, start: float, labelled: bool) -> None:
    rows, left, start = np.arange(ds.sizes["node"]), np.zeros(ds.sizes["node"]), max(start, 0)
    for name, (label, colour) in SHARES.items():
        ax.barh(rows, ds[name].values, 0.8, left, color=colour, label=label if labelled else None)
        left = left + ds[name].values
    ax.axvline(ACCEPTABLE_U_M, color="black", lw=0.9, ls=":", label="$U_m$ = 0.90" if labelled else None)
    ax.set(xlim=(start, 1), xlabel="Share of the MSE")
    ax.spines["left"].set_visible(False)
    if start:
        ticks = sorted({start, 1.0, *([ACCEPTABLE_U_M] if start > 0.55 else [])})
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
