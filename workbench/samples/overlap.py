"""Whether two tables hold some of the same people.

Single matching rows mean nothing: on short questionnaires most people have a twin in any other sample.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc

from workbench.samples.sample import Sample
from workbench.stats.arrays import Bools, Floats
from workbench.validate import counted

Hashes = NDArray[np.uint64]
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Traces:
    """What is needed to recognise some rows again, as hashes."""

    columns: tuple[str, ...]
    answers: Hashes
    labels: Hashes
    ids: Hashes  # 0 where no ID is declared or given

    @classmethod
    def of(cls, table: pd.DataFrame, columns: Sequence[str], ids: pd.Series | None = None) -> "Traces":
        answers, labels = np.zeros((2, len(table)), dtype=np.uint64)
        for column in sorted(columns):
            answers = answers * _MIX + _hashes(table[column])
        for level in range(table.index.nlevels):
            labels = labels * _MIX + _hashes(table.index.get_level_values(level).to_series())
        return cls(tuple(sorted(columns)), answers, labels, np.zeros_like(labels) if ids is None else _id_hashes(ids))

    @classmethod
    def of_matrix(cls, matrix: pd.DataFrame, columns: Sequence[str]) -> "Traces":
        """A matrix counts as one row, known by its correlations."""
        values = matrix.loc[sorted(columns), sorted(columns)].to_numpy()
        sd = np.sqrt(values.diagonal())
        cells = _hashes(pd.Series((values / sd / sd[:, None]).round(8).ravel()))
        whole = (cells * np.arange(1, 2 * len(cells), 2, dtype=np.uint64)).sum(keepdims=True)
        return cls(tuple(sorted(columns)), whole, whole, np.zeros_like(whole))

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def places(self) -> Hashes:
        """Each row's label together with its answers."""
        return self.labels * _MIX + self.answers


# Studies save these hashes, so they must never change; pandas makes no such promise for its own.
def _number_hashes(numbers: Floats) -> Hashes:
    """SplitMix64 of each number's bits."""
    bits = numbers.view(np.uint64) + _MIX
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


def _text_hashes(texts: Iterable[str]) -> Hashes:
    digests = (hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), dtype="<u8")


def _hashes(values: pd.Series) -> Hashes:
    """3, 3.0 and "3" hash alike, and a missing value is 0."""
    if pd.api.types.is_numeric_dtype(values):
        numbers = values.to_numpy(dtype=float, na_value=np.nan) + 0.0  # -0.0 becomes 0.0
        return np.where(np.isnan(numbers), np.uint64(0), _number_hashes(numbers))
    codes, distinct = pd.factorize(values)
    text = pd.Series([str(value).strip() for value in distinct], dtype=object)
    as_numbers = _hashes(pd.to_numeric(text, errors="coerce").astype(float))
    return np.append(np.where(as_numbers > 0, as_numbers, _text_hashes(text)), np.uint64(0))[codes]


def _id_hashes(ids: pd.Series) -> Hashes:
    # As text, because long IDs differ beyond a float's digits.
    text = ids.astype(object).map(lambda value: str(value).strip().removesuffix(".0")).to_numpy(dtype=object)
    return np.where(ids.isna().to_numpy() | (text == ""), np.uint64(0), _text_hashes(text))


def traces(sample: Sample, columns: Sequence[str], *, coded: bool = False) -> Traces:
    """The traces of a sample's rows: all its source rows as given or, if ``coded``, the used rows as numbers."""
    if not sample.has_rows:
        return Traces.of_matrix(sample.source, columns)
    name = sample.options.id
    if coded:
        return Traces.of(sample.frame, columns, None if name is None else sample.column(name))
    return Traces.of(sample.source, columns, None if name is None else sample.source[sample.column(name).name])


