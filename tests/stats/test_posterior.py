import numpy as np
import pytest
from scipy import stats

from tests.support import complete
from workbench.stats.arrays import edge_indices, partial_correlations, unit_diagonal
from workbench.stats.estimate import normal_edge_covariance
from workbench.stats.gibbs import sampled_moments, z_draws
from workbench.stats.posterior import EPSILON, Prior, closed_form
from workbench.stats.wishart import wishart

EDGES = edge_indices(5)


def correlation(n):
    return complete("bfi").iloc[:n, [0, 1, 2, 15, 16]].corr().to_numpy()


def plain_gibbs(correlation, n, prior, steps):
    """The two-step sampler as it is written down, on SciPy's Wishart."""
    rng, p = np.random.default_rng(1), len(correlation)
    precision, draws = np.eye(p), []
    for _ in range(steps):
        inverse = np.linalg.inv(EPSILON * np.eye(p) + precision)
        scale = stats.wishart.rvs(prior.nu + prior.delta + p - 1, inverse, random_state=rng)
        precision = stats.wishart.rvs(prior.nu + n - 1, np.linalg.inv(scale + (n - 1) * correlation), random_state=rng)
        draws.append(np.arctanh(partial_correlations(precision))[EDGES])
    return np.array(draws[200:])


@pytest.mark.parametrize(("n", "prior_sd"), [(250, 0.25), (250, 0.5), (400, 0.1)])
def test_closed_form_matches_the_sampler(n, prior_sd):
    prior = Prior(prior_sd, 5)
    draws = np.concatenate(list(z_draws(correlation(n), n, prior, np.random.default_rng(0), 200, 200)))
    mean, variance, _ = closed_form(correlation(n), n, prior)
    sd = draws.std(axis=0)[EDGES]
    assert np.abs((mean - draws.mean(axis=0))[EDGES] / sd).max() < 0.03
    np.testing.assert_allclose(np.sqrt(variance[EDGES]), sd, rtol=0.02)


def test_batched_sampler_matches_the_plain_one_on_a_small_sample():
    prior = Prior(0.25, 5)
    draws = plain_gibbs(correlation(30), 30, prior, 15_000)
    mean, variance = sampled_moments(correlation(30), 30, prior, seed=0)
    # The plain chain's 15,000 steps are worth about 1,200 independent draws; these are four standard errors.
    assert np.abs((mean[EDGES] - draws.mean(axis=0)) / draws.std(axis=0)).max() < 0.12
    np.testing.assert_allclose(np.sqrt(variance[EDGES]), draws.std(axis=0), rtol=0.08)


@pytest.mark.parametrize(("prior_sd", "real"), [(0.25, 0.266), (0.1, 0.14)])
def test_real_prior_sd(prior_sd, real):
    assert Prior(prior_sd, 16).partial_sd == pytest.approx(real, abs=0.002)


def test_closed_form_takes_batches():
    batch = np.stack([correlation(100), correlation(200)])
    for together, alone in zip(*(closed_form(c, 100, Prior(0.25, 5)) for c in (batch, batch[1])), strict=True):
        np.testing.assert_allclose(together[1], alone, atol=1e-12)


def test_normal_theory_covariance_matches_simulation():
    truth = correlation(2000)
    draws = unit_diagonal(wishart(truth, 5000, np.random.default_rng(0), (40_000,)))
    z = np.arctanh(partial_correlations(np.linalg.inv(draws)))[:, *EDGES]
    expected = normal_edge_covariance(partial_correlations(np.linalg.inv(truth)), *EDGES)
    np.testing.assert_allclose(np.cov(z.T) * 5000, expected, atol=0.03)
