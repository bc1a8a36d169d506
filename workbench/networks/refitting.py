"""Fitting one method to many resamples."""

from collections import defaultdict

import numpy as np

from workbench.errors import Unfittable
from workbench.networks.bayes import Bayes
from workbench.networks.method import Method, check_testable
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats, unit_diagonal
from workbench.stats.drawing import redraw_matrix
from workbench.stats.estimate import Estimate


class _Stack(Estimate):
    """Invertible correlation matrices of one sample size, which ``Bayes`` fits in one pass."""

    def __init__(self, correlations: Floats, n: float, edge_variances: Floats) -> None:
        self.correlation, self.n, self.edge_variance = correlations, n, edge_variances
        self.precision = np.empty(0)  # read only to refuse a singular matrix

    @property
    def p(self) -> int:
        return self.correlation.shape[-1]


def refit(
    method: Method, sample: Sample, keep: float | None, count: int, rng: np.random.Generator
) -> tuple[Floats, list[str]]:
    """The networks of ``count`` resamples, as ``Sample.resample`` draws them, and why any could not be fitted."""
    p, stacked = len(sample.nodes), isinstance(method, Bayes)
    if stacked and not sample.has_rows:
        try:
            squares, n = redraw_matrix(sample.estimate.correlation, sample.n, keep, rng, count)
            return method.fit(_Stack(unit_diagonal(squares), n, np.ones((p, p)))).weight, []
        except Unfittable as error:
            return np.empty((0, p, p)), [str(error)] * count
    weights, failures = [], []
    waiting: dict[float, list[tuple[Floats, Floats]]] = defaultdict(list)
    for _ in range(count):
        try:
            estimate = sample.resample(rng, keep)
            if stacked:
                check_testable(estimate, "Bayes factors")
                estimate.precision  # noqa: B018  (refuses a singular matrix)
                waiting[estimate.n].append((estimate.correlation, estimate.edge_variance))
            else:
                weights.append(method.fit(estimate).weight)
        except Unfittable as error:
            failures.append(str(error))
    for size, parts in waiting.items():
        correlations, variances = np.swapaxes(parts, 0, 1)
        weights.extend(method.fit(_Stack(correlations, size, variances)).weight)
    return np.reshape(weights, (-1, p, p)), failures
