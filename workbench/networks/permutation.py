"""The permutation tests of van Borkulo et al. (2023) for two groups, with studentised statistics."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.stats import rankdata

from workbench.errors import Unfittable
from workbench.networks.method import Method
from workbench.samples.sample import Sample
from workbench.stats.arrays import Bools, Floats, Ints
from workbench.stats.differences import fisher_z
from workbench.stats.estimate import Estimate
from workbench.stats.estimator import Estimator
from workbench.stats.rows import Rows

_TIED = 1e-10


class Tally(NamedTuple):
    """What the tests need of some permutations."""

    edges: Ints  # how many reached each edge's observed score
    step_down: Ints  # the same, by the largest of the edges whose observed score is no larger
    strengths: list[tuple[float, float]]  # one for each permutation that was fitted

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.edges + other.edges, self.step_down + other.step_down, self.strengths + other.strengths)


@dataclass(frozen=True)
class Permuter:
    rows: Rows  # of both groups
    units: Ints
    first: int  # the units with a code below this are the first group's
    estimators: tuple[Estimator, Estimator]
    method: Method

    @classmethod
    def of(cls, a: Sample, b: Sample, method: Method) -> "Permuter":
        (one, estimator), (two, other_estimator) = _alignable(a), _alignable(b)
        first = int(one.units().max()) + 1
        units = np.r_[one.units(), two.units() + first]
        clusters = None if one.clusters is None and two.clusters is None else units
        rows = Rows(np.vstack([one.values, two.values]), block_diag(one.covariates, two.covariates), clusters)
        return cls(rows, units, first, (estimator, other_estimator), method)

    @cached_property
    def observed(self) -> tuple[Floats, tuple[float, float]]:
        return self._statistics(self.units < self.first)

    def _statistics(self, in_first: Bools) -> tuple[Floats, tuple[float, float]]:
        """Each edge's absolute difference in standard errors; the difference in global strength, and its scale."""
        z, variance, strength = [], [], []
        for estimator, chosen in zip(self.estimators, (in_first, ~in_first), strict=True):
            estimate = estimator(self.rows.take(np.flatnonzero(chosen)))
            check_comparable(estimate)
            moments = fisher_z(estimate)
            z.append(moments[0])
            variance.append(moments[1])
            strength.append(global_strength(self.method.fit(estimate).weight))
        error = np.sqrt(variance[0] + variance[1])
        return np.abs(z[0] - z[1]) / error, (strength[0] - strength[1], float(np.linalg.norm(error)))

    def tally(self, count: int, seed: np.random.SeedSequence) -> Tally:
        rng, units, observed = np.random.default_rng(seed), self.units.max() + 1, self.observed[0]
        fitted = []
        for _ in range(count):
            with suppress(Unfittable):
                fitted.append(self._statistics((rng.permutation(units) < self.first)[self.units]))
        permuted = np.reshape([scores for scores, _ in fitted], (-1, len(observed))) + _TIED
        rising = np.argsort(observed)
        largest = np.maximum.accumulate(permuted[:, rising], axis=1)[:, np.argsort(rising)]
        return Tally((permuted >= observed).sum(0), (largest >= observed).sum(0), [pair for _, pair in fitted])

    def p_values(self, tally: Tally) -> tuple[Floats, Floats, float]:
        """For each edge, raw and corrected by Westfall and Young's step-down; then for global strength."""
        raw, step_down = ((counts + 1) / (len(tally.strengths) + 1) for counts in (tally.edges, tally.step_down))
        falling = np.argsort(self.observed[0])[::-1]
        corrected = np.maximum.accumulate(step_down[falling])[np.argsort(falling)]
        # The larger group keeps more edges, so equal networks do not give a difference of zero.
        differences, scales = np.transpose([self.observed[1], *tally.strengths])
        scores = np.abs(differences - differences.mean()) / scales
        return raw, corrected, float(np.mean(scores + _TIED >= scores[0]))


def check_comparable(estimate: Estimate) -> None:
    if estimate.n < estimate.p + 3:
        raise Unfittable(
            f"Too few rows for a comparison: {estimate.p} items need at least {estimate.p + 3}, and there are "
            f"{estimate.n:.0f}. Use fewer items, or merge or leave out small groups."
        )


def global_strength(weights: Floats) -> float:
    return float(np.abs(weights).sum() / 2)


def _alignable(sample: Sample) -> tuple[Rows, Estimator]:
    """A group's rows without its own means and variances, which pooling would turn into correlations."""
    rows, estimator = sample.rows, sample.estimator
    if estimator.correlation == "polychoric":  # needs the answers' own categories
        return replace(rows, covariates=rows.covariates - rows.covariates.mean(0)), estimator
    scale = sample.estimate.scale
    if estimator.correlation == "spearman":
        rows = replace(rows, values=rankdata(rows.values, axis=0, nan_policy="omit"))
        estimator = replace(estimator, correlation="pearson")
        scale = estimator(rows).scale
    return replace(Rows.plain(scale.standardise(rows)), clusters=rows.clusters), estimator
