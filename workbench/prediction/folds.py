"""The work of cross-validation, on plain arrays: fit every method to the training rows, and score the test rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from workbench.errors import Unfittable
from workbench.networks.method import Method
from workbench.prediction.schemes import Holdout
from workbench.samples.checks import FEWEST_ROWS
from workbench.stats.arrays import CONSTANT, Floats, Ints, row_blocks
from workbench.stats.estimate import Estimate
from workbench.stats.estimator import Estimator
from workbench.stats.pearson import Pearson
from workbench.stats.predictions import predict_scores
from workbench.stats.rows import Rows, Scale
from workbench.stats.theil import decompose, observed_mean, ratio

Given = TypeVar("Given")
Made = TypeVar("Made")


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

    def attempt(self, step: Callable[[Given], Made], folds: Mapping[int, Given]) -> dict[int, Made]:
        """Take each fold through one step, and note why any could not be fitted."""
        made = {}
        for fold, given in folds.items():
            try:
                made[fold] = step(given)
            except Unfittable as error:
                self.failures.append(str(error))
        return made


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
                estimate = self._estimate(training)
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
        batch = Batch()
        # One stage at a time for all the folds, which keeps each stage's code in the processor's cache.
        estimates = batch.attempt(partial(self._without, whole), dict(enumerate(tests)))
        fitted = batch.attempt(self._fit, estimates)
        folds = [(estimates[fold].scale, precisions, tests[fold]) for fold, precisions in fitted.items()]
        if folds and len({len(test) for test in tests}) == 1 and not np.isnan(self.rows.values[np.array(tests)]).any():
            folds = [_stack(*zip(*folds, strict=True))]
        batch.tested = [Tested.join([self._test(*fold) for fold in folds])] if folds else []
        return batch

    def _without(self, whole: Pearson | None, test: Ints) -> Estimate:
        updated = whole.without(test) if whole else None
        return updated or self._estimate(self.rows.take(np.delete(np.arange(len(self.rows)), test)))

    def _estimate(self, training: Rows) -> Estimate:
        if len(training) < FEWEST_ROWS:
            raise Unfittable("Too few rows are left to train on. Use more rows, or smaller test sets.")
        return self.estimator(training)

    def _fit(self, estimate: Estimate) -> list[Floats]:
        return [method.fit(estimate).precision for method in self.methods]

    def _test(self, scale: Scale, precisions: Sequence[Floats], test: Ints) -> Tested:
        """Score one fold, or a stack of them."""
        rows, p = self.rows.take(test), scale.sd.shape[-1]
        actual, shrink = scale.standardise(rows), 1.0
        if self.own_scale:  # the paper's scores have divisor n − 1, and so has the covariance in its likelihood
            actual, shrink = actual - observed_mean(actual), (1 - 1 / len(rows)) ** 0.5
            spread = np.sqrt(observed_mean(actual**2))
            actual /= np.where(spread > CONSTANT, spread, np.inf)  # a rare symptom may be constant in a test set
        predicted, likelihood = map(np.array, zip(*(predict_scores(each, actual) for each in precisions), strict=True))
        predicted *= shrink
        edges = (np.count_nonzero(precisions, axis=(-2, -1))[..., None] - p) / 2 * np.ones(test.shape)
        by_row = (len(precisions), test.size)
        return Tested(
            test.ravel(),
            shrink * actual.reshape(-1, p),
            predicted.reshape(*by_row, p),
            scale.restore(predicted, rows).reshape(*by_row, p),
            likelihood.reshape(by_row),
            edges.reshape(by_row),
        )


def _stack(
    scales: Sequence[Scale], precisions: Sequence[list[Floats]], tests: Sequence[Ints]
) -> tuple[Scale, list[Floats], Ints]:
    """Folds of one size as a single fold with one more dimension, so that single rows are scored in bulk."""
    mean, sd, slopes = (np.array([getattr(scale, name) for scale in scales]) for name in ("mean", "sd", "slopes"))
    by_method = [np.array(each) for each in zip(*precisions, strict=True)]
    return Scale(mean[:, None], sd[:, None], slopes), by_method, np.array(tests)


def training_error(estimate: Estimate, precisions: Sequence[Floats], rows: Rows) -> Floats:
    """The mean squared error, by method and node, on the rows that gave ``estimate``."""
    totals, answers = np.zeros((len(precisions), estimate.p)), np.zeros(estimate.p)
    for block in row_blocks(len(rows), estimate.p):
        scores = estimate.scale.standardise(rows.take(block))
        totals += [np.nansum((scores - predict_scores(each, scores)[0]) ** 2, axis=0) for each in precisions]
        answers += np.sum(~np.isnan(scores), axis=0)
    return ratio(totals, answers)
