"""Ways to divide rows into those that train and those that test. A cluster's rows always stay together."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.errors import WorkbenchError
from workbench.networks.arguments import MOST_TRIALS, check_sizes
from workbench.stats.arrays import Ints
from workbench.validate import check_integer


@dataclass(frozen=True)
class Scheme:
    """A small frozen value whose ``repr``, after ``wb.``, is the code that makes it."""


@dataclass(frozen=True)
class Holdout(Scheme):
    """Draw test rows and training rows at random, many times, and average the trials.

    Parameters
    ----------
    train : int or list of int, optional
        Numbers of training rows; the result then has a ``train`` dimension. By default, all the other rows train.
    test : int
        The number of test rows. With clusters, each set takes whole ones until it has enough rows, or all.
    repeats : int
        The number of trials at each size.

    Examples
    --------
    >>> wb.Holdout(train=range(100, 400, 100), repeats=200)
    Holdout(train=(100, 200, 300), test=50, repeats=200)
    """

    train: int | Sequence[int] | None = None
    test: int = 50
    repeats: int = 1000

    def __post_init__(self) -> None:
        if self.train is not None:
            object.__setattr__(self, "train", check_sizes("train", self.train, 3))
        object.__setattr__(self, "test", check_integer("test, a number of rows,", self.test, 3))
        object.__setattr__(self, "repeats", check_integer("repeats", self.repeats, 1, MOST_TRIALS))

    def sizes(self, n: int) -> list[int]:
        """The training sizes, if ``n`` rows allow them."""
        sizes = [max(n - self.test, 3)] if self.train is None else np.ravel(self.train).tolist()
        if max(sizes) + self.test > n:
            raise WorkbenchError(
                f"{max(sizes):,} training rows and {self.test:,} test rows need {max(sizes) + self.test:,} in all, "
                f"and the sample has {n:,}. Ask for fewer, or use wb.KFold()."
            )
        return sizes

    def draw(self, units: Ints, size: int, seed: int, trial: int) -> tuple[Ints, Ints]:
        """The training and test rows of one trial. Its test rows are the same at every size."""
        rank = np.random.default_rng([seed, trial]).permutation(units.max() + 1)[units]
        ends = np.cumsum(np.bincount(rank))
        last_test = np.searchsorted(ends, self.test)
        last_train = np.searchsorted(ends, ends[last_test] + size)
        return np.flatnonzero((rank > last_test) & (rank <= last_train)), np.flatnonzero(rank <= last_test)


class Partition(Scheme, ABC):
    """Tests every row once, on a network fitted to all the other folds."""

    @abstractmethod
    def assign(self, units: Ints, seed: int) -> Ints:
        """Each row's fold, from 0."""


@dataclass(frozen=True)
class KFold(Partition):
    """Deal the rows, or the clusters, at random into ``k`` folds, and predict each fold from the others.

    Examples
    --------
    >>> wb.KFold(5)
    KFold(k=5)
    """

    k: int = 10

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", check_integer("k, the number of folds,", self.k, 2))

    def assign(self, units: Ints, seed: int) -> Ints:
        count = units.max() + 1
        if self.k > count:
            what = "rows" if count == len(units) else "clusters"
            raise WorkbenchError(f"{count:,} {what} cannot fill {self.k:,} folds. Use fewer, or wb.LeaveOneOut().")
        return (np.random.default_rng(seed).permutation(count) % self.k)[units]


@dataclass(frozen=True)
class LeaveOneOut(Partition):
    """Predict each row, or each cluster, from all the others.

    Examples
    --------
    >>> wb.LeaveOneOut()
    LeaveOneOut()
    """

    def assign(self, units: Ints, seed: int) -> Ints:
        return units
