from math import lgamma, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.special import log_ndtr, logsumexp

from workbench.stats.complement import Complement
from workbench.stats.polyhedra import holds, irredundant, is_empty, split_blocks
from workbench.stats.probability import log_probability, rough_log_probabilities


def blocks(sizes, positive=True):
    """The rows of ``block > block > … > 0``."""
    unit = np.eye(sum(sizes) + 1)
    tiers = np.split(unit[:-1], np.cumsum(sizes)[:-1]) + [0 * unit[:1]] * positive
    return np.array([a - b for upper, lower in zip(tiers, tiers[1:], strict=False) for a in upper for b in lower])  # noqa: RUF007


def runs(rows, mean, covariance, seeds):
    return np.array([log_probability(rows, mean, covariance, np.random.default_rng(seed)) for seed in range(seeds)]).T


@pytest.mark.parametrize("sizes", [[1] * 12, [1] * 20, [10, 10], [4, 4, 4], [1, 19], [2] * 10, [3, 1, 6, 2, 8]])
@pytest.mark.parametrize("positive", [True, False])
def test_blocks_have_their_exact_prior_probability(sizes, positive):
    k = sum(sizes)
    exact = sum(lgamma(size + 1) for size in sizes) - lgamma(k + 1) - positive * k * log(2)
    values, errors = runs(blocks(sizes, positive), np.zeros(k), np.eye(k), 2)
    assert np.abs(values - exact).max() < 0.01
    assert errors.max() < 0.005


@pytest.mark.parametrize(
    ("sizes", "seeds", "limit"), [([1] * 20, 40, 0.01), ([4, 4, 4], 20, 0.03), ([2] * 6, 10, 0.03)]
)
def test_the_reported_error_is_true(sizes, seeds, limit):
    # Equal correlations leave the order of the variables exchangeable, but rule out every shortcut.
    k = sum(sizes)
    exact = sum(lgamma(size + 1) for size in sizes) - lgamma(k + 1)
    values, errors = runs(blocks(sizes, False), np.full(k, 0.3), np.eye(k) + 0.5, seeds)
    assert np.abs(values - exact).max() < limit
    assert np.mean(np.abs(values - exact) < 2 * errors) >= 0.9
    assert errors.mean() / 4 < np.sqrt(np.mean((values - exact) ** 2)) < 1.3 * errors.mean()


@pytest.mark.parametrize("gap", [-3, 2, 40, 400])
def test_blocks_that_the_data_contradict_match_quadrature(gap):
    upper, lower = np.linspace(0, 2, 10), gap + np.linspace(3, 1, 10)
    # The density of the lower block's maximum at t, times the chance that the upper block lies above it.
    t, step = np.linspace(0, max(gap, 0) + 10, 200_001, retstep=True)
    t = t[1:, None] - step / 2
    below = np.log(-np.expm1(log_ndtr(-lower) - log_ndtr(t - lower))) + log_ndtr(t - lower)
    density = below.sum(axis=1) + logsumexp(-((t - lower) ** 2) / 2 - log(2 * np.pi) / 2 - below, axis=1)
    exact = logsumexp(density + log_ndtr(upper - t).sum(axis=1)) + log(step)
    values, errors = runs(blocks([10, 10]), np.concatenate([upper, lower]), np.eye(20), 3)
    assert np.abs(values - exact).max() < min(0.03, 3 * errors.max())


@pytest.mark.parametrize("slope", [0.3, 3])
def test_a_chain_that_the_data_reverse_matches_quadrature(slope):
    means = slope * np.arange(20.0)
    t, step = np.linspace(means.mean() - 8, means.mean() + 8, 400_001, retstep=True)
    below = np.zeros_like(t)
    for mean in means[::-1]:
        density = below - (t - mean) ** 2 / 2 - log(2 * np.pi) / 2 + log(step)
        below = np.logaddexp(np.append(-np.inf, np.logaddexp.accumulate(density)[:-1]), density - log(2))
    values, _ = runs(blocks([1] * 20, False), means, np.eye(20), 3)
    assert np.abs(values - below[-1]).max() < 0.01


def test_rough_probabilities_are_unbiased():
    rows, mean, covariance = blocks([1, 2, 1]), np.array([1, 0.5, 1, 0.2]), np.eye(4) + 0.3
    rough = rough_log_probabilities(
        rows, np.tile(mean, (400, 1)), np.tile(covariance, (400, 1, 1)), np.random.default_rng(0)
    )
    assert log(np.exp(rough).mean()) == pytest.approx(runs(rows, mean, covariance, 1)[0, 0], abs=0.01)


def outside(covers, mean):
    rng, covariance = np.random.default_rng(0), np.eye(len(mean))
    covered = [log_probability(rows, mean, covariance, rng) for rows in covers]
    return Complement(covers).log_probability(covered, mean, covariance, rng)


@pytest.mark.parametrize("size", [0.0, 3, 40])
def test_tiny_complements_keep_their_relative_accuracy(size):
    mean, unit = np.array([size, size + 0.1, size, size]), np.eye(5)
    fails = log_ndtr(-mean)
    either = [logsumexp([a, b + log_ndtr(m)]) for a, b, m in [(*fails[:2], size), (*fails[2:], size)]]
    assert outside([unit[:2]], mean).value == pytest.approx(either[0], abs=0.002)
    assert outside([unit[:2], unit[2:4]], mean).value == pytest.approx(sum(either), abs=0.002)


def test_many_overlapping_hypotheses_are_counted_or_added():
    covers = np.split(np.eye(16)[:15], 3)
    for size in (1.0, 3.0):
        value, error = outside(covers, np.full(15, size))
        assert abs(value - 3 * np.log(-np.expm1(5 * log_ndtr(size)))) < 2 * error < 0.02


ROWS = st.integers(2, 4).flatmap(
    lambda k: st.lists(st.lists(st.integers(-2, 2), min_size=k + 1, max_size=k + 1), min_size=1, max_size=7)
)


@given(ROWS)
@settings(max_examples=100)
def test_geometry_agrees_with_linear_programming_and_points(rows):
    rows = np.array(rows, dtype=float)
    rows[~rows[:, :-1].any(axis=1), 0] = 1
    k = rows.shape[1] - 1
    margin = linprog(
        [0] * k + [-1], np.c_[-rows[:, :-1], np.ones(len(rows))], -rows[:, -1], bounds=[(None, None)] * k + [(None, 1)]
    )
    assert is_empty(rows) == (-margin.fun < 1e-7)
    if not is_empty(rows):
        points = np.random.default_rng(0).normal(size=(500, k)) * 3
        pieces, _ = split_blocks(irredundant(rows), 100)
        assert (sum(holds(piece, points).astype(int) for piece in pieces) == holds(rows, points)).all()


def test_the_error_is_true_where_the_points_are_nearly_perfect():
    # With two constraints the replicates can agree closely, and all miss the same thin tail.
    values, errors = runs(blocks([1, 1, 1], False), np.zeros(3), np.eye(3) + 0.5, 300)
    assert (np.abs(values + log(6)) < 2 * errors).all()
