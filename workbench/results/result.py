"""The base of every result: one Dataset, whose attributes say how it was made."""

import json
from abc import ABC, abstractmethod
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.results.export import export
from workbench.results.files import KIND, FilePath, as_path, header, is_taken, write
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

    def annotate(self, notes: list[str], **settings: str) -> None:
        """Put notes before the result's own, and record more of how it was made."""
        self.ds.attrs |= {"notes": json.dumps([*notes, *self.notes]), **settings}

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result as a tidy table."""

    @abstractmethod
    def plot(self) -> "Figure":
        """The result as a matplotlib figure."""

    def save(self, path: FilePath) -> None:
        """Write one netCDF file, which ``wb.load`` and xarray both open. It holds no participant's row.

        It replaces an earlier result of that name, but never a study or any other file.
        """
        path = as_path(path)
        if is_taken(path) and header(path)[KIND] == "study":
            raise WorkbenchError(f"{path} holds a study, which this would destroy. Choose another name.")
        write(path, self.kind, xr.DataTree(self.ds))

    def export(self, path: FilePath, **plot_options: Any) -> None:
        """Write the result for another program, in the format that the file's ending names.

        Parameters
        ----------
        path : str or Path
            ``.csv`` for the table; ``.xlsx`` for the table and every other number; ``.svg``, ``.pdf`` or
            ``.png`` for the figure; ``.graphml`` for a network.
        **plot_options
            Passed to ``plot``.
        """
        export(self, path, **plot_options)
