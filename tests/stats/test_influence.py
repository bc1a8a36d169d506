"""Each estimate's row influences, against leaving rows out and against formulas written the slow way."""

import numpy as np
import pytest
from scipy import stats

from tests.support import complete
from workbench.stats import incomplete
from workbench.stats.arrays import edge_indices, outer, partial_correlations
from workbench.stats.estimator import Estimator
from workbench.stats.polychoric import bivariate_cdf
from workbench.stats.rows import Rows

EDGES = edge_indices(4)


def latent_rows(n, cut=slice(0), missing=0.0, covariates=0):
    rng = np.random.default_rng(0)
    design = rng.standard_normal((n, covariates))
    values = rng.standard_normal((n, 4)) + 0.8 * rng.standard_normal((n, 1)) + 0.4 * design.sum(axis=1, keepdims=True)
    values[:, cut] = np.digitize(values[:, cut], [-0.5, 0.5, 1.5])
    values[rng.random(values.shape) < missing] = np.nan
    return Rows(values, design)


@pytest.mark.parametrize(
    ("correlation", "rows"),
    [
        ("pearson", latent_rows(4000)),
        ("pearson", latent_rows(4000, covariates=2)),
        ("pearson", latent_rows(4000, missing=0.05)),
        ("pearson", latent_rows(4000, missing=0.25, covariates=1)),
        ("spearman", latent_rows(4000)),
        ("spearman", latent_rows(4000, cut=slice(4), covariates=1)),
        ("spearman", latent_rows(4000, cut=slice(4), missing=0.05)),
        ("polychoric", latent_rows(4000, cut=slice(4))),
        ("polychoric", latent_rows(4000, cut=slice(4), missing=0.15)),
        ("polychoric", latent_rows(4000, cut=slice(2), missing=0.1, covariates=1)),
    ],
)
def test_influence_is_what_leaving_the_row_out_does(correlation, rows):
    estimator, n = Estimator(correlation), len(rows)
    estimate = estimator(rows)
    left_out = [estimator(rows.take(np.delete(np.arange(n), row))).partial[EDGES] for row in range(12)]
    jackknife = (n - 1) * (np.arctanh(estimate.partial[EDGES]) - np.arctanh(left_out))
    error = estimate.influence(np.arange(12), *EDGES) - jackknife
    assert np.linalg.norm(error) < 0.03 * np.linalg.norm(jackknife)


def test_robust_covariance_is_the_leverage_weighted_sandwich():
    values = complete("phq9").to_numpy()[:300, [0, 1, 7, 8]]
    (n, p), (i, j) = values.shape, EDGES
    z = stats.zscore(values)
    theta = np.linalg.inv(np.corrcoef(values.T))
    rho, u = partial_correlations(theta)[i, j], z @ theta / np.sqrt(theta.diagonal())
    weight = (1 - p / n) / (1 - (1 + np.diag(z @ theta @ z.T)) / n)
    psi = weight[:, None] * (u[:, i] * u[:, j] + rho * (u[:, i] ** 2 + u[:, j] ** 2) / 2) / (1 - rho**2)
    k = psi.T @ psi / n
    floored = k * outer(np.sqrt(np.maximum(k.diagonal(), 1) / k.diagonal()))
    np.testing.assert_allclose(Estimator()(Rows.plain(values)).edge_covariance(i, j), floored, rtol=1e-9)


@pytest.mark.parametrize("missing", [0, 0.05])
def test_matrix_products_give_the_rows_own_squares(missing):
    estimate = Estimator()(latent_rows(500, missing=missing, covariates=1))
    squares = (estimate.influence(np.arange(500), *EDGES) ** 2).sum(axis=0)
    np.testing.assert_allclose(estimate.summed_squares()[EDGES], squares, rtol=1e-9)


def test_clusters_that_run_over_several_blocks_are_summed_whole():
    values = complete("spi").to_numpy()[:400, :60]
    clusters = np.random.default_rng(0).integers(7, size=400) * 3
    estimate = Estimator()(Rows(values, np.empty((400, 0)), clusters))
    influence = estimate.influence(np.arange(400), *EDGES)
    sums = np.array([influence[clusters == code].sum(axis=0) for code in np.unique(clusters)])
    np.testing.assert_allclose(estimate.summed_squares()[EDGES], (sums**2).sum(axis=0), rtol=1e-9)


def test_factored_information_is_near_the_exact_at_its_limit(monkeypatch):
    values = complete("mood").to_numpy()[:1000].copy()
    values[np.random.default_rng(0).random(values.shape) < 0.08] = np.nan
    errors = []
    for share in (1, 0):
        monkeypatch.setattr(incomplete, "LIGHTLY_MISSING", share)
        errors.append(np.sqrt(Estimator()(Rows.plain(values)).edge_variance[edge_indices(20)]))
    np.testing.assert_allclose(*errors, rtol=0.05)
    assert np.median(errors[0] / errors[1]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("h", "k", "rho"), [(0, 0, 0.5), (0, -1, -0.9), (1.3, -0.2, 0.97), (-2, 0, 0), (12, 1, 0.3)])
def test_bivariate_normal_matches_scipy(h, k, rho):
    expected = stats.multivariate_normal([0, 0], [[1, rho], [rho, 1]], seed=0).cdf([h, k])
    assert bivariate_cdf(np.float64(h), np.float64(k), np.float64(rho)) == pytest.approx(expected, abs=1e-5)
