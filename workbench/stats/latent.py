"""Correlations of the normal variables behind the items: polychoric, polyserial or Pearson, pair by pair."""

from functools import cached_property

import numpy as np

from workbench.errors import Unfittable
from workbench.stats.arrays import Floats, Ints, edge_indices, invert, outer, unit_diagonal
from workbench.stats.covariates import Design, net_of_covariates, observed_scale
from workbench.stats.incomplete import checked_pair_counts, standard_scores
from workbench.stats.ordinal import Ordinal
from workbench.stats.polychoric import Polychoric
from workbench.stats.polyserial import Polyserial
from workbench.stats.rows import Rows
from workbench.stats.sandwich import Sandwich, index_blocks, residual_weights, z_changes

MOST_LEVELS = 12  # an item with more distinct answers counts as continuous


class Latent(Sandwich):
    """Covariates join as continuous variables, ahead of the items, and are then partialled out."""

    def __init__(self, rows: Rows, robust: bool) -> None:
        p, design = rows.values.shape[1], Design(rows.covariates)
        values = np.column_stack([design.scores, rows.values])
        self._pairs = checked_pair_counts(values)
        self._scores = np.empty_like(values)
        standard_scores(values, self._scores)
        self._joint = self._pairwise_pearson()
        few = [len(np.unique(answers[~np.isnan(answers)])) <= MOST_LEVELS for answers in rows.values.T]
        self._ordinal = np.flatnonzero(few) + design.size
        self._continuous = np.setdiff1d(np.arange(values.shape[1]), self._ordinal)
        self._polychoric, self._polyserials = self._fit_ordinal(values) if any(few) else (None, [])
        correlation = unit_diagonal(self._net_of_covariates(p))
        answering = self._pairs[-p:, -p:][edge_indices(p)].mean()
        super().__init__(correlation, answering, design.size, observed_scale(rows, design), rows, robust)

    def _pairwise_pearson(self) -> Floats:
        answered = (~np.isnan(self._scores)).astype(float)
        x = np.nan_to_num(self._scores)
        sums = x.T @ answered
        squares = np.maximum((x**2).T @ answered - sums**2 / self._pairs, 1e-12)
        return (x.T @ x - sums * sums.T / self._pairs) / np.sqrt(squares * squares.T)

    def _fit_ordinal(self, values: Floats) -> tuple[Polychoric | None, list[Polyserial]]:
        ordinal, continuous, joint = self._ordinal, self._continuous, self._joint
        items = Ordinal(values[:, ordinal])
        polychoric, polyserials = None, []
        if len(ordinal) > 1:
            polychoric = Polychoric(items, joint[np.ix_(ordinal, ordinal)])
            joint[np.ix_(ordinal, ordinal)] = polychoric.correlation
        if len(continuous):
            scores = self._scores[:, continuous]
            for item, column in enumerate(ordinal):
                polyserials.append(Polyserial(items, item, scores, joint[column, continuous]))
                joint[column, continuous] = joint[continuous, column] = polyserials[-1].correlation
        return polychoric, polyserials

    def _net_of_covariates(self, p: int) -> Floats:
        if np.linalg.eigvalsh(self._joint)[0] < 1e-8:
            raise Unfittable(
                "The polychoric correlations contradict each other (their matrix is not positive definite), as "
                'happens with few rows, skewed items or rare answers. Use correlation="spearman", or fewer items.'
            )
        return net_of_covariates(self._joint, p)[1]

    @cached_property
    def _polyserial_influence(self) -> Floats:
        return np.stack([fit.influence().astype("f4") for fit in self._polyserials], axis=1)

    @cached_property
    def _to_residuals(self) -> Floats:
        return residual_weights(invert(self._joint), self.p)

    def _changes(self, index: Ints) -> Floats:
        """(rows, d, d): each row's influence on the joint correlation matrix."""
        ordinal, continuous = self._ordinal, self._continuous
        if self._polychoric and not len(continuous):
            return self._polychoric.influence(index)
        x = self._scores[index]
        changes = outer(x) - self._joint * (x[:, :, None] ** 2 + x[:, None, :] ** 2) / 2
        changes = np.nan_to_num(changes) * len(self.rows) / self._pairs
        if self._polychoric:
            changes[:, ordinal[:, None], ordinal] = self._polychoric.influence(index)
        if self._polyserials:
            changes[:, ordinal[:, None], continuous] = self._polyserial_influence[index]
            changes[:, continuous[:, None], ordinal] = self._polyserial_influence[index].mT
        return changes

    def influence(self, index: Ints, first: Ints, second: Ints) -> Floats:
        products = self._to_residuals.T @ self._changes(index) @ self._to_residuals
        return z_changes(products, first, second, self.partial)

    def correlation_variance(self) -> Floats:
        blocks = index_blocks(np.arange(len(self.rows)), self.p)
        squares = np.sum([(self._changes(index) ** 2).sum(axis=0) for index in blocks], axis=0)
        return squares[-self.p :, -self.p :] / len(self.rows) ** 2
