"""How much of each node its neighbours explain."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import Unfittable
from workbench.networks.network import Network
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats
from workbench.stats.explained import explained_share, share_limit, variance_inflation
from workbench.stats.theil import ratio
from workbench.validate import counted

if TYPE_CHECKING:
    from workbench.plots.figure import Figure


class Predictability(Result, kind="predictability"):
    """``ds`` has, by ``node``: ``r2``, its 95% interval ``lower`` to ``upper``, and the number of ``neighbours``."""

    def to_frame(self) -> pd.DataFrame:
        return self.ds.to_dataframe().reset_index()[["node", "community", "label", *self.ds.data_vars]]

    def plot(self) -> "Figure":
        """Each R² with its interval. For rings on the network, use ``network.plot(predictability=True)``."""
        from workbench.plots.decomposition import plot_predictability

        return plot_predictability(self.ds)

    def summary(self) -> Report:
        attrs, r2 = self.ds.attrs, self.ds["r2"].values
        table = self.to_frame().set_index("node").rename_axis(None)[list(self.ds.data_vars)]
        parts: list[str | pd.DataFrame] = [
            f"{attrs['method']}. Neighbours explain {r2.mean():.0%} of a node's variance on average, from "
            f"{r2.min():.0%} to {r2.max():.0%}. The best explained, with 95% intervals:",
            table.nlargest(5, "r2"),
            "These are the rows that the network was fitted to. For new people, see r2 in wb.cross_validate.",
        ]
        return Report(f"Predictability of {counted(len(r2), 'node')}, n = {attrs['n']:,}", parts, self.notes)


def predictability(network: Network, sample: Sample | None = None) -> Predictability:
    """See ``Network.predictability``."""
    ds, notes = network.ds, network.notes
    r2 = explained_share(ds["correlation"].values, ds["precision"].values)
    neighbours = ds["present"].values.sum(axis=1)
    if sample is None and network.sample is None:
        lower = upper = np.full(len(r2), np.nan)
        notes.append("A saved network holds no rows. For the intervals, pass its data as sample=.")
    else:
        sample = network.fitted_sample(sample)
        inflation, n = _inflation(ds, sample), sample.estimate.n
        # The neighbours were picked from all the other nodes, so the lower limit allows for the luck of them all.
        lower = share_limit(r2, len(r2) - 1, n, inflation, 0.025)
        upper = np.maximum(share_limit(r2, np.maximum(neighbours, 1), n, inflation, 0.975), r2)
    variables = {"r2": r2, "lower": lower, "upper": upper, "neighbours": neighbours}
    attrs = stamp(**{key: ds.attrs[key] for key in ("method", "n", "data", "fingerprint")}, notes=notes)
    return Predictability(
        xr.Dataset({key: ("node", value) for key, value in variables.items()}, ds["node"].coords, attrs)
    )


def _inflation(ds: xr.Dataset, sample: Sample) -> Floats:
    """How far each R² varies beyond normal theory: by its own influence function, and at least as its edges do."""
    present = ds["present"].values
    inflation: Floats = np.ones(len(present))
    with suppress(Unfittable):  # with fewer rows than items, edges have no sampling variance to go by
        inflation = ratio(np.sum(sample.estimate.edge_variance * present, axis=1), present.sum(axis=1), 1)
    if sample.standard_errors == "normal":
        return inflation
    scores = sample.estimate.scale.standardise(sample.rows)
    return np.maximum(inflation, variance_inflation(ds["precision"].values, scores, sample.rows.units()))
