import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench as wb
from tests.support import complete, noise, reference, reference_sample
from workbench.hypotheses.verdict import factor_text
from workbench.stats.gibbs import z_draws
from workbench.stats.posterior import Prior

SETS = ["eq10", "eq11", "eq11_reexperiencing", "eq12", "eq12_sd050", "eq13", "eq14"]
SETS += ["eq14_guilt_as_coded", "eq14_guilt_as_described", "eq15"]
ORDER = "A5--E4 > A3--E3 > 0"


@pytest.fixture(scope="module")
def bfi():
    return wb.Sample(complete("bfi"))


@pytest.fixture(scope="module")
def halves(bfi):
    return wb.split(bfi, seed=1)


@pytest.mark.parametrize("name", SETS)
def test_every_set_of_the_paper_matches_bggm(name):
    assert set(reference("confirm")["sets"]) == set(SETS)
    entry = reference("confirm")["sets"][name]
    result = wb.confirm(reference_sample(entry["data"]), entry["hypothesis"], entry["prior_sd"], null=False)
    ours, theirs = result.bf_matrix().to_numpy(), np.array(entry["BF_matrix_median"])
    assert ours.shape == theirs.shape
    for i, j in itertools.combinations(range(len(ours)), 2):
        if name != "eq11_reexperiencing" or (i, j) == (0, 3):
            assert ours[i, j] == pytest.approx(theirs[i, j], rel=0.25 if name == "eq13" and i == 0 else 0.15)
        elif (i, j) != (1, 2):
            assert np.log(ours[i, j]) == pytest.approx(np.log(theirs[i, j]), rel=0.05)


def test_fits_match_counted_gibbs_draws():
    sample = wb.Sample(complete("bfi").iloc[:400, :5], standard_errors="normal")
    text = "A3--A5 > (A2--A4, A3--A4) > 0.1; A2--A3 > A3--A5 > A2--A5; A2--A4 + A3--A4 > A2--A3"
    draws = z_draws(sample.estimate.correlation, sample.n, Prior(0.25, 5), np.random.default_rng(0), 200, 200)
    r = np.tanh(np.concatenate(list(draws))).transpose(1, 2, 0)
    first = (r[2, 4] > np.maximum(r[1, 3], r[2, 3])) & (np.minimum(r[1, 3], r[2, 3]) > 0.1)
    second, third = (r[1, 2] > r[2, 4]) & (r[2, 4] > r[1, 4]), r[1, 3] + r[2, 3] > r[1, 2]
    counted = np.mean([first, second, third, ~(first | second | third)], axis=1)
    assert np.exp(wb.confirm(sample, text, null=False).ds.log_fit.values) == pytest.approx(counted, abs=0.015)


def test_one_edge_agrees_with_the_network_and_constants_are_partial_correlations(bfi):
    edge = wb.explore(bfi, wb.Bayes(alternative="greater")).ds.sel(node="A3", other="E3")
    assert wb.confirm(bfi, "E3--A3 > 0").bf("H1", "null", log=True) == pytest.approx(edge.log_bf.item())
    below = stats.norm.cdf(np.arctanh([0.1, 0.15]), edge.z, edge.z_se)
    fits = wb.confirm(bfi, "0.1 < A3--E3 < 0.15; A3--E3 > 0.15", null=False).ds.log_fit.values
    assert np.exp(fits) == pytest.approx([below[1] - below[0], 1 - below[1], below[0]], rel=1e-4)


def test_a_sum_is_evaluated_on_partial_correlations(bfi):
    result = wb.confirm(bfi, "A5--E4 + A3--E3 > 0.3")
    expected = stats.norm.logsf(0.3, scale=np.sqrt(2) * Prior(0.25, 25).partial_sd)
    assert result.ds.log_complexity.sel(hypothesis="H1").item() == pytest.approx(expected)
    assert "sum" in result.notes[-1]


