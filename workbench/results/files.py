"""The saved-file format: netCDF 4, with a kind and a format version."""

from os import PathLike

import xarray as xr

FORMAT_VERSION = 1


def write(path: str | PathLike[str], kind: str, tree: xr.DataTree) -> None:
    tree = tree.copy()
    tree.attrs |= {"workbench_kind": kind, "workbench_format": FORMAT_VERSION}
    tree.to_netcdf(path, engine="h5netcdf")
