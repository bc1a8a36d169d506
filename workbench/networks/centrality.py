"""Which nodes are central, and which join the communities."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.sparse.csgraph import connected_components

from workbench.errors import WorkbenchError
from workbench.networks.arguments import check_flag
from workbench.networks.network import Network, check_network
from workbench.results.report import MOST_ROWS, Report
from workbench.results.result import Result, stamp
from workbench.samples.communities import community_notes, resolve_communities
from workbench.stats.arrays import Floats, Ints
from workbench.stats.indices import BRIDGE, bridge_indices, bridge_opportunities, centrality_indices
from workbench.stats.ranks import rank_spans
from workbench.validate import check_choice, counted

if TYPE_CHECKING:
    from workbench.networks.stability_result import Stability
    from workbench.plots.figure import Figure


class _NodeIndices(Result):
    prefix = ""  # of these indices' names in a stability result

    def _values(self, index: str, adjust: bool) -> Floats:
        check_choice("index", index, list(self.ds.data_vars))
        return self.ds[index].values / opportunities(self.ds, self.prefix + index, adjust)

    def to_frame(self, index: str = "strength", *, adjust: bool = False) -> pd.DataFrame:
        """One row for each node, ranked by ``index``. Tied nodes have the same ``rank``.

        ``adjust`` divides a bridge index by the number of nodes, or pairs, that the node could bridge.
        """
        columns = {str(name): self._values(str(name), adjust) for name in self.ds.data_vars}
        names = {name: self.ds[name].values for name in ("node", "community", "label")}
        table = pd.DataFrame({**names, "rank": rank_spans(self._values(index, adjust))[0], **columns})
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def plot(
        self,
        index: str = "strength",
        *,
        stability: "Stability | None" = None,
        adjust: bool = False,
        top: int = 3,
        most: int | None = 30,
        labels: bool = False,
    ) -> "Figure":
        """Draw the ranking.

        Parameters
        ----------
        index : str
            One of the variables of ``ds``, or ``"all"`` for each of them side by side.
        stability : Stability, optional
            From ``wb.stability`` of the same network. Adds each node's spread and ranks over the resamples.
        adjust : bool
            Adjust a bridge index for communities of unequal size.
        top : int
            With ``stability``, show how often each node is among this many.
        most : int or None
            Draw only this many of the highest nodes.
        labels : bool
            Name the nodes by their wording too.
        """
        from workbench.networks.stability_result import check_stability_of
        from workbench.plots.ranking import plot_ranking

        check_choice("index", index, [*self.ds.data_vars, "all"])
        labels = check_flag("labels", labels)
        if index == "all" and stability is not None:
            raise WorkbenchError(
                "Ranks over resamples are drawn for one index at a time. Name one, such as 'strength'."
            )
        shown = [str(name) for name in self.ds.data_vars] if index == "all" else [index]
        values = {self.prefix + name: ("node", self._values(name, adjust)) for name in shown}
        spread = None
        if stability is not None:
            spread = check_stability_of(self.ds, stability).rank_dataset(self.prefix + index, top, adjust)
        return plot_ranking(xr.Dataset(values, self.ds.coords), spread, adjust=adjust, most=most, labels=labels)

    def _report(self, title: str, meaning: str, whole: bool) -> Report:
        table = self.to_frame().drop(columns="label").set_index("node").rename_axis(None)
        if not table["community"].any():
            del table["community"]
        table["closeness"] = table["closeness"].map("{:#.3g}".format)
        table["betweenness"] = table["betweenness"].map("{:g}".format)
        parts: list[str | pd.DataFrame] = [f"{self.ds.attrs['method']}. {meaning}"]
        if table["strength"].any():
            shown = table if whole else table.head(MOST_ROWS)
            parts.append(shown.rename(columns=lambda name: name.removeprefix("expected_")))
            if len(table) > len(shown):
                parts.append(f"The other {len(table) - len(shown)} are in .to_frame().")
            hint = "" if whole else " wb.stability(network) shows how much these vary."
            parts.append(f"One borderline edge can change a rank.{hint}")
        else:
            parts.append(f"No edge {'joins two communities' if self.prefix else 'is selected'}: every index is 0.")
        return Report(f"{title} of {counted(len(table), 'node')}, n = {self.ds.attrs['n']:,}", parts, self.notes)


class Bridges(_NodeIndices, kind="bridges"):
    """By ``node``: ``strength``, ``expected_influence``, ``expected_influence_2``, ``betweenness``, ``closeness``."""

    prefix = BRIDGE

    def summary(self, *, whole: bool = False) -> Report:
        meaning = "Bridge strength is the sum of a node's absolute edges to other communities."
        if len(set(np.bincount(community_codes(self.ds)))) > 1:
            hint = "" if whole else "; .plot(adjust=True) allows for that"
            meaning += f" It favours the nodes of small communities{hint}."
        return self._report("Bridge indices", meaning, whole)


class Centrality(_NodeIndices, kind="centrality"):
    """By ``node``: ``strength``, ``expected_influence``, ``betweenness`` and ``closeness``."""

    def summary(self, *, whole: bool = False) -> Report:
        return self._report("Centrality", "Strength is the sum of a node's absolute edges.", whole)


def bridges(network: Network, communities: Any = None) -> Bridges:
    """How strongly each node joins its community to the others (Jones, Ma & McNally, 2021).

    Parameters
    ----------
    communities : mapping or Series, optional
        In place of the sample's own.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.bfi().replace(missing="drop"))
    >>> wb.bridges(network).to_frame()["node"].head(2).tolist()
    ['E5', 'N5']
    """
    coords = node_coords(network, communities)
    codes = community_codes(coords)
    if not codes.any():
        name = str(coords["community"].values[0])
        cause = f"every node is in {name!r}" if name else "this network has none"
        raise WorkbenchError(
            f"Bridges join communities, and {cause}. Give two or more, such as "
            'communities={"Depression": ["PHQ1", "PHQ2"], "Anxiety": ["GAD1"]}, to wb.Sample or to wb.bridges.'
        )
    weights = network.ds["weight"].values
    notes = [*community_notes(communities)]
    if (weights < 0).any():
        notes.append("Bridge betweenness and closeness follow positive edges only.")
    if connected_components(weights > 0)[0] > 1:
        notes.append("Some nodes cannot reach each other. Bridge closeness counts only the nodes that are reached.")
    return Bridges(_dataset(network, bridge_indices(weights[None], codes), coords, notes))


def centrality(network: Network) -> Centrality:
    """Each node's strength, expected influence, betweenness and closeness.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.bfi().replace(missing="drop"))
    >>> wb.centrality(network).to_frame()["node"].head(2).tolist()
    ['C4', 'N1']
    """
    coords, weights = node_coords(network), network.ds["weight"].values
    notes = []
    if connected_components(weights != 0)[0] > 1:
        notes.append("Some nodes cannot reach each other. Closeness is scaled down by the share that is reached.")
    return Centrality(_dataset(network, centrality_indices(weights[None]), coords, notes))


def node_coords(network: Network, communities: Any = None) -> xr.Dataset:
    """The network's nodes with their labels, and with its own communities or the given ones."""
    coords = xr.Dataset(coords=check_network(network).ds["node"].coords)
    if communities is None:
        return coords
    members = resolve_communities(communities, network.nodes, network.nodes)
    owner = {node: name for name, nodes in members.items() for node in nodes}
    return coords.assign_coords(community=("node", [owner.get(node, "") for node in network.nodes]))


def community_codes(ds: xr.Dataset) -> Ints:
    return np.unique(ds["community"].values, return_inverse=True)[1]


def opportunities(ds: xr.Dataset, index: str, adjust: bool) -> Floats:
    """What each node's ``index`` (named as in a stability result) is divided by."""
    if not check_flag("adjust", adjust):
        return np.ones(ds.sizes["node"])
    if not index.startswith(BRIDGE):
        raise WorkbenchError("Only bridge indices are adjusted for the size of communities. Leave out adjust=True.")
    return bridge_opportunities(index.removeprefix(BRIDGE), community_codes(ds))


def origin(network: Network) -> dict[str, Any]:
    """The attributes that say which network a result came from."""
    return {name: network.ds.attrs[name] for name in ("method", "n", "data", "standard_errors", "fingerprint")}


def _dataset(network: Network, indices: dict[str, Floats], coords: xr.Dataset, notes: list[str]) -> xr.Dataset:
    variables = {name: ("node", values[0]) for name, values in indices.items()}
    return xr.Dataset(variables, coords.coords, stamp(**origin(network), notes=[*network.notes, *notes]))
