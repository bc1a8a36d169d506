"""A study's data are one sample, or one sample for each group. These functions take either."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.samples.overlap import same_rows
from workbench.samples.sample import Sample
from workbench.validate import counted

Part = Sample | dict[str, Sample]
Data = Sample | pd.DataFrame | Mapping[Any, Sample | pd.DataFrame]


def each(data: Any, function: Callable[[Any], Sample]) -> Part:
    if isinstance(data, Mapping) and data:
        return {str(name): function(sample) for name, sample in data.items()}
    return function(data)


def members(*parts: Part | None) -> list[Sample]:
    groups = [part.values() if isinstance(part, dict) else [part] for part in parts if part is not None]
    return [sample for group in groups for sample in group]


def size(part: Part | None) -> int:
    return sum(sample.n for sample in members(part))


def fingerprint(part: Part | None) -> str | None:
    if isinstance(part, dict):
        named = sorted((name, sample.fingerprint) for name, sample in part.items())
        return hashlib.sha256(json.dumps(named).encode()).hexdigest()
    return None if part is None else part.fingerprint


def same_people(a: Part | None, b: Part | None) -> bool:
    """Whether two parts hold the same rows, whatever their options."""
    return len(members(a)) == len(members(b)) and all(map(same_rows, members(a), members(b)))


@dataclass(frozen=True)
class Sealed:
    """All that can be known of data that have not been opened."""

    n: int

    def __repr__(self) -> str:
        return f"Sealed: {counted(self.n, 'row')}. Register hypotheses, then call study.confirm()."
