"""The files of SPSS, Stata and R."""

import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.samples.reading.grid import Named, check_bytes, check_columns, pick_sheet
from workbench.validate import listing

_TRIAL = "import sys, pyreadstat; pyreadstat.read_sav(sys.argv[1], metadataonly=True, output_format='dict')"


def _check_survivable(path: Path) -> None:
    """A damaged SPSS dictionary can crash pyreadstat, and the kernel with it. So another process goes first."""
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL, path], capture_output=True, check=False)
    if trial.returncode not in (0, 1):  # 1 is an ordinary error, which the real reading will name
        raise ValueError("its list of variables is damaged")


def read_labelled(path: Path, encoding: str | None) -> Named:
    """SPSS or Stata. The answers stay numbers: as labels they would be sorted by the alphabet."""
    import pyreadstat

    read: Any = pyreadstat.read_dta
    if path.suffix.lower() != ".dta":
        _check_survivable(path)
        read = pyreadstat.read_sav
    _, meta = read(path, encoding=encoding, metadataonly=True, user_missing=True)
    check_columns(meta.number_columns)
    check_bytes(8 * meta.number_columns * (meta.number_rows or 0))
    declared = meta.missing_ranges
    frame, meta = read(path, encoding=encoding)
    notes = [f"Values that the file declares missing are missing, in {listing(declared)}."] if declared else []
    labels = {name: label for name, label in meta.column_names_to_labels.items() if label}
    # Numbers that all have a label are codes, such as 1 to 4 for sites, which a covariate must not take for amounts.
    coded = [
        name
        for name, labelled in meta.variable_value_labels.items()
        if frame[name].dtype.kind in "iuf" and frame[name].dropna().isin(list(labelled)).all()
    ]
    return Named(frame.astype(dict.fromkeys(coded, "category")), labels, notes, meta.variable_value_labels)


def read_r(path: Path, sheet: str | None, encoding: str | None) -> Named:
    import rdata

    def times(unit: str) -> Any:
        return lambda values, _: pd.to_datetime(np.ma.filled(np.ma.asarray(values, float), np.nan), unit=unit)

    constructors = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": times("D"), "POSIXct": times("s")}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about classes, such as a tibble's, whose plain form is all that is needed
        content = rdata.read_rds(path, default_encoding=encoding or "utf-8", constructor_dict=constructors)
    objects = content if isinstance(content, dict) else {path.stem: content}
    tables = {
        str(name): value
        for name, value in objects.items()
        if isinstance(value, pd.DataFrame | xr.DataArray | np.ndarray) and value.ndim == 2
    }
    table = tables[pick_sheet(sheet, tables, list(tables))]
    frame = table.to_pandas() if isinstance(table, xr.DataArray) else pd.DataFrame(table)
    frame = frame.mask(frame.isna())  # R's NA is a signalling NaN, which NumPy warns of
    return Named(frame.rename_axis(index=None, columns=None))
