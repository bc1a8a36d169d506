from functools import partial
from io import BytesIO

import numpy as np
import pytest

import workbench as wb
from tests.support import complete, noise

experiments = wb.experiments


def test_the_polynomial_example_has_the_papers_numbers():
    ds = experiments.polynomial(train=[100, 250]).ds
    np.testing.assert_allclose(ds.u_m.sel(degree=10, snr=0.5), [0.91, 0.95], atol=0.012)
    # Least squares leaves (n − terms) / n of the noise in the rows that it fits.
    fitting = ds.sel(degree=slice(1, None)).mean("snr")
    np.testing.assert_allclose(fitting.train_mse, 1 - (1 / fitting.train) * (fitting.degree + 1), atol=0.012)
    assert ds.mse.sel(train=100, snr=0.5).idxmin("degree") == 1


def test_experiment_1_has_the_papers_numbers_for_iri():
    ds = experiments.experiment_1(wb.datasets.iri(), train=[400, 1000], trials=150).ds
    printed = [[0.789, 0.754], [0.788, 0.748]]
    assert (abs(ds.mse.mean("node")[:2] - printed) < 3 * ds.mse_sd[:2] * np.sqrt(1 / 150 + 1 / 1000)).all()
    assert ds.u_b.max() < 1e-20


def test_experiment_3_scores_the_test_sets_correlations():
    rows, scheme = complete("bfi").iloc[:200, :5], wb.Holdout(100, repeats=1)
    train, test = scheme.draw(np.arange(200), 100, 0, 0)
    precision, scores = (
        np.linalg.inv(rows.iloc[train].corr()),
        rows.iloc[test].apply(lambda x: (x - x.mean()) / x.std()),
    )
    ds = experiments.experiment_3(rows, 100, trials=1, methods=wb.Full()).ds.squeeze()
    assert ds.log_likelihood == pytest.approx(np.linalg.slogdet(precision)[1] - np.trace(scores.cov() @ precision))
    np.testing.assert_allclose(ds.mse, np.mean((scores.to_numpy() @ precision / precision.diagonal()) ** 2, axis=0))


def test_experiment_2_leaves_one_out_of_the_first_rows():
    rows = complete("bfi").iloc[:, :6]
    result = experiments.experiment_2(rows, [40, 60])
    expected = wb.cross_validate(wb.Sample(rows.head(40), standard_errors="normal"), scheme=wb.LeaveOneOut())
    np.testing.assert_array_equal(result.ds.mse.sel(train=40), expected.ds.mse)
    assert result.predictions("A1", train=40).equals(expected.predictions("A1"))


def test_a_strict_alpha_costs_accuracy_and_the_report_forbids_choosing_from_it():
    result = experiments.alpha_tradeoff(train=250, trials=30)
    assert (np.diff(result.ds.accuracy.values[:-1, 0]) > 0).all()
    assert result.ds.accuracy[0] < 0.9
    assert "Do not choose alpha" in repr(result)


def test_the_ridge_predicts_best_in_small_samples():
    ds = experiments.ridge_comparison(train=[50, 200], trials=20).ds
    assert (ds.log_likelihood.idxmax("method") == "Ridge").all()


def test_tests_hold_their_false_positive_rate_and_the_glasso_does_not():
    ds = experiments.edge_recovery(n=[250, 2500], methods=[wb.NHST(), wb.Glasso()], trials=40).ds
    assert (abs(ds.false_positive_rate.loc["NHST"] - 0.1) < 3 * ds.false_positive_rate_se.loc["NHST"]).all()
    assert ds.false_positive_rate.loc["Glasso", 2500] > 0.15
    assert (ds.sensitivity.diff("n") > 0.3).all()


def test_recovery_takes_an_empty_truth_and_skewed_items():
    options = {"levels": 4, "skew": 2, "standard_errors": "robust"}
    ds = experiments.edge_recovery(np.zeros((8, 8)), 300, wb.NHST(0.05), 60, **options).ds
    assert 0.01 < ds.false_positive_rate.item() < 0.065
    assert ds.sensitivity.isnull().all()


SMALL = noise(120, 4, 0).cumsum(axis=1).rename(columns={"x1": r"$\bad{ $"})
CALLS = {
    "polynomial": partial(experiments.polynomial, [20, 50], trials=5),
    "experiment_1": partial(experiments.experiment_1, SMALL, [30, 60], trials=2),
    "experiment_2": partial(experiments.experiment_2, SMALL, [20, 30]),
    "experiment_3": partial(experiments.experiment_3, SMALL, [30, 60], trials=2),
    "alpha_tradeoff": partial(experiments.alpha_tradeoff, SMALL, [30, 60], trials=2),
    "edge_recovery": partial(experiments.edge_recovery, SMALL, [30, 60], trials=2),
    "cross_validate": partial(wb.cross_validate, SMALL),
    "theil": partial(wb.theil, SMALL, SMALL / 2),
    "predictability": lambda: wb.explore(SMALL).predictability(),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_saved_result_reports_and_draws(name, tmp_path):
    result = CALLS[name]()
    result.save(tmp_path / "result.nc")
    loaded = wb.load(tmp_path / "result.nc")
    assert (type(loaded), repr(loaded)) == (type(result), repr(result))
    assert loaded.to_frame().equals(result.to_frame())
    loaded.plot().savefig(BytesIO(), dpi=20)


def test_figures_show_the_results_own_numbers():
    result = CALLS["experiment_1"]()
    mse, wins, *_ = result.plot(["mse", "wins", "u_m"]).axes
    np.testing.assert_allclose(mse.lines[1].get_ydata(), result.ds.mse.mean("node")[1])
    np.testing.assert_allclose(wins.lines[2].get_ydata(), result.ds.wins[2])
    shares = result.plot("decomposition", train=30).axes[1].containers
    for bars, name in zip(shares, ("u_m", "u_v", "u_b"), strict=True):
        np.testing.assert_allclose([bar.get_width() for bar in bars], result.ds[name][0, :, 0], atol=1e-12)
    figure = result.plot_node(result.ds.node.values[0])
    figure.savefig(BytesIO(), dpi=20)
    assert [len(ax.collections[0].get_offsets()) for ax in figure.axes] == [100] * 3
    assert len(CALLS["polynomial"]().plot("fits").axes) == 3


def test_an_item_that_is_constant_in_a_test_set_adds_no_bias():
    rows = wb.datasets.phq9().frame.dropna()
    assert wb.experiments.experiment_1(rows, [500, 900], 20, 30, wb.Full()).ds.u_b.max() < 1e-20


def test_each_report_tabulates_what_its_figure_shows():
    result = wb.experiments.experiment_3(train=[100, 200], trials=2, methods=wb.Full())
    assert f"{result.ds.log_likelihood.sel(train=100).item():.3f}" in repr(result)


def test_the_first_rows_do_not_repeat_the_samples_notes():
    sample = wb.datasets.phq9()
    assert wb.experiments.experiment_2(sample, [60, 90], wb.Ridge()).notes == sample.notes
