"""A sample that is known by its matrix alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.samples import checks
from workbench.samples.coding import Coding
from workbench.samples.columns import select_columns
from workbench.samples.covariates import Covariates
from workbench.samples.matrices import tidy_matrix
from workbench.samples.options import Options
from workbench.samples.sample import Sample
from workbench.stats.drawing import redraw_matrix
from workbench.stats.estimate import Estimate
from workbench.stats.rows import Rows
from workbench.validate import check_integer


class MatrixSample(Sample):
    """Its ``source`` is the matrix."""

    def __init__(self, matrix: Any, n: int, options: Options, notes: Sequence[str]) -> None:
        self.source = tidy_matrix(matrix)
        self.n = check_integer("n, the number of people,", n, checks.FEWEST_ROWS)
        self._source_notes, self._item_notes, self._cell_notes, self._missing = list(notes), [], [], 0
        self.filtered, self.unusable, self._omitted = {}, {}, {}
        self._covariates = Covariates({})
        self._build(options)

    def _build(self, options: Options) -> None:
        if replace(options, items=None, communities=None, labels=None) != Options(standard_errors="normal"):
            raise WorkbenchError("A matrix takes only items, communities and labels. The other options need rows.")
        self.options = options
        self.__dict__.pop("fingerprint", None)
        columns = self.source.columns.tolist()
        nodes = columns if options.items is None else select_columns(options.items, columns, "item")
        checks.check_size(self.n, len(nodes))
        self._name(nodes)
        self._coding = Coding(nodes, options, {}, {})
        self.estimate = Estimate.from_covariance(self._numbers()[0], self.n)
        checks.check_items_differ(self.estimate.correlation, self.n, nodes)

    @property
    def has_rows(self) -> bool:
        return False

    @property
    def rows(self) -> Rows:
        raise WorkbenchError(
            "This needs people's rows, and the sample holds only a matrix. Use the raw data; or, to explore on "
            "one matrix and confirm on another, wb.Study(exploration=a, confirmation=b)."
        )

    def _numbers(self) -> list[Any]:
        return [self.source.loc[self.nodes, self.nodes].to_numpy()]

    def resample(self, rng: np.random.Generator, keep: float | None = None) -> Estimate:
        squares, n = redraw_matrix(self.estimate.correlation, self.n, keep, rng, 1)
        return Estimate.from_covariance(squares[0], n)

    def _description(self) -> str:
        return "A matrix with no rows, so normal-theory standard errors"
