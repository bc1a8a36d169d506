import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import workbench as wb
from tests.support import complete, noise, reference, shared, with_holes


def test_em_matches_lavaan():
    expected, sample = reference("missing")["datasets"]["bfi"], wb.datasets.bfi()
    assert sample.n == 2800
    np.testing.assert_allclose(sample.correlation, expected["correlation"], atol=1e-6)
    np.testing.assert_allclose(sample.estimate.scale.mean, expected["mean"], atol=1e-6)
    assert "508 answers" in sample.notes[-1]


@pytest.mark.parametrize("name", ["bfi", "tas"])
def test_polychoric_matches_lavaan(name):
    expected = reference("polychoric")["datasets"][name]
    frame = pd.read_csv(shared(expected["data"]["file"]))[expected["data"]["columns"]].dropna()
    np.testing.assert_allclose(
        wb.Sample(frame, correlation="polychoric").correlation, expected["polychoric"], atol=1e-5
    )


def test_tetrachoric_of_a_median_split_has_its_exact_value():
    frame = pd.DataFrame(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [40, 10, 10, 40], axis=0))
    assert wb.Sample(frame, correlation="polychoric").correlation.iloc[0, 1] == pytest.approx(np.cos(np.pi * 0.2))


def test_polyserial_maximises_its_likelihood():
    frame = noise(400, 3, 0).cumsum(axis="columns")
    frame["x2"] = np.digitize(frame["x2"], [0, 1])
    x, cuts = stats.zscore(frame["x1"]), stats.norm.ppf([0, (frame["x2"] < 1).mean(), (frame["x2"] < 2).mean(), 1])

    def deviance(rho):
        low, high = (stats.norm.cdf((cuts[frame["x2"] + k] - rho * x) / np.sqrt(1 - rho**2)) for k in (0, 1))
        return -np.log(high - low).sum()

    found = wb.Sample(frame, correlation="polychoric").correlation
    best = optimize.minimize_scalar(deviance, bounds=(0, 0.9), options={"xatol": 1e-8}).x
    assert found.loc["x1", "x2"] == pytest.approx(best, abs=1e-6)
    assert found.loc["x1", "x3"] == pytest.approx(frame["x1"].corr(frame["x3"]))


def test_spearman_matches_pandas():
    frame = complete("phq9")
    np.testing.assert_allclose(wb.Sample(frame, correlation="spearman").correlation, frame.corr("spearman"))


@pytest.mark.parametrize("correlation", ["spearman", "polychoric"])
def test_the_coding_of_ordinal_answers_changes_nothing(correlation):
    frame = wb.datasets.phq9().frame.iloc[:1500, :6]
    frame["PHQ2"] = frame["PHQ2"].clip(upper=2)
    recoded = frame.replace({3: 4}) + 1  # now 1 to 5, and nobody chose 4
    a, b = (wb.explore(wb.Sample(table, correlation=correlation)).ds for table in (frame, recoded))
    np.testing.assert_allclose(a.log_bf, b.log_bf, atol=1e-8)


def test_every_row_is_used_unless_asked():
    frame = with_holes(noise(500, 20, 0), 0.05)
    frame.iloc[3] = np.nan
    sample = wb.Sample(frame)
    assert sample.n == 499
    assert "Left out 1 row of 500 with no answers." in sample.notes
    dropped = sample.replace(missing="drop")
    pd.testing.assert_frame_equal(dropped.frame, frame.dropna())
    assert f"Left out {499 - dropped.n} rows" in repr(dropped)
    assert sample.n == 499


def test_covariates_are_least_squares_residuals_with_fewer_degrees_of_freedom():
    table = wb.datasets.bfi().source.dropna().iloc[:200].astype({"education": "category"})
    items = ["A1", "A2", "N1", "N2"]
    sample = wb.Sample(table, items, covariates=["age", "education"], standard_errors="normal")
    design = np.column_stack([table["age"], pd.get_dummies(table["education"])]).astype(float)
    residuals = table[items] - design @ np.linalg.lstsq(design, table[items].to_numpy(float))[0]
    np.testing.assert_allclose(sample.correlation, residuals.corr(), atol=1e-10)
    np.testing.assert_allclose(sample.estimate.scale.standardise(sample.rows), residuals / residuals.std(), atol=1e-9)
    terms = design.shape[1] - 1
    assert wb.explore(sample, wb.NHST()).ds.z_se[0, 1] == pytest.approx((200 - terms - 4 - 1) ** -0.5)
    assert "adjusted for age (a number), education (categories)" in repr(sample)


