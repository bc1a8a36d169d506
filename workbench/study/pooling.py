"""The rows of both samples as one."""

from typing import Any

import pandas as pd

from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study.conforming import CODING


def pool(first: Sample, second: Sample) -> Sample:
    """Two samples' used rows, each coded as in its own sample, under the second's options."""
    options: dict[str, Any] = settings(second) | dict.fromkeys((*CODING, "id"))
    tables = []
    for sample in (first, second):
        table = sample.frame[second.nodes].reset_index(drop=True)
        for name in options["covariates"] or []:
            table[name] = sample.column(name).reset_index(drop=True)
        if name := options["cluster"]:
            table[name] = sample.column(name).astype(str).to_numpy()
        tables.append(table)
    return Sample(pd.concat(tables, ignore_index=True), **options)