def test_spelling_redundancy_units_and_column_order_change_nothing(bfi):
    frame = bfi.frame.iloc[:, ::-1] * np.arange(1, 26)
    other = wb.confirm(frame, "0 < E3--A3 < E4--A5 & A5--E4 > 0")
    assert other.ds.log_bf.values == pytest.approx(wb.confirm(bfi, ORDER).ds.log_bf.values, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "null", "names"),
    [
        ("A1--A2 = 0; A1--A2 > 0; A1--A2 < 0", True, ["H1", "H2", "H3"]),
        ("A1--A2 > -0.1; A1--A2 < 0.1", False, ["H1", "H2"]),
        ("A1--A2 = A1--A3 = 0", True, ["H1", "complement"]),
        ("null: A1--A2 = 0", True, ["null", "complement"]),
        ("A1--A2 > 0.1; A1--A2 < 0.0999", False, ["H1", "H2", "complement"]),
        (
            ";".join(">".join(order) for order in itertools.permutations(["A1--A2", "A1--A3", "A1--A4"])),
            True,
            ["H1", "H2", "H3", "H4", "H5", "H6", "null"],
        ),
    ],
)
def test_the_automatic_rivals_join_only_when_they_add_something(bfi, text, null, names):
    result = wb.confirm(bfi, text, null=null)
    assert result.names == names
    assert result.ds.probability.sum().item() == pytest.approx(1)


def test_a_listed_null_answers_to_that_name_and_no_other_may_take_it(bfi):
    result = wb.confirm(bfi, "A1--A2 < 0; A1--A2 = 0")
    assert result.bf("H1", "null") == result.bf("H1", "H2")
    with pytest.raises(wb.WorkbenchError, match="kept for"):
        wb.confirm(bfi, "null: A1--A2 > 0")
    with pytest.raises(wb.WorkbenchError, match="Unknown hypothesis"):
        result.bf("H1", "H9")


def test_overwhelming_evidence_stays_finite(bfi):
    huge = wb.Sample.from_matrix(bfi.correlation, 10**7)
    result = wb.confirm(huge, "N1--N2 > A5--E4 > 0; N1--N2 < A5--E4 < 0")
    assert all(np.isfinite(variable).all() for variable in result.ds.data_vars.values())
    assert 0 < result.bf("null", "H1") < 1 < result.bf("H1", "null") < np.inf
    assert result.bf("H1", "complement", log=True) > 1e4
    assert "inf" not in repr(result)


@pytest.mark.parametrize(("value", "text"), [(4.7, "4.70"), (120.4, "120"), (9.99e7, "1.0e+08"), (2e-5, "2.0e-05")])
def test_factors_in_words(value, text):
    assert factor_text(np.log(value)) == text


def test_nested_hypotheses_are_not_rivals_and_their_bound_is_given(bfi):
    result = wb.confirm(bfi, "(N1--N2, A5--E4, A3--E3) > 0; N1--N2 > (A5--E4, A3--E3) > 0")
    assert result.ds.probability.argmax("hypothesis") == 1
    assert (result.verdict.supported, result.verdict.rival) == ("H1", "complement")
    assert "can never exceed 3.00" in str(result.verdict)


def test_a_special_case_is_supported_when_it_beats_the_broader_hypothesis(bfi):
    rest = "(A5--E4, A3--E3, A2--A3)"
    result = wb.confirm(bfi, f"N1--N2 > 0 & {rest} > 0; N1--N2 > {rest} > 0")
    assert result.bf("H2", "H1") == pytest.approx(4, rel=0.01)
    assert result.verdict.supported == "H2"


def test_a_best_hypothesis_that_fits_poorly_is_flagged(bfi):
    table = wb.explore(bfi).to_frame().nlargest(12, "partial")
    verdict = wb.confirm(bfi, " > ".join(table.node + "--" + table.other)).verdict
    assert verdict.supported == "H1"
    assert "poorly supported" in verdict.cautions[0]


def test_pure_noise_rarely_supports_a_pattern():
    patterns = ["x1--x2 > x1--x3 > 0", "(x1--x2, x1--x3, x1--x4) > 0; x1--x2 > (x1--x3, x1--x4) > 0"]
    samples = [wb.Sample(noise(200, 8, seed)) for seed in range(150)]
    for pattern in patterns:
        assert np.mean([wb.confirm(sample, pattern).verdict.supported in ("H1", "H2") for sample in samples]) < 0.05


