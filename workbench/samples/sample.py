"""The sample: everything about the data."""

import copy
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.errors import Unfittable, WorkbenchError
from workbench.results.report import Report, Reported
from workbench.samples import checks
from workbench.samples.answers import clean_column
from workbench.samples.choosing import left_out_notes, still_left_out
from workbench.samples.code import call_code
from workbench.samples.columns import as_list, as_name, select_columns, with_text_names
from workbench.samples.communities import community_notes, resolve_communities
from workbench.samples.covariates import Covariates, cluster_codes
from workbench.samples.items import extract_items
from workbench.samples.options import Options
from workbench.samples.usable import INCOMPLETE, usable_rows
from workbench.stats.arrays import Floats, Ints, row_blocks
from workbench.stats.drawing import bootstrap_rows, keep_rows
from workbench.stats.estimate import Estimate
from workbench.stats.estimator import Estimator
from workbench.stats.rows import Rows
from workbench.validate import check_choice, counted

if TYPE_CHECKING:
    from workbench.samples.description import Description


class Sample(Reported):
    """People's answers to some items, and how they are to be analysed.

    Parameters
    ----------
    frame : DataFrame
        One row for each person. For a file, use ``wb.read``.
    items : list of str, optional
        The columns that become nodes. Patterns such as ``"PHQ*"`` work.
    communities : mapping or Series, optional
        Each community's items, or each item's community, matched by name. ``"names"`` proposes them from the
        column names, and the result of ``wb.detect_communities`` works too.
    correlation : {"pearson", "spearman", "polychoric"}
    missing : {"use", "drop"}
        Use every row, or complete rows only.
    covariates : list of str, optional
        Numeric or categorical columns to partial out.
    cluster : str, optional
        The column that says which rows belong together, such as a school.
    standard_errors : {"robust", "normal"}
        Robust errors hold on skewed items. Normal theory is the papers' method.
    missing_codes : list, optional
        Values that stand for a missing answer, such as ``[-99]``.
    levels : list of str, optional
        Text answers, from lowest to highest.
    labels : mapping, optional
        Each item's wording.
    reverse : list of str, optional
        Items to reverse-score.
    id : str, optional
        The column that identifies a person. A study uses it to tell whether two samples overlap.

    Examples
    --------
    >>> bfi = wb.datasets.bfi().replace(missing="drop")
    >>> bfi.n, len(bfi.nodes)
    (2436, 25)
    """

    source: pd.DataFrame  # the user's table, with every column
    options: Options
    nodes: list[str]
    communities: dict[str, list[str]]
    labels: dict[str, str]  # every node's wording; its name where it has none
    n: int
    estimate: Estimate
    origin: str | None = None  # the code that makes this sample, where it is known
    filtered: dict[str, int]  # by reason, the file's rows that are not in ``source``
    unusable: dict[str, int]  # by reason, the rows of ``source`` that are not used

    def __init__(
        self,
        frame: pd.DataFrame,
        items: str | Sequence[Any] | None = None,
        communities: Any = None,
        correlation: str = "pearson",
        missing: str = "use",
        covariates: str | Sequence[Any] | None = None,
        cluster: Any = None,
        standard_errors: str = "robust",
        missing_codes: Sequence[Any] | None = None,
        levels: Sequence[str] | Mapping[str, Any] | None = None,
        *,
        labels: Mapping[Any, str] | None = None,
        reverse: str | Sequence[Any] | Mapping[Any, Any] | None = None,
        id: Any = None,
        notes: Sequence[str] = (),
    ) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise WorkbenchError(
                f"A sample is made from a pandas DataFrame, not a {type(frame).__name__}. "
                "For a file use wb.read(path), and for a matrix wb.Sample.from_matrix(matrix, n)."
            )
        self.source = with_text_names(frame)
        self._source_notes, self.filtered = list(notes), {}
        given = (items, communities, correlation, missing, covariates, cluster, standard_errors)
        self._build(Options(*given, missing_codes, levels, labels, reverse, id))

    @staticmethod
    def from_matrix(
        matrix: Any,
        n: int,
        communities: Any = None,
        *,
        items: str | Sequence[Any] | None = None,
        labels: Mapping[Any, str] | None = None,
        notes: Sequence[str] = (),
    ) -> "Sample":
        """A sample from a full or triangular correlation or covariance matrix of ``n`` people.

        With no rows to learn from, its standard errors are those of normal theory.
        """
        from workbench.samples.matrix_sample import MatrixSample

        return MatrixSample(matrix, n, Options(items, communities, standard_errors="normal", labels=labels), notes)

    def _build(self, options: Options) -> None:
        self.options = options
        items = extract_items(self.source, options)
        checks.check_not_a_matrix(items.values)
        self._name(items.nodes)
        self._omitted, self._item_notes = items.left_out, items.notes
        self._cell_notes, self._coding = items.cell_notes, items.coding
        self._use(items.values)

    def _name(self, nodes: list[str]) -> None:
        self.nodes = nodes
        self.communities = resolve_communities(self.options.communities, nodes, self.source.columns.tolist())
        wording = {as_name(item): as_name(label) for item, label in dict(self.options.labels or {}).items()}
        self.labels = {node: wording.get(node, node) for node in nodes}

    def _use(self, values: Floats) -> None:
        """Estimate from the usable rows, given the items' answers in every row of the table."""
        self.__dict__.pop("fingerprint", None)
        self._covariates = Covariates.of(self.source, self.options)
        design = self._covariates.encode(self.source, self.options)
        self._positions, self.unusable = usable_rows(values, design, self.options.missing)
        self.n = len(self._positions)
        if self.n < len(values):
            values, design = values[self._positions], design[self._positions]
        self._rows = Rows(values, design, cluster_codes(self.source, self._positions, self.options))
        self._missing = int(np.isnan(values).sum())
        try:
            self.estimate = checks.checked_estimate(self.estimator, self._rows, self.nodes)
        except WorkbenchError as error:
            raise WorkbenchError(" ".join([str(error), *self._unusable_notes()])) from None

    def replace(self, **options: Any) -> "Sample":
        """The same data with some options changed."""
        for name in options:
            check_choice("option", name, [field.name for field in fields(Options)])
        sample = copy.copy(self)
        sample._build(replace(self.options, **options))
        if "items" not in options:  # a half or a loaded sample has its items by name, and finds no others to leave out
            earlier = still_left_out(self._omitted, sample.nodes, sample.source.columns.tolist(), sample.options)
            sample._omitted = earlier | sample._omitted
        sample.origin = call_code(self.origin and f"{self.origin}.replace", **options)
        return sample

    @property
    def has_rows(self) -> bool:
        return True

    @property
    def rows(self) -> Rows:
        """The rows that are used, as arrays."""
        return self._rows

    @property
    def frame(self) -> pd.DataFrame:
        """The items as floats, under the table's own row labels."""
        return pd.DataFrame(self.rows.values, index=self.source.index[self._positions], columns=self.nodes)

    @property
    def correlation(self) -> pd.DataFrame:
        return pd.DataFrame(self.estimate.correlation, index=self.nodes, columns=self.nodes)

    @property
    def standard_errors(self) -> str:
        return self.options.standard_errors

    @property
    def notes(self) -> list[str]:
        """What was left out or recoded, and why."""
        notes = [*self._source_notes, *left_out_notes(self._omitted), *self._item_notes, *self._cell_notes]
        notes += [*community_notes(self.options.communities), *self._unusable_notes()]
        if self._missing:
            route = "pair by pair" if self.options.correlation == "polychoric" else "by maximum likelihood (EM)"
            share = self._missing / self.rows.values.size
            notes.append(f"Missing: {counted(self._missing, 'answer')} ({share:.1%}). Incomplete rows count, {route}.")
        return notes

    def _unusable_notes(self, opening: str = "Left out") -> list[str]:
        asked = {INCOMPLETE: ', as missing="drop" asks'}
        return [
            f"{opening} {counted(lost, 'row')} of {len(self.source):,} {reason}{asked.get(reason, '')}."
            for reason, lost in self.unusable.items()
        ]

    @property
    def estimator(self) -> Estimator:
        """What turns any of this sample's rows into an estimate, as folds need."""
        return Estimator(self.options.correlation, self.standard_errors == "robust")

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the nodes and the numbers that are analysed."""
        digest = hashlib.sha256(json.dumps([self.nodes, self.n]).encode())
        for array in self._numbers():
            for block in row_blocks(len(array), len(self.nodes)):
                numbers = np.add(array[block], 0.0, dtype=float, order="C")  # one spelling of zero
                if self._missing:
                    numbers[np.isnan(numbers)] = np.nan  # and one of NaN
                digest.update(numbers.astype("<f8", copy=False).tobytes())
        return digest.hexdigest()

    def _numbers(self) -> list[Any]:
        return [self.rows.values, self.rows.covariates, [] if self.rows.clusters is None else self.rows.clusters]

    def column(self, name: Any) -> pd.Series:
        """Any column of the user's table, for the rows that are used."""
        self.rows  # noqa: B018  (a matrix refuses)
        found = select_columns([name], self.source.columns.tolist(), "column")
        return self.source[found[0]].iloc[self._positions]

    def rows_of(self, frame: pd.DataFrame) -> Rows:
        """Every row of another table, coded as this sample's own."""
        table = with_text_names(frame)
        return Rows(self._coding.apply(table), self._covariates.encode(table, self.options))

    def subset(self, positions: Ints) -> "Sample":
        """The sample of some of the used rows, estimated from them alone."""
        values = self.rows.values[positions]
        sample = copy.copy(self)
        sample.source = self.source.iloc[self._positions[positions]]
        sample.options = replace(self.options, items=self.nodes)
        sample._source_notes = [*self._source_notes, *self._unusable_notes("From the whole table, left out")]
        sample.origin, sample.filtered = None, {}
        if self._cell_notes:  # the whole table's counts would tell of the other rows, which may be sealed
            sample._cell_notes = self._coding.read(sample.source)[1]
        sample._use(values)
        return sample

    def describe(self) -> "Description":
        """Each item's mean, SD, skew, floor, ceiling and missing share, and pairs that look redundant."""
        from workbench.samples.description import describe

        return describe(self)

    def membership(self, by: Any) -> pd.Series:
        """Each used row's group in a column. Blanks and missing codes are no group, and stray spaces make none."""
        column = self.column(by)
        cleaned = clean_column(column, self.options)
        text = pd.api.types.is_string_dtype(column.dtype)
        return (cleaned if text else column.mask(cleaned.isna().to_numpy())).convert_dtypes()

    def groups(self, by: Any) -> dict[str, "Sample"]:
        """One sample for each value of a column. Rows with no value, or with a missing code, are in none."""
        codes, values = pd.factorize(self.membership(by), sort=True)
        samples = {}
        for code, value in enumerate(values):
            try:
                samples[str(value)] = self.subset(np.flatnonzero(codes == code))
            except WorkbenchError as error:
                raise WorkbenchError(f"Where {by} is {str(value)!r}: {error}") from error
            samples[str(value)].origin = self.origin and f"{self.origin}.groups({str(by)!r})[{str(value)!r}]"
        return samples

    def resample(self, rng: np.random.Generator, keep: float | None = None) -> Estimate:
        """The estimate of a bootstrap resample or, with ``keep``, of that share of the cases."""
        rows = bootstrap_rows(self.rows, rng) if keep is None else keep_rows(self.rows, keep, rng)
        if len(rows) < checks.FEWEST_ROWS:
            raise Unfittable("Too few rows are left.")
        return self.estimator(rows)

    @property
    def attrs(self) -> dict[str, Any]:
        """What a result records about its sample; pass it to ``stamp``."""
        coded = (
            self._covariates.categories,
            self._coding.mirrors,
            self._coding.levels,
            as_list(self.options.missing_codes),
        )
        return {
            "n": self.n,
            "data": self._description(),
            "standard_errors": self.standard_errors,
            "fingerprint": self.fingerprint,
            "notes": self.notes,
            "plain": int(self.has_rows and not any(coded)),  # its items' means and SDs are enough to read new rows
        }

    @property
    def coords(self) -> dict[str, Any]:
        """The coordinates of a result's ``node`` dimension. A node with no community has ``""``."""
        owner = {node: name for name, members in self.communities.items() for node in members}
        return {
            "node": self.nodes,
            "community": ("node", [owner.get(node, "") for node in self.nodes]),
            "label": ("node", list(self.labels.values())),
        }

    def _description(self) -> str:
        errors = "robust" if self.standard_errors == "robust" else "normal-theory"
        parts = [f"{self.options.correlation.capitalize()} correlations", f"{errors} standard errors"]
        if self._covariates.categories:
            parts.insert(1, self._covariates.describe())
        if self.rows.clusters is not None:
            clusters = f"{counted(int(self.rows.clusters.max()) + 1, 'cluster')} of {self.options.cluster}"
            parts[-1] += f" for {clusters}" if errors == "robust" else f" that ignore the {clusters}"
        return ", ".join(parts)

    def summary(self) -> Report:
        parts = [f"{self._description()}."]
        parts += [f"{name}: {', '.join(items)}" for name, items in (self.communities or {"Items": self.nodes}).items()]
        return Report(f"Sample of {counted(self.n, 'row')} and {counted(len(self.nodes), 'item')}", parts, self.notes)


def as_sample(data: Sample | pd.DataFrame) -> Sample:
    return data if isinstance(data, Sample) else Sample(data)
