"""The figures of Williams & Rodriguez that are not learning curves of networks."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator

from workbench.plots.decomposition import ACCEPTABLE_U_M, SHARES, series_style
from workbench.plots.figure import MUTED, SERIES, Figure, literal, new_figure
from workbench.plots.learning import curves, side_legend

_CLASSIC_ROWS = 50
_LARGEST_RATIO = 100


def plot_polynomial_fits(ds: xr.Dataset) -> Figure:
    x, y, highest = ds["x"].values, ds["y"].values, int(ds["degree"][-1])
    figure, axes = new_figure(8, 2.8, 1, 3, sharey=True)
    grid = np.linspace(x.min(), x.max(), 300)
    titles = ("Underfit: intercept only", "The true model: a line", f"Overfit: degree {highest}")
    for ax, degree, title in zip(axes, (0, 1, highest), titles, strict=True):
        ax.plot(x, y, "o", ms=3, color=MUTED)
        ax.plot(grid, np.polynomial.Legendre.fit(x, y, degree)(grid), lw=1.8, scaley=False)
        ax.set_title(title, fontsize=10)
        ax.set_xlabel("x")
    axes[0].set_ylabel("y")
    return figure


def plot_polynomial_error(ds: xr.Dataset) -> Figure:
    figure, ((complexity, size), (shares, against)) = new_figure(8, 6, 2, 2)
    clearest = ds.drop_dims("row").isel(snr=-1)
    fixed, highest = clearest.sel(train=_CLASSIC_ROWS, method="nearest"), clearest.isel(degree=-1)
    train, degree = ds["train"].values, int(highest["degree"])
    for ax, one, along in ((complexity, fixed, "degree"), (size, highest, "train")):
        _errors(ax, one, along)
    parts = [highest[name].values for name in SHARES]
    labels, colours = zip(*SHARES.values(), strict=True)
    shares.stackplot(train, parts, labels=labels, colors=colours)
    shares.set(ylim=(0, 1), ylabel="Share of the test MSE")
    shares.margins(x=0)
    for snr, dash in zip(ds["snr"].values[::-1], ["-", "--", "-.", ":"] * ds.sizes["snr"], strict=False):
        for place, (terms, name) in enumerate([(1, "True model"), (degree, f"Degree {degree}")]):
            line = ds["u_m"].sel(snr=snr, degree=terms).values
            against.plot(train, line, color=SERIES[place], ls=dash, lw=1.3, label=f"{name}, SNR {snr:g}")
    against.set(ylim=(0, 1), ylabel="$U_m$")
    titles = (f"{int(fixed['train'])} training rows", f"Degree {degree}", f"Degree {degree}", "Against the true model")
    for ax, letter, title in zip(figure.axes, "ABCD", titles, strict=True):
        ax.set_title(letter, loc="left", fontweight="bold")
        ax.set_title(title if ax is against else f"{title}, SNR {float(clearest['snr']):g}", fontsize=10)
        ax.set_xlabel("Degree of the polynomial" if ax is complexity else "Training rows")
        ax.legend(
            frameon=ax is shares, framealpha=1, fontsize=9, loc="lower right" if ax in (shares, against) else "best"
        )
    for ax in (shares, against):
        ax.axhline(ACCEPTABLE_U_M, color="black", lw=0.9, ls=":")
    return figure


def _errors(ax: Axes, ds: xr.Dataset, along: str) -> None:
    for place, (name, label) in enumerate([("mse", "Test"), ("train_mse", "Training")]):
        ax.plot(ds[along].values, ds[name].values, ms=3, lw=1.3, label=label, **series_style(place))
    ax.axhline(1, color="black", lw=0.9)
    ax.set(yscale="log", ylabel="MSE over the irreducible error")
    # With barely more rows than terms, a few trials' errors are astronomical.
    ax.set_ylim(
        0.8 * max(float(ds["train_mse"].min()), 0.25), 1.3 * min(max(float(ds["mse"].max()), 2), _LARGEST_RATIO)
    )
    ax.set_yticks([tick for tick in (0.5, 1, 2, 5, 10, 20, 50, 100) if ax.get_ylim()[0] < tick < ax.get_ylim()[1]])
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.yaxis.set_minor_locator(NullLocator())


def plot_alpha_tradeoff(ds: xr.Dataset) -> Figure:
    ds = ds.isel(method=slice(-1))
    figure, ax = new_figure(6.4, 3.6)
    places = np.arange(ds.sizes["method"], dtype=float)
    curves(ax, places, ds["accuracy"].T.rename(method="test", train="method"))
    low = ax.get_ylim()[0]
    ax.axhspan(low, 1, color="#EEEEEE", zorder=0)
    ax.axhline(1, color="black", lw=0.9)
    ax.text(0.98, 0.04, "The full network predicts better", ha="right", color=MUTED, fontsize=9, transform=ax.transAxes)
    ax.set_xticks(places, [literal(name).replace(", ", "\n").title() for name in ds["alpha"].values])
    ax.set(ylim=(low, max(ax.get_ylim()[1], 1.005)), xlabel="Alpha", ylabel="Full network's MSE\nover this alpha's")
    side_legend(ax, "Training rows")
    return figure


def plot_recovery(ds: xr.Dataset) -> Figure:
    figure, axes = new_figure(8.4, 3.2, 1, 2)
    sizes = ds["n"].values
    for ax, name, label in zip(
        axes, ("false_positive_rate", "sensitivity"), ("False-positive rate", "Sensitivity"), strict=True
    ):
        curves(ax, sizes, ds[name], 2 * ds[f"{name}_se"])
        ax.set(xscale="log", xlabel="Rows", ylabel=label, ylim=(0, None))
        ax.set_xticks(sizes[:: -(-len(sizes) // 7)], [f"{size:,}" for size in sizes[:: -(-len(sizes) // 7)]])
        ax.xaxis.set_minor_locator(NullLocator())
    axes[1].set_ylim(0, 1.02)
    side_legend(axes[1])
    return figure
