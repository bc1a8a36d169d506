import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import workbench as wb
from tests.support import complete, noise

ITEMS = ["A2", "A3", "A5", "E3", "E4"]


def compare(groups, by=None, **options):
    return wb.compare(groups, by, **{"permutations": 39, "progress": False} | options)


@pytest.fixture(scope="module")
def skewed():
    """Two groups of unequal size from one population of skewed answers."""
    population = complete("phq9").iloc[:, :5]

    def draw(rng, sizes=(100, 500)):
        rows = population.sample(sum(sizes), random_state=rng)
        return rows[: sizes[0]], rows[sizes[0] :]

    return draw


@pytest.fixture(scope="module")
def ptsd():
    return wb.compare({number: wb.datasets.ptsd(number) for number in range(1, 5)})


def assert_error_rate(p_values):
    """No more rejections at .05 than chance gives 999 times in 1,000, and p-values that are not just large."""
    p_values = np.array(p_values)
    assert ((p_values <= 0.05).sum(0) <= binom.ppf(0.999, len(p_values), 0.05)).all()
    assert (np.abs(p_values.mean(0) - 0.52) < 3.5 * 0.29 / np.sqrt(len(p_values))).all()


def test_error_rates_hold_on_skewed_items_with_unequal_sizes_means_and_variances(skewed):
    rng, whole, edges = np.random.default_rng(0), [], []
    for trial in range(120):
        a, b = skewed(rng)
        result = compare({"a": a * [1, 4, 2, 1, 0.3] + 3, "b": b}, seed=trial)
        whole.append([result.ds.largest_p.item(), result.ds.strength_p.item()])
        edges.append(result.to_frame())
    assert_error_rate(whole)
    edges = pd.concat(edges)
    assert 0.03 < (edges["p_value"] <= 0.05).mean() < 0.07
    assert 0.03 < (edges["lower"] * edges["upper"] > 0).mean() < 0.07
    assert (edges["status"] == "different").mean() < 0.05


