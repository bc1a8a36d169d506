"""People's answers as arrays, and the scale on which an estimate sees them."""

from dataclasses import dataclass

import numpy as np

from workbench.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Rows:
    values: Floats  # (n, p); NaN is a missing answer
    covariates: Floats  # (n, k), complete; categories are coded as indicators; k may be 0
    clusters: Ints | None = None  # (n,) codes; rows with one code belong together

    @classmethod
    def plain(cls, values: Floats) -> "Rows":
        return cls(values, np.empty((len(values), 0)))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, index: Ints | slice) -> "Rows":
        clusters = None if self.clusters is None else self.clusters[index]
        if isinstance(index, slice):
            return Rows(self.values[index], self.covariates[index], clusters)
        return Rows(self.values.take(index, 0), self.covariates.take(index, 0), clusters)  # thrice as fast as [index]

    def units(self) -> Ints:
        """For each row, the code (0, 1, …) of what is drawn as a whole: its cluster, or the row itself."""
        if self.clusters is None:
            return np.arange(len(self))
        return np.unique(self.clusters, return_inverse=True)[1]


@dataclass(frozen=True)
class Scale:
    """Takes answers to standard scores, net of the covariates, and back."""

    mean: Floats  # (p,), where every covariate is 0
    sd: Floats  # (p,), of what the covariates leave; divisor n - 1
    slopes: Floats  # (k, p)

    def expected(self, rows: Rows) -> Floats:
        return self.mean + rows.covariates @ self.slopes if self.slopes.size else self.mean

    def standardise(self, rows: Rows) -> Floats:
        return (rows.values - self.expected(rows)) / self.sd

    def restore(self, scores: Floats, rows: Rows) -> Floats:
        return scores * self.sd + self.expected(rows)
