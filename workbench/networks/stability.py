"""How far a network can be trusted: one run of resamples that serves every statistic."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.networks.centrality import community_codes, node_coords, origin
from workbench.networks.network import Network
from workbench.networks.resampling import Refitter
from workbench.networks.stability_result import EDGE, Stability
from workbench.results.result import stamp
from workbench.samples.communities import community_notes
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats, edge_indices, edge_matrix
from workbench.stats.ranks import rank_shares
from workbench.stats.replication import edge_scores, replication_chances
from workbench.stats.resampled import DROPS, cs_coefficient, middle
from workbench.validate import DEFAULT_SEED, check_integer, check_seed, counted

MOST_STORED = 100_000_000  # edge weights and indices, of four bytes each


def stability(
    network: Network,
    resamples: int = 1000,
    seed: int = DEFAULT_SEED,
    *,
    subsamples: int | None = None,
    communities: Any = None,
    sample: Sample | pd.DataFrame | None = None,
    n_jobs: int = 1,
    progress: bool = True,
) -> Stability:
    """Refit the network's own method to resamples, and see how much its edges and ranks vary.

    Rows are resampled, or whole clusters if the sample has them. A matrix gets Wishart draws.

    Parameters
    ----------
    resamples : int
        The number of bootstrap resamples.
    subsamples : int, optional
        The number of subsamples at each of the ten shares of dropped cases, for the CS coefficients.
        By default a twentieth of ``resamples``; 0 leaves the coefficients out.
    communities : mapping or Series, optional
        In place of the sample's own.
    sample : Sample, optional
        The data, if the network was loaded from a file.
    n_jobs : int
        The number of cores, or -1 for all. The numbers do not depend on it.

    Examples
    --------
    >>> result = wb.stability(wb.explore(wb.datasets.phq9()), resamples=100)
    >>> float(result.ds.cs.loc["strength"])
    0.75
    """
    coords = node_coords(network, communities)
    sample, seed = network.fitted_sample(sample), check_seed(seed)
    refitter = Refitter(sample, network.method, network.ds["weight"].values, community_codes(coords))
    p, indices = len(network.nodes), list(refitter.indices)
    most = MOST_STORED // (p * (p - 1) // 2 + p * len(indices))
    resamples = check_integer(f"resamples, for {p} nodes,", resamples, 1, most)
    subsamples = math.ceil(resamples / 20) if subsamples is None else check_integer("subsamples", subsamples, 0, most)
    run = _Run(refitter, resamples, subsamples, seed, n_jobs, progress)

    weights = refitter.weights[edge_indices(p)]
    chances = replication_chances(edge_scores(sample.estimate), weights, run.edges)
    lower, upper = middle(run.edges)
    by_edge = {"weight": weights, "lower": lower, "upper": upper, "inclusion": (run.edges != 0).mean(0)}
    original = np.stack(list(refitter.indices.values()))
    # An index that is the same for every node has no order to lose.
    defined = (np.r_[np.ptp(original, axis=1), np.ptp(weights)] > 0) & (subsamples > 0)
    cs = np.where(defined, cs_coefficient(run.correlations) if subsamples else 0, np.nan)
    compressed = {"zlib": True, "complevel": 1}
    variables: dict[str, Any] = {name: (("node", "other"), edge_matrix(values, p)) for name, values in by_edge.items()}
    variables |= {
        "replication_chance": (("node", "other"), edge_matrix(chances, p, np.nan)),
        "replication": chances[weights != 0].mean() if weights.any() else np.nan,
        "value": (("index", "node"), original),
        "rank_share": (("index", "node", "rank"), np.stack([rank_shares(x) for x in run.nodes.swapaxes(0, 1)])),
        "cs": ("statistic", cs),
        "case_correlation": (("subsample", "drop", "statistic"), run.correlations),
        "edge_draws": xr.Variable(("resample", "pair"), run.edges, encoding=compressed),
        "node_draws": xr.Variable(("resample", "index", "node"), run.nodes, encoding=compressed),
    }
    dims = {"index": indices, "statistic": [*indices, EDGE], "rank": np.arange(1, p + 1), "drop": DROPS}
    attrs = stamp(
        **origin(network),
        seed=seed,
        resamples=resamples,
        resampled="Wishart draws" if not sample.has_rows else "rows" if sample.rows.clusters is None else "clusters",
        **run.counts,
        notes=[*network.notes, *community_notes(communities), *run.notes()],
    )
    return Stability(xr.Dataset(variables, {**coords.coords, "other": network.nodes, **dims}, attrs))


class _Run:
    """The draws of the bootstrap and the correlations of case-dropping, with a count of what went wrong."""

    def __init__(
        self, refitter: Refitter, resamples: int, subsamples: int, seed: int, n_jobs: int, progress: bool
    ) -> None:
        p, indices = len(refitter.weights), len(refitter.indices)
        edges: Floats = np.empty((resamples, p * (p - 1) // 2), np.float32)
        nodes: Floats = np.empty((resamples, indices, p), np.float32)
        self.correlations = np.full((subsamples, len(DROPS), indices + 1), np.nan)
        self.counts = dict.fromkeys(["failed", "empty", "subsamples_failed", "subsamples_empty"], 0)
        self._reasons: dict[str, Counter[str]] = {"": Counter(), "subsamples_": Counter()}
        batches = refitter.batches({0.0: resamples} | dict.fromkeys(DROPS.tolist(), subsamples), seed)
        outcomes = jobs.run(refitter, batches, label="Resampling", n_jobs=n_jobs, progress=progress)
        fitted = 0
        for batch, refits in zip(batches, outcomes, strict=True):
            kind = "subsamples_" if batch.drop else ""
            self.counts[kind + "failed"] += len(refits.failures)
            self.counts[kind + "empty"] += int(refits.empty.sum())
            self._reasons[kind].update(refits.failures)
            size = len(refits.empty)
            if batch.drop:
                self.correlations[batch.start : batch.start + size, DROPS.searchsorted(batch.drop)] = (
                    refits.correlations
                )
            else:
                edges[fitted : fitted + size], nodes[fitted : fitted + size] = refits.edges, refits.nodes
                fitted += size
        if not fitted:
            raise WorkbenchError(f"No resample could be fitted. {self._reason('')}")
        self.edges, self.nodes = edges[:fitted], nodes[:fitted]

    def _reason(self, kind: str) -> str:
        return self._reasons[kind].most_common(1)[0][0]

    def notes(self) -> list[str]:
        fates = {
            "failed": ("resample", "could not be fitted, and the figures describe only the rest."),
            "empty": ("resample", "had no edges: every node ties there."),
            "subsamples_failed": ("case-dropping subsample", "could not be fitted, which counts as unstable."),
            "subsamples_empty": ("case-dropping subsample", "had no edges, which counts as unstable."),
        }
        notes = [
            f"{counted(self.counts[name], noun)} {fate}"
            + (f" The usual cause: {self._reason(name.removesuffix('failed'))}" if name.endswith("failed") else "")
            for name, (noun, fate) in fates.items()
            if self.counts[name]
        ]
        if 0 < len(self.correlations) < 50:
            each = counted(len(self.correlations), "subsample")
            notes.append(f"With {each} at each share of dropped cases, CS is rough. Report it with 50 or more.")
        return notes
