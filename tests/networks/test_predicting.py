import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

import workbench as wb
from tests.support import complete, noise
from workbench.stats.predictions import predict_scores


def least_squares(frame, node, predictors):
    design = np.column_stack([np.ones(len(frame)), frame[predictors]])
    return design @ np.linalg.lstsq(design, frame[node])[0]


def test_the_full_network_predicts_as_least_squares_does_in_any_units():
    frame = complete("phq9") * np.arange(1, 10) + 100
    network = wb.explore(frame, wb.Full())
    predicted, r2 = network.predict(frame.iloc[:, ::-1]), network.predictability().ds.r2
    assert predicted.index.equals(frame.index)
    for node in frame:
        expected = least_squares(frame, node, frame.columns.drop(node))
        np.testing.assert_allclose(predicted[node], expected)
        assert r2.loc[node] == pytest.approx(expected.var() / frame[node].var(ddof=0))


@pytest.mark.parametrize("method", [wb.NHST(0.001), wb.Bayes()], ids=repr)
def test_a_tested_network_regresses_each_node_on_its_neighbours(method):
    chain = np.eye(4, k=1) * 0.4
    frame = wb.simulate(chain + chain.T, 3000)
    network = wb.explore(frame, method)
    assert network.ds.present.sum() == 6
    np.testing.assert_allclose(network.predict(frame)["x1"], least_squares(frame, "x1", ["x2"]), atol=1e-6)


def test_covariates_enter_the_predictions():
    frame = complete("phq9").head(500).assign(age=np.arange(500) % 37, site=list("abcde") * 100)
    sample = wb.Sample(frame, covariates=["age", "site"])
    coded, node = pd.get_dummies(frame, dtype=float), sample.nodes[0]
    expected = least_squares(coded, node, coded.columns.drop([node, "site_a"]))
    np.testing.assert_allclose(wb.explore(sample, wb.Full()).predict(frame.tail(3))[node], expected[-3:])


@given(st.integers(0, 10**6), st.floats(0, 0.9))
def test_a_missing_predictor_is_integrated_out(seed, share):
    rng = np.random.default_rng(seed)
    covariance = np.corrcoef(rng.standard_normal((5, 12)))
    scores = np.where(rng.random((8, 5)) < share, np.nan, rng.standard_normal((8, 5)))
    predicted, likelihood = predict_scores(np.linalg.inv(covariance), scores)
    for row, answers in enumerate(scores):
        seen = np.flatnonzero(~np.isnan(answers))
        for node in range(5):
            known = seen[seen != node]
            expected = covariance[node, known] @ np.linalg.solve(covariance[np.ix_(known, known)], answers[known])
            assert predicted[row, node] == pytest.approx(expected, abs=1e-9)
        density = multivariate_normal.logpdf(answers[seen], cov=covariance[np.ix_(seen, seen)]) if len(seen) else 0
        assert likelihood[row] == pytest.approx(2 * density + len(seen) * np.log(2 * np.pi), abs=1e-8)


def test_a_saved_network_keeps_its_r2_and_predicts_with_its_sample():
    frame = complete("phq9")
    sample = wb.Sample(frame.assign(age=np.arange(len(frame))), covariates="age")
    live = wb.explore(sample)
    saved = wb.Network(live.ds)
    assert saved.predictability().ds.r2.equals(live.predictability().ds.r2)
    assert saved.predictability().ds.lower.isnull().all()
    assert saved.predictability(sample) == live.predictability()
    assert saved.predict(sample.source, sample).equals(live.predict(sample.source))
    with pytest.raises(wb.WorkbenchError, match="sample="):
        saved.predict(sample.source)


def test_a_saved_network_predicts_alone_unless_answers_were_recoded():
    frame = wb.datasets.phq9().frame.head(300)
    plain, recoded = wb.explore(frame), wb.explore(wb.Sample(frame, reverse=frame.columns[0]))
    assert wb.Network(plain.ds).predict(frame.head(1)).equals(plain.predict(frame.head(1)))
    with pytest.raises(wb.WorkbenchError, match="sample="):
        wb.Network(recoded.ds).predict(frame)


def test_what_cannot_be_predicted_is_refused():
    frame = noise(50, 3, 0)
    with pytest.raises(wb.WorkbenchError, match="x3"):
        wb.explore(frame).predict(frame[["x1", "x2"]])
    with pytest.raises(wb.WorkbenchError, match="DataFrame"):
        wb.explore(frame).predict(frame.to_numpy())
    with pytest.raises(wb.WorkbenchError, match="means"):
        wb.explore(wb.Sample.from_matrix(frame.corr(), 50)).predict(frame)


def misses(name, method, n, trials, **options):
    """How often an interval misses the R² of the node's neighbours in the whole data set."""
    frame, rng, missed = complete(name), np.random.default_rng(0), []
    truth = frame.corr().to_numpy()
    for _ in range(trials):
        network = wb.explore(wb.Sample(frame.sample(n, replace=True, random_state=rng), **options), method)
        ds = network.predictability().ds
        assert (ds.lower <= ds.r2).all()
        assert (ds.r2 <= ds.upper).all()
        for node, near in enumerate(network.ds.present.values):
            r2 = truth[node, near] @ np.linalg.solve(truth[np.ix_(near, near)], truth[node, near])
            missed.append(not ds.lower.values[node] <= r2 <= ds.upper.values[node])
    return np.mean(missed)


def test_intervals_of_predictability_hold_on_real_items():
    assert 0.025 < misses("phq9", wb.Full(), 500, 120) < 0.08
    assert misses("phq9", wb.Full(), 500, 40, standard_errors="normal") > 0.12
    assert misses("bfi", wb.NHST(), 250, 40) < 0.07


def test_simulated_rows_have_the_given_network():
    truth = wb.explore(complete("bfi").iloc[:, :8], wb.NHST())
    rows = wb.simulate(truth, 100_000)
    np.testing.assert_allclose(wb.explore(rows, wb.Full()).ds.weight, truth.ds.weight, atol=0.012)
    np.testing.assert_allclose(rows.std(), 1, atol=0.01)
    table = truth.ds.weight.to_pandas().iloc[::-1]
    pd.testing.assert_frame_equal(wb.simulate(table, 5), rows.head(5))
    assert not wb.simulate(truth, 5, seed=1).equals(rows.head(5))


@pytest.mark.parametrize(("levels", "skew"), [(2, 1), (4, 2), (7, 0), (5, -0.8)])
def test_ordinal_answers_have_the_asked_skew_and_the_network_behind_them(levels, skew):
    rows = wb.simulate([[0, 0.4], [0.4, 0]], 50_000, levels=levels, skew=skew)
    assert set(rows["x1"]) == set(range(1, levels + 1))
    np.testing.assert_allclose(rows.skew(), skew, atol=0.06)
    assert wb.Sample(rows, correlation="polychoric").correlation.iloc[0, 1] == pytest.approx(0.4, abs=0.025)


@pytest.mark.parametrize(
    ("network", "options", "cause"),
    [
        (np.full((3, 3), 0.6), {}, "No population"),
        ([[0, 0.1], [0.2, 0]], {}, "not symmetric"),
        (np.zeros((5, 2)), {}, "5 rows and 2 columns"),
        ("bfi", {}, "not a network"),
        (np.zeros((2, 2)), {"skew": 1}, "levels=5"),
        (np.zeros((2, 2)), {"levels": 1}, "levels"),
    ],
)
def test_a_simulation_that_makes_no_sense_is_refused(network, options, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.simulate(network, 10, **options)
