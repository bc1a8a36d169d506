from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.support import complete, noise

validate = partial(wb.cross_validate, progress=False)
METHODS = [wb.NHST(), wb.Glasso(), wb.Ridge(), wb.Bayes(), wb.Full()]
SCHEMES = [wb.KFold(3), wb.LeaveOneOut(), wb.Holdout([40, 50], test=10, repeats=3)]
KINDS = [
    {"missing": "drop"},
    {},
    {"correlation": "spearman"},
    {"correlation": "polychoric"},
    {"covariates": ["age", "sex"]},
    {"cluster": "school"},
]


@pytest.fixture(scope="module")
def rows():
    return complete("bfi").iloc[:70, 13:19].reset_index(drop=True)


def messy(rows, **options):
    frame = rows.mask(np.random.default_rng(0).random(rows.shape) < 0.04)
    frame = frame.assign(age=rows.index % 13, sex=np.where(rows.index % 3, "f", "m"), school=rows.index // 2)
    return wb.Sample(frame, items=list(rows), **options)


def slowly(sample, method, train, test):
    """Standard scores and their predictions, by the public calls alone."""
    fitted = sample.subset(train)
    network, table = wb.explore(fitted, method), sample.source.loc[sample.frame.index[test]]
    scores = fitted.estimate.scale.standardise(sample.rows.take(test))
    return (
        scores,
        scores + (network.predict(table) - sample.frame.iloc[test]).to_numpy() / network.ds.sd.values,
        network,
    )


def test_leave_one_out_of_the_full_network_is_the_press_residual(rows):
    result = validate(rows, wb.Full(), wb.LeaveOneOut())
    for node in rows:
        design = np.column_stack([np.ones(len(rows)), rows.drop(columns=node)])
        hat = design @ np.linalg.pinv(design)
        residual = rows[node] - hat @ rows[node]
        np.testing.assert_allclose(rows[node] - result.predictions(node)["Full"], residual / (1 - hat.diagonal()))
        variance = (residual**2).sum() / rows[node].var()
        assert result.ds.irreducible.loc[node] == pytest.approx(variance / (len(rows) - rows.shape[1]))
        assert result.ds.train_mse.loc["Full", node] == pytest.approx(variance / len(rows))


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_folds_are_pooled_and_equal_fits_made_one_by_one(rows, options):
    sample, methods = messy(rows, **options), METHODS[:3]
    ds = validate(sample, methods, wb.KFold(3), seed=4).ds
    folds = wb.KFold(3).assign(sample.rows.units(), 4)
    for place, method in enumerate(methods):
        parts = [slowly(sample, method, np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(3)]
        actual, predicted = (np.vstack([part[which] for part in parts]) for which in (0, 1))
        expected = wb.theil(actual, predicted).ds
        for name in expected.drop_vars("n"):
            np.testing.assert_allclose(ds[name][place], expected[name], atol=1e-7)
        np.testing.assert_allclose(ds.r2[place], 1 - expected.mse / np.nanmean(actual**2, axis=0), atol=1e-7)


def test_holdout_decomposes_each_trial_and_then_averages(rows):
    sample, scheme = wb.Sample(rows), wb.Holdout([50, 30], test=15, repeats=4)
    ds = validate(sample, wb.NHST(), scheme, seed=2).ds.sel({"method": "NHST", "train": 30})
    trials, likelihoods, training = [], [], []
    for trial in range(4):
        train, test = scheme.draw(sample.rows.units(), 30, 2, trial)
        assert (len(train), len(test), len({*train, *test})) == (30, 15, 45)
        actual, predicted, network = slowly(sample, wb.NHST(), train, test)
        precision = network.ds.precision.values
        trials.append(wb.theil(actual, predicted).ds)
        likelihoods.append(np.linalg.slogdet(precision)[1] - np.trace(actual.T @ actual / 15 @ precision))
        training.append((1 - network.predictability().ds.r2) * 29 / 30)
    for name in ("mse", "u_b", "u_v", "u_m"):
        np.testing.assert_allclose(ds[name], np.mean([trial[name] for trial in trials], axis=0))
    np.testing.assert_allclose(ds.train_mse, np.mean(training, axis=0))
    assert ds.mse_sd == pytest.approx(np.std([trial.mse.mean() for trial in trials], ddof=1))
    assert ds.log_likelihood == pytest.approx(np.mean(likelihoods))
    assert ds.log_likelihood_sd == pytest.approx(np.std(likelihoods, ddof=1))


@pytest.mark.parametrize("scheme", [wb.KFold(3), wb.LeaveOneOut(), wb.Holdout(40, 10, repeats=1)], ids=repr)
@pytest.mark.parametrize("change", [-1.0, 1e9])
def test_nothing_is_learnt_from_test_rows(rows, scheme, change):
    """A node's own answers are not among its predictors, so only a leak lets them move its predictions."""
    units, node = np.arange(len(rows)), "N1"
    holdout = isinstance(scheme, wb.Holdout)
    test = scheme.draw(units, 40, 0, 0)[1] if holdout else np.flatnonzero(scheme.assign(units, 0) == 0)
    changed = rows.copy()
    changed.loc[test, node] *= change
    samples = (wb.Sample(frame, missing_codes=[]) for frame in (rows, changed))  # the wild values are meant
    before, after = (validate(sample, METHODS, scheme).predictions(node) for sample in samples)
    np.testing.assert_allclose(after.loc[test].iloc[:, 1:], before.loc[test].iloc[:, 1:], atol=1e-5)
    assert holdout or not np.allclose(after.iloc[:, 1:], before.iloc[:, 1:], atol=1e-3)


@given(st.lists(st.integers(0, 14), min_size=60, max_size=90).filter(lambda c: len(set(c)) > 4), st.integers(0, 99))
def test_no_scheme_parts_a_cluster(clusters, seed):
    units = np.unique(clusters, return_inverse=True)[1]
    train, test = wb.Holdout(20, 10).draw(units, 20, seed, 0)
    assert len(test) >= 10
    for part in (train, test):
        assert np.isin(units, units[part]).sum() == len(part)
    assert not set(train) & set(test)
    for scheme in (wb.KFold(4), wb.LeaveOneOut()):
        assert len(set(zip(units, scheme.assign(units, seed), strict=True))) == units.max() + 1


def test_twins_flatter_a_network_unless_they_stay_together():
    twins = pd.concat([noise(40, 12, 0).assign(person=range(40))] * 2, ignore_index=True)
    apart = validate(twins.drop(columns="person"), wb.Full(), wb.LeaveOneOut()).ds
    together = validate(wb.Sample(twins, cluster="person"), wb.Full(), wb.LeaveOneOut()).ds
    once = validate(twins.drop(columns="person").head(40), wb.Full(), wb.LeaveOneOut()).ds
    assert apart.mse.mean() < 0.8 * together.mse.mean()
    np.testing.assert_allclose(together.mse_se, once.mse_se, rtol=0.02)


def test_differences_have_paired_errors(rows):
    result = validate(rows, [wb.NHST(), wb.Full(), wb.Full()], wb.LeaveOneOut())
    sds = pd.DataFrame([rows.drop(index=row).std() for row in rows.index])
    losses = sum(result.predictions(node).sub(rows[node], axis=0).div(sds[node], axis=0) ** 2 for node in rows) / 6
    ds, gaps = result.ds, losses["NHST"] - losses["Full"]
    assert ds.difference.loc["NHST", "Full"] == pytest.approx(gaps.mean())
    assert ds.difference_se.loc["NHST", "Full"] == pytest.approx(gaps.sem())
    assert ds.mse_se.loc["Full"] == pytest.approx(losses["Full"].sem())
    assert ds.difference_se.loc["Full", "Full 2"] < 1e-8
    assert ds.wins.loc["NHST"] == (ds.mse[0] < ds.mse[1]).mean()
    assert ds.wins.sum() == pytest.approx(1)


def test_an_empty_network_has_u_m_near_one_and_predicts_nothing():
    ds = validate(noise(200, 6, 0), wb.Glasso(5), wb.KFold()).ds
    assert (ds.edges, ds.r2.max(), ds.u_v.max()) == (0, 0, 0)
    assert ds.u_m.min() > 0.999


def test_methods_keep_their_order_under_labels_of_their_own(rows):
    ds = validate(rows, [wb.Full(), wb.NHST(0.05), wb.NHST(), wb.NHST(0.05, "holm")]).ds
    assert list(ds.method) == ["Full", "NHST(alpha=0.05)", "NHST", "NHST(alpha=0.05, correction='holm')"]
    assert ds.mse.dims == ("method", "node")
    assert ds.log_likelihood.dims == ("method",)
    assert "train" not in validate(rows, wb.Full(), wb.Holdout(test=5, repeats=2)).ds.dims


@pytest.mark.parametrize("scheme", SCHEMES, ids=repr)
def test_a_result_is_repeatable_and_whole_after_saving(rows, scheme, tmp_path):
    assert eval(f"wb.{scheme!r}") == scheme
    result = validate(rows, METHODS[:2], scheme)
    assert result == validate(rows, METHODS[:2], scheme)
    result.save(tmp_path / "error.nc")
    loaded = wb.load(tmp_path / "error.nc")
    assert repr(loaded) == repr(result)
    assert len(rows) not in loaded.ds.sizes.values()
    sizes = result.ds.sizes.get("train", 1)
    assert [len(loaded.to_frame(by)) for by in ("node", "method", "pair")] == [12 * sizes, 2 * sizes, 2 * sizes]
    with pytest.raises(wb.WorkbenchError, match="holds no one's answers"):
        loaded.plot_node("N1")


def test_units_and_column_order_change_nothing(rows):
    plain, other = (validate(frame, METHODS).ds for frame in (rows, rows.iloc[:, ::-1] * np.arange(1, 7) + 1000))
    np.testing.assert_allclose(other.mse.sel(node=plain.node), plain.mse, atol=1e-7)


def test_a_fold_that_cannot_be_fitted_is_counted(rows):
    result = validate(rows.assign(rare=np.eye(len(rows))[0]), [wb.Full(), wb.Ridge()], wb.LeaveOneOut())
    assert "1 training set that could not be fitted" in result.notes[-1]
    assert len(result.predictions("N1")) == len(rows) - 1


def test_shrinkage_is_validated_with_fewer_rows_than_items():
    ds = validate(complete("bfi").head(20), [wb.Glasso(), wb.Ridge()], wb.KFold(4)).ds
    assert np.isfinite(ds.mse).all()
    assert ds.irreducible.isnull().all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda rows: validate(rows, []), "No method"),
        (lambda rows: validate(rows, [wb.NHST]), "brackets"),
        (lambda rows: validate(rows, "glasso"), "not a method"),
        (lambda rows: validate(rows, scheme=10), "not a scheme"),
        (lambda rows: validate(rows, scheme=wb.KFold(71)), "cannot fill 71 folds"),
        (lambda rows: validate(rows, scheme=wb.Holdout(21)), "need 71 in all"),
        (lambda rows: validate(rows, scheme=wb.Holdout(5, repeats=2)), "of 5 rows .* Too few rows for significance"),
        (lambda rows: validate(wb.Sample.from_matrix(rows.corr(), 70)), "only a matrix"),
        (lambda rows: validate(rows).plot("curve"), "Unknown show"),
        (lambda rows: validate(rows).plot(train=5), "training size"),
        (lambda rows: validate(rows).predictions("n1"), "Did you mean 'N1'"),
        (lambda _: wb.Holdout(0.8), "a number of rows"),
        (lambda _: wb.Holdout([]), "numbers of rows"),
        (lambda _: wb.KFold(1), "at least 2"),
    ],
)
def test_bad_input_is_refused(rows, call, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        call(rows)


def test_a_trial_whose_test_cluster_takes_every_row_is_counted(rows):
    sample = wb.Sample(rows.assign(site=np.minimum(rows.index, 9)), cluster="site", standard_errors="normal")
    result = validate(sample, wb.Ridge(), wb.Holdout(10, test=10, repeats=40))
    assert "could not be fitted" in result.notes[-1]
