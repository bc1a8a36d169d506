"""Refusals of likely missing codes, sum scores and repeated people; and data that must pass them."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import complete
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.items import extract_items
from workbench.samples.options import Options


@pytest.fixture(scope="module")
def phq():
    return complete("phq9").head(400).reset_index(drop=True)


def refusal(frame, **options):
    with pytest.raises(Ambiguous) as caught:
        wb.Sample(frame, **options)
    return caught.value


@pytest.mark.parametrize("code", [-99, -999, -9, -5, -1, 7, 8, 9, 10, 12, 33, 77, 99, 100, 998, 5555, 9999])
def test_one_likely_code_is_found(phq, code):
    frame = phq.copy()
    frame.loc[7, "PHQ3"] = code
    error = refusal(frame)
    assert (error.option, error.candidates, error.columns) == ("missing_codes", [code], ["PHQ3"])
    sample = wb.Sample(frame, missing_codes=[code])
    assert np.isnan(sample.frame.loc[7, "PHQ3"])
    assert "Made 1 cell with a missing code missing, in 'PHQ3'." in sample.notes
    for waiver in ([], {"PHQ3": []}):
        assert wb.Sample(frame, missing_codes=waiver).frame.loc[7, "PHQ3"] == code


def test_codes_are_found_together_and_after_others_were_declared(phq):
    frame = phq.copy()
    frame.loc[:3, "PHQ1"] = [7, 9, -99, 999]
    assert refusal(frame).candidates == [-99, 7, 9, 999]
    assert refusal(frame, missing_codes=-99).candidates == [7, 9, 999]


def test_codes_in_sliders_and_covariates_and_for_some_columns_only(phq):
    frame = phq.assign(slider=np.arange(400) * 37 % 100, age=np.arange(400) % 60 + 18)
    frame.loc[0, ["PHQ1", "slider", "age"]] = [99, 999, -99]
    assert refusal(frame).columns == ["PHQ1", "slider"]
    codes = {"PHQ*": 99, "slider": [999]}
    assert (wb.Sample(frame, missing_codes=codes).frame["slider"] == 99).sum() == 4
    assert refusal(frame, missing_codes=codes, covariates="age").columns == ["age"]


def test_slips_are_found_among_items_of_any_name_but_another_scale_is_no_slip():
    frame = complete("mood").head(300).reset_index(drop=True)
    first, second = frame.columns[:2]
    frame = frame.assign(drinks=np.random.default_rng(0).geometric(0.3, 300) - 1, hours=np.arange(300) % 5 + 20)
    assert wb.Sample(frame).nodes == list(frame)
    frame.loc[[3, 4], first], frame.loc[5, second] = [12, 23], 30
    error = refusal(frame)
    assert (error.candidates, error.columns) == ([12, 23, 30], [first, second])
    with pytest.raises(wb.WorkbenchError, match="infinite"):
        wb.Sample(frame.replace({first: {12: np.inf, 23: 1}, second: {30: 1}}))


KINDS = {
    "continuous": lambda z, rng: z,
    "rounded": lambda z, rng: (3 * z).round(),
    "counts": lambda z, rng: rng.poisson(np.exp(z)),
    "sliders": lambda z, rng: np.clip(50 + 30 * z, 0, 100).round(),
    "signed sliders": lambda z, rng: np.clip(25 + 20 * z, -50, 50).round(),
    "0 to 10": lambda z, rng: np.clip(2 + 2.5 * z, 0, 10).round(),
    "-3 to 3": lambda z, rng: np.clip(1.5 + 1.1 * z, -3, 3).round(),
    "rare symptoms": lambda z, rng: z > 1,
    "ranks": lambda z, rng: z.argsort(axis=0).argsort(axis=0),
    "milliseconds": lambda z, rng: np.exp(6 + 0.4 * z).round(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_ordinary_data_pass_and_keep_every_node(kind):
    rng = np.random.default_rng(0)
    for n in (12, 30, 100, 1000):
        for p in (3, 8, 20):
            z = 0.7 * (rng.normal(size=(n, 1)) + rng.normal(size=(n, p)))
            frame = pd.DataFrame(KINDS[kind](z, rng)).add_prefix("x")
            items = extract_items(frame, Options())
            assert (items.nodes, items.notes) == (list(frame), [])


SCORES = {
    "sum": lambda items: items.sum(axis=1, skipna=False),
    "sum of what was answered": lambda items: items.sum(axis=1),
    "rounded mean": lambda items: items.mean(axis=1).round(1),
    "prorated": lambda items: (items.mean(axis=1) * 5).round(),
    "with a reversed item": lambda items: items.sum(axis=1) + 7 - 2 * items["N1"],
    "standardised": lambda items: (items.mean(axis=1) - 3.1) / 1.23,
}


@pytest.mark.parametrize("name", ["N_total", "worry"])
@pytest.mark.parametrize("score", SCORES)
def test_a_score_beside_its_items_is_refused(score, name):
    frame = wb.datasets.bfi().frame.head(300)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)
    error = refusal(frame.assign(**{name: SCORES[score](frame.filter(like="N"))}))
    assert f"{name!r} adds up 'N1', 'N2', 'N3', 'N4' and 'N5'." in str(error)
    assert error.candidates == list(frame)


def test_several_scores_are_named_at_once_and_scores_alone_are_fine():
    frame = complete("bfi").head(300)
    scores = pd.DataFrame({f"{scale}_mean": frame.filter(like=scale).mean(axis=1).round() for scale in "ACN"})
    assert refusal(frame.join(scores)).columns == list(scores)
    assert wb.Sample(scores).nodes == list(scores)


def test_repeated_people_need_one_wave_or_a_cluster_that_holds_them(phq):
    frame = phq.assign(participant=np.arange(400) // 2, visit=["pre", "post"] * 200, clinic=np.arange(400) // 10)
    assert refusal(frame, items="PHQ*").candidates == [{"visit": "pre"}, {"visit": "post"}]
    assert refusal(frame, items="PHQ*", cluster="visit").option == "where"
    for cluster in ("participant", "clinic"):
        assert wb.Sample(frame, items="PHQ*", cluster=cluster).n == 400


def test_a_stray_second_row_is_refused_unless_it_is_empty(phq):
    frame = phq.assign(code=[f"p{row}" for row in [*range(399), 0]])
    assert refusal(frame, id="code").option == "cluster"
    frame.iloc[-1, :9] = np.nan
    assert wb.Sample(frame, id="code").n == 399


def test_binary_items_with_names_like_scores_pass():
    rng = np.random.default_rng(0)
    for _ in range(30):
        answers = rng.normal(size=(25, 1)) + rng.normal(size=(25, 5)) > 0
        frame = pd.DataFrame(answers, columns=["mean", "worry_score", "calm", "sad", "tense"])
        assert extract_items(frame, Options()).nodes == list(frame)
