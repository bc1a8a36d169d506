"""The base of every result: one Dataset, whose attributes say how it was made."""

import json
from abc import ABC, abstractmethod
from functools import cache
from importlib.metadata import version
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
import xarray as xr

from workbench.results.report import Reported

if TYPE_CHECKING:
    from workbench.plots.figure import Figure


@cache
def _versions() -> str:
    return ", ".join(f"{name} {version(name)}" for name in ("ggm-workbench", "numpy", "scipy"))


def stamp(**settings: Any) -> dict[str, Any]:
    """A result's attributes. netCDF takes text and numbers, so anything else is stored as JSON."""
    return {"made_with": _versions()} | {
        name: value if isinstance(value, str | int | float) and not isinstance(value, bool) else json.dumps(value)
        for name, value in settings.items()
    }


class Result(Reported, ABC):
    """Everything that a result shows comes from ``ds``, so ``type(result)(result.ds)`` is its saved form."""

    kinds: ClassVar[dict[str, type["Result"]]] = {}
    kind: ClassVar[str]  # names the class in saved files: never change one

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            cls.kind = kind
            Result.kinds[kind] = cls

    def __init__(self, ds: xr.Dataset) -> None:
        self.ds = ds

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.ds.identical(other.ds)

    @property
    def notes(self) -> list[str]:
        return json.loads(self.ds.attrs.get("notes", "[]"))

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result as a tidy table."""

    @abstractmethod
    def plot(self) -> "Figure":
        """The result as a matplotlib figure."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write one netCDF file, which ``wb.load`` and xarray both open. It holds no participant's row."""
        from workbench.results.files import write

        write(path, self.kind, xr.DataTree(self.ds))