def test_clusters_are_permuted_whole():
    rng, whole = np.random.default_rng(0), []
    for trial in range(50):
        rows = pd.DataFrame(np.repeat(rng.standard_normal((70, 3)), 6, axis=0) + rng.normal(0, 0.3, (420, 3)))
        rows = rows.add_prefix("x").assign(school=np.arange(420) // 6, arm=np.arange(420) < 120)
        sample = wb.Sample(rows, ["x0", "x1", "x2"], cluster="school")
        ds = compare(sample, "arm", method=wb.Full(), permutations=19, seed=trial).ds
        whole.append([ds.largest_p.item(), ds.strength_p.item()])
    assert_error_rate(whole)


def test_a_planted_difference_is_found(skewed):
    rng = np.random.default_rng(0)
    a, b = skewed(rng, (600, 2000))
    first, last = a.columns[[0, -1]]
    result = compare({"a": a.assign(**{last: a[last] + 0.5 * a[first]}), "b": b}, permutations=199)
    top = result.to_frame().nlargest(1, "log_bf").iloc[0]
    assert (top["node"], top["other"], top["status"]) == (first, last, "different")
    assert top["lower"] > 0
    assert top["p_adjusted"] == result.ds.largest_p.item() < 0.05


@pytest.mark.parametrize("sizes", [(150, 1500), (1500, 150)])
def test_a_stronger_network_is_found_in_the_small_group_or_the_large(sizes):
    common = np.random.default_rng(0).standard_normal((sum(sizes), 1))
    rows = noise(sum(sizes), 5, 1) + common * np.repeat([1.5, 0.3], sizes)[:, None]
    overall = compare({"a": rows[: sizes[0]], "b": rows[sizes[0] :]}, permutations=99).overall().iloc[0]
    assert overall["strength_difference"] > 0
    assert overall["strength_p"] < 0.05


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_units_and_column_order_change_nothing(skewed, correlation):
    a, b = skewed(np.random.default_rng(0))
    plain, changed = (
        compare({"a": wb.Sample(a, correlation=correlation), "b": wb.Sample(rows, correlation=correlation)})
        for rows in (b, (b * [10, 1, 3, 1, 0.1] + 50).iloc[:, ::-1])
    )
    pd.testing.assert_frame_equal(plain.to_frame(), changed.to_frame())
    pd.testing.assert_frame_equal(plain.overall(), changed.overall())


def test_equality_is_supported_in_large_groups_and_undecided_in_small():
    rows = noise(4000, 5, 0)
    large, small = (compare({"a": rows[:n], "b": rows[-n:]}, permutations=0).overall().iloc[0] for n in (2000, 25))
    assert large["equal"] >= 8
    assert small["undecided"] >= 8


def test_an_edge_has_the_bayes_factor_that_confirm_gives(ptsd):
    groups = {name: wb.datasets.ptsd(number) for name, number in [("a", 3), ("b", 4)]}
    equal = wb.confirm(groups, "a.B1--B2 = b.B1--B2").ds.log_bf.loc["H1"]
    assert float(ptsd.ds.log_bf.loc["3 - 4", "B1", "B2"]) == pytest.approx(-float(equal))


def test_matrices_give_the_differences_of_their_own_networks(ptsd):
    three, four = (wb.explore(wb.datasets.ptsd(number)).ds for number in (3, 4))
    np.testing.assert_allclose(ptsd.ds.difference.loc["3 - 4"], three.partial - four.partial, atol=1e-12)
    np.testing.assert_allclose(ptsd.ds.weight.loc["4"], four.weight)
    assert len(ptsd.to_frame()) == 6 * 120
    assert "p_value" not in ptsd.ds
    assert "no permutation tests" in " ".join(ptsd.notes)


@pytest.mark.parametrize("options", [{}, {"correlation": "spearman"}, {"correlation": "polychoric"}])
def test_a_column_gives_the_same_as_a_mapping(options):
    sample = wb.datasets.bfi().replace(items=ITEMS, covariates="age", **options)
    by_column, by_mapping = compare(sample, "gender", permutations=9), compare(sample.groups("gender"), permutations=9)
    pd.testing.assert_frame_equal(by_column.to_frame(), by_mapping.to_frame())
    assert by_column.ds.permutations.item() == 9


def test_the_grouping_column_is_no_item_and_its_gaps_are_counted():
    rows = noise(300, 3, 0).assign(site=[1, 2, 3] * 99 + [np.nan] * 3)
    for data in (rows, wb.Sample(rows, list(rows))):
        result = compare(data, "site")
        assert result.ds.node.values.tolist() == ["x1", "x2", "x3"]
        assert result.ds.contrast.values.tolist() == ["1 - 2", "1 - 3", "2 - 3"]
        assert "Left out 3 rows with no value of site." in result.notes
        assert (result.ds.p_adjusted >= np.minimum(3 * result.ds.p_value, 1)).all()


def test_unfittable_permutations_are_counted():
    rows = noise(80, 3, 0).assign(rare=([1] + [0] * 39) * 2)
    result = compare({"a": rows[:40], "b": rows[40:]}, permutations=60)
    fitted = result.ds.permutations.item()
    assert 15 < fitted < 45
    assert f"{60 - fitted} permutations could not be fitted" in " ".join(result.notes)


def test_workers_and_saving_change_nothing(skewed, tmp_path):
    groups = dict(enumerate(skewed(np.random.default_rng(0))))
    result = compare(groups, permutations=150)
    assert result == compare(groups, permutations=150, n_jobs=2)
    result.save(tmp_path / "groups.nc")
    assert wb.load(tmp_path / "groups.nc") == result
    assert repr(wb.load(tmp_path / "groups.nc")) == repr(result)


def test_unsuitable_groups_are_refused():
    a, b = noise(100, 4, 0), noise(100, 4, 1)
    schools = wb.Sample(a.assign(school=a.index // 10, sex=a.index % 2), list(a), cluster="school")
    for groups, by, message in [
        ({"a": a, "b": b.rename(columns={"x4": "y"})}, None, "'a' lacks 'y'; 'b' lacks 'x4'"),
        ({"a": a}, None, "from 2 to 30 groups"),
        (a, "x1", "found 100"),
        (a, None, "by="),
        (wb.datasets.ptsd(1), "B1", "one matrix for each group"),
        ([a, b], None, "as a mapping"),
        (a, "sex", "Unknown column"),
        ({1: a, "1": b}, None, "Two groups are called"),
        ({"a": a, "b": a[:50]}, None, "overlap"),
        ({"a": wb.datasets.ptsd(1), "b": wb.datasets.ptsd(1)}, None, "overlap"),
        (schools, "sex", "both have rows from the clusters"),
        ({"a": a, "b": b[:6]}, None, "In the group 'b': Too few rows"),
        ({"a": a, "b": wb.Sample(b, correlation="spearman")}, None, "spearman in 'b'"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=message):
            compare(groups, by)


@pytest.mark.parametrize(
    ("cells", "codes", "names"),
    [
        (["men", "men ", "women", " women", " ", "N/A"], None, ["men", "women"]),
        ([1, 1, 2, 2, -99, -99], [-99], ["1", "2"]),
        (["b", "b", "a", "a", "Rather not say", None], {"group": ["Rather not say"]}, ["a", "b"]),
        ([True, True, False, False, None, None], None, ["False", "True"]),
    ],
)
def test_blanks_codes_and_stray_spaces_make_no_group(cells, codes, names):
    table = wb.datasets.phq9().frame.dropna().head(600).assign(group=cells * 100)
    data = table if codes is None else wb.Sample(table, "PHQ*", missing_codes=codes)
    result = wb.compare(data, by="group", permutations=0)
    assert result.ds["n"].to_series().to_dict() == dict.fromkeys(names, 200)
    assert "Left out 200 rows with no value of group." in result.notes
