"""Partialling covariates out of the items."""

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats
from workbench.stats.rows import Rows, Scale


class Design:
    """Covariates as uncorrelated standard scores. Those that these rows make redundant drop out."""

    def __init__(self, covariates: Floats) -> None:
        n, k = covariates.shape
        self._mean, self._to_scores = np.zeros(k), np.empty((k, 0))
        self.scores = covariates
        if k:
            self._mean = covariates.mean(axis=0)
            spread = np.where(np.ptp(covariates, axis=0) > 0, covariates.std(axis=0), np.inf)
            standard = (covariates - self._mean) / spread
            values, vectors = np.linalg.eigh(standard.T @ standard / n)
            vectors = vectors[:, values > 1e-9] / np.sqrt(values[values > 1e-9])
            self._to_scores, self.scores = vectors / spread[:, None], standard @ vectors
        self.size = self.scores.shape[1]
        if n < self.size + 3:
            raise Unfittable(f"There are {n} rows for {self.size} covariate terms. Use fewer covariates.")

    def scale(self, mean: Floats, sd: Floats, slopes: Floats) -> Scale:
        """The scale whose slopes on the covariates' own units match ``slopes`` on the scores."""
        slopes = self._to_scores @ slopes
        return Scale(mean - self._mean @ slopes, sd, slopes)


def observed_scale(rows: Rows, design: Design) -> Scale:
    """Each item's least-squares fit to the covariates, on the rows that answer it."""
    predictors = np.column_stack([np.ones(len(rows)), design.scores])
    coefficients, sd = np.empty((1 + design.size, rows.values.shape[1])), np.empty(rows.values.shape[1])
    for item, answers in enumerate(rows.values.T):
        answered = ~np.isnan(answers)
        known, answers = predictors.compress(answered, 0), answers[answered]
        coefficients[:, item] = np.linalg.lstsq(known.T @ known, known.T @ answers)[0]
        sd[item] = np.std(answers - known @ coefficients[:, item], ddof=1)
    return design.scale(coefficients[0], sd, coefficients[1:])


def net_of_covariates(moments: Floats, p: int) -> tuple[Floats, Floats]:
    """From the joint second moments, items last: the items' slopes, and their residual covariance."""
    slopes = np.linalg.solve(moments[:-p, :-p], moments[:-p, -p:])
    residual = moments[-p:, -p:] - moments[-p:, :-p] @ slopes
    return slopes, (residual + residual.T) / 2
