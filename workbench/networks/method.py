"""What a method is, and what it gives."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from workbench.errors import Unfittable, WorkbenchError
from workbench.stats.arrays import Bools, Floats, partial_correlations
from workbench.stats.estimate import Estimate
from workbench.stats.reestimate import reestimate

_Z_95 = 1.959963984540054


class Fit:
    """One method's answer for one estimate, as (p, p) arrays. Each is computed when it is first read."""

    def __init__(self, estimate: Estimate, present: Bools) -> None:
        self.estimate = estimate
        self.present = present

    @cached_property
    def partial(self) -> Floats:
        """Every edge's estimate, selected or not."""
        return self.estimate.partial

    @cached_property
    def precision(self) -> Floats:
        """The matrix used for prediction, on the standardised scale."""
        return reestimate(self.estimate.correlation, self.present)

    @cached_property
    def weight(self) -> Floats:
        """The drawn network."""
        return partial_correlations(self.precision)

    def edge_details(self) -> dict[str, NDArray[Any]]:
        """The network's variables that only this method has."""
        return {}

    def attrs(self) -> dict[str, Any]:
        """The network's attributes that only this method has."""
        return {}


class ShrunkenFit(Fit):
    """The fit of a method that estimates the precision matrix directly. Its weights are its only estimates."""

    def __init__(self, estimate: Estimate, precision: Floats, **tuning: float) -> None:
        self.precision = precision
        self.partial = self.weight = partial_correlations(precision)
        self._tuning = tuning
        super().__init__(estimate, (precision != 0) & ~np.eye(estimate.p, dtype=bool))

    def attrs(self) -> dict[str, Any]:
        return dict(self._tuning)


def interval_details(z: Floats, z_se: Floats) -> dict[str, NDArray[Any]]:
    """Fisher z, its error, and the 95% interval of the partial correlation."""
    z_se = np.where(np.eye(len(z), dtype=bool), 0, z_se)
    return {"z": z, "z_se": z_se, "lower": np.tanh(z - _Z_95 * z_se), "upper": np.tanh(z + _Z_95 * z_se)}


def check_testable(estimate: Estimate, name: str) -> None:
    """Refuse the sizes at which a correlation matrix cannot be inverted with error to spare."""
    if estimate.n < estimate.p + 3:
        raise Unfittable(
            f"Too few rows for {name}: {estimate.p} items need at least {estimate.p + 3}, and there are "
            f"{estimate.n:.0f}. Use more rows or fewer items; wb.Glasso() and wb.Ridge() run with fewer rows."
        )


@dataclass(frozen=True)
class Method(ABC):
    """A small frozen value whose ``repr``, after ``wb.``, is the code that makes it."""

    kinds: ClassVar[dict[str, type["Method"]]] = {}

    def __init_subclass__(cls) -> None:
        Method.kinds[cls.__name__] = cls

    @abstractmethod
    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        """Select and weigh edges. Folds and resamples give no seed, which rules out a sampler."""

    @abstractmethod
    def describe(self, network: xr.Dataset) -> list[str]:
        """Paragraphs for the report of a network that this method fitted."""

    def to_dict(self) -> dict[str, Any]:
        return {"name": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_dict(settings: dict[str, Any]) -> "Method":
        return Method.kinds[settings["name"]](**{key: settings[key] for key in settings if key != "name"})

    def _set(self, name: str, value: object) -> None:
        # Checked values replace the given ones, so that a NumPy number leaves no trace in the repr.
        object.__setattr__(self, name, value)


def check_method(method: object) -> Method:
    if not isinstance(method, Method):
        raise WorkbenchError(f"{method!r} is not a method. Make one with brackets, such as wb.Bayes() or wb.NHST().")
    return method


def count_edges(graph: xr.DataArray) -> int:
    return int(graph.values.sum()) // 2
