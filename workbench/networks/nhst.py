"""Significance tests of every edge, followed by re-estimation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from workbench.networks.method import Fit, Method, check_testable, count_edges, interval_details
from workbench.stats.arrays import Floats, edge_indices, edge_matrix
from workbench.stats.corrections import CORRECTIONS, adjust
from workbench.stats.estimate import Estimate
from workbench.validate import check_choice, check_number, so_many_are


@dataclass(frozen=True)
class NHST(Method):
    """Keep the edges that are significant, and re-estimate them with the others held at zero.

    From Williams & Rodriguez, "Why Overfitting is Not (Usually) a Problem in Partial Correlation Networks".
    The weights are the re-estimated values; intervals and p-values come from the tests alone.

    Parameters
    ----------
    alpha : float
        The error rate. Choose it before you see the data.
    correction : {None, "bonferroni", "holm", "fdr"}
        With a correction, ``p_adjusted`` is compared with ``alpha``; ``p_value`` stays as it is.

    Examples
    --------
    >>> wb.NHST(0.05, "holm")
    NHST(alpha=0.05, correction='holm')
    """

    alpha: float = 0.10
    correction: str | None = None

    def __post_init__(self) -> None:
        self._set("alpha", check_number("alpha", self.alpha, 0, 1))
        check_choice("correction", self.correction, CORRECTIONS)

    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        check_testable(estimate, "significance tests")
        return _TestedFit(estimate, self)

    def describe(self, network: xr.Dataset) -> list[str]:
        p = network.sizes["node"]
        corrected = f"{self.correction} correction" if self.correction else "no correction"
        return [
            f"Of {p * (p - 1) // 2:,} pairs, {so_many_are(count_edges(network['present']))} significant at alpha = "
            f"{self.alpha:g}, with {corrected}. The others are not shown to be absent.",
            "Weights are re-estimated with the other edges at zero. Intervals and p-values belong to the "
            "partial correlations, not to the weights.",
        ]


class _TestedFit(Fit):
    def __init__(self, estimate: Estimate, method: NHST) -> None:
        self._z = np.arctanh(estimate.partial)
        self._z_se = np.sqrt(estimate.z_variance)
        self._correction = method.correction
        if method.correction:
            present = self._p_values()["p_adjusted"] < method.alpha
        else:  # folds need only the graph, and the critical value is cheaper than the p-values
            present = np.abs(self._z) > -ndtri(method.alpha / 2) * self._z_se
        super().__init__(estimate, present)

    def _p_values(self) -> dict[str, Floats]:
        edges = edge_indices(len(self._z))
        values = {"p_value": 2 * ndtr(-np.abs(self._z[edges]) / self._z_se[edges])}
        if self._correction:
            values["p_adjusted"] = adjust(values["p_value"], self._correction)
        return {name: edge_matrix(each, len(self._z), fill=1) for name, each in values.items()}

    def edge_details(self) -> dict[str, NDArray[Any]]:
        return interval_details(self._z, (self._z_se + self._z_se.T) / 2) | self._p_values()
