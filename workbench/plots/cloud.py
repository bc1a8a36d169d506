"""What a plot of actual against predicted answers holds, for matplotlib and the browser alike."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from workbench.stats.arrays import Floats

_MOST_POINTS = 3000


@dataclass(frozen=True)
class Cloud:
    predicted: Floats  # by method and point
    actual: Floats
    jittered: bool
    opacity: float
    perfect: Floats  # the lowest and highest answer, if there is any
    lines: list[Floats | None]  # by method, the x and the y of the best line's ends


def prediction_cloud(ds: xr.Dataset, actual: Floats, predicted: Floats) -> Cloud:
    """``ds`` is one node's error. The lines use every answer, even where only some are drawn."""
    seen = ~np.isnan(actual)
    actual, predicted = actual[seen], predicted[:, seen]
    levels = np.unique(actual)
    spread = 0.18 * np.diff(levels).min() if 1 < len(levels) <= 12 else 0  # or ordinal answers hide each other
    rng = np.random.default_rng(0)
    shown = rng.permutation(len(actual))[:_MOST_POINTS]
    return Cloud(
        predicted[:, shown],
        actual[shown] + rng.uniform(-spread, spread, len(shown)),
        bool(spread),
        min(0.7, 12 / max(len(shown), 1) ** 0.5),
        levels[[0, -1]] if len(levels) else levels,
        [
            _best_line(values, actual) if edges else None
            for values, edges in zip(predicted, ds["edges"].values, strict=True)
        ],
    )


def _best_line(predicted: Floats, actual: Floats) -> Floats | None:
    if len(predicted) < 2 or not np.ptp(predicted):
        return None
    ends = np.array([predicted.min(), predicted.max()])
    return np.array([ends, np.polynomial.Polynomial.fit(predicted, actual, 1)(ends)])
