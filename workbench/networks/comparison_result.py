"""The result of ``compare``."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.results.report import MOST_ROWS, MOST_ROWS_IN_FULL, Report
from workbench.results.result import Result
from workbench.stats.arrays import edge_indices
from workbench.validate import check_choice, check_integer, counted

if TYPE_CHECKING:
    from workbench.plots.figure import Figure
    from workbench.plots.layout import Layout

STATUSES = ("different", "equal", "undecided")


class Comparison(Result, kind="comparison"):
    """Differences between the networks of groups.

    Each ``contrast`` is its ``first`` group less its ``second``. ``ds`` has, by ``contrast``, ``node`` and
    ``other``: the ``difference`` in partial correlation, its 95% interval ``lower`` to ``upper``, and ``log_bf``
    (different against equal); with permutations, ``p_value`` and ``p_adjusted``. ``log_bf_any`` tests an edge
    across all groups at once. By ``group``: ``partial``, ``weight``, ``present``, ``n`` and ``global_strength``.
    """

    def to_frame(self) -> pd.DataFrame:
        """One row for each edge in each pair of groups."""
        nodes, contrasts = self.ds["node"].values, self.ds.sizes["contrast"]
        a, b = edge_indices(len(nodes))
        columns = {name: np.repeat(self.ds[name].values, len(a)) for name in ("first", "second")}
        columns |= {"node": np.tile(nodes[a], contrasts), "other": np.tile(nodes[b], contrasts)}
        columns["status"] = self._status(self.ds["log_bf"].values[:, a, b].ravel())
        for name in ("first", "second"):
            columns[f"partial_{name}"] = self.ds["partial"].loc[self.ds[name].values].values[:, a, b].ravel()
        numbers = ("difference", "lower", "upper", "log_bf", "p_value", "p_adjusted")
        return pd.DataFrame(
            columns | {name: self.ds[name].values[:, a, b].ravel() for name in numbers if name in self.ds}
        )

    def overall(self) -> pd.DataFrame:
        """One row for each pair of groups: how many edges differ or are equal, and the tests of whole networks."""
        ds = self.ds
        a, b = edge_indices(ds.sizes["node"])
        status = self._status(ds["log_bf"].values[:, a, b])
        columns = {name: (status == name).sum(1) for name in STATUSES}
        strength = ds["global_strength"]
        columns["largest_difference"] = np.abs(ds["difference"].values).max((1, 2))
        columns |= {name: ds[name].values for name in ("largest_score", "largest_p") if name in ds}
        columns["strength_difference"] = (
            strength.loc[ds["first"].values].values - strength.loc[ds["second"].values].values
        )
        columns |= {name: ds[name].values for name in ("strength_p",) if name in ds}
        return pd.DataFrame(columns, index=pd.Index(ds["contrast"].values, name="contrast"))

    def plot(
        self,
        show: str = "networks",
        *,
        most: int | None = 25,
        layout: "Layout | None" = None,
        edge_scale: float | None = None,
        highlight: str | None = None,
    ) -> "Figure":
        """Draw the comparison.

        Parameters
        ----------
        show : {"networks", "differences"}
            The networks side by side, with one layout and one edge scale; or the differences with their intervals.
        most : int or None
            For ``"differences"``, the number of edges. Those with most evidence of a difference come first.
        layout, edge_scale, highlight : optional
            For ``"networks"``, as for one network.
        """
        from workbench.plots import comparison as plots

        check_choice("show", show, ("networks", "differences"))
        if show == "networks":
            return plots.plot_groups(self.ds, layout, edge_scale, highlight)
        return plots.plot_group_differences(self.ds, None if most is None else check_integer("most", most))

    def summary(self, *, whole: bool = False) -> Report:
        ds, attrs = self.ds, self.ds.attrs
        edges = edge_indices(ds.sizes["node"])
        several = ds.sizes["group"] > 2
        different, equal, undecided = ((self._status(ds["log_bf_any"].values[edges]) == s).sum() for s in STATUSES)
        groups = {
            "n": ds["n"],
            "edges": ds["present"].sum(["node", "other"]) // 2,
            "global strength": ds["global_strength"],
        }
        parts: list[str | pd.DataFrame] = [
            f"{attrs['data']}. Networks by {attrs['method']}.",
            pd.DataFrame({name: column.values for name, column in groups.items()}, index=ds["group"].values),
            f"Across the groups, of {counted(len(edges[0]), 'pair')} of nodes: {different:,} different, "
            f"{equal:,} equal and {undecided:,} undecided. Different and equal each need a Bayes factor above "
            f"{attrs['threshold']:g} (prior SD {attrs['prior_sd']:g}). Among many, a few pass that by chance.",
        ]
        table, overall = self.to_frame(), self.overall().rename_axis(None)
        if "p_value" in ds:
            done = counted(int(ds["permutations"].max()), "permutation")
            corrected = " All are corrected for the number of pairs of groups." * several
            parts.append(
                f"Permutation tests ({done}) of the largest edge difference, "
                f"in standard errors, and of global strength.{corrected} Edges that differ at a corrected p below "
                f".05: {(table['p_adjusted'] < 0.05).sum():,}."
            )
            overall = overall.drop(columns="largest_difference").rename(columns={"strength_difference": "strength"})
        if several and not whole and len(overall) > MOST_ROWS:
            parts += [overall.head(MOST_ROWS), f"The other {len(overall) - MOST_ROWS} are in .overall()."]
        elif several:
            parts.append(overall)
        elif "p_value" in ds:
            parts.append(overall.drop(columns=list(STATUSES)))
        table = table.sort_values("log_bf", ascending=False, kind="stable")
        listed = np.arange(len(table)) < 5
        if whole:  # and every other edge that was counted as a difference
            listed |= (table["status"] == "different") | (table.get("p_adjusted", 1) < 0.05)
        table = table[listed].head(MOST_ROWS_IN_FULL)
        names = (
            table["node"] + "--" + table["other"] + (", " + table["first"] + " - " + table["second"] if several else "")
        )
        shown = table.filter(["difference", "lower", "upper", "log_bf", "p_adjusted"]).set_axis(names.tolist())
        by = f" ({attrs['by']})" if attrs["by"] else ""
        direction = "" if several else f" ({ds['contrast'].item()})"
        parts += [f"The edges with most evidence of a difference{direction}:", shown]
        return Report(
            f"Comparison of {ds.sizes['group']} groups{by} on {counted(ds.sizes['node'], 'node')}", parts, self.notes
        )

    def _status(self, log_bf: np.ndarray) -> np.ndarray:
        bar = np.log(self.ds.attrs["threshold"])
        return np.select([log_bf > bar, log_bf < -bar], STATUSES[:2], STATUSES[2])
