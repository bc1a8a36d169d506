"""The search skips work, and must still choose what solving the whole grid would."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.covariance import graphical_lasso

import workbench as wb
from tests.support import complete
from workbench.stats import glasso, glasso_loop
from workbench.stats.glasso import GRID, select_glasso


def correlate(values):
    correlation = np.corrcoef(values.T)
    return (np.triu(correlation, 1) + np.triu(correlation, 1).T) + np.eye(len(correlation))


def random_rows(rng):
    """From independent items to nearly collinear ones, and from fewer rows than items to many."""
    p, n = rng.integers(2, 16), int(10 ** rng.uniform(0.7, 3.5))
    loadings = rng.standard_normal((rng.integers(1, 5), p)) * rng.choice([0, 0.3, 1, 3])
    loadings *= rng.random(loadings.shape) < rng.choice([0.4, 1])
    return rng.standard_normal((n, len(loadings))) @ loadings + rng.standard_normal((n, p))


def optimality_error(correlation, precision, penalty):
    """How far the conditions that define the glasso's solution are from holding."""
    excess = np.linalg.inv(precision) - correlation
    wanted = np.where(precision != 0, penalty * np.sign(precision), np.clip(excess, -penalty, penalty))
    np.fill_diagonal(wanted, 0)
    return np.abs(excess - wanted).max()


def whole_grid(correlation):
    """The loss and the number of edges at every penalty, each solved in full and then verified."""
    p = len(correlation)
    penalties = np.abs(correlation - np.eye(p)).max() * GRID
    states, work, path = np.zeros((100, 2, p, p)), np.empty((3, p, p)), [(p, 0)]
    states[99, 0] = np.eye(p)
    for index in range(98, -1, -1):
        states[index] = correlation + (states[index + 1, 0] - correlation) * GRID[0] / GRID[1], states[index + 1, 1]
        scratch = np.empty(8), np.zeros((3, 100))
        glasso_loop.advance(correlation, states, work, *scratch, penalties, np.full(100, 1e-6), index, 1e-11, 10_000)
        precision = work[0]
        assert optimality_error(correlation, precision, penalties[index]) < 1e-6
        loss = np.vdot(correlation, precision) - np.linalg.slogdet(precision)[1]
        path.append((loss, (np.count_nonzero(precision) - p) // 2))
    return np.array(path[::-1]).T


def check_against_whole_grid(values, monkeypatch):
    n, p = values.shape
    correlation = correlate(values)
    losses, edges = whole_grid(correlation)
    advance, floors = glasso_loop.advance, []
    with monkeypatch.context() as patch:
        patch.setattr(glasso_loop, "advance", lambda *given: (floors.append(given[4]), advance(*given))[1])
        for gamma in (0, 0.5, 2):
            criterion = n * losses + edges * (np.log(n) + 4 * gamma * np.log(p))
            chosen = select_glasso(correlation, n, gamma)
            assert chosen.index == criterion.argmin()
            assert chosen.ebic == pytest.approx(criterion.min(), abs=1e-5 * n)
            assert (floors[-1][1] <= losses + 1e-5).all()
            assert (floors[-1][2] <= edges).all()


def test_random_data_get_the_penalty_of_the_whole_grid(monkeypatch):
    rng = np.random.default_rng(0)
    for _ in range(120):
        check_against_whole_grid(random_rows(rng), monkeypatch)


@pytest.mark.parametrize("name", ["bfi", "mood", "phq9"])
def test_real_data_get_the_penalty_of_the_whole_grid(name, monkeypatch):
    rng, values = np.random.default_rng(0), complete(name).to_numpy()
    for n in (100, 200, 500, 2000):
        check_against_whole_grid(rng.choice(values, n), monkeypatch)


@given(st.integers(0, 10**6))
def test_the_chosen_network_is_optimal_and_ignores_the_order_of_items(seed):
    values = random_rows(np.random.default_rng(seed))
    correlation = correlate(values)
    chosen, mirrored = (select_glasso(each, len(values), 0.5) for each in (correlation, correlation[::-1, ::-1]))
    assert optimality_error(correlation, chosen.precision, chosen.penalty) < 1e-6
    np.testing.assert_allclose(mirrored.precision[::-1, ::-1], chosen.precision, atol=1e-5)


def test_scikit_learn_finds_the_same_network_at_the_chosen_penalty():
    correlation = correlate(complete("phq9").to_numpy())
    chosen = select_glasso(correlation, 300, 0.5)
    _, expected = graphical_lasso(correlation, chosen.penalty, tol=1e-10, enet_tol=1e-12, max_iter=1000)
    np.testing.assert_allclose(chosen.precision, expected, atol=1e-6)


def test_nearly_identical_items_are_solved_without_a_warning():
    rng = np.random.default_rng(0)
    for _ in range(5):
        correlation = np.corrcoef(10 * rng.standard_normal(12) + rng.standard_normal((20, 12)) > 0)
        chosen = select_glasso(correlation, 12, 0.5)
        excess = np.linalg.inv(chosen.precision) - correlation
        edges = (chosen.precision != 0) & ~np.eye(20, dtype=bool)
        np.testing.assert_allclose(excess[edges], chosen.penalty * np.sign(chosen.precision[edges]), atol=1e-4)


def test_stopping_short_warns_with_the_gap(monkeypatch):
    monkeypatch.setattr(glasso, "MAX_SWEEPS", 1)
    with pytest.warns(wb.ConvergenceWarning, match=r"duality gap of -?\d"):
        wb.explore(complete("mood"), wb.Glasso())
