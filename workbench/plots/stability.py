"""Edges, differences and case-dropping correlations over resamples."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE, Figure, literal, new_figure
from workbench.plots.lettering import shorten
from workbench.plots.ranking import index_title, name_rows
from workbench.stats.arrays import Floats, Ints, edge_indices, edge_matrix
from workbench.stats.resampled import CS_CERTAINTY, CS_CORRELATION


def edge_names(ds: xr.Dataset, chosen: Ints) -> list[str]:
    nodes = [shorten(node, 24) for node in ds["node"].values.tolist()]
    first, second = edge_indices(len(nodes))
    return [literal(f"{nodes[i]}–{nodes[j]}") for i, j in zip(first[chosen], second[chosen], strict=True)]


def plot_edges(ds: xr.Dataset, most: int | None) -> Figure:
    """Every pair's weight, range and inclusion; below that, the ``most`` strongest by name if they are not all."""
    pairs = edge_indices(ds.sizes["node"])
    weight, lower, upper, inclusion = (ds[name].values[pairs] for name in ("weight", "lower", "upper", "inclusion"))
    centre = ds["edge_draws"].values.mean(0)
    strongest = np.lexsort((-inclusion, -np.abs(weight)))[:most]
    named, every = (x[np.lexsort((-centre[x], -weight[x]))] for x in (strongest, np.arange(len(weight))))
    names = edge_names(ds, named)
    heights = [0.17 * len(named) + 0.2] + [1.8] * (len(named) < len(every))
    width = 5.6 + 0.07 * max(map(len, names))
    grid = {"sharex": "col", "sharey": "row", "width_ratios": [3, 1], "height_ratios": heights, "squeeze": False}
    figure, axes = new_figure(width, sum(heights) + 1.1, len(heights), 2, **grid)
    colours = np.select([weight > 0, weight < 0], [POSITIVE, NEGATIVE], MUTED)
    left, right = axes[0]
    rows = np.arange(len(named))
    left.hlines(rows, lower[named], upper[named], color=colours[named], alpha=0.5, linewidth=2)
    left.scatter(weight[named], rows, 14, colours[named], zorder=3)
    right.barh(rows, inclusion[named], 0.7, color=MUTED)
    name_rows(left, names, size=8)
    if len(heights) > 1:
        left.set_title(f"The {len(named)} strongest", fontsize=10, loc="left")
        left, right = axes[1]
        rows = np.arange(len(every))
        left.fill_betweenx(rows, lower[every], upper[every], color="0.8", linewidth=0, step="mid", rasterized=True)
        left.plot(weight[every], rows, color="0.1", linewidth=1)
        right.fill_betweenx(rows, inclusion[every], color=MUTED, linewidth=0, step="mid", rasterized=True)
        left.set(yticks=[], ylim=(len(every), -1))
        left.set_title(f"All {len(every):,} pairs, in order of weight", fontsize=10, loc="left")
    for weights, selected in axes:
        weights.axvline(0, color="0.5", linewidth=0.7, zorder=1)
        weights.grid(axis="x", color="0.92")
        selected.tick_params(axis="y", length=0)
    left.set_xlabel("Weight, with the middle 95% of resamples")
    right.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Selected in")
    right.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def plot_case_dropping(ds: xr.Dataset) -> Figure:
    """A panel for each statistic. Its CS coefficient is where the band's lower edge last clears 0.7."""
    statistics = ds["statistic"].values.tolist()
    rows = -(-len(statistics) // 5)
    figure, _ = new_figure(10, 1.1 + 2.0 * rows, rows, 5, sharex=True, sharey=True)
    for ax, name in zip(figure.axes, statistics, strict=True):
        cs = float(ds["cs"].loc[name])
        title = "Edge weights" if name == "edge" else index_title(name).replace("expected influence", "influence")
        ax.set_title(f"{title}\n{'The same for all' if np.isnan(cs) else f'CS = {cs:.2f}'}", fontsize=9)
        ax.axhline(CS_CORRELATION, color=NEGATIVE, linewidth=1, label=f"Correlation of {CS_CORRELATION}")
        ax.vlines([0.25, 0.5], -1, 1.05, MUTED, ":", linewidth=1, label="Least (25%) and preferred (50%) CS")
        if not np.isnan(cs):
            correlations = np.nan_to_num(ds["case_correlation"].sel(statistic=name).values)
            low, median, high = np.quantile(
                correlations, [1 - CS_CERTAINTY, 0.5, CS_CERTAINTY], axis=0, method="nearest"
            )
            ax.fill_between(ds["drop"], low, high, color=POSITIVE, alpha=0.2, linewidth=0, label="Middle 90%")
            ax.plot(ds["drop"], median, "o-", color=POSITIVE, markersize=2.5, label="Median")
        ax.set(xlim=(0, 0.79), xticks=[0, 0.25, 0.5, 0.75], ylim=(-0.05, 1.03))
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.tick_params(labelsize=8)
    for ax in figure.axes[-5:]:
        ax.set_xlabel("Cases dropped")
    figure.supylabel("Correlation with the original", fontsize=10)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def plot_differences(names: Sequence[str], p_values: Floats, index: str) -> Figure:
    """Which pairs of nodes or edges differ, as a matrix."""
    count = len(names)
    texts = [literal(shorten(name.replace("--", "–"), 40)) for name in names]
    side = max(3.2, 0.15 * count) + 0.065 * max(map(len, texts)) + 0.6
    figure, ax = new_figure(side, side + 0.6)
    colours = ListedColormap(["0.88", POSITIVE])
    cells = edge_matrix((p_values < 0.05).astype(float), count, np.nan)
    ax.pcolormesh(*[np.arange(count + 1) - 0.5] * 2, cells, cmap=colours, vmin=0, vmax=1, edgecolor="white", lw=0.4)
    name_rows(ax, texts, size=8)
    ax.set_xticks(range(count), texts, rotation=90, fontsize=8)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_title(f"Differences in {'edge weight' if index == 'edge' else index_title(index).lower()}", fontsize=10)
    keys = [Patch(color=POSITIVE, label="p < .05, uncorrected"), Patch(color="0.88", label="Not shown to differ")]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure
