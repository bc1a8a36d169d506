"""What a confirmation, or a split, can be expected to show."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from workbench.plots.confirmation import hypothesis_styles
from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE, SERIES, Figure, new_figure


def plot_plan(ds: xr.Dataset) -> Figure:
    styles = hypothesis_styles(ds)
    figure, (left, right) = new_figure(9, 3.8 + 0.2 * (len(styles) // 3), 1, 2, sharex=True, sharey=True)
    sizes = ds["size"].values
    asked = {"marker": "o", "markersize": 4, "markevery": sizes.searchsorted(ds["n"].values).tolist()}
    decisive, misleading = ds["curve_decisive"].values, ds["curve_misleading"].values
    left.plot(sizes, decisive - misleading, color=SERIES[2], label="decisive and correct", **asked)
    left.plot(sizes, 1 - decisive, color=MUTED, linestyle=":", label="undecided", **asked)
    left.plot(sizes, misleading, color=SERIES[4], linestyle="-.", label="misleading", **asked)
    lines = [right.plot(sizes, c, **style, **asked)[0] for c, style in zip(ds["curve_support"].T, styles, strict=True)]
    legend = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3, "frameon": False, "fontsize": 9}
    left.legend(title="The verdict is", columnspacing=1, **legend)
    right.legend(lines, [style["label"] for style in styles], title="The verdict supports", columnspacing=1, **legend)
    for ax in (left, right):
        ax.set(xscale="log", xlabel="Size of the confirmation sample")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if sizes[-1] / sizes[0] < 2_000 else (1,)))
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
        _chance_axis(ax, 0.8)
    left.set_ylabel("Chance")
    return figure


def plot_detectable(ds: xr.Dataset) -> Figure:
    figure, ax = new_figure(5.8, 3.6)
    for index, (colour, dashes) in enumerate([(POSITIVE, "-"), (NEGATIVE, "-"), (MUTED, "--")]):
        half = ds.isel(half=index)
        label = f"{half['half'].item()} (n = {half['n'].item():,}): {half['edge'].item():.2f}"
        ax.plot(ds["partial"], half["power"], color=colour, linestyle=dashes, label=label)
        ax.plot(half["edge"], ds.attrs["power"], "o", color=colour, markersize=5)
    ax.set(xlim=(0, ds["partial"].values[-1]), xlabel="True partial correlation", ylabel="Chance of detecting it")
    _chance_axis(ax, ds.attrs["power"])
    ax.legend(loc="lower right", frameon=False, fontsize=9)
    return figure


def _chance_axis(ax: Axes, mark: float) -> None:
    ax.axhline(mark, color="0.8", linewidth=0.8, zorder=0)
    ax.set_ylim(-0.02, 1.02)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
