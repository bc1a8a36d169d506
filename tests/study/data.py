"""Small data for the study tests."""

from functools import cache

import workbench as wb

HYPOTHESIS = "PHQ1--PHQ2 > PHQ3--PHQ5 > 0"
OTHER = "PHQ3--PHQ4 > 0"
ITEMS = [f"PHQ{i}" for i in range(1, 10)]
COMMUNITIES = {"Somatic": ["PHQ3", "PHQ4", "PHQ5", "PHQ8"], "Cognitive": ["PHQ1", "PHQ2", "PHQ6", "PHQ7", "PHQ9"]}


@cache
def _table():
    return wb.datasets.phq9().source.dropna()


def rows(start=0, stop=1200):
    """Complete PHQ-9 rows with gender and age, under their own labels. Most have a twin in any other stretch."""
    return _table().iloc[start:stop].copy()


def sample(table=None, **options):
    return wb.Sample(rows() if table is None else table, **{"items": ITEMS, "communities": COMMUNITIES, **options})


def looked(study):
    study.explore()
    study.register(HYPOTHESIS)
    study.confirm()
    return study


def status(study):
    return study.confirm().ds.attrs["status"]


def run(code, **names):
    exec(code, names)
    return names


def same_numbers(a, b):
    return type(a) is type(b) and a.ds.equals(b.ds)