@pytest.mark.parametrize("correlation", ["pearson", "spearman", "polychoric"])
def test_a_covariate_removes_the_edges_that_it_causes(correlation):
    group = np.random.default_rng(1).choice(["north", "south", "west"], 4000)
    frame = noise(4000, 3, 0).add(pd.Series(group).map({"north": 0, "south": 1, "west": -0.8}), axis="index")
    frame = with_holes(frame.clip(-1, 2).round(), 0.05).assign(region=group)
    sample = wb.Sample(frame, ["x1", "x2", "x3"], correlation=correlation)
    assert wb.explore(sample).to_frame().partial.min() > 0.15
    assert wb.explore(sample.replace(covariates=["region"])).to_frame().partial.abs().max() < 0.06


def test_rows_without_a_covariate_are_counted():
    sample = wb.datasets.bfi().replace(covariates="education")
    assert sample.n == 2577
    assert "Left out 223 rows of 2,800 with a missing covariate." in sample.notes


def test_copies_of_a_row_in_one_cluster_add_no_certainty():
    frame = complete("phq9").head(1000).assign(person=range(1000))
    items = list(frame)[:9]
    once = wb.explore(wb.Sample(frame, items), wb.NHST()).to_frame()
    thrice = wb.explore(wb.Sample(pd.concat([frame] * 3), items, cluster="person"), wb.NHST()).to_frame()
    assert np.median(thrice.z_se / once.z_se) == pytest.approx(1, abs=0.05)


def test_a_half_learns_nothing_from_the_other():
    half = wb.split(wb.datasets.bfi())[0]
    np.testing.assert_array_equal(half.correlation, wb.Sample(half.frame).correlation)


def test_regularised_methods_run_where_missing_answers_leave_no_maximum():
    frame = with_holes(complete("bfi").head(20), 0.05)
    assert np.isfinite(wb.explore(frame, wb.Ridge()).ds.weight).all()
    with pytest.raises(wb.WorkbenchError, match="Too few rows"):
        wb.explore(frame)


def test_a_matrix_gives_what_its_rows_give_under_normal_theory():
    frame = complete("phq9")
    expected = wb.explore(wb.Sample(frame, standard_errors="normal")).ds.log_bf
    lower = frame.corr().where(np.tri(9, k=-1, dtype=bool))
    for matrix in frame.cov(), frame.corr().iloc[::-1], lower:
        sample = wb.Sample.from_matrix(matrix, len(frame))
        assert sample.standard_errors == "normal"
        np.testing.assert_allclose(wb.explore(sample).ds.log_bf, expected, atol=1e-7)


@pytest.mark.parametrize("keep", [None, 0.5])
def test_resamples_of_a_matrix_vary_as_those_of_normal_rows_do(keep):
    frame, rng = noise(400, 3, 0).cumsum(axis="columns"), np.random.default_rng(0)
    samples = wb.Sample(frame), wb.Sample.from_matrix(frame.cov(), 400)
    spreads = [np.std([sample.resample(rng, keep).partial[0, 2] for _ in range(1000)]) for sample in samples]
    assert spreads[1] == pytest.approx(spreads[0], rel=0.15)


def test_communities_are_matched_by_name_in_either_form():
    frame, expected = noise(30, 3, 0), {"b": ["x2", "x3"], "a": ["x1"]}
    by_item = {"x3": "b", "x1": "a", "x2": "b"}
    for given in {"b": ["x3", "x2"], "a": ["x1"]}, by_item, pd.Series(by_item):
        assert wb.Sample(frame, communities=given).communities == expected


def test_editing_the_table_afterwards_leaves_the_sample_alone():
    frame = noise(30, 3, 0)
    sample = wb.Sample(frame)
    frame.iloc[0, 0] = 5
    assert sample.fingerprint == wb.Sample(noise(30, 3, 0)).fingerprint != wb.Sample(frame).fingerprint


