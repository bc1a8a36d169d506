"""A first look at the items: their distributions, and pairs that may ask the same thing."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import Unfittable
from workbench.results.report import MOST_ROWS, Report
from workbench.results.result import Result, stamp
from workbench.samples.coding import scale_ends
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats, row_blocks
from workbench.stats.estimate import Estimate
from workbench.validate import counted, listing

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

# Rules of thumb. A pair looks redundant if it is close and the other items do not explain that, or very close.
_CLOSE, _UNEXPLAINED, _VERY_CLOSE = 0.6, 0.4, 0.85
_SKEWED = 2
_MOST_ITEMS_SHOWN = 40


class Description(Result, kind="description"):
    """The items of a sample.

    ``ds`` has by ``node``: ``answers``, ``mean``, ``sd``, ``skew``, and the shares ``floor``, ``ceiling`` and
    ``missing``; a matrix gives none of these. By ``node`` and ``other`` it has ``correlation``, ``partial`` and
    ``redundant``.
    """

    def to_frame(self) -> pd.DataFrame:
        """One row for each item."""
        columns = {name: variable.values for name, variable in self.ds.data_vars.items() if variable.ndim == 1}
        return pd.DataFrame(columns, index=pd.Index(self.ds["node"].values, name="node"))

    def redundant(self) -> pd.DataFrame:
        """The pairs that look redundant, the closest first."""
        pairs, nodes = np.nonzero(np.triu(self.ds["redundant"].values)), self.ds["node"].values
        numbers = {name: self.ds[name].values[pairs] for name in ("correlation", "partial")}
        table = pd.DataFrame({"node": nodes[pairs[0]], "other": nodes[pairs[1]], **numbers})
        return table.sort_values("correlation", key=abs, ascending=False, ignore_index=True)

    def plot(self) -> "Figure":
        """Each item's mean and SD, its skew, and its shares of floor, ceiling and missing answers."""
        from workbench.plots.description import plot_description

        return plot_description(self.ds)

    def summary(self) -> Report:
        items, pairs = self.to_frame().rename_axis(None), self.redundant()
        parts: list[str | pd.DataFrame] = ["A matrix holds no answers to describe."]
        if "mean" in items:
            parts = [items.head(_MOST_ITEMS_SHOWN)]
            if len(items) > _MOST_ITEMS_SHOWN:
                parts.append(f"These are the first {_MOST_ITEMS_SHOWN} items; .to_frame() has all.")
            parts.append("Floor and ceiling are the shares of answers at the two ends of the scale.")
            if skewed := items.index[items["skew"].abs() > _SKEWED].tolist():
                parts.append(f"Strongly skewed (beyond ±{_SKEWED}): {listing(skewed)}.")
        if len(pairs):
            verb = "looks" if len(pairs) == 1 else "look"
            parts += [
                f"{counted(len(pairs), 'pair')} {verb} redundant. If two items ask the same thing, their edge "
                "reflects the wording and raises their centrality: consider keeping one.",
                pairs.set_axis(pairs["node"] + "--" + pairs["other"])[["correlation", "partial"]].head(MOST_ROWS),
            ]
        else:
            parts.append("No pair of items looks redundant.")
        return Report(f"Description of {counted(len(items), 'item')}, n = {self.ds.attrs['n']:,}", parts)


def describe(sample: Sample) -> Description:
    correlation, partial = sample.estimate.correlation.copy(), _partial(sample.estimate)
    size = np.abs(correlation)
    redundant = (size >= _VERY_CLOSE) | ((size >= _CLOSE) & (partial * np.sign(correlation) >= _UNEXPLAINED))
    np.fill_diagonal(redundant, False)
    by_node = _distributions(sample.rows.values, sample.nodes) if sample.has_rows else {}
    by_pair = {"correlation": correlation, "partial": partial, "redundant": redundant}
    variables = {name: (("node", "other")[: array.ndim], array) for name, array in (by_node | by_pair).items()}
    return Description(xr.Dataset(variables, {**sample.coords, "other": sample.nodes}, stamp(**sample.attrs)))


def _partial(estimate: Estimate) -> Floats:
    try:
        if estimate.n >= estimate.p + 3:
            return estimate.partial.copy()
    except Unfittable:
        pass
    return np.full_like(estimate.correlation, np.nan)


def _distributions(values: Floats, nodes: list[str]) -> dict[str, np.ndarray]:
    blocks = [values[rows] for rows in row_blocks(*values.shape)]
    n = sum((~np.isnan(block)).sum(axis=0) for block in blocks)
    mean = sum(np.nansum(block, axis=0) for block in blocks) / n
    ends = dict(zip(nodes, zip(np.fmin.reduce(values), np.fmax.reduce(values), strict=True), strict=True))
    low, high = np.array([scale_ends(node, ends) for node in nodes]).T
    sums = np.zeros((4, len(nodes)))
    for block in blocks:
        centred = np.nan_to_num((block - mean) / (high - low))
        squares = centred * centred
        sums += [part.sum(axis=0) for part in (squares, squares * centred, block == low, block == high)]
    second, third, floor, ceiling = sums / n
    skew = third / second**1.5 * np.sqrt(n * (n - 1.0)) / np.where(n > 2, n - 2, np.nan)  # as SPSS defines it
    sd = np.sqrt(second * n / (n - 1)) * (high - low)
    shares = {"floor": floor, "ceiling": ceiling, "missing": 1 - n / len(values)}
    return {"answers": np.asarray(n), "mean": mean, "sd": sd, "skew": skew, **shares}
