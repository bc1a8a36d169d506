"""Choosing the nodes of a table, and coding their answers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import workbench as wb
from tests.support import complete, noise
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import clean_column
from workbench.samples.options import Options

LEVELS = ["Never", "Sometimes", "Often", "Always"]


@pytest.fixture
def items():
    return pd.DataFrame(np.random.default_rng(0).integers(0, 4, (80, 4)), columns=["D1", "D2", "A1", "A2"], dtype=float)


def worded(items, levels=LEVELS):
    return items.map(lambda answer: levels[int(answer)])


ROWS = np.arange(80)
NOT_ITEMS = {
    "participant_id": ROWS * 7 % 80 * 3,
    "Subject": ROWS * 7 % 80 * 3,
    "unknown": ROWS + 1,
    "school_id": ROWS % 20,
    "sent": pd.date_range("2026-01-01", periods=80),
    "seen": [f"{1 + row % 3}.3.2026" for row in ROWS],
    "epoch": 1.7e9 + ROWS * 7 % 80 * 311,
    "contact": [f"p{row % 3}@example.org" for row in ROWS],
    "remark": [f"it was fine {row}" for row in ROWS],
    "city": ["Bonn", "Ulm"] * 40,
    "Age": 18 + ROWS % 30,
    "gender": 1 + ROWS % 2,
    "sex": ["F", "M"] * 40,
    "condition": ROWS % 2,
    "unused": np.nan,
    "tags": [["a", row] for row in range(80)],
}


@pytest.mark.parametrize("name", NOT_ITEMS)
def test_what_is_no_item_is_left_out_with_a_note(items, name):
    sample = wb.Sample(items.assign(**{name: NOT_ITEMS[name]}))
    assert_frame_equal(sample.frame, items)
    assert f"Left out {name!r}" in sample.notes[0]


@pytest.mark.parametrize("name", ["paranoid", "progress", "status", "school", "sex", "suicidal_id", "ID1", "mean", "0"])
def test_an_item_is_kept_whatever_it_is_called(items, name):
    assert name in wb.Sample(items.rename(columns={"A2": name})).nodes


def test_a_name_in_items_overrules_the_screening_and_a_pattern_does_not(items):
    frame = items.assign(Age=NOT_ITEMS["Age"], A_other=NOT_ITEMS["remark"])
    assert wb.Sample(frame, items=["A*", "D?"]).nodes == ["A1", "A2", "D1", "D2"]
    assert wb.Sample(frame, items=["Age", "D*", "D1"]).nodes == ["Age", "D1", "D2"]
    with pytest.raises(wb.WorkbenchError, match="'A_other' holds text"):
        wb.Sample(frame, items=["A_other", "D*"])
    with pytest.raises(wb.WorkbenchError, match=r"Unknown item 'X\*'"):
        wb.Sample(frame, items="X*")


def test_brackets_in_a_pattern_are_literal(items):
    frame = items.set_axis(["F[SQ1]", "F[SQ2]", "FS", "FQ"], axis=1)
    assert wb.Sample(frame, items="F[SQ*]").nodes == ["F[SQ1]", "F[SQ2]"]


def test_covariates_are_never_nodes(items):
    assert wb.Sample(items, items=["D*", "A1", "A2"], covariates="A2").nodes == ["D1", "D2", "A1"]


@pytest.mark.parametrize(
    "spell",
    [
        lambda items: items.astype("Int64"),
        lambda items: items.astype("Float32"),
        lambda items: items.astype(str),
        lambda items: items.astype(object),
        lambda items: items.astype("category"),
        lambda items: items.map(lambda answer: f" {answer:.2f}".replace(".", ",")),
        lambda items: items.map(lambda answer: f"{answer:.0f} h"),
        lambda items: worded(items, ["0 = Never", "1", "2", "3 = Always"]),
        lambda items: worded(items, [f"{level} ({i})" for i, level in enumerate(LEVELS)]),
        lambda items: worded(items).astype(pd.CategoricalDtype(LEVELS, ordered=True)),
    ],
)
def test_answers_in_any_type_or_spelling(items, spell):
    spelt = spell(items)
    spelt.iloc[3, 1] = items.iloc[3, 1] = np.nan
    sample = wb.Sample(spelt)
    assert_frame_equal(sample.frame, items)
    assert sample.rows.values.flags.c_contiguous


@pytest.mark.parametrize("answers", [[False, True], ["No", "yes"], ["FALSE", "TRUE"]])
def test_yes_and_no(items, answers):
    assert_frame_equal(wb.Sample(worded(items // 2, answers)).frame, items // 2)


def test_the_sample_does_not_share_the_tables_memory():
    values = noise(30, 3, 0).to_numpy().copy(order="C")
    assert not np.shares_memory(wb.Sample(pd.DataFrame(values, copy=False)).rows.values, values)


def test_unordered_categories_are_not_sorted_by_the_alphabet(items):
    with pytest.raises(Ambiguous, match="levels") as caught:
        wb.Sample(worded(items).astype("category"))
    copied = pickle.loads(pickle.dumps(caught.value))
    assert (copied.option, copied.candidates, copied.columns) == ("levels", sorted(LEVELS), list(items))


def test_levels_ignore_case_and_may_have_one_that_nobody_chose(items):
    frame = worded(items).assign(D2=worded(items)["D2"].str.upper() + " ")
    assert_frame_equal(wb.Sample(frame, levels=[*LEVELS, "Unused"]).frame, items)
    assert_frame_equal(wb.Sample(frame, levels=dict(zip(LEVELS, [1, 2, 3, 4], strict=True))).frame, items + 1)


def test_each_scale_may_have_its_own_levels(items):
    other = ["0", "1-2", "3-5", "N/A"]
    frame = worded(items).assign(**worded(items[["A1", "A2"]], other))
    with pytest.raises(Ambiguous, match="A1"):
        wb.Sample(frame, levels=LEVELS)
    assert_frame_equal(wb.Sample(frame, levels={"D*": LEVELS, "A*": other}).frame, items)


@pytest.mark.parametrize("levels", [LEVELS, [f"{i} - {level}" for i, level in enumerate(LEVELS)], list("0123")])
def test_other_text_among_answers_is_refused_until_declared(items, levels):
    frame, options = worded(items, levels), {"levels": LEVELS} if levels is LEVELS else {}
    frame.iloc[5, 0], items.iloc[5, 0] = "Rather not say", np.nan
    with pytest.raises(Ambiguous, match="Rather not say") as caught:
        wb.Sample(frame, **options)
    assert_frame_equal(wb.Sample(frame, missing_codes=caught.value.candidates, **options).frame, items)


def test_a_code_among_text_answers_is_never_taken_for_a_level(items):
    frame = worded(items)
    frame.iloc[5, 0] = "-99"
    with pytest.raises(Ambiguous, match="missing_codes") as caught:
        wb.Sample(frame, levels=LEVELS)
    assert caught.value.candidates == ["-99"]
    assert np.isnan(wb.Sample(frame, levels=LEVELS, missing_codes=[-99]).frame.iloc[5, 0])


@pytest.mark.parametrize("levels", ["Never", {"Never", "Often"}, ["Never", "never"], {"Never": "low"}, {"X": LEVELS}])
def test_faulty_levels_are_refused(items, levels):
    with pytest.raises(wb.WorkbenchError):
        wb.Sample(worded(items), levels=levels)


def test_reversal_uses_the_scale_and_not_the_items_own_range():
    frame = complete("bfi").iloc[:300, :5].assign(A1=lambda frame: frame["A1"].clip(upper=5))
    sample = wb.Sample(frame, reverse="A1")
    assert sample.frame["A1"].equals(7 - frame["A1"])
    assert "Reverse-scored 'A1'." in sample.notes
    assert wb.Sample(frame, reverse={"A1": (1, 7)}).frame["A1"].equals(8 - frame["A1"])
    with pytest.raises(wb.WorkbenchError, match="outside"):
        wb.Sample(frame, reverse={"A1": (1, 4)})


def test_one_new_row_is_coded_as_the_samples_own(items):
    frame = items.assign(D1=pd.Categorical(worded(items)["D1"], LEVELS, ordered=True))
    sample = wb.Sample(frame, reverse=["D1", "A1"], missing_codes=[-99])
    new = pd.DataFrame({"A2": [-99], "A1": ["1"], "D2": [999], "D1": ["Always"], "id": [1]})
    np.testing.assert_array_equal(sample.rows_of(new).values, [[0, 999, 2, np.nan]])
    np.testing.assert_array_equal(sample.rows_of(frame).values, sample.rows.values)
    with pytest.raises(wb.WorkbenchError, match="'D2'"):
        sample.rows_of(new.drop(columns="D2"))


def test_clean_column():
    options = Options(missing_codes=[-99, "refused"])
    numbers = clean_column(pd.Series(["1,5", " 2", "-99", "#N/A", "Refused", None]), options)
    np.testing.assert_array_equal(numbers, [1.5, 2, *[np.nan] * 4])
    texts = clean_column(pd.Series([" a", "None", "", "-99"]), options)
    assert texts.fillna("gone").tolist() == ["a", "None", "gone", "gone"]
    assert clean_column(pd.Series([2**60, 2**60 + 1]), options).is_unique
