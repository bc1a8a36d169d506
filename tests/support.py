"""Reference values and data for tests."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb

SHARED = Path(__file__).resolve().parents[2] / "shared"


def unavailable(reason):
    """Skip the test; in CI, where nothing may be missing, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared(relative):
    """A path in the folder of reference values and unbundled data, which lies beside the checkout."""
    path = SHARED / relative
    if not path.exists():
        unavailable(f"needs ../shared/{relative}")
    return path


@cache
def reference(name):
    return json.loads(shared(f"reference/{name}.json").read_text(encoding="utf-8"))


def reference_sample(data, **options):
    """The sample that a reference file's ``data`` entry describes: complete rows, normal theory."""
    if data["kind"] != "rows":
        return wb.Sample.from_matrix(pd.read_csv(shared(data["file"]), index_col=0), data["n"], **options)
    frame = pd.read_csv(shared(data["file"]))[data["columns"]].dropna().head(data["n"])
    return wb.Sample(frame, standard_errors="normal", **options)


def complete(name):
    """The complete rows of a bundled data set."""
    return getattr(wb.datasets, name)().frame.dropna()


def noise(n, p, seed):
    """Independent normal items x1, x2, …"""
    values = np.random.default_rng(seed).standard_normal((n, p))
    return pd.DataFrame(values, columns=[f"x{i + 1}" for i in range(p)])


def answers(n, p, seed=0):
    """Five-point items in scales of five, which all share one more factor."""
    rng = np.random.default_rng(seed)
    frame = noise(n, p, seed + 1) + 0.7 * rng.standard_normal((n, p // 5 + 1))[:, np.arange(p) // 5]
    return (frame.add(0.4 * rng.standard_normal(n), axis="index") + 2).round().clip(1, 5)


def with_holes(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)