def test_a_sample_too_small_for_its_prior_is_noted():
    assert "hardly narrower than the prior" in wb.confirm(noise(100, 4, 0), "x1--x2 > 0", prior_sd=0.1).notes[-1]


def test_the_error_includes_the_samplers_on_a_small_sample():
    sample = wb.Sample(complete("bfi").iloc[:40, :5])
    runs = [wb.confirm(sample, "A2--A3 > A3--A5 > 0", seed=seed).ds for seed in range(10)]
    real, reported = np.std([ds.log_bf for ds in runs], axis=0), np.mean([ds.log_bf_error for ds in runs], axis=0)
    assert (reported / 5 < real).all()
    assert (real < 1.2 * reported).all()


def test_prior_probabilities(bfi):
    text = "A1--C1 > 0"
    equal, weighted = wb.confirm(bfi, text), wb.confirm(bfi, text, prior_probabilities=[2, 1, 1])
    expected = equal.ds.probability.values * [2, 1, 1]
    assert weighted.ds.probability.values == pytest.approx(expected / expected.sum())
    by_name = wb.confirm(bfi, text, prior_probabilities={"complement": 0.25, "H1": 0.5, "null": 0.25})
    assert by_name.ds.probability.values == pytest.approx(weighted.ds.probability.values)
    assert "prior probabilities" in weighted.verdict.text
    for wrong in ([1, 1], {"H1": 1}, {"H7": 1}, [1, 0, 1], [1, np.nan, 1], "equal", 0.5):
        with pytest.raises(wb.WorkbenchError):
            wb.confirm(bfi, text, prior_probabilities=wrong)


def test_evidence_is_carried_by_what_the_hypotheses_say(halves):
    first = wb.confirm(halves[0], "N1--N2 > 0; N1--N2 < -0.5")
    second = wb.confirm(halves[1], "N1--N2 < -0.5; N1--N2 > 0", prior_probabilities=first)
    total = second.ds.log_bf.values + first.ds.log_bf.values[[1, 0, 2, 3]]
    assert np.diff(second.ds.log_probability.values) == pytest.approx(np.diff(total))
    with pytest.raises(wb.WorkbenchError, match="already counts"):
        wb.confirm(halves[0], second.hypotheses, prior_probabilities=second)
    with pytest.raises(wb.WorkbenchError, match="already counts"):
        wb.confirm(halves[0].frame.iloc[:600], first.hypotheses, prior_probabilities=first)
    with pytest.raises(wb.WorkbenchError, match="same set"):
        wb.confirm(halves[1], ORDER, prior_probabilities=first)


def test_groups_are_independent_and_their_null_is_no_difference(halves):
    result = wb.confirm(dict(zip("ab", halves, strict=True)), "a.A5--E4 > b.E4--A5")
    a, b = (wb.explore(half).ds.sel(node="A5", other="E4") for half in halves)
    difference = stats.norm(a.z.item() - b.z.item(), np.hypot(a.z_se.item(), b.z_se.item()))
    assert result.ds.text.sel(hypothesis="null") == "a.A5--E4 = b.E4--A5"
    assert result.ds.log_fit.values == pytest.approx([difference.logsf(0), difference.logpdf(0), difference.logcdf(0)])
    assert set(result.sensitivity().verdicts) >= {0.25}


def test_equal_and_positive_in_groups_must_beat_zero():
    result = wb.confirm({"a": noise(300, 3, 0), "b": noise(300, 3, 1)}, "a.x1--x2 = b.x1--x2 > 0")
    assert result.ds.text.sel(hypothesis="null") == "(a.x1--x2, b.x1--x2) = 0"


def test_groups_with_other_items_are_refused():
    with pytest.raises(wb.WorkbenchError, match="x4"):
        wb.confirm({"a": noise(99, 3, 0), "b": noise(99, 4, 1)}, "a.x1--x2 > b.x1--x2")


