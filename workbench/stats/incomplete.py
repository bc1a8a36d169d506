"""Pearson correlations of rows with missing answers, by maximum likelihood."""

from functools import cached_property

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import CONSTANT, Floats, Ints, edge_indices, invert, row_blocks, unit_diagonal
from workbench.stats.covariates import Design, net_of_covariates
from workbench.stats.em import Completion
from workbench.stats.information import ExactInformation, FactoredInformation
from workbench.stats.rows import Rows
from workbench.stats.sandwich import Sandwich, leverage_weight, product_variance, residual_weights

# While no item misses more than this share of its answers, the factored information is as good as the exact.
LIGHTLY_MISSING = 0.1
MOST_EXACT_VARIABLES = 160
FEWEST_PAIRS = 3


def pair_counts(values: Floats) -> Floats:
    """How many rows answer each two items."""
    answered = (~np.isnan(values)).astype(np.float32 if len(values) < 2**24 else float)
    return (answered.T @ answered).astype(float)


def checked_pair_counts(values: Floats) -> Floats:
    pairs = pair_counts(values)
    if pairs.min() < FEWEST_PAIRS:
        raise Unfittable("Two items are hardly ever answered together in these rows.")
    return pairs


def standard_scores(values: Floats, out: Floats) -> tuple[Floats, Floats]:
    """Write each column's standard scores to ``out``, NaN kept; return the means and SDs."""
    missing = np.isnan(values)
    counts = len(values) - missing.sum(axis=0)
    out[:] = values
    out[missing] = 0
    mean = np.ones(len(out)) @ out / counts
    out -= mean
    out[missing] = 0
    spread = np.sqrt(np.einsum("ti,ti->i", out, out) / counts)
    if not (spread > CONSTANT * np.abs(mean)).all():
        raise Unfittable("An item is constant in these rows. Leave it out.")
    out /= spread
    out[missing] = np.nan
    return mean, spread


class Incomplete(Sandwich):
    def __init__(self, rows: Rows, robust: bool) -> None:
        n, p = rows.values.shape
        design = Design(rows.covariates)
        pairs = checked_pair_counts(rows.values)
        self._fewest_answers = pairs.diagonal().min()
        # The constant and the covariates join as variables that nobody misses.
        scores = np.ones((n, 1 + design.size + p))
        scores[:, 1:-p] = design.scores
        mean, spread = standard_scores(rows.values, scores[:, -p:])
        self._completion = Completion(scores)
        try:
            self._moments, self._settled = self._completion.fit(), True
        except Unfittable:
            # The regularised methods need only a fair matrix; the others refuse, through `precision`.
            self._moments, self._settled = self._completion.fit(shrinkage=max(p / (n + p), 0.05)), False
        slopes, covariance = net_of_covariates(self._moments, p)
        sd = spread * np.sqrt(covariance.diagonal() * n / (n - 1))
        scale = design.scale(mean + spread * slopes[0], sd, spread * slopes[1:])
        super().__init__(unit_diagonal(covariance), pairs[edge_indices(p)].mean(), design.size, scale, rows, robust)

    @cached_property
    def precision(self) -> Floats:
        if not self._settled:
            raise Unfittable(
                f"{len(self.rows)} rows are too few to estimate {self.p} items with so many answers missing. "
                "Leave out the emptiest items, or use wb.Glasso() or wb.Ridge()."
            )
        return invert(self.correlation)

    @cached_property
    def _information(self) -> ExactInformation | FactoredInformation:
        scores, n = self._completion.scores, len(self.rows)
        inverse, blocks = invert(self._moments), (scores[block] for block in row_blocks(*scores.shape))
        distance = np.concatenate([np.einsum("ti,ti->t", block @ inverse, block) for block in blocks]) - 1
        leverage = leverage_weight(distance, scores.shape[1] - 1 - self._completion.missing_count, n)
        parts = self._completion, self._moments, self.partial, leverage
        if self._fewest_answers >= (1 - LIGHTLY_MISSING) * n:
            return FactoredInformation(*parts)
        if scores.shape[1] > MOST_EXACT_VARIABLES + 1:
            raise Unfittable(
                f"With more than {MOST_EXACT_VARIABLES} items and covariates, standard errors need every item to be "
                f"answered by {1 - LIGHTLY_MISSING:.0%} of people. Leave out the emptiest items, or use wb.Glasso()."
            )
        return ExactInformation(*parts)

    def residuals(self, index: Ints | slice) -> Floats:
        """What the other items are expected to leave of each item, in standard scores."""
        return self._completion.scores[index] @ residual_weights(invert(self._moments), self.p)

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        return self._information.influence(index, first, second)

    def normal_variance(self) -> Floats:
        return self._information.variance * self.answering / len(self.rows)

    def summed_squares(self) -> Floats:
        if self.rows.clusters is None and isinstance(self._information, FactoredInformation):
            return self._information.summed_squares()
        return super().summed_squares()

    def correlation_variance(self) -> Floats:
        return product_variance(self.scale.standardise(self.rows), self.correlation)
