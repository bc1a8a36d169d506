"""What tests, docstring examples and notebooks all share."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import workbench
from tests.support import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# The papers' data come from here, so that no test downloads them.
os.environ["WORKBENCH_DATA"] = str(SHARED / "data" / "published")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def _doctest_names(doctest_namespace):
    doctest_namespace.update(wb=workbench, Path=Path)
