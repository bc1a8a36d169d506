import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import complete, noise
from workbench.stats.arrays import unit_diagonal
from workbench.stats.wishart import wishart


def matrix_sample(partial, n, rng):
    covariance = wishart(unit_diagonal(np.linalg.inv(np.eye(len(partial)) - partial)), n - 1, rng)
    names = list("ABCDEFGHIJ"[: len(partial)])
    return wb.Sample.from_matrix(pd.DataFrame(covariance, names, names), n)


def test_assumed_edges_give_the_chances_that_real_confirmations_have():
    partial, rng, text = np.zeros((8, 8)), np.random.default_rng(0), "A--B > A--C > 0"
    partial[0, 1:3] = partial[1:3, 0] = 0.16, 0.08
    plan = wb.plan(None, text, n=250, assume={"A--B": 0.16, "C--A": 0.08}, items=8).ds
    verdicts = [wb.confirm(matrix_sample(partial, 250, rng), text).verdict.supported for _ in range(300)]
    real = [np.mean([verdict == name for verdict in verdicts]) for name in plan.hypothesis.values]
    assert plan.support.values[0] == pytest.approx(real, abs=0.08)  # 2.5 standard errors
    assert plan.misleading.item() == pytest.approx(plan.support.values[0, 1:].sum())


def test_the_promise_is_kept_for_edges_picked_for_being_large():
    people, rng = complete("mood"), np.random.default_rng(0)
    communities = wb.datasets.mood().communities
    promised, naive, real = [], [], []

    def draw(n):
        return wb.Sample(people.iloc[rng.integers(len(people), size=n)].reset_index(drop=True), communities=communities)

    for seed in range(60):
        network = wb.explore(draw(300))
        table, owner = network.to_frame(), network.ds.community.to_series()
        top = table[table.node.map(owner) != table.other.map(owner)].nlargest(1, "partial").iloc[0]
        edge = f"{top.node}--{top.other}"
        for chances, assume in [(promised, None), (naive, {edge: top.partial})]:
            plan = wb.plan(network, f"{edge} > 0", n=600, assume=assume, trials=100, seed=seed)
            chances.append(plan.ds.support.values[0, 0])
        real += [wb.confirm(draw(600), f"{edge} > 0").verdict.supported == "H1" for _ in range(2)]
    assert np.mean(real) > np.mean(promised) - 0.06  # one standard error
    assert np.mean(promised) > np.mean(real) / 2  # and it is not kept by promising nothing
    assert np.mean(naive) > np.mean(real) + 0.3


def test_a_fluke_promises_little():
    network = wb.explore(noise(200, 20, 0))
    top = network.to_frame().nlargest(1, "partial").iloc[0]
    plan = wb.plan(network, f"{top.node}--{top.other} > 0", n=1000)
    assert plan.ds.expected.item() < top.partial / 3
    assert plan.needed(0.8, "H1") is None


def test_the_size_needed_gives_the_chance_asked_for():
    settings = {"assume": {"A--B": 0.12}, "items": 10, "trials": 4000}
    needed = wb.plan(None, "A--B > 0", n=[50], **settings).needed(0.8)
    assert wb.plan(None, "A--B > 0", n=needed, seed=1, **settings).ds.support.values[0, 0] == pytest.approx(
        0.8, abs=0.03
    )


def test_support_for_a_special_case_counts_for_the_broader_hypothesis():
    plan = wb.plan(None, "A--B > 0; 0.15 < A--B < 0.2", n=50_000, assume={"A--B": 0.175}, trials=50)
    assert plan.ds.support.values[0].tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs the size of 'A--B' and 'A--C'"),
        ({"assume": {"A--B": 0.8, "A--C": 0.8}}, "No network has"),
        ({"assume": {"A--B": 0.1, "A--C": 1.2}}, "below 1"),
        ({"assume": {"A--B": 0.1, "B--C": 0.1}}, "no hypothesis names it"),
        ({"assume": {"A": 0.1}}, "not one edge"),
        ({"assume": {"A--B": 0.1, "A--C": 0.1}, "n": [4]}, "n, a number of rows"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.plan(None, "A--B > A--C", **options)


def test_a_detectable_edge_is_found_with_the_stated_power():
    result, rng = wb.detectable(400, items=10).ds, np.random.default_rng(0)
    for half, alternative in [("exploration", "two-sided"), ("confirmation", "greater")]:
        partial = np.zeros((10, 10))
        partial[0, 1] = partial[1, 0] = result.edge.sel(half=half)
        fits = [wb.explore(matrix_sample(partial, 200, rng), wb.Bayes(alternative=alternative)).ds for _ in range(250)]
        assert np.mean([fit.present.values[0, 1] for fit in fits]) == pytest.approx(0.8, abs=0.065)
        if half == "exploration":
            absent = np.mean([fit.absent.values[2, 3:] for fit in fits])
            assert absent == pytest.approx(result.absence.sel(half=half).item(), abs=0.04)


def test_a_few_hundred_rows_are_advised_against_splitting():
    assert "Consider exploring all" in wb.detectable(300, 16).advice
    assert "Consider" not in wb.detectable(wb.datasets.bfi()).advice
    with pytest.raises(wb.WorkbenchError, match="Too few rows"):
        wb.detectable(30, 16)


def test_the_prior_plot_shows_a_density_with_the_real_sd():
    x, density = wb.plot_prior(0.1).axes[0].lines[0].get_data()
    assert np.trapezoid(density, x) == pytest.approx(1, abs=1e-4)
    assert np.sqrt(np.trapezoid(x**2 * density, x)) == pytest.approx(0.14, abs=0.003)


def test_a_sample_that_can_say_nothing_promises_no_verdict():
    # These edges vary so much that in 20 rows a posterior is no narrower than the prior.
    rows = noise(3000, 4, 0).mul(np.exp(0.8 * noise(3000, 1, 1).x1), axis="index")
    plan = wb.plan(wb.explore(rows), "x1--x2 > 0", n=20, assume={"x1--x2": 0})
    assert plan.ds.decisive.item() < 0.05
    assert "lower than shown" in plan.notes[-1]