def shared_keys(a: Traces, b: Traces) -> tuple[str, Hashes, Hashes] | None:
    """If the two overlap: how, and for each of them the key by which its rows are matched."""
    if shared := len(np.intersect1d(a.ids[a.ids > 0], b.ids[b.ids > 0])):
        keys = [np.where(side.ids > 0, side.ids, side.places) for side in (a, b)]
        return f"they share {counted(shared, 'ID')}", keys[0], keys[1]
    labels = np.intersect1d(a.labels, b.labels)
    if len(labels):
        # Two unrelated tables share labels 0, 1, 2, … too, but then their answers agree only by chance.
        agreeing = len(np.unique(a.labels[np.isin(a.places, b.places)]))
        chance = _twin_chance(a.answers, b.answers)
        if agreeing / len(labels) >= chance + 0.9 * (1 - chance):
            return f"they share {counted(agreeing, 'row')} of one table", a.places, b.places
    in_a, in_b = _counts(a.answers, b.answers)
    few, many = (in_a, in_b) if len(a) <= len(b) else (in_b, in_a)
    if (few <= many).all():
        # With very few answer patterns, a small sample lies within a large one anyway.
        expected = len(a) != len(b) and (1 - (many == 1).sum() / many.sum()) ** few.sum() > 1e-6
        if not (expected and (not len(labels) or (a.ids.all() and b.ids.all()))):
            return "every row of one is also in the other", a.answers, b.answers
    # Of the patterns given just twice, chance would leave a known share with one row in each table.
    twice = in_a + in_b == 2
    across, total = int((twice & (in_a == 1)).sum()), len(a) + len(b)
    if across and bdtrc(across - 1, twice.sum(), 2 * len(a) * len(b) / (total * (total - 1))) < 1e-12:
        return f"about {across:,} rows are in both, far more than chance allows", a.answers, b.answers
    return None


def _counts(a: Hashes, b: Hashes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    codes, patterns = pd.factorize(np.concatenate([a, b]))
    return np.bincount(codes[: len(a)], minlength=len(patterns)), np.bincount(codes[len(a) :], minlength=len(patterns))


def _twin_chance(a: Hashes, b: Hashes) -> float:
    in_a, in_b = _counts(a, b)
    return float(in_a @ in_b) / (len(a) * len(b))


def recognise(known: Traces, marked: Bools, new: Traces) -> Bools:
    """Which new rows are marked rows of ``known``. Twins are interchangeable, so unmarked ones are used up first."""
    match = shared_keys(known, new)
    if match is None:
        return np.zeros(len(new), dtype=bool)
    _, old_keys, keys = match
    spare = pd.Series(old_keys[~marked]).value_counts().reindex(keys, fill_value=0).to_numpy()
    earlier_twins = pd.Series(keys).groupby(keys).cumcount().to_numpy()
    return np.isin(keys, old_keys[marked]) & (earlier_twins >= spare)


def how_overlapping(a: Sample, b: Sample) -> str | None:
    """Why two samples are taken to hold some of the same people, if they are."""
    columns = [node for node in a.nodes if node in b.nodes]
    if not columns:
        return None
    if a.has_rows and b.has_rows:
        match = shared_keys(traces(a, columns, coded=True), traces(b, columns, coded=True))
        if match is None and (a.options.reverse is not None or b.options.reverse is not None):
            match = shared_keys(traces(a, columns), traces(b, columns))  # each may be mirrored on its own range
        return None if match is None else match[0]
    if a.n != b.n:
        return None
    pairs = np.triu_indices(len(columns), 1)
    first, second = (sample.correlation.loc[columns, columns].to_numpy()[pairs] for sample in (a, b))
    gaps = np.abs(first - second)
    # A printed matrix is rounded, but other people's correlations would not all come so close.
    in_errors = np.max(gaps * np.sqrt(a.n) / (1 + 1e-9 - first**2), initial=0)
    same = (gaps < 1e-8).all() or (gaps.max() < 0.0051 and min(in_errors, 1) ** len(gaps) < 1e-12)
    return "they have the same size and correlations" if same else None


def same_rows(a: Sample, b: Sample) -> bool:
    """Whether two samples come from the same rows, in any order and with any options."""
    columns = [node for node in dict.fromkeys(a.nodes + b.nodes) if node in a.source and node in b.source]
    if len(columns) < 2 or a.has_rows != b.has_rows:
        return False
    return np.array_equal(np.sort(traces(a, columns).answers), np.sort(traces(b, columns).answers))
