"""The work of cross-validation, on plain arrays: fit every method to the training rows, and score the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.errors import Unfittable
from workbench.networks.method import Method
from workbench.prediction.schemes import Holdout
from workbench.stats.arrays import Floats, Ints
from workbench.stats.estimate import Estimate
from workbench.stats.estimator import Estimator
from workbench.stats.pearson import Pearson
from workbench.stats.predictions import predict_scores
from workbench.stats.rows import Rows, Scale
from workbench.stats.theil import decompose, observed_mean, ratio


@dataclass(frozen=True)
class Tested:
    """Test rows and their predictions. Scores are on the scale of the rows that trained."""

    positions: Ints  # (rows,), in the sample
    actual: Floats  # (rows, p)
    predicted: Floats  # (methods, rows, p)
    answers: Floats  # the same, in the items' own units
    log_likelihood: Floats  # (methods, rows)
    edges: Floats  # (methods, rows), of the network that predicted the row

    @staticmethod
    def join(parts: Sequence["Tested"], nodes: slice = slice(None)) -> "Tested":
        return Tested(
            np.concatenate([part.positions for part in parts]),
            np.concatenate([part.actual[:, nodes] for part in parts]),
            np.concatenate([part.predicted[..., nodes] for part in parts], axis=1),
            np.concatenate([part.answers[..., nodes] for part in parts], axis=1),
            np.concatenate([part.log_likelihood for part in parts], axis=1),
            np.concatenate([part.edges for part in parts], axis=1),
        )

    def measures(self) -> dict[str, Floats]:
        """By method and node, or by method."""
        mse, u_b, u_v, u_m = decompose(self.actual, self.predicted)
        return {
            "mse": mse,
            "u_b": u_b,
            "u_v": u_v,
            "u_m": u_m,
            "baseline": observed_mean(self.actual**2),
            "log_likelihood": self.log_likelihood.mean(axis=1),
            "edges": self.edges.mean(axis=1),
        }


@dataclass
class Batch:
    """What one task found."""

    tested: list[Tested] = field(default_factory=list)
    trials: list[dict[str, Floats]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Validation:
    """All that a worker needs. A fold that any method cannot fit is lost to all, so that they stay paired."""

    rows: Rows
    estimator: Estimator
    methods: Sequence[Method]
    own_scale: bool = False  # the paper's way: each test set is standardised by its own mean and SD

    def trials(self, scheme: Holdout, seed: int, task: tuple[int, range]) -> Batch:
        batch, units, (size, trials) = Batch(), self.rows.units(), task
        for trial in trials:
            train, test = scheme.draw(units, size, seed, trial)
            training = self.rows.take(train)
            try:
                estimate = self.estimator(training)
                precisions = self._fit(estimate)
            except Unfittable as error:
                batch.failures.append(str(error))
                continue
            tested = self._test(estimate.scale, precisions, test)
            batch.tested.append(tested)
            batch.trials.append(tested.measures() | {"train_mse": training_error(estimate, precisions, training)})
        return batch

    def folds(self, whole: Pearson | None, tests: Sequence[Ints]) -> Batch:
        """``whole`` is the estimate of all the rows, if it is one whose cross-products can be updated."""
        batch, fitted = Batch(), []
        for test in tests:
            try:
                estimate = self._without(whole, test)
                fitted.append((estimate.scale, self._fit(estimate), test))
            except Unfittable as error:
                batch.failures.append(str(error))
        batch.tested = [Tested.join([self._test(*fold) for fold in fitted])] if fitted else []
        return batch

    def _without(self, whole: Pearson | None, test: Ints) -> Estimate:
        updated = whole.without(test) if whole else None
        return updated or self.estimator(self.rows.take(np.delete(np.arange(len(self.rows)), test)))

    def _fit(self, estimate: Estimate) -> list[Floats]:
        if estimate.n < 3:
            raise Unfittable("Too few rows are left to train on. Use more rows, or smaller test sets.")
        return [method.fit(estimate).precision for method in self.methods]

    def _test(self, scale: Scale, precisions: Sequence[Floats], test: Ints) -> Tested:
        rows, p = self.rows.take(test), len(scale.sd)
        actual = scored = scale.standardise(rows)
        if self.own_scale:
            actual = actual - observed_mean(actual)
            scored = actual * ratio(np.ones(p), np.sqrt(observed_mean(actual**2)), 1)
            actual = scored * np.sqrt(1 - 1 / len(rows))
        predicted, likelihood = np.empty((len(precisions), *actual.shape)), np.empty((len(precisions), len(rows)))
        edges = np.empty_like(likelihood)
        for place, precision in enumerate(precisions):
            predicted[place], likelihood[place] = predict_scores(precision, scored)
            edges[place] = (np.count_nonzero(precision) - p) / 2
        if self.own_scale:  # the paper's scores have divisor n − 1, and so has the covariance in its likelihood
            predicted *= np.sqrt(1 - 1 / len(rows))
        return Tested(test, actual, predicted, scale.restore(predicted, rows), likelihood, edges)


def training_error(estimate: Estimate, precisions: Sequence[Floats], rows: Rows) -> Floats:
    """The mean squared error, by method and node, on the rows that gave ``estimate``."""
    scores = estimate.scale.standardise(rows)
    return np.array([observed_mean((scores - predict_scores(each, scores)[0]) ** 2) for each in precisions])
