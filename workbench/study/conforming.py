"""Making a confirmation sample comparable: the same items, options and coding."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.columns import with_text_names
from workbench.samples.sample import Sample, as_sample
from workbench.samples.storage import settings, used_columns
from workbench.stats.arrays import Floats
from workbench.validate import listing

METHODS = ("correlation", "missing", "covariates", "cluster", "standard_errors")
CODING = ("missing_codes", "levels", "reverse")
FIXED = ("items", *METHODS, *CODING)  # the options that can change a number
_MOST_LEVELS = 11
_OVERRIDE = "If the coding is right as it is, call confirm with check_coding=False."


def conform(data: Sample | pd.DataFrame, options: dict[str, Any] | None) -> Sample:
    """The data under a study's options. A sample keeps its own ID column, and any coding that it was given."""
    if options is None:
        return as_sample(data)
    if isinstance(data, pd.DataFrame):
        columns = with_text_names(data).columns
        options = options | {"id": options.get("id") if options.get("id") in columns else None}
        _check_columns(options, columns)
        return Sample(data, **options)
    own = settings(as_sample(data))
    wanted = {name: value for name, value in options.items() if name in own and name != "id"}
    wanted |= {name: own[name] for name in CODING if own.get(name) is not None}
    _check_columns(wanted, data.source.columns)
    changes = {name: value for name, value in wanted.items() if value != own[name]}
    if "items" in changes:
        changes["communities"] = wanted["communities"]
    return data.replace(**changes) if changes else data


def _check_columns(options: dict[str, Any], columns: pd.Index) -> None:
    if absent := [name for name in used_columns(options) if name not in columns]:
        raise WorkbenchError(
            f"The confirmation sample has no column {listing(absent)}. A partial correlation depends on every "
            "item and covariate, so it needs them all, under the same names. Rename its columns, or leave those "
            "out of the study before you register."
        )


def overruled(data: object, options: dict[str, Any] | None) -> list[str]:
    """A note on each method of a sample that ``conform`` would replace."""
    if not isinstance(data, Sample) or options is None:
        return []
    own = settings(data)
    if not data.has_rows and (options.get("covariates") or options.get("correlation", "pearson") != "pearson"):
        return ["The confirmation data are a matrix, so the study's kind of correlation and covariates do not apply."]
    return [
        f"The confirmation sample is analysed with the study's {name}={options[name]!r}, not {own[name]!r}."
        for name in METHODS
        if name in own and name in options and own[name] != options[name]
    ]


def check_same_coding(exploration: Sample, confirmation: Sample) -> None:
    """Refuse another answer scale, and items that are reversed in one sample only. Shows no statistic."""
    nodes = [node for node in confirmation.nodes if node in exploration.nodes]
    if exploration.has_rows and confirmation.has_rows:
        _check_range(exploration.frame[nodes].to_numpy(), confirmation.frame[nodes].to_numpy(), np.array(nodes))
    signs = _clear_signs(exploration, nodes) * _clear_signs(confirmation, nodes)
    clear, opposed = (signs != 0).sum(axis=1), (signs < 0).sum(axis=1)
    flipped = (clear >= 3) & (opposed > clear / 2)
    # Reversing some items flips their correlations with the rest, and no others. Real differences are not so tidy.
    if flipped.any() and (signs[flipped][:, ~flipped] <= 0).all() and (signs[~flipped][:, ~flipped] >= 0).mean() > 0.95:
        raise WorkbenchError(
            f"The scoring of {listing(np.array(nodes)[flipped].tolist())} seems to be reversed in one sample and not "
            f"in the other. Give the confirmation sample as wb.Sample(frame, reverse=[...]). {_OVERRIDE}"
        )


def _check_range(known: Floats, new: Floats, nodes: np.ndarray) -> None:
    low, high = np.nanmin(known), np.nanmax(known)
    if high - low >= _MOST_LEVELS or (known % 1 > 0).any():
        return
    if (outside := ((new < low) | (new > high)).any(axis=0)).any():
        raise WorkbenchError(
            f"The exploration's answers are coded {low:g} to {high:g}, but the confirmation sample has other codes "
            f"in {listing(nodes[outside].tolist())}. Recode them, or name them in missing_codes=. {_OVERRIDE}"
        )


def _clear_signs(sample: Sample, nodes: list[str]) -> Floats:
    correlation = sample.correlation.loc[nodes, nodes].to_numpy() - np.eye(len(nodes))
    return np.sign(correlation) * (np.abs(correlation) > max(0.1, 3 / np.sqrt(sample.n)))