def test_more_edges_than_clusters_do_not_make_noise_look_certain():
    sample = wb.Sample(noise(600, 9, 0).assign(school=np.arange(600) % 20), cluster="school")
    edges = ", ".join(f"{a}--{b}" for a, b in itertools.combinations(sample.nodes, 2))
    assert wb.confirm(sample, f"({edges}) > 0").verdict.supported == "null"


@pytest.mark.parametrize(
    "options", [{}, {"correlation": "spearman"}, {"correlation": "polychoric"}, {"covariates": ["age"]}]
)
def test_every_kind_of_sample(options):
    sample = wb.datasets.bfi().replace(items=["A3", "A5", "E3", "E4", "N1"], **options)
    edge = wb.explore(sample).ds.sel(node="A5", other="E4")
    assert wb.confirm(sample, "A5--E4 = 0").bf("complement", "H1", log=True) == pytest.approx(edge.log_bf.item())
    assert wb.plan(wb.explore(sample), "A5--E4 > 0", n=1000, trials=50).ds.decisive.item() > 0.9


def test_sensitivity_repeats_the_confirmation_under_each_prior(bfi):
    result = wb.confirm(bfi, "A2--C3 = 0.07").sensitivity([0.02, 0.5])
    assert list(result.verdicts) == [0.02, 0.25, 0.5]
    direct = wb.confirm(bfi, "A2--C3 = 0.07", prior_sd=0.5)
    assert result.ds.log_bf.sel(prior_sd=0.5).values == pytest.approx(direct.ds.log_bf.values)
    assert result.verdicts[0.5] == direct.verdict.supported == "H1"
    assert not result.holds
    assert "depends on the prior" in repr(result)


def test_a_loaded_confirmation_needs_its_own_sample_for_sensitivity(halves):
    live = wb.confirm(halves[1], ORDER)
    loaded = wb.Confirmation(live.ds)
    assert loaded.sensitivity(sample=halves[1]) == live.sensitivity()
    for sample, message in [(None, "holds no rows"), (halves[0], "not the sample")]:
        with pytest.raises(wb.WorkbenchError, match=message):
            loaded.sensitivity(sample=sample)


def test_results_survive_saving_with_awkward_names(tmp_path):
    frame = noise(300, 3, 0).set_axis(["$a_$", "<b>", "c d"], axis=1)
    text = {"_$x^$ <i>": "`$a_$`--`<b>` > `c d`--`<b>` > 0"}
    confirmation, network = wb.confirm(frame, text), wb.explore(frame)
    confirmation.ds.attrs["notes"] = json.dumps(["This was post hoc."])
    assert "post hoc" in repr(confirmation)
    plan = wb.plan(network, text, trials=20)
    for result in (confirmation, confirmation.sensitivity(), network.sensitivity(), plan, wb.detectable(frame)):
        result.save(tmp_path / "result.nc")
        loaded = wb.load(tmp_path / "result.nc")
        assert repr(loaded) == repr(result)
        assert "<b>" not in loaded._repr_html_()
        pd.testing.assert_frame_equal(loaded.to_frame(), result.to_frame())
        assert loaded.plot()._repr_png_()


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("(a--b, c--d) > 0", "c--d > 0"),
        ("a--b > -c--d & c--d < 0.03", "c--d < 0.03"),
        ("a--b > 15 * c--d > -0.9", "a--b > 15*c--d"),
    ],
)
def test_a_winner_with_a_doubtful_part_names_it(text, part):
    matrix = pd.DataFrame(np.kron(np.diag([0.3, 0.01]), 1 - np.eye(2)) + np.eye(4), list("abcd"), list("abcd"))
    result = wb.confirm(wb.Sample.from_matrix(matrix, 2000), text)
    assert result.verdict.supported == "H1"
    # The other inequality is certain, so the part is as probable as the whole.
    assert json.loads(result.ds.attrs["weakest"])["H1"][1] == pytest.approx(np.exp(result.ds.log_fit.item(0)), abs=0.01)
    assert f"The weakest part is {part}," in str(result.verdict)


def test_a_winner_with_no_doubtful_part_has_no_caution(bfi):
    assert not wb.confirm(bfi, "N1--N2 > A5--E4 > 0").verdict.cautions
