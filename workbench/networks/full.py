"""The network with every edge."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from workbench.networks.method import Fit, Method, check_testable
from workbench.stats.estimate import Estimate


@dataclass(frozen=True)
class Full(Method):
    """Keep every partial correlation. Its predictions are those of least squares.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.phq9(), wb.Full())
    >>> network.to_networkx().number_of_edges()
    36
    """

    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        check_testable(estimate, "the full network")
        fit = Fit(estimate, ~np.eye(estimate.p, dtype=bool))
        fit.precision = estimate.precision
        return fit

    def describe(self, network: xr.Dataset) -> list[str]:
        return ["Every pair keeps its partial correlation. For tests and intervals, use wb.Bayes() or wb.NHST()."]
