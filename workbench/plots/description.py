"""The items' distributions, side by side."""

import numpy as np
import xarray as xr
from matplotlib.ticker import PercentFormatter

from workbench.errors import WorkbenchError
from workbench.plots.figure import MUTED, SERIES, Figure, literal, new_figure
from workbench.plots.lettering import shorten


def plot_description(ds: xr.Dataset) -> Figure:
    if "mean" not in ds:
        raise WorkbenchError("A matrix holds no answers to draw. Its correlations are in .ds.correlation.")
    names = [literal(shorten(name, 40)) for name in ds["node"].values]
    rows = np.arange(len(names))
    width = 8 + 0.07 * max(map(len, names))
    figure, axes = new_figure(width, 1.2 + 0.19 * len(rows), 1, 4, width_ratios=[3, 2, 3, 2])
    means, skews, ends, gaps = axes
    means.errorbar(ds["mean"], rows, xerr=ds["sd"], fmt="o", markersize=4, linewidth=1)
    skews.barh(rows, ds["skew"], 0.6, color=MUTED)
    skews.axvline(0, color="black", linewidth=0.8)
    ends.barh(rows, ds["floor"], 0.6)
    ends.barh(rows, ds["ceiling"], 0.6, left=1 - ds["ceiling"], color=SERIES[3])
    ends.set_xlim(0, 1)
    ends.set_title("Floor", loc="left", color=SERIES[0], fontsize=10)
    ends.set_title("Ceiling", loc="right", color=SERIES[3], fontsize=10)
    gaps.barh(rows, ds["missing"], 0.6, color=MUTED)
    gaps.set_xlim(0, max(0.05, 1.05 * float(ds["missing"].max())))
    for ax in (ends, gaps):
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    for ax, title in zip(axes, ["Mean ± SD", "Skew", "Share of answers", "Missing"], strict=True):
        ax.set(xlabel=title, ylim=(len(rows) - 0.4, -0.6), yticks=[])
        ax.tick_params(labelsize=8)
        ax.grid(axis="x", color="#E5E5E5")
    means.set_yticks(rows, names)
    return figure
