"""The graphical lasso, tuned by the extended BIC."""

from dataclasses import dataclass

import xarray as xr

from workbench.networks.method import Fit, Method, ShrunkenFit, count_edges
from workbench.stats.estimate import Estimate
from workbench.stats.glasso import select_glasso
from workbench.validate import check_number, so_many_are


@dataclass(frozen=True)
class Glasso(Method):
    """The graphical lasso with the penalty that minimises the extended BIC, as in qgraph's ``EBICglasso``.

    It also runs with fewer rows than items. It gives no p-values or intervals. The network's attributes hold
    the chosen ``penalty``, its place on the grid (``penalty_index``, 0 to 99) and its ``ebic``.

    Parameters
    ----------
    gamma : float
        How much the criterion prefers few edges. 0 gives the ordinary BIC.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.bfi().replace(missing="drop"), wb.Glasso())
    >>> round(network.ds.attrs["penalty"], 4), int(network.ds.present.sum()) // 2
    (0.0366, 158)
    """

    gamma: float = 0.5

    def __post_init__(self) -> None:
        self._set("gamma", check_number("gamma", self.gamma, 0, closed=True))

    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        chosen = select_glasso(estimate.correlation, estimate.n, self.gamma)
        return ShrunkenFit(
            estimate, chosen.precision, penalty=chosen.penalty, penalty_index=chosen.index, ebic=chosen.ebic
        )

    def describe(self, network: xr.Dataset) -> list[str]:
        p, edges = network.sizes["node"], count_edges(network["present"])
        lines = [
            f"Of {p * (p - 1) // 2:,} pairs, {so_many_are(edges)} kept at the penalty with the lowest extended BIC, "
            f"{network.attrs['penalty']:.3g}. The others are not shown to be absent.",
            "There are no p-values or intervals: the penalty shrinks the weights and the data chose the edges, so "
            "the usual ones would not hold. For those, use wb.Bayes() or wb.NHST().",
        ]
        if network.attrs["penalty_index"] == 0:
            lines.append("This is the smallest penalty on the grid, so expect false edges among the weak ones.")
        return lines
