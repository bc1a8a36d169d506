"""The result of ``stability``: tables, tests and figures from the stored resamples."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.networks.centrality import opportunities
from workbench.results.report import Report
from workbench.results.result import Result
from workbench.samples.columns import as_list
from workbench.stats.arrays import Floats, edge_indices
from workbench.stats.ranks import rank_quantile, rank_shares, rank_spans
from workbench.stats.resampled import crossing_p_value, middle
from workbench.validate import check_choice, check_integer, counted, unknown

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

EDGE = "edge"
MOST_COMPARED = 40  # edges, unless the user names them


class Stability(Result, kind="stability"):
    """How a network varies over resamples. For a network with selected edges, the ranges are not confidence intervals.

    ``ds`` has, by ``node`` and ``other``: ``weight``, its range ``lower`` to ``upper``, ``inclusion`` and
    ``replication_chance``, whose mean is ``replication``. By ``index`` and ``node``: ``value``, and
    ``rank_share`` of each ``rank``. By ``statistic`` (the indices, and ``"edge"``): ``cs``, and the
    ``case_correlation`` behind it. ``edge_draws`` and ``node_draws`` hold the resamples.

    An ``index`` is a variable of ``wb.centrality``, or one of ``wb.bridges`` with ``"bridge_"`` before it.
    The default is ``"bridge_strength"``, or ``"strength"`` if there are no communities.
    """

    def to_frame(self) -> pd.DataFrame:
        """One row for each pair of nodes."""
        nodes = self.ds["node"].values
        first, second = edge_indices(len(nodes))
        names = ("weight", "lower", "upper", "inclusion", "replication_chance")
        numbers = {name: self.ds[name].values[first, second] for name in names}
        return pd.DataFrame({"node": nodes[first], "other": nodes[second], **numbers})

    def ranks(self, index: str | None = None, top: int = 3, *, adjust: bool = False) -> pd.DataFrame:
        """One row for each node: its value and rank, the middle 95% of each, and how often it leads.

        ``first`` and ``top`` are the shares of resamples in which it is first, and among the ``top`` highest.
        ``adjust`` allows for communities of unequal size.
        """
        table = self.rank_dataset(index, top, adjust).drop_dims("rank").to_dataframe().reset_index()
        names = ["node", "community", "label"]
        table = table[[*names, *table.columns.drop(names)]].rename(columns={"place": "rank"})
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def rank_dataset(self, index: str | None = None, top: int = 3, adjust: bool = False) -> xr.Dataset:
        """The columns of ``ranks`` by ``node``, with the ``share`` of each ``rank``."""
        index, top = self._index(index), check_integer("top", top)
        values, draws = self._node_draws(index, adjust)
        shares = rank_shares(draws)
        lower, upper = middle(draws)
        columns = {"value": values, "lower": lower, "upper": upper, "place": rank_spans(values)[0]}
        for name, probability in {"median_rank": 0.5, "best_rank": 0.025, "worst_rank": 0.975}.items():
            columns[name] = rank_quantile(shares, probability)
        columns |= {"first": shares[:, 0], "top": np.minimum(shares[:, :top].sum(1), 1)}
        variables = {name: ("node", column) for name, column in columns.items()} | {"share": (("node", "rank"), shares)}
        return xr.Dataset(variables, self.ds["node"].coords, {"index": index, "top": top})

    def difference(self, a: str, b: str, index: str | None = None, *, adjust: bool = False) -> pd.Series:
        """Test whether two edges, such as ``"A1--A2"``, differ in weight, or two nodes in ``index``."""
        if index is None and "--" in str(a) and a not in self.ds["node"].values.tolist():
            index = EDGE
        return self.differences(index, [a, b], adjust=adjust).drop(columns=["a", "b"]).iloc[0].rename(f"{a} - {b}")

    def differences(
        self, index: str | None = None, among: Sequence[str] | None = None, *, adjust: bool = False
    ) -> pd.DataFrame:
        """Test every pair of nodes or, with ``index="edge"``, of the 40 strongest edges; or of those named.

        Each row has the ``difference`` a − b, its middle 95% and a ``p_value``, not corrected for multiple tests.
        """
        names, values, draws = self._compared(index, among, adjust)
        tests = [np.empty((3, 0))]
        for i in range(len(names) - 1):
            gaps = draws[:, [i]] - draws[:, i + 1 :]
            tests.append(np.vstack([middle(gaps), crossing_p_value(gaps)]))
        a, b = edge_indices(len(names))
        columns = dict(zip(("lower", "upper", "p_value"), np.hstack(tests), strict=True))
        return pd.DataFrame({"a": names[a], "b": names[b], "difference": values[a] - values[b], **columns})

    def plot(
        self,
        show: str = "edges",
        index: str | None = None,
        *,
        top: int = 3,
        adjust: bool = False,
        most: int | None = 40,
    ) -> "Figure":
        """Draw one view of the resamples.

        Parameters
        ----------
        show : {"edges", "ranks", "cs", "differences"}
        index : str, optional
            For ``"ranks"`` and ``"differences"``; the latter also takes ``"edge"``.
        most : int or None
            Name only this many of the strongest edges or highest nodes.
        """
        from workbench.plots import stability as plots
        from workbench.plots.ranking import plot_ranking

        check_choice("show", show, ("edges", "ranks", "cs", "differences"))
        most = None if most is None else check_integer("most", most)
        if show == "edges":
            return plots.plot_edges(self.ds, most)
        if show == "cs":
            if not self.ds.sizes["subsample"]:
                raise WorkbenchError("This run dropped no cases. Run wb.stability again without subsamples=0.")
            return plots.plot_case_dropping(self.ds)
        if show == "ranks":
            spread = self.rank_dataset(index, top, adjust)
            values = spread[["value"]].rename(value=spread.attrs["index"])
            return plot_ranking(values, spread, adjust=adjust, most=most, labels=False)
        among = self._compared(index, None, adjust)[0][:most].tolist()
        if len(among) < 2:
            raise WorkbenchError("There are fewer than two selected edges or nodes to compare.")
        table = self.differences(index, among, adjust=adjust)
        return plots.plot_differences(among, table["p_value"].to_numpy(), self._index(index, EDGE))

    def summary(self, *, whole: bool = False) -> Report:
        attrs, edges = self.ds.attrs, self.to_frame().query("weight != 0")
        drawn = attrs["resampled"] if attrs["resampled"] == "Wishart draws" else f"resamples of {attrs['resampled']}"
        parts: list[str | pd.DataFrame] = [f"{attrs['method']}, refitted to {attrs['resamples']:,} {drawn}."]
        if len(edges):
            parts.append(
                f"Of {counted(len(edges), 'edge')}, {(edges['inclusion'] >= 0.95).sum():,} are selected in at least "
                f"95% of them. A new sample of this size would find about {float(self.ds['replication']):.0%} of "
                "the edges again, with the same sign."
            )
            ranks = self.ranks().set_index("node").rename_axis(None).rename(columns={"top": "top 3"})
            nodes, shown = ("The nodes by", ranks) if whole else ("The highest nodes in", ranks.head(5))
            parts += [
                f"{nodes} {self._index(None).replace('_', ' ')}. The ranges hold the middle 95% of the "
                "resamples. They show variation, and are not confidence intervals.",
                shown[["value", "lower", "upper", "best_rank", "worst_rank", "first", "top 3"]],
            ]
            if (ranks["lower"] > ranks["value"]).any():
                parts.append("Some ranges lie above their values: resamples add noise, and so select more edges.")
        else:
            parts.append("The network has no edges, so there is nothing to find again and no order of nodes.")
        cs = self.ds["cs"].to_series().dropna().rename_axis(None)
        if len(cs):
            verdict = np.select([cs >= 0.5, cs >= 0.25], ["stable", "fair"], "do not interpret")
            parts += [
                "CS is the share of cases that can be dropped while 95% of subsamples still correlate 0.7 with the "
                "original. It should reach 0.25, and preferably 0.5; 0.75 is the most that is tried.",
                pd.DataFrame({"CS": cs.map("{:.2f}".format), "order": verdict}),
            ]
        title = f"Stability of a network of {counted(self.ds.sizes['node'], 'node')}, n = {attrs['n']:,}"
        return Report(title, parts, self.notes)

    def _index(self, index: str | None, *others: str) -> str:
        known = self.ds["index"].values.tolist()
        if index is None:
            return known[0]
        if str(index).startswith("bridge") and not known[0].startswith("bridge"):
            raise WorkbenchError("This run has no bridge indices. Give wb.stability two or more communities=.")
        check_choice("index", index, [*known, *others])
        return index

    def _node_draws(self, index: str, adjust: bool) -> tuple[Floats, Floats]:
        one, divisor = self.ds[["value", "node_draws"]].sel(index=index), opportunities(self.ds, index, adjust)
        return one["value"].values / divisor, one["node_draws"].values / divisor

    def _compared(
        self, index: str | None, among: Sequence[str] | None, adjust: bool
    ) -> tuple[np.ndarray, Floats, Floats]:
        """The names, values and draws of the chosen nodes or edges; by default from the highest down."""
        index = self._index(index, EDGE)
        if index == EDGE:
            if adjust:
                raise WorkbenchError("Edges are not adjusted for the size of communities. Leave out adjust=True.")
            table = self.to_frame()
            names = (table["node"] + "--" + table["other"]).to_numpy()
            values, draws = table["weight"].to_numpy(), self.ds["edge_draws"].values
            places = dict(zip(table["other"] + "--" + table["node"], table.index, strict=True))
            chosen = np.argsort(-np.abs(values), kind="stable")[: min(MOST_COMPARED, np.count_nonzero(values))]
        else:
            names, places = self.ds["node"].values, {}
            values, draws = self._node_draws(index, adjust)
            chosen = np.arange(len(names))
        chosen = chosen[np.argsort(-values[chosen], kind="stable")]
        if among is not None:
            places |= {name: place for place, name in enumerate(names.tolist())}
            wanted = [str(name) for name in as_list(among)]
            for name in wanted:
                if name not in places:
                    raise unknown(EDGE if index == EDGE else "node", name, names.tolist())
            chosen = np.array([places[name] for name in wanted], dtype=int)
        return names[chosen], values[chosen], draws[:, chosen]


def check_stability_of(indices: xr.Dataset, stability: object) -> Stability:
    """Refuse resamples of another network than the one behind ``indices``."""
    if not isinstance(stability, Stability):
        raise WorkbenchError(f"stability must be the result of wb.stability(network), not {stability!r:.40}.")
    if any(indices.attrs[name] != stability.ds.attrs[name] for name in ("method", "data", "fingerprint")):
        raise WorkbenchError("These resamples are of another sample or method. Run wb.stability on this network.")
    if "expected_influence_2" in indices and (indices["community"].values != stability.ds["community"].values).any():
        raise WorkbenchError("These resamples have other communities. Give wb.stability the same communities=.")
    return stability
