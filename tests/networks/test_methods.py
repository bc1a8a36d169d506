import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.support import complete, noise, reference, reference_sample
from workbench.networks.method import Method
from workbench.stats.arrays import edge_indices

PAPER_DATA = ["bfi", "iri", "tas", "ptsd_cor4"]


@pytest.mark.parametrize("alpha", ["0.10", "0.05"])
@pytest.mark.parametrize("name", PAPER_DATA)
def test_nhst_matches_r(name, alpha):
    expected = reference("nhst")["datasets"][name]
    ds = wb.explore(reference_sample(expected["data"]), wb.NHST(float(alpha))).ds
    np.testing.assert_allclose(ds.partial, expected["pcor"], atol=1e-6)
    np.testing.assert_allclose(ds.p_value, expected["p_value"], rtol=1e-6)
    np.testing.assert_array_equal(ds.present, expected["alpha"][alpha]["adjacency"])
    np.testing.assert_allclose(ds.precision, expected["alpha"][alpha]["precision"], atol=1e-6, rtol=0)
    np.testing.assert_allclose(ds.weight, expected["alpha"][alpha]["pcor"], atol=1e-6, rtol=0)


@pytest.mark.parametrize("prior_sd", ["0.25", "0.50"])
@pytest.mark.parametrize("name", [*PAPER_DATA, "anxdep_explore"])
def test_bayes_matches_bggm(name, prior_sd):
    data = reference("bayes")["datasets"][name]
    expected, sample = data["prior_sd"][prior_sd], reference_sample(data["data"])
    edges = edge_indices(len(sample.nodes))
    mean, sd = np.array(expected["post_mean_z"])[edges], np.array(expected["post_sd_z"])[edges]
    for alternative, key in [("two-sided", "log_BF_10"), ("greater", "log_BF_greater_with_two_sided_prior_sd")]:
        ds = wb.explore(sample, wb.Bayes(float(prior_sd), alternative)).ds
        assert np.abs((ds.z.values[edges] - mean) / sd).max() < 0.05
        np.testing.assert_allclose(ds.z_se.values[edges], sd, rtol=0.025)
        # What those two tolerances allow a log Bayes factor, which is half the squared score plus a constant.
        score = np.abs(mean / sd)
        allowed = 0.05 + 0.05 * score + 0.025 * score**2
        assert (np.abs(ds.log_bf.values[edges] - np.array(expected[key], dtype=float)[edges]) < allowed).all()


def test_a_clearly_negative_edge_is_contrary_and_never_absent():
    sample = wb.Sample(complete("bfi"), standard_errors="normal")
    ds = wb.explore(sample, wb.Bayes(alternative="greater")).ds
    against = wb.explore(sample, wb.Bayes(alternative="less")).ds.present
    assert ds.contrary.loc["E2", "E4"]
    assert (ds.contrary == against).all()
    assert not (ds.absent & against).any()


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less", "exhaustive"])
def test_every_pair_has_exactly_one_status(alternative):
    ds = wb.explore(complete("bfi").head(500), wb.Bayes(alternative=alternative)).ds
    statuses = sum(ds[name].values.astype(int) for name in ("present", "absent", "undecided", "contrary"))
    np.testing.assert_array_equal(statuses, 1 - np.eye(25))
    np.testing.assert_array_equal(ds.weight, ds.partial.where(ds.present, 0))


def test_exhaustive_probabilities_follow_the_one_sided_bayes_factors():
    frame = complete("bfi").head(300)
    up, down = (np.exp(wb.explore(frame, wb.Bayes(alternative=side)).to_frame().log_bf) for side in ("greater", "less"))
    table = wb.explore(frame, wb.Bayes(alternative="exhaustive")).to_frame()
    np.testing.assert_allclose(table.probability_zero, 1 / (1 + up + down))
    assert ((table.status == "absent") == (table.probability_zero > 0.75)).all()
    assert ((table.status == "present") == (np.maximum(up, down) / (1 + up + down) > 0.75)).all()


def test_small_samples_are_sampled_and_repeatable():
    frame = complete("bfi").iloc[:40, :6]
    network = wb.explore(frame)
    assert network.ds.attrs["posterior"] == "Gibbs sampler"
    assert network == wb.explore(frame)
    assert not network.ds.z.equals(wb.explore(frame, seed=1).ds.z)
    assert wb.explore(complete("bfi")).ds.attrs["posterior"] == "closed form"


