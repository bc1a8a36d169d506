import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from workbench.stats.arrays import unit_diagonal
from workbench.stats.differences import difference_interval, log_bf_different
from workbench.stats.drawing import bootstrap_rows, keep_rows, redraw_matrix
from workbench.stats.resampled import DROPS, correlation_with, crossing_p_value, cs_coefficient
from workbench.stats.rows import Rows


@given(st.lists(st.integers(3, 9), min_size=4, max_size=30), st.integers(0, 99))
def test_resamples_hold_whole_clusters(codes, seed):
    codes, rng = np.array(codes), np.random.default_rng(seed)
    rows = Rows(np.arange(len(codes))[:, None], np.empty((len(codes), 0)), codes)
    drawn = bootstrap_rows(rows, rng)
    assert len(set(drawn.clusters)) == len(set(codes))
    for resample in (drawn, keep_rows(rows, 0.6, rng)):
        for cluster in set(resample.clusters):
            members = resample.values[resample.clusters == cluster, 0]
            assert members.tolist() == np.flatnonzero(codes == codes[members[0]]).tolist()


@pytest.mark.parametrize("keep", [0.4, 0.99])
def test_dropping_cases_from_a_matrix_is_like_dropping_its_rows(keep):
    rng, subsamples = np.random.default_rng(0), []
    for _ in range(60):  # normal data sets that all have this matrix
        noise = rng.standard_normal((200, 3))
        rows = np.linalg.qr(noise - noise.mean(0))[0] @ np.linalg.cholesky(0.5 + 0.5 * np.eye(3)).T
        subsamples += [np.corrcoef(rng.permutation(rows)[: round(200 * keep)].T)[0, 1] for _ in range(50)]
    squares, n = redraw_matrix(0.5 + 0.5 * np.eye(3), 200, keep, rng, 3000)
    drawn = unit_diagonal(squares)[:, 0, 1]
    assert n == 200 * keep
    assert drawn.mean() == pytest.approx(np.mean(subsamples), abs=0.005)
    assert drawn.std() == pytest.approx(np.std(subsamples), rel=0.08)


def test_cs_is_the_last_drop_before_the_first_failure():
    correlations = np.full((100, 10, 4), 0.9)
    correlations[:5, :, 0] = 0.1  # exactly 95% stay high
    correlations[:6, 4, 1] = 0.69
    correlations[:6, 7:, 2] = np.nan
    correlations[:, 0, 3] = 0
    assert cs_coefficient(correlations).tolist() == [0.75, DROPS[3], DROPS[6], 0]


def test_correlation_is_undefined_for_a_constant():
    original, draws = np.array([1.0, 2, 4]), np.array([[3, 1, 2], [0.1, 0.1, 0.1]])
    np.testing.assert_allclose(correlation_with(original, draws), [np.corrcoef(original, draws[0])[0, 1], np.nan])


def test_ties_count_against_a_difference():
    gaps = np.column_stack([np.zeros(99), np.ones(99), np.r_[np.zeros(9), -np.ones(90)]])
    np.testing.assert_allclose(crossing_p_value(gaps), [1, 0.02, 0.2])


@given(st.integers(2, 5), st.integers(0, 99))
def test_bayes_factor_is_the_density_ratio_of_the_contrasts(groups, seed):
    rng = np.random.default_rng(seed)
    mean, sd, contrasts = rng.normal(0, 0.2, groups), rng.uniform(0.02, 0.2, groups), np.diff(np.eye(groups), axis=0)
    prior = multivariate_normal(cov=0.08 * contrasts @ contrasts.T)
    posterior = multivariate_normal(contrasts @ mean, contrasts * sd**2 @ contrasts.T)
    zero = np.zeros(groups - 1)
    np.testing.assert_allclose(log_bf_different(mean, sd, 0.08), prior.logpdf(zero) - posterior.logpdf(zero))


def test_interval_of_a_difference_matches_draws():
    mean, sd = np.array([0.9, 0.1]), np.array([0.1, 0.04])
    draws = np.tanh(np.random.default_rng(0).normal(mean, sd, (200_000, 2))) @ [1, -1]
    np.testing.assert_allclose(difference_interval(mean, sd), np.quantile(draws, [0.5, 0.025, 0.975]), atol=0.004)
