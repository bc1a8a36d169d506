"""How the Bayes factor of each edge depends on the prior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.networks.bayes import Bayes, check_prior_sd
from workbench.networks.network import STATUSES, Network, explore
from workbench.results.report import MOST_ROWS, Report
from workbench.results.result import Result, stamp
from workbench.samples.columns import as_list
from workbench.samples.sample import Sample
from workbench.stats.arrays import edge_indices
from workbench.validate import counted

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

USUAL_PRIOR_SDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_MOST_PRIOR_SDS = 50


def check_prior_sds(prior_sds: Any, *own: float) -> list[float]:
    """Sorted, and with the result's own prior SD among them."""
    given = as_list(USUAL_PRIOR_SDS if prior_sds is None else prior_sds)
    if not 0 < len(given) <= _MOST_PRIOR_SDS:
        raise WorkbenchError(f"prior_sds needs from 1 to {_MOST_PRIOR_SDS} numbers, such as [0.1, 0.25, 0.5].")
    return sorted({*map(check_prior_sd, given), *own})


class EdgeSensitivity(Result, kind="edge_sensitivity"):
    """A Bayesian network's edges across prior SDs.

    ``ds`` has, by ``prior_sd``, ``node`` and ``other``: ``log_bf``, ``present``, ``absent``, ``undecided`` and
    ``contrary``; and by ``node`` and ``other``, ``holds``: the status is the same under every prior.
    """

    @property
    def holds(self) -> bool:
        """Whether every edge keeps its status."""
        return bool(self.ds["holds"].all())

    def to_frame(self) -> pd.DataFrame:
        """One row for each pair of nodes and each prior SD."""
        ds, sds = self.ds, self.ds["prior_sd"].values
        first, second = edge_indices(ds.sizes["node"])
        return pd.DataFrame(
            {
                "node": ds["node"].values[first].repeat(len(sds)),
                "other": ds["node"].values[second].repeat(len(sds)),
                "prior_sd": np.tile(sds, len(first)),
                "log_bf": ds["log_bf"].values[:, first, second].T.ravel(),
                "status": np.array(STATUSES, dtype=object)[self._statuses().T.ravel()],
                "holds": ds["holds"].values[first, second].repeat(len(sds)),
            }
        )

    def _statuses(self) -> np.ndarray:
        """(prior SD, edge) positions in ``STATUSES``."""
        first, second = edge_indices(self.ds.sizes["node"])
        return np.argmax([self.ds[name].values[:, first, second] for name in STATUSES], axis=0)

    def plot(self) -> "Figure":
        """The number of edges of each status, and the Bayes factors of those near a threshold."""
        from workbench.plots.sensitivity import plot_edge_sensitivity

        return plot_edge_sensitivity(self.ds)

    def summary(self) -> Report:
        ds, statuses, sds = self.ds, self._statuses(), self.ds["prior_sd"].values.tolist()
        own, kept = statuses[sds.index(ds.attrs["prior_sd"])], (statuses == statuses[0]).all(axis=0)
        labels = pd.Index([f"{sd:g}" for sd in sds], name="prior SD")
        counts = pd.DataFrame([(statuses == i).sum(axis=1) for i in range(len(STATUSES))], STATUSES, labels)
        parts: list[str | pd.DataFrame] = [
            f"For prior SDs from {sds[0]:g} to {sds[-1]:g}, {kept[own == 0].sum():,} of the "
            f"{counted((own == 0).sum(), 'present edge')} stay present, and {kept[own == 1].sum():,} of the "
            f"{counted((own == 1).sum(), 'absent edge')} stay absent. A wider prior favours absence.",
            counts[counts.any(axis=1)],
        ]
        if len(shaky := np.flatnonzero((own == 0) & ~kept)):
            first, second = (ds["node"].values[side[shaky]] for side in edge_indices(ds.sizes["node"]))
            names = [f"{a}--{b}" for a, b in zip(first[:MOST_ROWS], second, strict=False)]
            more = f", and {len(shaky) - MOST_ROWS:,} more" * (len(shaky) > MOST_ROWS)
            parts.append(f"Present under some priors only: {', '.join(names)}{more}.")
        return Report(f"Sensitivity of the edges to the prior, n = {ds.attrs['n']:,}", parts, self.notes)


def edge_sensitivity(network: Network, prior_sds: Sequence[float] | None, sample: Sample | None) -> EdgeSensitivity:
    method = network.method
    if not isinstance(method, Bayes):
        raise WorkbenchError(f"{method!r} has no prior to vary. Fit the network with wb.Bayes().")
    sds, sample = check_prior_sds(prior_sds, method.prior_sd), network.fitted_sample(sample)
    seed, names = int(network.ds.attrs["seed"]), ["log_bf", *STATUSES]
    fits = [explore(sample, replace(method, prior_sd=sd), seed).ds[names] for sd in sds]
    stacks = {name: np.stack([fit[name].values for fit in fits]) for name in names}
    variables: dict[str, Any] = {name: (("prior_sd", "node", "other"), stack) for name, stack in stacks.items()}
    variables["holds"] = (
        ("node", "other"),
        np.all([stacks[name] == stacks[name][0] for name in STATUSES], axis=(0, 1)),
    )
    settings = {"prior_sd": method.prior_sd, "threshold": method.threshold, "alternative": method.alternative}
    attrs = stamp(method=repr(method), **settings, seed=seed, **sample.attrs)
    return EdgeSensitivity(xr.Dataset(variables, {**sample.coords, "other": sample.nodes, "prior_sd": sds}, attrs))
