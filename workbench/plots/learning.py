"""Figures of the error against the number of training rows (Figures 3 to 6 and B1 of Williams & Rodriguez)."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from workbench.plots.decomposition import ACCEPTABLE_MSE, ACCEPTABLE_U_M, method_title, series_style
from workbench.plots.figure import MUTED, Figure, literal, new_figure, style
from workbench.stats.arrays import Floats

_COLUMNS = 4


def plot_learning(ds: xr.Dataset, views: Sequence[str]) -> Figure:
    """One lettered row for each of ``VIEWS``."""
    ds = ds if "train" in ds.dims else ds.expand_dims(train=[ds.attrs["n"]], axis=-1).assign_attrs(sizes="Rows")
    methods = ds.sizes["method"]
    counts = {"nodes": methods, "u_m": methods, "duels": max(methods * (methods - 1) // 2, 1)}
    panels = [counts.get(view, 1) for view in views]
    heights = [2.9 * -(-count // _COLUMNS) + 0.4 * (count == 1) for count in panels]
    figure, _ = new_figure(max(6.4, 1 + 2.3 * min(max(panels), _COLUMNS)), sum(heights))
    figure.clear()
    parts = figure.subfigures(len(views), squeeze=False, height_ratios=heights)[:, 0]
    for letter, part, view, count in zip(range(len(views)), parts, views, panels, strict=True):
        VIEWS[view](_panels(part, count, ds.attrs.get("sizes", "Training rows")), ds.sortby("train"))
        if len(views) > 1:
            part.suptitle(chr(ord("A") + letter), x=0.01, ha="left", fontweight="bold")
    return figure


def _panels(part: SubFigure, count: int, label: str) -> list[Axes]:
    grid = part.subplots(-(-count // _COLUMNS), min(count, _COLUMNS), sharey=True, squeeze=False)
    for ax in grid.flat[count:]:
        ax.remove()
    for ax in grid.flat[:count]:
        style(ax)
        ax.set_xlabel(label)
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 2.5, 5, 10]))
    return list(grid.flat[:count])


def curves(ax: Axes, sizes: Floats, lines: xr.DataArray, spread: xr.DataArray | None = None) -> None:
    """A line for each method, with a ribbon of ± ``spread``."""
    for place, (label, values) in enumerate(zip(lines["method"].values, lines.values, strict=True)):
        look = series_style(place)
        ax.plot(sizes, values, ms=3.5, lw=1.3, label=literal(label), **look)
        if spread is not None:
            half = spread.values[place]
            ax.fill_between(sizes, values - half, values + half, color=look["color"], alpha=0.12, lw=0)


def side_legend(ax: Axes, title: str | None = None) -> None:
    ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False, fontsize=9, title=title)


def _mse(axes: list[Axes], ds: xr.Dataset) -> None:
    over_trials = "mse_sd" in ds
    curves(axes[0], ds["train"].values, ds["mse"].mean("node"), ds["mse_sd"] if over_trials else ds["mse"].std("node"))
    if np.isfinite(ds["irreducible"]).any():
        floor = float(ds["irreducible"].mean())
        axes[0].axhline(floor, color="black", lw=0.9, label="Irreducible error")
        axes[0].axhline(ACCEPTABLE_MSE * floor, color="black", lw=0.9, ls=":", label="1.1 times it")
    axes[0].set_ylabel(f"Mean test MSE\n± 1 SD over {'trials' if over_trials else 'nodes'}")
    side_legend(axes[0])


def _likelihood(axes: list[Axes], ds: xr.Dataset) -> None:
    curves(axes[0], ds["train"].values, ds["log_likelihood"], ds.get("log_likelihood_sd"))
    axes[0].set_ylabel("Test log-likelihood" + "\n± 1 SD over trials" * ("log_likelihood_sd" in ds))
    side_legend(axes[0])


def _wins(axes: list[Axes], ds: xr.Dataset) -> None:
    curves(axes[0], ds["train"].values, ds["wins"])
    _shade_majority(axes[0])
    side_legend(axes[0])


def _duels(axes: list[Axes], ds: xr.Dataset) -> None:
    sizes, mse, labels = ds["train"].values, ds["mse"].values, ds["method"].values
    for ax, pair in zip(axes, combinations(range(len(labels)), 2), strict=False):
        for one, rival in (pair, pair[::-1]):
            share = np.mean((1 + np.sign(mse[rival] - mse[one])) / 2, axis=0)
            ax.plot(sizes, share, ms=3.5, lw=1.3, clip_on=False, label=literal(labels[one]), **series_style(one))
        _shade_majority(ax)
        short = max(len(labels[one]) for one in pair) < 10
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=1 + short, frameon=False, fontsize=9)
    for ax in axes[1:]:
        ax.set_ylabel("")


def _shade_majority(ax: Axes) -> None:
    ax.axhspan(0.5, 1, color="#EEEEEE", zorder=0)
    ax.set(ylim=(0, 1), ylabel="Nodes predicted best")
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _each_node(name: str, label: str, acceptable: float) -> Callable[[list[Axes], xr.Dataset], None]:
    def draw(axes: list[Axes], ds: xr.Dataset) -> None:
        marker = "_" if ds.sizes["train"] == 1 else ""
        for place, ax in enumerate(axes):
            colour = series_style(place)["color"]
            ax.plot(ds["train"].values, ds[name].values[place].T, color=colour, lw=0.7, alpha=0.55, marker=marker)
            ax.axhline(1, color=MUTED, lw=0.9)
            ax.axhline(acceptable, color="black", lw=0.9, ls=":")
            ax.set_title(method_title(ds["method"].values[place]), fontsize=10)
        axes[0].set_ylabel(label)

    return draw


VIEWS = {
    "mse": _mse,
    "nodes": _each_node("relative_mse", "Each node's MSE over\nits irreducible error", ACCEPTABLE_MSE),
    "u_m": _each_node("u_m", "Each node's $U_m$", ACCEPTABLE_U_M),
    "wins": _wins,
    "duels": _duels,
    "likelihood": _likelihood,
}
