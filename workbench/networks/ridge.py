"""Shrinkage of the correlations toward zero."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from workbench.networks.method import Fit, Method, ShrunkenFit
from workbench.stats.arrays import edge_indices, identity, invert
from workbench.stats.estimate import Estimate


@dataclass(frozen=True)
class Ridge(Method):
    """Shrink every correlation toward zero, by the share that Schäfer and Strimmer (2005) derive from the data.

    It also runs with fewer rows than items. It selects no edges, and gives no p-values or intervals. The
    network's attributes hold the ``shrinkage``, from 0 to 1.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.bfi().replace(missing="drop"), wb.Ridge())
    >>> round(network.ds.attrs["shrinkage"], 4)
    0.0107
    """

    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        edges = edge_indices(estimate.p)
        noise, signal = estimate.correlation_variance()[edges].sum(), np.sum(estimate.correlation[edges] ** 2)
        shrinkage = float(max(noise, 0) / signal) if noise < signal else 1.0
        shrunken = (1 - shrinkage) * estimate.correlation + shrinkage * identity(estimate.p)
        return ShrunkenFit(estimate, invert(shrunken), shrinkage=shrinkage)

    def describe(self, network: xr.Dataset) -> list[str]:
        return [
            f"Every correlation is shrunk toward zero by {network.attrs['shrinkage']:.1%}. No edge is selected or "
            "ruled out.",
            "There are no p-values or intervals: shrinkage biases the weights, so the usual ones would not hold. "
            "For those, use wb.Bayes() or wb.NHST().",
        ]
