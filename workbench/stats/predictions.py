"""Each node's predictions from the others, under a precision matrix."""

import numpy as np

from workbench.stats.arrays import Floats, diagonal, identity, row_blocks


def regression_slopes(precision: Floats) -> Floats:
    """Row i holds the slopes of node i on the others: −θ_ij / θ_ii."""
    return identity(len(precision)) - precision / precision.diagonal()[:, None]


def predict_scores(precision: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """The expectation of each standard score given the row's other answers, and each row's log-likelihood.

    A missing (NaN) predictor is integrated out, so it carries nothing over from the target. The log-likelihood
    is log det Θ − z'Θz, for the answers that the row has. Complete scores may come as a stack, with a matrix for each.
    """
    missing = np.isnan(scores)
    gaps_exist = missing.any()
    filled = np.where(missing, 0, scores) if gaps_exist else scores
    weighted = filled @ precision
    log_determinant = 2 * np.log(diagonal(np.linalg.cholesky(precision))).sum(axis=-1, keepdims=True)
    predicted = filled - weighted / diagonal(precision)[..., None, :]
    likelihood = log_determinant - np.vecdot(weighted, filled)
    if not gaps_exist:
        return predicted, likelihood
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        for block in row_blocks(len(alike), count * len(precision)):
            rows = alike[block]
            gaps = np.nonzero(missing[rows])[1].reshape(-1, count)
            among, across = precision[gaps[:, :, None], gaps[:, None, :]], precision[gaps]
            slopes = np.linalg.inv(among) @ across
            imputed = filled[rows]
            np.put_along_axis(imputed, gaps, -np.vecdot(slopes, imputed[:, None]), axis=1)
            weighted = imputed @ precision
            marginal = precision.diagonal() - np.sum(slopes * across, axis=1)
            predicted[rows] = imputed - weighted / np.where(missing[rows], np.inf, marginal)
            likelihood[rows] = log_determinant - np.linalg.slogdet(among)[1] - np.vecdot(weighted, imputed)
    return predicted, likelihood
