"""The networks of groups side by side, and the differences between them."""

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D

from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE, Figure, literal, new_figure
from workbench.plots.layout import Layout, network_layout
from workbench.plots.lettering import shorten
from workbench.plots.network import plot_scenes
from workbench.plots.ranking import name_rows
from workbench.plots.scene import compose
from workbench.plots.stability import edge_names
from workbench.stats.arrays import edge_indices

_MOST_COLUMNS = 6


def plot_groups(ds: xr.Dataset, layout: Layout | None, edge_scale: float | None, highlight: str | None) -> Figure:
    """Each group's network, in the layout of their pooled correlations and on the scale of their largest edge."""
    networks = ds[["weight", "present", "correlation"]]
    places = network_layout(networks[["correlation"]].weighted(ds["n"]).mean("group"), layout)
    scale = max(float(np.abs(ds["weight"]).max()), 0.1) if edge_scale is None else edge_scale
    names = ds["group"].values.tolist()
    by = f"{ds.attrs['by']}: " if ds.attrs["by"] else ""
    scenes = [compose(networks.sel(group=name), layout=places, edge_scale=scale, highlight=highlight) for name in names]
    return plot_scenes(
        scenes, [f"{shorten(by + name, 36)} (n = {n:,})" for name, n in zip(names, ds["n"].values, strict=True)]
    )


def plot_group_differences(ds: xr.Dataset, most: int | None) -> Figure:
    """A panel for each pair of groups, with the same edges in each."""
    a, b = edge_indices(ds.sizes["node"])
    chosen = np.argsort(-ds["log_bf_any"].values[a, b], kind="stable")[:most]
    names, rows, bar = edge_names(ds, chosen), np.arange(len(chosen)), np.log(ds.attrs["threshold"])
    count = ds.sizes["contrast"]
    columns, lines = min(count, _MOST_COLUMNS), -(-count // _MOST_COLUMNS)
    width = max(4.8, 1.8 * columns) + 0.4 + 0.07 * max(map(len, names))
    height = 0.9 + lines * (0.5 + 0.19 * len(chosen))
    figure, axes = new_figure(width, height, lines, columns, sharex=True, sharey=True, squeeze=False)
    for at, ax in enumerate(axes.flat):
        if at >= count:
            ax.remove()
            continue
        difference, lower, upper, log_bf = (
            ds[name].values[at, a[chosen], b[chosen]] for name in ("difference", "lower", "upper", "log_bf")
        )
        colours = np.select([log_bf > bar, log_bf < -bar], [NEGATIVE, POSITIVE], MUTED)
        ax.axvline(0, color="0.5", linewidth=0.7)
        ax.hlines(rows, lower, upper, color=colours, linewidth=1.3)
        ax.scatter(difference, rows, 18, np.where(np.abs(log_bf) > bar, colours, "white"), edgecolors=colours, zorder=3)
        groups = [literal(shorten(str(ds[name].values[at]), 18 if count > 1 else 28)) for name in ("first", "second")]
        ax.set_title(("\n− " if count > 1 and len("".join(groups)) > 18 else " − ").join(groups), fontsize=10)
        ax.set_xlabel("Difference" if count > 1 else "Difference in partial correlation, with its 95% interval")
        ax.tick_params(axis="y", length=0)
    name_rows(axes[0, 0], names, size=8)
    keys = {"Different": (NEGATIVE, NEGATIVE), "Undecided": (MUTED, "white"), "Equal": (POSITIVE, POSITIVE)}
    handles = [
        Line2D([], [], color=line, mfc=fill, marker="o", ms=4, label=name) for name, (line, fill) in keys.items()
    ]
    title = f"By a Bayes factor above {ds.attrs['threshold']:g}; {len(chosen):,} of {len(a):,} pairs are shown"
    figure.legend(
        handles=handles, title=title, loc="outside lower center", ncols=3, frameon=False, fontsize=9, title_fontsize=9
    )
    return figure
