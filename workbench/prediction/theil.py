"""Theil's decomposition of the error of any predictions."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.stats.arrays import Floats
from workbench.stats.theil import PARTS, decompose
from workbench.validate import counted, listing

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

MEANING = (
    "The mean squared error (mse) splits into bias (u_b), variance (u_v), and the rest (u_m), which no shift or "
    "rescaling of the predictions would remove. Read u_m beside the mse: constant predictions have it near 1 too."
)


class Theil(Result, kind="theil"):
    """``ds`` has ``mse``, ``u_b``, ``u_v``, ``u_m`` and the number of pairs ``n``; by ``node``, for tables."""

    def to_frame(self) -> pd.DataFrame:
        table = pd.DataFrame({name: np.atleast_1d(variable.values) for name, variable in self.ds.data_vars.items()})
        return table.set_index(self.ds.indexes["node"]).reset_index() if "node" in self.ds.dims else table

    def plot(self) -> "Figure":
        """The three shares, stacked, beside the mean squared error."""
        from workbench.plots.decomposition import plot_theil

        return plot_theil(self.ds)

    def summary(self) -> Report:
        table = self.to_frame()
        table = table.set_index("node").rename_axis(None) if "node" in table else table.set_axis([""])
        return Report("Theil's decomposition", [table, MEANING], self.notes)


def theil(actual: Any, predicted: Any) -> Theil:
    """Split the mean squared error of predictions into bias, variance and the rest.

    MSE = (P̄ − Ā)² + (S_P − r S_A)² + (1 − r²) S_A², with SDs of divisor n. ``u_b``, ``u_v`` and ``u_m`` are the
    three terms' shares. Constant predictions have r = 0, and perfect ones have ``u_m`` = 1.

    Parameters
    ----------
    actual, predicted : list, array, Series or DataFrame
        A table is decomposed column by column. Two pandas objects are matched by their labels.
        A pair with a missing value is left out.

    Examples
    --------
    >>> error = wb.theil([1, 2, 3, 4], [2, 3, 4, 5])
    >>> float(error.ds.mse), float(error.ds.u_b)
    (1.0, 1.0)
    """
    predicted = _aligned(actual, predicted)
    first, second = _numbers("actual", actual), _numbers("predicted", predicted)
    if first.shape != second.shape:
        raise WorkbenchError(
            f"actual has shape {first.shape} and predicted {second.shape}. Give one prediction for each value."
        )
    columns = (len(first), -1)
    pairs = np.sum(~np.isnan(first - second).reshape(columns), axis=0)
    if not pairs.any():
        raise WorkbenchError("No value has a prediction. Each pair needs both numbers.")
    values = dict(zip(PARTS, decompose(first.reshape(columns), second.reshape(columns)), strict=True)) | {"n": pairs}
    lost = first.size - int(pairs.sum())
    attrs = stamp(notes=[f"Left out {counted(lost, 'pair')} with a missing value."] if lost else [])
    ds = xr.Dataset({name: ("node", value) for name, value in values.items()}, attrs=attrs)
    if first.ndim == 1:
        return Theil(ds.isel(node=0))
    names = getattr(actual, "columns", getattr(predicted, "columns", range(len(pairs))))
    return Theil(ds.assign_coords(node=[str(name) for name in names]))


def _aligned(actual: Any, predicted: Any) -> Any:
    """``predicted`` in the order of ``actual``'s labels, where both have labels."""
    if not isinstance(actual, pd.Series | pd.DataFrame) or type(predicted) is not type(actual):
        return predicted
    for axis, (wanted, given) in enumerate(zip(actual.axes, predicted.axes, strict=True)):
        if wanted.equals(given):
            continue
        odd = [
            *wanted.symmetric_difference(given, sort=False),
            *wanted[wanted.duplicated()],
            *given[given.duplicated()],
        ]
        if odd:
            raise WorkbenchError(
                f"The {('row', 'column')[axis]} labels of actual and predicted do not match one to one: see "
                f"{listing(odd)}. Give both the same labels, or pass .to_numpy() to match by position."
            )
        predicted = predicted.reindex(wanted, axis=axis)
    return predicted


def _numbers(name: str, values: Any) -> Floats:
    labelled = isinstance(values, pd.Series | pd.DataFrame)
    try:
        numbers = values.to_numpy(dtype=float, na_value=np.nan) if labelled else np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"{name} must hold numbers only ({error}). Leave out any text.") from error
    if numbers.ndim not in (1, 2) or not numbers.size or np.isinf(numbers).any():
        raise WorkbenchError(f"{name} must be a list or a table of finite numbers, with at least one row.")
    return numbers
