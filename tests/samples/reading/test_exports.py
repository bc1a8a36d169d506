"""Exports of survey platforms and programs, in several languages."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import workbench as wb
from workbench.samples.ambiguity import Ambiguous

N = 60
RNG = np.random.default_rng(0)
AGE, SEX, ROW = RNG.integers(18, 70, N), RNG.integers(1, 3, N), np.arange(N)
NOT_ITEMS = {
    "Google Forms": {"Timestamp": [f"2024/03/01 9:{i:02}:11 AM GMT+1" for i in ROW], "How old are you?": AGE},
    "Google Forms in German": {"Zeitstempel": [f"01.03.2024 10:{i:02}:11" for i in ROW], "Wie alt sind Sie?": AGE},
    "Italian": {"Età": AGE, "Sesso": SEX},
    "Russian": {"Возраст": AGE, "Пол": SEX},
    "Wenjuanxing": {"序号": ROW, "所用时间": [f"{age * 7}秒" for age in AGE[::-1]], "年龄": AGE},
    "REDCap's boxes": {"record_id": ROW, "race___1": SEX - 1, "race___2": 0, "intake_complete": 2},
    "Unipark": {"lfdn": ROW, "external_lfdn": 0, "tester": 0, "dispcode": 30 + SEX, "duration": 9 * AGE},
    "a shuffled code": {"Code": RNG.choice(9000, N, replace=False)},
    "a long number": {"empty": "", "age": AGE, "Q3": 10**6 + RNG.choice(9 * 10**6, N, replace=False)},
    "dates as numbers": {"Datum": 45000 + AGE, "tested": 20240101 + ROW % 28},
}


def beside(clean, columns):
    return pd.DataFrame(columns).join(clean)


@pytest.mark.parametrize("export", NOT_ITEMS)
def test_identifiers_dates_and_background_are_no_nodes(saved, clean, export):
    sample = wb.read(saved(beside(clean, NOT_ITEMS[export]).to_csv(index=False)))
    assert_frame_equal(sample.frame, clean)
    assert all(repr(name) in " ".join(sample.notes) for name in NOT_ITEMS[export])


def test_a_questions_wording_shows_that_it_is_no_item(clean):
    frame = beside(clean, {"Q1": AGE, "Q2": SEX, "Q3": 10_000 + AGE**2})
    labels = {"Q1": "What is your age?", "Q2": "Gender - Selected Choice", "Q3": "Please enter your ZIP code"}
    assert wb.Sample(frame, labels=labels).nodes == list(clean)
    assert wb.Sample(frame, ["Q1", "PHQ*"], labels=labels).nodes[0] == "Q1"


def test_a_few_numbered_people_with_gaps_are_no_node(clean):
    assert wb.Sample(beside(clean, {"koehenkilo": 100 + ROW * 3 // 2}).head(30)).nodes == list(clean)


def test_items_that_only_sound_like_metadata_stay(clean):
    frame = beside(clean, {"study_id": ROW, "task_complete": AGE % 5 + 1, "code": AGE, "blind date": AGE % 4})
    assert wb.Sample(frame).nodes == list(frame)[1:]


@pytest.mark.parametrize(
    "columns",
    [
        {"study_id": ROW // 2, "redcap_event_name": ["a", "b"] * 30},
        {"mrn": 7 * (ROW // 2), "redcap_event_name": ["a", "b"] * 30},
        {"participant": ROW // 10},
        {"Proband": ROW // 2},
        {"koehenkilo": ROW % 30},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_several_rows_a_person_are_refused_under_any_name(clean, columns):
    name = next(iter(columns))
    with pytest.raises(Ambiguous, match=f"{name!r} repeats"):
        wb.Sample(beside(clean, columns))
    assert wb.Sample(beside(clean, columns), cluster=name).nodes == list(clean)


def test_redcap_repeats_a_heading_for_each_form(saved, clean):
    frame = beside(clean, {"Record ID": ROW, "Complete?": "Complete"})
    frame.insert(5, "Complete?", "Incomplete", allow_duplicates=True)
    assert_frame_equal(wb.read(saved(frame.to_csv(index=False))).frame, clean)


def test_surveymonkey_names_a_grids_items_in_the_second_row(saved, clean):
    head = f"Respondent ID,Start Date,IP Address,Rate these,,\n,,,{','.join(clean.columns[:3])}\n"
    rows = beside(clean.iloc[:, :3], {"id": ROW, "date": "01/02/2024", "ip": "192.0.2.1"})
    sample = wb.read(saved(head + rows.to_csv(index=False, header=False)))
    assert list(sample.labels.values()) == list(clean)[:3]


@pytest.mark.parametrize("pair", ["Nein Ja", "FALSCH WAHR", "Unchecked Checked", "Non Oui", "否 是"])
def test_no_and_yes_in_other_words(clean, pair):
    binary = clean.dropna() > 1
    sample = wb.Sample(binary.map(lambda answer: pair.split()[int(answer)]))
    assert_frame_equal(sample.frame, binary.astype(float))


@pytest.mark.parametrize("marker", [".a", "#N/B", "#N/D", "#¡VALOR!", "#DIV/0!", "#NOM?", "#Н/Д"])
def test_markers_of_stata_and_of_spreadsheets_in_other_languages(saved, clean, marker):
    assert_frame_equal(wb.read(saved(clean.to_csv(index=False, na_rep=marker))).frame, clean)


@pytest.mark.parametrize("date", ["01.Mai", "2-Jan"])
def test_a_number_that_excel_made_a_date_is_refused(clean, date):
    with pytest.raises(Ambiguous, match=date):
        wb.Sample(clean.assign(hours=[date, "2", "3"] * 20))


@pytest.mark.parametrize("separator", [",", " "])
def test_numpys_header_is_a_comment(saved, clean, separator):
    assert_frame_equal(wb.read(saved("# " + clean.to_csv(index=False, sep=separator, na_rep="nan"))).frame, clean)


def test_a_first_row_of_rising_answers_is_no_header(saved, clean):
    assert wb.read(saved("0,1,3\n" + clean.iloc[:, :3].convert_dtypes().to_csv(index=False, header=False))).n == N + 1


def test_someone_who_answers_in_the_middle_is_no_row_of_means(saved):
    answers = np.random.default_rng(0).permuted(np.tile([1, 2, 3], (3, 40)), axis=1).T
    frame = pd.DataFrame([*answers, [2, 2, 2], [1, 2, 3]], columns=list("abc"))
    assert wb.read(saved(frame.to_csv(index=False))).n == 122


@pytest.mark.parametrize("separator", ";\t")
def test_commas_in_the_answers_are_no_separator(saved, clean, separator):
    levels = ["No, never", "No, not very often", "Yes, quite often", "Yes, most of the time"]
    answers = clean.iloc[:, :5].map(lambda answer: levels[int(answer)], na_action="ignore")
    sample = wb.read(saved(answers.to_csv(sep=separator, index_label="id")), levels=levels)
    assert_frame_equal(sample.frame, clean.iloc[:, :5])
