"""The columns that are not items: covariates as a design matrix, and clusters as codes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.answers import clean_column
from workbench.samples.columns import select_columns
from workbench.samples.options import Options
from workbench.stats.arrays import Floats, Ints
from workbench.validate import counted, listing

MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Covariates:
    """How each covariate is coded: as a number (no categories), or as indicators of all categories but the first."""

    categories: dict[str, list[str]]

    @classmethod
    def of(cls, table: pd.DataFrame, options: Options) -> "Covariates":
        categories = {}
        for name in select_columns(options.covariates, table.columns.tolist(), "covariate"):
            column = clean_column(table[name], options)
            numeric = pd.api.types.is_float_dtype(column) and not isinstance(table[name].dtype, pd.CategoricalDtype)
            categories[name] = [] if numeric else sorted(set(column.dropna().astype(str)))
            if len(categories[name]) > min(MOST_CATEGORIES, len(table) / 2):
                raise WorkbenchError(
                    f"The covariate {name!r} is not all numbers, and as categories it has too many: "
                    f"{len(categories[name]):,}. Make it numeric, merge its categories, or name it in cluster=."
                )
        return cls(categories)

    def encode(self, table: pd.DataFrame, options: Options) -> Floats:
        """The design matrix, with NaN where a covariate is missing."""
        blocks = [np.empty((len(table), 0))]
        for name in select_columns(list(self.categories), table.columns.tolist(), "covariate"):
            column, categories = clean_column(table[name], options), self.categories[name]
            if categories:
                text = column.astype(str).where(column.notna())
                if new := sorted(set(text.dropna()) - set(categories)):
                    raise WorkbenchError(
                        f"The sample has nobody whose {name!r} is {listing(new)}. Leave out those rows."
                    )
                # With one category there is nothing to adjust for, but a missing value must still show.
                block = (text.to_numpy()[:, None] == np.array(categories[1:] or categories, dtype=object)).astype(float)
                block[column.isna()] = np.nan
            else:
                block = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float)[:, None]
                if (~np.isfinite(block[:, 0]) & column.notna()).any():
                    raise WorkbenchError(f"The covariate {name!r} must hold finite numbers. Correct its other values.")
            blocks.append(block)
        return np.hstack(blocks)

    def describe(self) -> str:
        kinds = [f"{name} ({'categories' if found else 'a number'})" for name, found in self.categories.items()]
        return f"adjusted for {', '.join(kinds)}"


def cluster_codes(table: pd.DataFrame, used: Ints, options: Options) -> Ints | None:
    """The cluster of each used row, numbered in order of appearance."""
    if options.cluster is None:
        return None
    names = select_columns(options.cluster, table.columns.tolist(), "cluster column")
    if len(names) != 1:
        raise WorkbenchError(f"cluster= takes one column, not {listing(names)}. For nested groups, name the largest.")
    codes = pd.factorize(clean_column(table[names[0]].iloc[used], options))[0]
    if (codes < 0).any():
        raise WorkbenchError(
            f"{names[0]!r} is empty in {counted(int((codes < 0).sum()), 'row')}. Give each row its cluster "
            "(a value of its own, if it stands alone), or leave those rows out."
        )
    return codes
