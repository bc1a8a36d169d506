from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def files():
    """One simulated questionnaire, saved in the ways that researchers bring."""
    return Path(__file__).parent / "files"


@pytest.fixture
def table(files):
    return pd.read_csv(files / "clean.csv")


@pytest.fixture
def clean(table):
    return table.drop(columns="id").astype(float)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
