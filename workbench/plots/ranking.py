"""Nodes ranked by an index, with their variation over resamples."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from workbench.plots.figure import MUTED, POSITIVE, Figure, literal, new_figure
from workbench.plots.lettering import shorten
from workbench.plots.scene import community_styles
from workbench.validate import check_integer


def index_title(index: object) -> str:
    """``bridge_expected_influence_2`` as ``Bridge expected influence (2 steps)``."""
    return str(index).replace("_2", " (2 steps)").replace("_", " ").capitalize()


def name_rows(ax: Axes, names: list[str], size: float) -> None:
    """Label rows 0, 1, … from the top down."""
    ax.set_yticks(range(len(names)), names, fontsize=size)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def plot_ranking(
    values: xr.Dataset, spread: xr.Dataset | None, *, adjust: bool, most: int | None, labels: bool
) -> Figure:
    """A panel of bars for each variable of ``values``, ranked by the first; then ``spread``'s ranks."""
    indices = list(values.data_vars)
    p = values.sizes["node"]
    order = np.argsort(-values[indices[0]].values, kind="stable")[: p if most is None else check_integer("most", most)]
    communities, owner = community_styles(values["community"].values.tolist())
    # Where colours repeat, the communities are named beside the nodes.
    repeated = len({community.fill for community in communities}) < len(communities)
    keyed = len(communities) > 1 and not repeated
    colours = [communities[at].fill for at in owner[order]] if keyed else POSITIVE
    values = values.isel(node=order)
    names = _names(values, labels, with_community=repeated)
    widths = [3.6 if len(indices) == 1 else 1.7] * len(indices) if spread is None else [2.6, 2.6, 1.3]
    width = sum(widths) + 0.5 + 0.075 * max(map(len, names))
    figure, _ = new_figure(width, 1.4 + 0.21 * len(order), 1, len(widths), sharey=True, width_ratios=widths)
    axes, rows = figure.axes, np.arange(len(order))
    for ax, index in zip(axes, indices, strict=False):
        ax.barh(rows, values[index], 0.72, color=colours)
        title = index_title(index) + ", adjusted for community size" * (adjust and "closeness" not in str(index))
        ax.set_xlabel(textwrap.fill(title, round(11 * widths[0])))
        ax.xaxis.set_major_locator(MaxNLocator(round(1.3 * widths[0]) + 1, steps=[1, 2, 5, 10]))
        ax.grid(axis="x", color="0.9")
        if not values[index].values.any() and spread is None:
            ax.set_xlim(0, 1)
            ax.text(0.5, 0.5, "All are 0", color=MUTED, ha="center", transform=ax.transAxes)
    if spread is not None:
        _draw_spread(axes, spread.isel(node=order))
    name_rows(axes[0], names, size=9)
    for ax in axes:
        ax.tick_params(axis="y", length=0)
    if len(order) < p:
        figure.suptitle(f"The highest {len(order)} of {p} nodes", fontsize=10)
    if keyed:
        texts = [literal(shorten(community.name, 32)) for community in communities]
        columns = max(1, int(width / (0.6 + 0.07 * max(map(len, texts)))))
        handles = [Patch(color=community.fill) for community in communities]
        figure.legend(handles, texts, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    return figure


def _names(values: xr.Dataset, labels: bool, with_community: bool) -> list[str]:
    names = []
    for node, label, community in zip(*(values[key].values for key in ("node", "label", "community")), strict=True):
        name = shorten(f"{node}: {label}" if labels and label != node else node, 52)
        names.append(literal(f"{name} ({shorten(community, 24)})" if with_community else name))
    return names


def _draw_spread(axes: list[Axes], spread: xr.Dataset) -> None:
    bars, ranks, top = axes
    rows = np.arange(spread.sizes["node"])
    bars.hlines(rows, spread["lower"], spread["upper"], color="0.15", linewidth=1.1)
    bars.set_title("Lines: middle 95% of resamples", fontsize=9)
    edges = np.arange(spread.sizes["rank"] + 1) + 0.5, np.arange(len(rows) + 1) - 0.5
    # The square root keeps a node whose rank is spread thin from vanishing.
    ranks.pcolormesh(*edges, np.sqrt(spread["share"].values), cmap="Greys", vmin=0, rasterized=True)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True).tick_values(1, spread.sizes["rank"])
    ranks.set_xticks([1, *(tick for tick in ticks if 1 < tick <= spread.sizes["rank"])])
    ranks.set_xlabel("Rank over resamples")
    ranks.set_title("Darker: more often", fontsize=9)
    drawn = top.barh(rows, spread["top"], 0.72, color=MUTED)
    top.bar_label(
        drawn, [f"{share:.0%}" * (share > 0.005) for share in spread["top"].values.tolist()], padding=2, size=8
    )
    top.set(
        xlim=(0, 1.4),
        xticks=[0, 1],
        xlabel="First" if spread.attrs["top"] == 1 else f"In the top {spread.attrs['top']}",
    )
    top.xaxis.set_major_formatter(PercentFormatter(1))
