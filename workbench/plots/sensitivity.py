"""The prior, and how Bayes factors move with it."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import FuncFormatter, MaxNLocator

from workbench.plots.confirmation import hypothesis_styles
from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE, SERIES, Figure, new_figure
from workbench.stats.arrays import edge_indices

_MOST_LINES = 400


def plot_prior_densities(ds: xr.Dataset) -> Figure:
    figure, ax = new_figure(5.6, 3.4)
    for nominal, real, density in zip(ds["prior_sd"].values, ds["sd"].values, ds["density"].values, strict=True):
        (line,) = ax.plot(ds["partial"], density, label=f"{nominal:g} ({real:.2f})")
        ax.fill_between(ds["partial"], density, color=line.get_color(), alpha=0.12, linewidth=0)
    ax.set(xlim=(-1, 1), ylim=(0, None), xlabel="Partial correlation", ylabel="Prior density")
    ax.set_xticks([-1, -0.5, 0, 0.5, 1])
    ax.legend(title="Prior SD (real SD)", frameon=False)
    return figure


def plot_sensitivity(ds: xr.Dataset) -> Figure:
    figure, (left, right) = new_figure(9, max(3.5, 0.25 * ds.sizes["hypothesis"]), 1, 2, sharex=True)
    styles, best = hypothesis_styles(ds), ds["hypothesis"].values.tolist().index(ds.attrs["best"])
    decades, lines = ds["log_bf"].values / np.log(10), []
    for index, style in enumerate(styles):
        lines += right.plot(ds["prior_sd"], ds["probability"].values[:, index], marker="o", markersize=3.5, **style)
        if index != best:
            left.plot(ds["prior_sd"], decades[:, best] - decades[:, index], marker="o", markersize=3.5, **style)
    _factor_axis(left, 3)
    left.set_ylabel(textwrap.fill(f"Bayes factor of {styles[best]['label']} against each of the others", 32))
    right.set(ylim=(-0.03, 1.03), ylabel="Posterior probability")
    _prior_axes(figure, ds)
    figure.legend(lines, [style["label"] for style in styles], loc="outside right center", frameon=False)
    return figure


def plot_edge_sensitivity(ds: xr.Dataset) -> Figure:
    figure, (left, right) = new_figure(9, 3.6, 1, 2, sharex=True)
    sds, edges = ds["prior_sd"].values, edge_indices(ds.sizes["node"])
    for name, colour in {"present": POSITIVE, "absent": SERIES[2], "undecided": MUTED, "contrary": SERIES[4]}.items():
        if (counts := ds[name].values[:, *edges].sum(axis=1)).any():
            left.plot(sds, counts, marker="o", markersize=3.5, color=colour, label=name)
    left.set(ylim=(0, None), ylabel="Number of edges")
    left.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    decades, holds = ds["log_bf"].values[:, *edges].T / np.log(10), ds["holds"].values[edges]
    step = -(-len(decades) // _MOST_LINES)
    for label, chosen, colour in [("status holds", holds, "0.7"), ("status changes", ~holds, NEGATIVE)]:
        paths = [np.column_stack([sds, line]) for line in decades[::step][chosen[::step]]]
        right.add_collection(LineCollection(paths, colors=colour, linewidths=0.7, alpha=0.6, label=label))
    top = max(2, np.log10(ds.attrs["threshold"]) + 1)
    right.set_ylim(-top, top)
    _factor_axis(right, ds.attrs["threshold"])
    right.set_ylabel("Bayes factor of each edge" if step == 1 else f"Bayes factor of one edge in {step}")
    for ax in (left, right):
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False, fontsize=9, columnspacing=1)
    _prior_axes(figure, ds)
    return figure


def _prior_axes(figure: Figure, ds: xr.Dataset) -> None:
    for ax in figure.axes:
        ax.axvline(ds.attrs["prior_sd"], color=MUTED, linewidth=0.8, linestyle=":", zorder=0)
        ax.set_xlabel("Prior SD (dotted: as analysed)")


def _factor_axis(ax: Axes, threshold: float) -> None:
    """For values in powers of ten, which may be far too large for a float. The undecided band is shaded."""
    ax.axhspan(-np.log10(threshold), np.log10(threshold), color="0.92", linewidth=0, zorder=0)
    low, high = ax.get_ylim()
    powers = np.array(MaxNLocator(7, integer=True).tick_values(low, high))
    if high - low > 12:
        # One rival that is ruled out entirely would otherwise flatten all the others.
        ax.set_yscale("symlog", linthresh=2, linscale=1.2)
        powers = np.array([-1, 0, 1, 2, *(step * 10**size for size in range(9) for step in (5, 10, 20))])
        low, high = min(-1, 1.2 * ax.dataLim.y0), 1.3 * high
    elif high - low < 3:
        powers = np.log10([0.003, 0.01, 0.03, 0.1, 1 / 3, 1, 3, 10, 30, 100, 300])
    ax.set_yticks(powers)
    ax.set_ylim(low, high)
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(FuncFormatter(lambda power, _: _power_text(power)))


def _power_text(power: float) -> str:
    if abs(power) > 4:
        return f"$10^{{{power:.0f}}}$"
    return f"{10**power:,.0f}" if power >= 0 else f"1/{10**-power:,.0f}"
