"""Every row that a study has explored or looked at."""

from dataclasses import dataclass

import numpy as np

from workbench.samples.overlap import Traces, recognise, traces
from workbench.samples.sample import Sample
from workbench.stats.arrays import Bools

_FEWEST_TO_ALIGN = 20


@dataclass(frozen=True)
class Memory:
    """Tables of hashes, each with a mark on the rows that were seen."""

    tables: tuple[tuple[Traces, Bools], ...] = ()

    def seen(self, sample: Sample) -> Bools:
        """Which of a sample's source rows were seen."""
        hashed: dict[tuple[str, ...], Traces] = {}
        found = np.zeros(len(sample.source) if sample.has_rows else 1, dtype=bool)
        for known, marked in self.tables:
            if all(column in sample.source for column in known.columns):
                if known.columns not in hashed:
                    hashed[known.columns] = traces(sample, known.columns)
                found |= recognise(known, marked, hashed[known.columns])
        return found

    def count(self, samples: list[Sample]) -> int:
        return sum(min(int(self.seen(s).sum()), s.n) if s.has_rows else s.n * bool(self.seen(s)[0]) for s in samples)

    def add(self, seen: Sample, unseen: Sample | None = None) -> "Memory":
        """Remember a sample. The other half of its table helps to tell its rows from their twins."""
        known = traces(seen, seen.nodes)
        marked = np.ones(len(known), dtype=bool)
        if unseen is not None:
            rest = traces(unseen, seen.nodes)
            joined = (
                np.concatenate([getattr(t, name) for t in (known, rest)]) for name in ("answers", "labels", "ids")
            )
            known, marked = Traces(known.columns, *joined), np.pad(marked, (0, len(rest)))
        return self._with(known, marked)

    def carried(self, old: Sample, new: Sample) -> "Memory":
        """Keep recognising the rows of ``old`` in a table with fewer columns, or with recoded answers."""
        columns = [node for node in old.nodes if node in new.source]
        if len(columns) < 2 or old.source is new.source or not (marked := self.seen(old)).any():
            return self
        if old.has_rows and new.has_rows and _same_people(old, new):
            return self._with(traces(new, new.nodes), new.source.index.isin(old.source.index[marked]))
        return self._with(traces(old, columns), marked) if len(columns) < len(old.nodes) else self

    def _with(self, known: Traces, marked: Bools) -> "Memory":
        for table, marks in self.tables:
            same = all(np.array_equal(getattr(table, name), getattr(known, name)) for name in ("places", "ids"))
            if same and table.columns == known.columns and np.array_equal(marks, marked):
                return self
        return Memory((*self.tables, (known, marked)))


def _same_people(old: Sample, new: Sample) -> bool:
    """Whether equal row labels go with equal answers on most items, whatever their units and direction."""
    if not (old.source.index.is_unique and new.source.index.is_unique):
        return False
    a, b = old.frame.align(new.frame, join="inner")
    if len(a) < _FEWEST_TO_ALIGN or a.shape[1] < 2:
        return False
    with np.errstate(invalid="ignore", divide="ignore"):
        a, b = a - a.mean(), b - b.mean()
        agreement = (a * b).sum() / np.sqrt((a**2).sum() * (b**2).sum())
    return bool((agreement.abs() > 0.9).mean() > 0.5)
