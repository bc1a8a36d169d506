"""A sample to and from a Dataset: its options, and only the columns that they use."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.samples.answers import Codes, Levels, read_answers
from workbench.samples.code import plain
from workbench.samples.coding import Coding
from workbench.samples.columns import matching, select_columns
from workbench.samples.communities import community_notes, marked
from workbench.samples.options import Options
from workbench.samples.sample import Sample


def settings(sample: Sample, also: Iterable[str] = ()) -> dict[str, Any]:
    """The sample's options in JSON's types, with patterns resolved, so that they name no unused column.

    The columns in ``also`` count as used, and keep their missing codes.
    """
    labels = {node: label for node, label in sample.labels.items() if label != node}
    settled: dict[str, Any] = {"items": list(sample.nodes), "communities": None, "labels": labels or None}
    communities = {
        "communities": marked(plain(sample.communities), community_notes(sample.options.communities)) or None
    }
    if not sample.has_rows:
        return settled | communities
    given = {field.name: getattr(sample.options, field.name) for field in fields(sample.options)}
    columns = sample.source.columns.tolist()
    settled["covariates"] = select_columns(given["covariates"], columns, "column") or None
    for name in ("cluster", "id"):
        settled[name] = None if given[name] is None else sample.column(given[name]).name
    if given["reverse"] is not None and not isinstance(given["reverse"], Mapping):
        settled["reverse"] = select_columns(given["reverse"], sample.nodes, "item")
    used = [*used_columns(settled), *(name for name in also if name in columns)]
    for name in ("missing_codes", "levels"):
        if isinstance(given[name], Mapping) and all(matching(key, columns) for key in given[name]):
            settled[name] = {key: value for key, value in given[name].items() if matching(key, used)} or None
    return plain(given | settled) | communities


def used_columns(options: Mapping[str, Any]) -> list[str]:
    """The columns that some ``settings`` name."""
    named = [*options.get("items", []), *(options.get("covariates") or []), options.get("cluster"), options.get("id")]
    return [name for name in named if name is not None]


def to_dataset(sample: Sample, also: Sequence[str] = ()) -> xr.Dataset:
    """``also`` names further columns to keep, such as a split's strata."""
    options = settings(sample, also)
    wanted = {*used_columns(options), *also}
    table = sample.source[[name for name in sample.source.columns if name in wanted]]
    record: dict[str, Any] = {
        "options": options,
        "origin": sample.origin,
        "fingerprint": sample.fingerprint,
        "source_notes": sample._source_notes,
        "left_out": sample._omitted,
        "item_notes": sample._item_notes,
        "cell_notes": sample._cell_notes,
        "community_notes": community_notes(sample.options.communities),
        "filtered": sample.filtered,
    }
    if sample.has_rows:
        values, record["columns"] = _encode([column for _, column in table.items()])
        labels, record["index"] = _encode([table.index.get_level_values(i) for i in range(table.index.nlevels)])
        levels = sample._coding.levels
        record["levels"] = {
            node: scale and {"scores": scale.scores, "ranks": scale.ranks} for node, scale in levels.items()
        }
        for column in record["columns"]:
            if (node := column["name"]) in sample.nodes and "categories" in column:
                texts = pd.Series(column["categories"], dtype=object, name=node)
                scores = read_answers(texts, Codes.of(node, sample.options), levels.get(node)).values
                column["scores"] = [None if np.isnan(score) else score for score in scores.tolist()]
        record["mirrors"] = sample._coding.mirrors
        variables = {"answers": (("row", "column"), values), "row_label": (("row", "level"), labels)}
    else:
        variables = {"matrix": (("column", "other"), table.loc[table.columns].to_numpy())}
    return xr.Dataset(variables, {"column": list(table.columns)}, {"n": sample.n, "sample": json.dumps(record)})


def from_dataset(ds: xr.Dataset) -> Sample:
    record, names = json.loads(ds.attrs["sample"]), ds["column"].values.tolist()
    if members := record["options"]["communities"]:
        record["options"]["communities"] = marked(members, record["community_notes"])
    if "matrix" in ds:
        sample = Sample.from_matrix(pd.DataFrame(ds["matrix"].values, names, names), ds.attrs["n"], **record["options"])
    else:
        levels = _decode(ds["row_label"].values, record["index"])
        index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else pd.Index(levels[0])
        sample = _coded(ds["answers"].values, index, record)
    if sample.fingerprint != record["fingerprint"]:
        raise ValueError("The rows differ from those that were saved.")
    sample.origin, sample.filtered = record["origin"], record["filtered"]
    sample._source_notes, sample._item_notes = record["source_notes"], record["item_notes"]
    sample._cell_notes, sample._omitted = record["cell_notes"], record["left_out"]
    return sample


def _coded(answers: np.ndarray, index: pd.Index, record: dict[str, Any]) -> Sample:
    """Code the table as it was coded then. Reading it afresh, a later version might score its text otherwise."""
    sample = Sample.__new__(Sample)
    sample.source = pd.concat(_decode(answers, record["columns"]), axis=1).set_axis(index)
    sample.options = Options(**record["options"])
    levels = {node: scale and Levels(scale["scores"], scale["ranks"]) for node, scale in record["levels"].items()}
    sample._name(record["options"]["items"])
    sample._coding = coding = Coding(sample.nodes, sample.options, levels, record["mirrors"])
    scored = {column["name"]: (j, column["scores"]) for j, column in enumerate(record["columns"]) if "scores" in column}
    numeric = sample.source.copy(deep=False)
    numeric[list(scored)] = np.nan
    values = coding.apply(numeric)
    for node, (j, scores) in scored.items():
        column = np.array([*scores, None], dtype=float)[np.nan_to_num(answers[:, j], nan=-1).astype(int)]
        values[:, sample.nodes.index(node)] = coding.mirrors[node] - column if node in coding.mirrors else column
    sample._use(values)
    return sample


def _type_name(dtype: Any) -> str:
    """A name that needs no optional library to read back."""
    if isinstance(dtype, pd.CategoricalDtype):
        return "category"
    if isinstance(dtype, np.dtype):
        return dtype.name if dtype.kind in "fiubM" else "object"
    nullable = {"f": "Float64", "i": "Int64", "u": "UInt64", "b": "boolean"}
    return nullable.get(dtype.kind, "str" if isinstance(dtype, pd.StringDtype) else "object")


def _encode(columns: list[Any]) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """One matrix of numbers, in which anything else is a code into its column's ``categories``."""
    values = np.empty((len(columns[0]), len(columns)), order="F")
    descriptions = []
    for i, column in enumerate(columns):
        description = {"name": plain(column.name), "dtype": _type_name(column.dtype)}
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
