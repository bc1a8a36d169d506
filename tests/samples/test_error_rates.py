"""Simulations: how often the 95% intervals miss, for each kind of data."""

import numpy as np
import pytest

import workbench as wb
from tests.support import complete
from workbench.stats.arrays import edge_indices
from workbench.stats.estimator import Estimator
from workbench.stats.rows import Rows

P = 16
RING = sum(rho * np.roll(np.eye(P), step, axis=0) for step, rho in [(1, 0.3), (-1, 0.3), (3, 0.15), (-3, 0.15)])
COVARIANCE = np.linalg.inv(np.eye(P) - RING)
ROOT = np.linalg.cholesky(COVARIANCE / COVARIANCE[0, 0])


def normal(rng, n=500):
    return rng.standard_normal((n, P)) @ ROOT.T


def skewed(values):
    return np.digitize(values, [0, 0.7, 1.3]).astype(float)


def miss_rate(draw, truth, trials, estimator=None, method=None, edges=None):
    rng, misses = np.random.default_rng(0), []
    for _ in range(trials):
        rows = draw(rng)
        estimate = (estimator or Estimator())(rows if isinstance(rows, Rows) else Rows.plain(rows))
        details = (method or wb.NHST()).fit(estimate).edge_details()
        misses.append(((truth < details["lower"]) | (truth > details["upper"]))[edges or edge_indices(len(truth))])
    print(f"missed {np.mean(misses):.3f}")  # docs/methods.md quotes these; run with -rP
    return np.mean(misses)


def real_items(name, missing=0.0):
    """500 rows drawn from a real data set, whose own partial correlations count as the truth."""
    values = complete(name).to_numpy()

    def draw(rng):
        rows = values[rng.integers(len(values), size=500)]
        return np.where(rng.random(rows.shape) < missing, np.nan, rows)

    return draw, Estimator()(Rows.plain(values)).partial


@pytest.mark.parametrize("method", [wb.Bayes(), wb.NHST()])
@pytest.mark.parametrize("name", ["phq9", "mood"])
def test_default_intervals_hold_on_skewed_items(name, method):
    assert 0.035 < miss_rate(*real_items(name), 400, method=method) < 0.065


@pytest.mark.parametrize(("name", "least"), [("phq9", 0.15), ("mood", 0.08)])
def test_normal_theory_does_not(name, least):
    assert miss_rate(*real_items(name), 400, Estimator(robust=False)) > least


@pytest.mark.parametrize(("missing", "most"), [(0.05, 0.065), (0.2, 0.08)])
@pytest.mark.parametrize(("name", "trials"), [("phq9", 200), ("mood", 40)])
def test_intervals_hold_with_missing_answers(name, trials, missing, most):
    assert 0.03 < miss_rate(*real_items(name, missing), trials) < most


def test_intervals_hold_when_another_item_decides_what_is_missing():
    def draw(rng):
        values = normal(rng)
        values[values[:, 0] + 0.3 * rng.standard_normal(500) > 0.5, 1:4] = np.nan
        return values

    touched = np.nonzero(np.triu(np.ones((P, P)), 1)[:4])
    assert 0.035 < miss_rate(draw, RING, 100, edges=touched) < 0.07


def test_spearman_intervals_hold():
    truth = Estimator("spearman")(Rows.plain(skewed(normal(np.random.default_rng(1), 300_000)))).partial
    assert 0.035 < miss_rate(lambda rng: skewed(normal(rng)), truth, 80, Estimator("spearman")) < 0.07


def test_polychoric_intervals_hold():
    assert 0.035 < miss_rate(lambda rng: skewed(normal(rng)), RING, 80, Estimator("polychoric")) < 0.07


def test_polyserial_intervals_hold():
    def draw(rng):
        values = normal(rng)
        values[:, ::2] = skewed(values[:, ::2])
        return values

    assert 0.035 < miss_rate(draw, RING, 40, Estimator("polychoric")) < 0.07


@pytest.mark.parametrize(("clusters", "size"), [(250, 2), (50, 10), (25, 20), (10, 50)])
def test_intervals_hold_with_clustered_rows(clusters, size):
    codes = np.repeat(np.arange(clusters), size)

    def draw(rng):
        return Rows(0.3**0.5 * normal(rng, clusters)[codes] + 0.7**0.5 * normal(rng), np.empty((500, 0)), codes)

    assert 0.035 < miss_rate(draw, RING, 100) < 0.07


def test_shuffled_skewed_items_give_no_more_false_edges_than_the_error_rate():
    rng, values = np.random.default_rng(0), complete("phq9").to_numpy()
    shuffled = (rng.permuted(values, axis=0)[:500] for _ in range(1000))
    estimates = [Estimator()(Rows.plain(rows)) for rows in shuffled]

    def found(method):
        return np.array([method.fit(estimate).present[edge_indices(9)] for estimate in estimates])

    assert found(wb.NHST(0.10)).mean() <= 0.10
    assert found(wb.NHST(0.05, "bonferroni")).any(axis=1).mean() <= 0.05
    assert found(wb.Bayes()).mean() <= 0.02