def test_origin_is_code_that_makes_the_same_sample():
    sample = wb.split(wb.datasets.phq9().replace(missing="drop").groups("gender")["male"], seed=3)[1]
    assert eval(sample.origin).fingerprint == sample.fingerprint


FRAME = noise(60, 4, 0)
APART = FRAME.assign(x1=FRAME.x1.where(FRAME.index < 30), x2=FRAME.x2.where(FRAME.index >= 30))
IMPOSSIBLE = [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]
SKEWED = (noise(120, 25, 0).add(noise(120, 1, 1).x1, axis="index") - 0.7).clip(0, 3).round()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wb.Sample(FRAME.head(3)), "Too few rows"),
        (lambda: wb.Sample(FRAME[["x1"]]), "at least 2 items"),
        (lambda: wb.Sample(noise(10, 1001, 0)), "limit is 1,000"),
        (lambda: wb.Sample(FRAME.assign(x2=0.1)), "'x2'"),
        (lambda: wb.Sample(with_holes(FRAME.assign(x2=3), 0.1)), "'x2'"),
        (lambda: wb.Sample(FRAME.assign(x2=np.nan), list(FRAME)), "'x2'"),
        (lambda: wb.Sample(FRAME.assign(x2=[np.inf, *FRAME.x2[1:]])), "'x2'"),
        (lambda: wb.Sample(FRAME.assign(x4=5 - 2 * FRAME.x2)), "'x2' and 'x4' are duplicates"),
        (lambda: wb.Sample(with_holes(FRAME.assign(x4=FRAME.x2), 0.1)), "'x2' and 'x4' are duplicates"),
        (lambda: wb.Sample(FRAME.assign(x4=FRAME.x1 - 3 * FRAME.x2 + FRAME.x3 / 7)), "combination of"),
        (lambda: wb.Sample(APART), "'x1' and 'x2' are never answered by the same person"),
        (lambda: wb.Sample(APART, missing="drop"), "Too few rows.*Left out 60 rows"),
        (lambda: wb.Sample(noise(60, 6, 0).corr()), "from_matrix"),
        (lambda: wb.Sample(SKEWED, correlation="polychoric"), "spearman"),
        (lambda: wb.Sample(FRAME, ["x1", "x22"]), "Did you mean 'x2'"),
        (lambda: wb.Sample(FRAME, correlation="kendall"), "'pearson', 'spearman' and 'polychoric'"),
        (lambda: wb.Sample(FRAME).replace(mising="drop"), "Did you mean 'missing'"),
        (lambda: wb.Sample(FRAME, communities={"a": ["x1", "x2"], "b": ["x3"]}), "'x4'"),
        (lambda: wb.Sample(FRAME, communities=["a", "a", "b", "b"]), "by name"),
        (lambda: wb.Sample(FRAME, covariates=["age"]), "Unknown .*'age'"),
        (lambda: wb.Sample(FRAME.assign(g=[None, *"ab" * 29, "a"]), cluster="g"), "'g' is empty in 1 row"),
        (lambda: wb.explore(wb.Sample(FRAME.assign(g=[*"ab" * 30]), cluster="g")), "at least 5 clusters"),
        (lambda: wb.Sample.from_matrix(IMPOSSIBLE, 100), "not positive definite"),
        (lambda: wb.Sample.from_matrix([[1, 0.2], [0.3, 1]], 100), "two triangles"),
        (lambda: wb.Sample.from_matrix(np.eye(3), None), "number of people"),
        (lambda: wb.Sample.from_matrix(np.eye(3), 50).replace(standard_errors="robust"), "need rows"),
        (lambda: wb.split(wb.Sample.from_matrix(np.eye(3), 50)), "only a matrix"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        call()


@pytest.mark.parametrize("unit", [1e-200, 1e160])
def test_units_that_floats_cannot_square_are_refused(unit):
    frame = noise(100, 3, 0)
    with pytest.raises(wb.WorkbenchError, match="'x2' are too large or too small"):
        wb.Sample(frame * [1, unit, 1])
    np.testing.assert_allclose(wb.Sample(frame * [1e-49, 1e49, 1]).correlation, frame.corr())