@pytest.mark.parametrize("method", [wb.Bayes(), wb.NHST(), wb.Full()])
@pytest.mark.parametrize("rows", [40, 400])
def test_units_and_column_order_change_nothing(method, rows):
    frame = wb.datasets.bfi().frame.iloc[:rows, 8:18]
    rng = np.random.default_rng(0)
    other = (frame * 10 ** rng.uniform(-3, 3, 10) + 1000)[rng.permutation(frame.columns)]
    expected = wb.explore(frame, method).ds.drop_vars(["mean", "sd"])
    found = wb.explore(other, method).ds.sel(node=expected.node, other=expected.other)
    for name in expected:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-6, rtol=1e-6, err_msg=name)


def test_a_huge_effect_has_a_finite_bayes_factor():
    frame = noise(5000, 3, seed=0)
    frame["x2"] += 0.75 * frame["x1"]
    ds = wb.explore(frame).ds
    assert ds.partial.loc["x1", "x2"] == pytest.approx(0.6, abs=0.03)
    assert 1000 < ds.log_bf.loc["x1", "x2"] < np.inf


def test_an_item_that_one_person_endorses_gains_no_edges():
    frame = noise(300, 6, seed=0).assign(rare=np.arange(300) == 7).astype(float)
    for method in wb.Bayes(), wb.NHST():
        assert not wb.explore(frame, method).ds.present.loc["rare"].any()


def test_full_is_least_squares():
    frame = complete("phq9")
    z = ((frame - frame.mean()) / frame.std()).to_numpy()
    precision = wb.explore(frame, wb.Full()).ds.precision.values
    np.testing.assert_allclose(-precision[0, 1:] / precision[0, 0], np.linalg.lstsq(z[:, 1:], z[:, 0])[0])


@given(st.integers(0, 10**6), st.integers(2, 9), st.sampled_from([None, "bonferroni", "holm", "fdr"]))
def test_reestimation_is_zero_off_the_graph_and_fits_on_it(seed, p, correction):
    frame = noise(60, p, seed).cumsum(axis="columns")
    ds = wb.explore(frame, wb.NHST(0.3, correction)).ds
    free = ds.present.values | np.eye(p, dtype=bool)
    assert (ds.precision.values[~free] == 0).all()
    np.testing.assert_allclose(np.linalg.inv(ds.precision.values)[free], frame.corr().to_numpy()[free], atol=1e-5)


@pytest.mark.parametrize("method", [wb.Bayes(np.float64(0.3), "less", 10), wb.NHST(0.01, "fdr"), wb.Full()])
def test_a_methods_repr_is_its_code(method):
    assert eval(f"wb.{method!r}") == method == Method.from_dict(method.to_dict())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wb.Bayes(alternative="greatr"), "Did you mean 'greater'"),
        (lambda: wb.Bayes(prior_sd=1), "prior_sd must be a number at least 0.01 and at most 0.7"),
        (lambda: wb.Bayes(threshold=0.5), "threshold"),
        (lambda: wb.NHST(alpha="5%"), "alpha must be a number"),
        (lambda: wb.NHST(correction="BH"), "'fdr'"),
        (lambda: wb.explore(noise(50, 3, 0), wb.NHST), "with brackets"),
        (lambda: wb.explore(noise(12, 10, 0)), "10 items need at least 13.*Glasso"),
        (lambda: wb.explore(noise(8, 10, 0), wb.NHST()), "Too few rows"),
        (lambda: wb.explore("data.csv"), "wb.read"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        call()


def test_table_graph_and_report_agree_with_the_dataset():
    network = wb.explore(wb.datasets.phq9())
    table, graph = network.to_frame(), network.to_networkx()
    assert len(table) == 36
    assert graph.number_of_edges() == (table.status == "present").sum() == network.ds.present.sum() / 2
    assert graph["PHQ1"]["PHQ2"]["weight"] == network.ds.weight.loc["PHQ1", "PHQ2"]
    assert graph.nodes["PHQ3"]["community"] == "Somatic"
    assert f"{graph.number_of_edges()} are present" in repr(network)


def test_names_stay_text_in_a_report():
    frame = noise(200, 2, 0).cumsum(axis="columns").set_axis(["<b>a</b>", "c"], axis="columns")
    assert "&lt;b&gt;a" in wb.explore(frame)._repr_html_()
    assert "<b>" not in wb.explore(frame)._repr_html_()


def test_a_network_without_its_sample_checks_the_one_it_is_given():
    sample = wb.datasets.phq9()
    network = wb.Network(wb.explore(sample).ds)
    assert network.fitted_sample(sample) is sample
    for wrong in None, sample.replace(correlation="spearman"), pd.DataFrame(sample.frame[1:]):
        with pytest.raises(wb.WorkbenchError, match="fitted to"):
            network.fitted_sample(wrong)
