"""A sample to and from a Dataset: its options, and only the columns that they use."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.samples.code import plain
from workbench.samples.items import select_columns
from workbench.samples.sample import Sample


def settings(sample: Sample) -> dict[str, Any]:
    """The sample's options in JSON's types, with patterns resolved, so that they name no unused column."""
    labels = {node: label for node, label in sample.labels.items() if label != node}
    settled = {"items": list(sample.nodes), "communities": sample.communities or None, "labels": labels or None}
    if not sample.has_rows:
        return plain(settled)
    given = {field.name: getattr(sample.options, field.name) for field in fields(sample.options)}
    columns = sample.source.columns.tolist()
    settled["covariates"] = select_columns(given["covariates"], columns, "column") or None
    for name in ("cluster", "id"):
        settled[name] = None if given[name] is None else sample.column(given[name]).name
    if given["reverse"] is not None and not isinstance(given["reverse"], Mapping):
        settled["reverse"] = [n for n in select_columns(given["reverse"], columns, "item") if n in sample.nodes]
    return plain(given | settled)


def used_columns(options: Mapping[str, Any]) -> list[str]:
    """The columns that some ``settings`` name."""
    named = [*options.get("items", []), *(options.get("covariates") or []), options.get("cluster"), options.get("id")]
    return [name for name in named if name is not None]


def to_dataset(sample: Sample, also: Iterable[str] = ()) -> xr.Dataset:
    """``also`` names further columns to keep, such as a split's strata."""
    options = settings(sample)
    wanted = {*used_columns(options), *also}
    table = sample.source[[name for name in sample.source.columns if name in wanted]]
    record = {"options": options, "notes": sample.notes, "origin": sample.origin, "fingerprint": sample.fingerprint}
    if not sample.has_rows:
        variables = {"matrix": (("column", "other"), table.loc[table.columns].to_numpy())}
        return xr.Dataset(variables, {"column": list(table.columns)}, {"n": sample.n, "sample": json.dumps(record)})
    values, record["columns"] = _encode([column for _, column in table.items()])
    labels, record["index"] = _encode([table.index.get_level_values(i) for i in range(table.index.nlevels)])
    variables = {"values": (("row", "column"), values), "row_label": (("row", "level"), labels)}
    return xr.Dataset(variables, {"column": list(table.columns)}, {"sample": json.dumps(record)})


def from_dataset(ds: xr.Dataset) -> Sample:
    record, names = json.loads(ds.attrs["sample"]), ds["column"].values.tolist()
    if "matrix" in ds:
        sample = Sample.from_matrix(pd.DataFrame(ds["matrix"].values, names, names), ds.attrs["n"], **record["options"])
    else:
        levels = _decode(ds["row_label"].values, record["index"])
        index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else pd.Index(levels[0])
        table = pd.concat(_decode(ds["values"].values, record["columns"]), axis="columns")
        sample = Sample(table.set_axis(index), **record["options"])
    if sample.fingerprint != record["fingerprint"]:
        raise ValueError("The rows differ from those that were saved.")
    sample.origin = record["origin"]
    # Notes on columns that were left out cannot be made again.
    sample._source_notes = [note for note in record["notes"] if note not in sample.notes]
    return sample


def _encode(columns: list[Any]) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """One matrix of numbers, in which anything else is a code into its column's ``categories``."""
    values = np.empty((len(columns[0]), len(columns)), order="F")
    descriptions = []
    for i, column in enumerate(columns):
        description = {"name": plain(column.name), "dtype": str(column.dtype)}
        fits = column.dtype.kind in "fb" or (column.dtype.kind in "iu" and not (abs(column) > 2**53).any())
        if fits:
            values[:, i] = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            known = isinstance(column.dtype, pd.CategoricalDtype)
            coded = pd.Categorical(column) if known else pd.Categorical.from_codes(*pd.factorize(column))
            values[:, i] = np.where(coded.codes < 0, np.nan, coded.codes)
            description |= {"categories": plain(coded.categories), "ordered": bool(coded.ordered)}
        descriptions.append(description)
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    return single if np.array_equal(single, values, equal_nan=True) else values, descriptions


def _decode(values: np.ndarray, descriptions: list[dict[str, Any]]) -> list[pd.Series]:
    columns = []
    for numbers, description in zip(values.T, descriptions, strict=True):
        column, dtype = pd.Series(numbers, dtype=float, name=description["name"]), description["dtype"]
        if "categories" in description:
            codes = column.fillna(-1).to_numpy(dtype=np.int64)
            if dtype == "category":
                decoded = pd.Categorical.from_codes(codes, description["categories"], description["ordered"])
                columns.append(pd.Series(decoded, name=column.name))
                continue
            column = pd.Series(np.array([*description["categories"], None], dtype=object)[codes], name=column.name)
        columns.append(column.astype(dtype))
    return columns
