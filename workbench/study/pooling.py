"""The rows of both samples as one."""

from typing import Any

import pandas as pd

from workbench.samples.sample import Sample
from workbench.samples.storage import settings


def pool(first: Sample, second: Sample) -> Sample:
    """Two samples' used rows, each coded as in its own sample, under the second's options."""
    if not set(second.nodes) <= set(first.nodes):
        first = first.replace(items=second.nodes, communities=None)
    if not (first.has_rows and second.has_rows):
        return _pool_correlations(first, second)
    # The answers are coded already, and were checked for missing codes.
    options: dict[str, Any] = settings(second) | {"missing_codes": [], "reverse": None, "id": None}
    tables = []
    for sample in (first, second):
        table = sample.frame[second.nodes].reset_index(drop=True)
        for name in options.get("covariates") or []:
            table[name] = sample.column(name).reset_index(drop=True)
        if name := options.get("cluster"):
            table[name] = sample.column(name).astype(str).to_numpy()
        tables.append(table)
    return Sample(pd.concat(tables, ignore_index=True), **options)


def _pool_correlations(first: Sample, second: Sample) -> Sample:
    nodes, n = second.nodes, first.n + second.n
    matrix = (first.n * first.correlation.loc[nodes, nodes] + second.n * second.correlation) / n
    note = "The two samples' correlations were averaged, weighted by their sizes."
    return Sample.from_matrix(matrix, n, second.communities or None, labels=second.labels, notes=[note])
