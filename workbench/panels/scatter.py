"""Actual against predicted answers, as SVG: matplotlib is too slow to answer a click."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.ticker import MaxNLocator

from workbench.plots.cloud import prediction_cloud
from workbench.plots.decomposition import series_style
from workbench.stats.arrays import Floats

_SIDE = 200


def scatter_markup(ds: xr.Dataset, predictions: pd.DataFrame) -> str:
    """One square for each method. ``ds`` is one node's error, and ``predictions`` its table."""
    cloud = prediction_cloud(ds, predictions["actual"].to_numpy(), predictions.drop(columns="actual").to_numpy().T)
    node, wording = ds["node"].item(), ds["label"].item()
    if not len(cloud.actual):
        return f"<p>None of the tested people answered {escape(node)}.</p>"
    everything = np.r_[cloud.actual, cloud.predicted.ravel()]
    margin = 0.04 * (np.ptp(everything) or 1)
    low, high = everything.min() - margin, everything.max() + margin

    def place(values: Any) -> Any:
        return np.round((values - low) / (high - low) * _SIDE, 1)

    def path(kind: str, x: Floats, y: Floats, joint: str = "L", look: str = "") -> str:
        points = map("{} {}".format, place(x).tolist(), (-place(y)).tolist())
        return f'<path class="wb-{kind}" d="M{joint.join(points)}h0" {look}/>'

    ticks = [tick for tick in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high]
    axes = (
        f'<path class="wb-axes" d="M0 {-_SIDE}V0H{_SIDE}"/><text x="{_SIDE / 2}" y="30">Predicted</text>'
        f'<text x="{_SIDE / 2}" y="-36" transform="rotate(-90)">Actual{" (jittered)" * cloud.jittered}</text>'
    ) + "".join(
        f'<text x="{place(tick)}" y="12">{tick:.4g}</text>'
        f'<text class="wb-left" x="-4" y="{-place(tick)}">{tick:.4g}</text>'
        for tick in ticks
    )
    squares = []
    for at, (method, line) in enumerate(zip(ds["method"].values.tolist(), cloud.lines, strict=True)):
        look = f'style="--colour: {series_style(at)["color"]}" stroke-opacity="{cloud.opacity:.2f}"'
        # A path is equally dark wherever it crosses itself, so the points are dealt among several.
        drawn = [
            path("points", cloud.predicted[at, start::8], cloud.actual[start::8], "h0M", look)
            for start in range(min(8, len(cloud.actual)))
        ]
        drawn += [path("perfect", cloud.perfect, cloud.perfect), "" if line is None else path("best", *line)]
        numbers = "MSE {:.3f}, U<sub>b</sub> {:.3f}, U<sub>v</sub> {:.3f}".format(
            *(ds[name].values[at] for name in ("mse", "u_b", "u_v"))
        )
        name = escape(f"{method}: actual against predicted answers to {node}")
        squares.append(
            f"<figure><figcaption><strong>{escape(method)}</strong><br>{numbers}</figcaption>"
            f'<svg role="img" aria-label="{name}" viewBox="-46 {-_SIDE - 6} {_SIDE + 56} {_SIDE + 46}">'
            f"{axes}{''.join(drawn)}</svg></figure>"
        )
    title = escape(node if wording == node else f"{node}: {wording}")
    key = "The dashed line is perfect prediction; the solid one fits best."
    return f'<div class="wb-scatter"><p><strong>{title}</strong><br>{key}</p>{"".join(squares)}</div>'
