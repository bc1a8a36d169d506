"""From the kind that a file names to a result."""

import importlib
import pkgutil
from collections.abc import Iterator

import xarray as xr

from workbench.errors import WorkbenchError
from workbench.results.result import Result

_PACKAGES = ("networks", "hypotheses", "prediction", "samples", "experiments", "labs")


def import_results() -> Iterator[None]:
    """Import, one at a time, the modules that may define results. A class enters ``Result.kinds`` on import."""
    for package in _PACKAGES:
        for module in pkgutil.iter_modules(importlib.import_module(f"workbench.{package}").__path__):
            importlib.import_module(f"workbench.{package}.{module.name}")
            yield


def rebuild(kind: str, ds: xr.Dataset) -> Result:
    if kind not in Result.kinds and not any(kind in Result.kinds for _ in import_results()):
        raise WorkbenchError(f"The file holds a {kind!r}, which this version of workbench does not know. Upgrade it.")
    return Result.kinds[kind](ds)
