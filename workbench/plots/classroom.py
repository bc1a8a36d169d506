"""A class's results in a lab."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from workbench.plots.figure import MUTED, SERIES, Figure, new_figure


def plot_class(ds: xr.Dataset, landmark: Sequence[Any] | None, logarithmic: bool) -> Figure:
    """``landmark`` is the height and the name of a line to judge the values by."""
    values, steps = ds["value"].values, np.arange(ds.sizes["step"])
    figure, ax = new_figure(7, 4.2)
    students = ax.plot(steps, values.T, "o-", color=SERIES[0], alpha=0.35, linewidth=1, markersize=4)
    students[0].set_label(f"each student ({len(values)})")
    ax.plot(steps, np.median(values, axis=0), "D-", color=SERIES[1], linewidth=2.5, label="median")
    if landmark:
        ax.axhline(landmark[0], color=MUTED, linestyle="--", linewidth=1, label=landmark[1])
    ax.set_xticks(steps, ds["step"].values)
    ax.set(xlim=(-0.4, steps[-1] + 0.4), ylabel=ds.attrs["quantity"], yscale="log" if logarithmic else "linear")
    ax.set_title(ds.attrs["title"], loc="left")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
