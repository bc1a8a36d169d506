"""Detecting communities in a network."""

import json
import random
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.networks.network import STATUSES, Network, check_network
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.communities import Detected
from workbench.validate import DEFAULT_SEED, check_number, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_RUNS = 10  # the Louvain method is greedy, so the best of several runs is kept


class DetectedCommunities(Result, Detected, kind="communities"):
    """Each community's items, as a mapping that ``communities=`` takes.

    ``ds`` has the ``community`` of each ``node``, the ``modularity``, and the network's edges for the plot.
    """

    @property
    def members(self) -> dict[str, list[str]]:
        nodes, owners = self.ds["node"].values, self.ds["community"].values
        return {name: nodes[owners == name].tolist() for name in json.loads(self.ds.attrs["communities"])}

    @property
    def origin(self) -> str:
        attrs = self.ds.attrs
        return (
            f"The communities were detected in the data, not chosen beforehand (Louvain method, seed {attrs['seed']}, "
            f"on a {attrs['method']} network of n = {attrs['n']:,})."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row for each node."""
        return pd.DataFrame({name: self.ds[name].values for name in ("node", "community", "label")})

    def plot(self, **options: Any) -> "Figure":
        """Draw the network, coloured by these communities."""
        from workbench.plots.network import plot_network

        return plot_network(self.ds, **options)

    def summary(self) -> Report:
        members = self.members
        parts = [f"{self.origin} Modularity: {float(self.ds['modularity']):.2f}."]
        parts += [f"{name}: {', '.join(items)}" for name, items in members.items()]
        if any(len(items) == 1 for items in members.values()):
            parts.append("A node with no selected edge is a community of its own.")
        title = f"{len(members):,} detected {'community' if len(members) == 1 else 'communities'}"
        return Report(title, parts, self.notes)


def detect_communities(network: Network, seed: int = DEFAULT_SEED, resolution: float = 1) -> DetectedCommunities:
    """Find groups of nodes that are joined more strongly to each other than to the rest.

    The Louvain method (Blondel et al., 2008) runs on the absolute weights of the selected edges, so that the
    keying of an item does not matter. Detect on the exploration sample, never on the rows kept for confirmation.

    Parameters
    ----------
    resolution : float
        Above 1 for more and smaller communities; below 1 for fewer.

    Examples
    --------
    >>> bfi = wb.datasets.bfi()
    >>> detected = wb.detect_communities(wb.explore(bfi))
    >>> detected["Detected 1"]
    ['A1', 'A2', 'A3', 'A4', 'A5']
    >>> len(bfi.replace(communities=detected).communities)
    5
    """
    import networkx as nx

    ds, seed = check_network(network).ds, check_seed(seed)
    resolution = check_number("resolution", resolution, 0)
    order = np.argsort(ds["node"].values)  # so that the order of the columns changes nothing
    graph = nx.from_numpy_array(np.abs(ds["weight"].values * ds["present"].values)[np.ix_(order, order)])
    best, modularity = [{node} for node in graph], 0.0
    if graph.number_of_edges():
        rng = random.Random(seed)
        runs = [nx.community.louvain_communities(graph, resolution=resolution, seed=rng) for _ in range(_RUNS)]
        best = max(runs, key=lambda run: round(nx.community.modularity(graph, run, resolution=resolution), 10))
        modularity = nx.community.modularity(graph, best)
    groups = sorted(sorted(order[list(group)].tolist()) for group in best)
    names = [f"Detected {k + 1}" for k in range(len(groups))]
    owner = {node: name for name, group in zip(names, groups, strict=True) for node in group}
    found = ds[["weight", "correlation", *(name for name in STATUSES if name in ds)]].assign(modularity=modularity)
    found = found.assign_coords(community=("node", [owner[node] for node in range(len(order))])).copy(deep=True)
    found.attrs = ds.attrs | stamp(seed=seed, resolution=resolution, communities=names)
    return DetectedCommunities(found)
