"""Figure 5 of Rodriguez, Williams, Rast & Mulder."""

import numpy as np
import xarray as xr

from workbench.plots.figure import Figure, new_figure


def plot_studies(ds: xr.Dataset) -> Figure:
    """A panel for each prior SD of Study 1, and one for Study 2. Bands are two standard errors."""
    study, prior_sd = ds["study"].values, ds["prior_sd"].values
    panels = [(f"Study 1, prior SD {sd:g}", (study == 1) & (prior_sd == sd)) for sd in np.unique(prior_sd[study == 1])]
    panels += [("Study 2", study == 2)] * bool((study == 2).any())
    figure, _ = new_figure(0.9 + 3.2 * len(panels), 3.5, 1, len(panels), sharey=True)
    for ax, (title, chosen) in zip(figure.axes, panels, strict=True):
        second = title == "Study 2"
        for index, marker in zip(np.flatnonzero(chosen), "os^Dv" * 10, strict=False):
            one = ds.isel(condition=index)
            label = f"{one['prior_sd']:g}" if second else f"{one['edges']:d} edges ({one['complexity']:.3f})"
            (line,) = ax.plot(ds["n"], one["probability"], marker=marker, markersize=3, label=label)
            margin = 2 * one["sd"] / np.sqrt(ds.attrs["trials"])
            band = one["probability"] - margin, one["probability"] + margin
            ax.fill_between(ds["n"], *band, color=line.get_color(), alpha=0.15, linewidth=0)
        legend = "Prior SD" if second else "Order (prior probability)"
        ax.legend(title=legend, loc="lower right", frameon=False, fontsize=9, title_fontsize=9)
        ax.set_title(title, fontsize=10)
        ax.set_xlabel("Sample size")
        ax.grid(axis="y", color="0.92")
    figure.axes[0].set(ylabel="Posterior probability of the true order", ylim=(None, 1))
    return figure
