"""The result of cross-validation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.prediction.folds import Tested
from workbench.prediction.theil import MEANING
from workbench.results.report import MOST_ROWS, Report
from workbench.results.result import Result, stamp
from workbench.samples.columns import as_list
from workbench.samples.sample import Sample
from workbench.validate import check_choice, check_integer, counted, unknown

if TYPE_CHECKING:
    from workbench.plots.figure import Figure


class PredictionError(Result, kind="prediction_error"):
    """Out-of-sample error, in standard scores. Where training sizes are given, ``train`` is one more dimension.

    ``ds`` has, by ``method`` and ``node``: ``mse`` and its shares ``u_b``, ``u_v`` and ``u_m``; ``r2``;
    ``train_mse``; and ``relative_mse``, the MSE over the node's ``irreducible`` error. By ``method``:
    ``log_likelihood``; ``wins``, the share of nodes that it predicts best; the mean number of ``edges``; and
    ``mse_se``, the standard error of the MSE over all nodes. By ``method`` and ``rival``: the ``difference`` in that
    MSE, and its paired ``difference_se``. ``Holdout`` adds ``mse_sd`` and ``log_likelihood_sd``, over trials.

    Pick a method with ``ds.sel({"method": "NHST"})``: as a keyword, ``method`` means something else to xarray.
    """

    def __init__(
        self, ds: xr.Dataset, sample: Sample | None = None, tested: Mapping[int, Sequence[Tested]] | None = None
    ) -> None:
        super().__init__(ds)
        self.sample = sample
        self.tested = tested  # by training size; never saved

    @staticmethod
    def over_sizes(sample: Sample, results: Mapping[int, "PredictionError"], **attrs: str) -> "PredictionError":
        """Join the results for the first so many rows of a sample along ``train``."""
        parts = [result.ds.drop_vars("irreducible") for result in results.values()]
        ds = xr.concat(parts, pd.Index(list(results), name="train"), coords="minimal", compat="override")
        ds["irreducible"] = results[max(results)].ds["irreducible"]
        ds["relative_mse"] = ds["mse"] / ds["irreducible"]
        own = [note for each in results.values() if each.sample for note in each.notes if note not in each.sample.notes]
        notes = dict.fromkeys([*sample.notes, *own])
        ds.attrs |= stamp(**sample.attrs | {"notes": list(notes)}, sizes="Rows", **attrs)
        tested = {size: result.tested[size] for size, result in results.items() if result.tested}
        return PredictionError(ds.transpose(..., "train"), sample, tested)

    def to_frame(self, by: str = "node") -> pd.DataFrame:
        """One row for each method (and training size) and ``"node"``; by ``"method"`` alone; or by ``"pair"``."""
        check_choice("by", by, ("node", "method", "pair"))
        ds = self.ds.drop_vars(["label", "community"])
        if by == "pair":
            ds = ds[["difference", "difference_se"]]
        else:
            ds = ds.drop_dims("rival")
            by_node = [name for name, variable in ds.data_vars.items() if "node" in variable.dims]
            ds = ds[by_node] if by == "node" else ds.mean("node")
        table = ds.to_dataframe([dim for dim in ("train", "method", "rival", "node") if dim in ds.dims]).reset_index()
        return table.query("method != rival").reset_index(drop=True) if by == "pair" else table

    def predictions(self, node: str, train: int | None = None) -> pd.DataFrame:
        """The ``actual`` answers to one item and each method's out-of-sample predictions, in the item's own units.

        ``Holdout`` keeps its first trials, about 1,000 rows. ``train`` is by default the largest size.
        """
        if self.sample is None or self.tested is None:
            raise WorkbenchError("A saved result holds no one's answers. Run wb.cross_validate again to see them.")
        check_choice("node", node, self.sample.nodes)
        column = self.sample.nodes.index(node)
        tested = Tested.join(self.tested[self._size(train) or max(self.tested)], slice(column, column + 1))
        order = np.argsort(tested.positions, kind="stable")
        predicted = dict(zip(self.ds["method"].values.tolist(), tested.answers[:, order, 0], strict=True))
        return self.sample.frame[node].iloc[tested.positions[order]].to_frame("actual").assign(**predicted)

    def plot_node(self, node: str, train: int | None = None) -> "Figure":
        """One item's actual answers against each method's out-of-sample predictions."""
        from workbench.plots.decomposition import plot_predictions

        table = self.predictions(node, train)
        return plot_predictions(self._at(train).sel(node=node), table.pop("actual").to_numpy(), table.to_numpy().T)

    def plot(self, show: str | Sequence[str] | None = None, train: int | None = None) -> "Figure":
        """Draw the error.

        Parameters
        ----------
        show : str or list of str, optional
            ``"decomposition"`` stacks U_b, U_v and U_m by node, beside the MSE. The others run over the training
            sizes, one row each: ``"mse"``, ``"nodes"`` (each node over its irreducible error), ``"u_m"``,
            ``"wins"``, ``"duels"`` (wins within each pair of methods) and ``"likelihood"``. By default the
            decomposition, or with several sizes ``["mse", "nodes"]``.
        train : int, optional
            The size whose decomposition is drawn; by default the largest.
        """
        from workbench.plots.decomposition import plot_decomposition
        from workbench.plots.learning import VIEWS, plot_learning

        if show is None:
            curves = self.ds.sizes.get("train", 1) > 1 and train is None
            show = self.ds.attrs.get("figure", "mse nodes").split() if curves else "decomposition"
        views: list[Any] = as_list(show) or [show]
        for view in views:
            check_choice("show", view, VIEWS if len(views) > 1 else [*VIEWS, "decomposition"])
        return plot_decomposition(self._at(train)) if views == ["decomposition"] else plot_learning(self.ds, views)

    def _size(self, train: int | None) -> int | None:
        sizes = self.ds["train"].values.tolist() if "train" in self.ds.dims else []
        if train is not None and check_integer("train", train) not in sizes:
            raise unknown("training size", train, sizes or [None])
        return train or max(sizes, default=None)

    def _at(self, train: int | None) -> xr.Dataset:
        size = self._size(train)
        return self.ds if size is None else self.ds.sel(train=size)

    def summary(self, *, whole: bool = False) -> Report:
        attrs, ds = self.ds.attrs, self._at(None)
        means = ds[["mse", "train_mse", "irreducible", "r2", "u_b", "u_v", "u_m"]].mean("node")
        means = means.assign(ds[["wins", "log_likelihood"]].data_vars).reset_coords(drop=True)
        where = f", with {int(ds['train']):,} training rows" if "train" in ds.coords else ""
        parts: list[str | pd.DataFrame] = [f"{attrs['scheme']}, seed {attrs['seed']}. {attrs['data']}."]
        if self.ds.sizes.get("train", 1) > 1:
            name, values = "MSE", self.ds["mse"].mean("node")
            if attrs.get("figure") == "likelihood":
                name, values = "log-likelihood (higher is better)", self.ds["log_likelihood"]
            curve = values.to_pandas().T.rename_axis(index=None, columns="train")
            step = 1 if whole else -(-len(curve) // MOST_ROWS)
            parts += [f"Mean test {name} by training size:", curve.iloc[::step]]
        parts += [f"Means over the nodes, in standard scores{where}:", means.to_dataframe().rename_axis(None)]
        parts += [*_comparison(ds), MEANING]
        title = f"{attrs.get('title', 'Prediction error')}: {counted(ds.sizes['node'], 'node')}, n = {attrs['n']:,}"
        return Report(title, parts, self.notes)


def _comparison(ds: xr.Dataset) -> list[str]:
    labels = ds["method"].values.tolist()
    best = labels[int(np.argmin(ds["difference"].values[:, 0]))]
    gaps = ds[["difference", "difference_se"]].sel(rival=best).drop_sel(method=best).to_dataframe()
    listed = [f"{row.Index} {row.difference:+.4f} ({row.difference_se:.4f})" for row in gaps.itertuples()]
    return [f"{best} has the lowest MSE. Differences from it (paired SE): {'; '.join(listed)}."] if listed else []
