import contextlib

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from pandas.testing import assert_frame_equal

import workbench as wb
from tests.support import shared
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.reading import grid, read_table


def refusal(path, **options):
    with pytest.raises(Ambiguous) as caught:
        wb.read(path, **options)
    return caught.value


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "european.csv",
        "title-rows.xlsx",
        "blank-markers.csv",
        "numbered-answers.csv",
        "spss.sav",
        "qualtrics.csv",
        "qualtrics.tsv",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(files, clean, name):
    assert_frame_equal(wb.read(files / name).frame, clean)


def test_qualtrics_gives_wording_and_notes_what_it_left_out(files):
    sample = wb.read(files / "qualtrics.tsv", labels={"PHQ2": "Mine"})
    assert (sample.labels["PHQ1"], sample.labels["PHQ2"]) == ("How often, lately? - PHQ1", "Mine")
    for mention in ["preview", "IPAddress", "StartDate", "Progress", "RecipientEmail", "LocationLatitude"]:
        assert mention in " ".join(sample.notes)
        assert mention in repr(sample)
    assert "example.org" not in repr(sample)


def test_spss_variable_labels_label_the_nodes(files):
    assert wb.read(files / "spss.sav").labels["PHQ1"] == "Little interest"


@pytest.mark.parametrize(
    ("name", "mentions", "option", "settle"),
    [
        ("missing-codes.csv", ["-99", "missing_codes"], "missing_codes", lambda found: found),
        ("answer-text.csv", ["None", "Severe", "levels"], "levels", lambda found: [found[i] for i in (2, 0, 1, 3)]),
        ("sum-score.csv", ["PHQ_total", "'PHQ1', 'PHQ2' and 'PHQ3'"], "items", lambda found: found),
        ("redcap-long.csv", ["record_id", "where="], "where", lambda found: found[0]),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_option_that_settles_it(files, clean, name, mentions, option, settle):
    error = refusal(files / name)
    assert error.option == option
    assert all(mention in str(error) for mention in mentions)
    assert_frame_equal(wb.read(files / name, **{option: settle(error.candidates)}).frame, clean)


def test_the_table_is_there_even_when_the_sample_is_refused(files):
    assert read_table(files / "answer-text.csv").frame["PHQ3"].tolist()[:2] == ["Mild", "None"]


def test_all_waves_can_be_kept_as_clusters(files):
    sample = wb.read(files / "redcap-long.csv", cluster="record_id")
    assert (sample.n, len(sample.nodes)) == (120, 6)


def test_an_unknown_wave_lists_the_near_ones(files):
    with pytest.raises(wb.WorkbenchError, match="baseline_arm_1"):
        wb.read(files / "redcap-long.csv", where={"redcap_event_name": "baseline"})


def test_the_origin_is_the_call(files):
    sample = wb.read(files / "redcap-long.csv", where={"redcap_event_name": "week_4_arm_1"}, reverse="GAD*")
    assert eval(sample.origin).fingerprint == sample.fingerprint


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: ["Mood survey, wave 1", "", *lines],
        lambda lines: ["Exported,today", "By,the lab", *lines],
        lambda lines: ["# Source: lab", "sep=,", *lines],
        lambda lines: [",Depression,,,Anxiety,,Other", *lines],
        lambda lines: [lines[0], ",,,,,,hours", *lines[1:]],
        lambda lines: [*lines[:9], "", ",,,,,,", "  ", *lines[9:]],
        lambda lines: [*lines, "Total,75,73,55,79,79,85.9", "M,1.2,1.2,.9,1.3,1.3,1.4", "", "Entered by hand"],
        lambda lines: [f",{line},," for line in lines],
        lambda lines: [lines[0], *(f"{line}," for line in lines[1:])],
        lambda lines: [line.replace(",", " , ") for line in lines],
        lambda lines: [f"{lines[0]},unused", *(f"{line}," for line in lines[1:])],
        lambda lines: [f"{lines[0]},remark", *(f'{line},"ok; row {i},\nreally"' for i, line in enumerate(lines[1:]))],
        lambda lines: [
            f"{lines[0]},media",
            *(f'{line},"1,{2 + i % 3}{",5" * (i % 2)}"' for i, line in enumerate(lines[1:])),
        ],
    ],
)
def test_what_surrounds_the_table_changes_nothing(files, saved, clean, change):
    lines = (files / "clean.csv").read_text(encoding="utf-8").splitlines()
    assert_frame_equal(wb.read(saved("\n".join(change(lines)))).frame, clean)


@pytest.mark.parametrize("summaries", [["sum"], ["mean", "std", "max"]])
def test_totals_without_a_label_are_left_out(saved, clean, summaries):
    sample = wb.read(saved(pd.concat([clean, clean.agg(summaries).round(3)]).to_csv(index=False)))
    assert_frame_equal(sample.frame, clean)


def test_text_in_the_first_column_is_no_footer_and_prose_no_separator(saved, clean):
    frame = clean.assign(name=["F"] * 58 + ["Max", "M"], browser="Mozilla/5.0 (X11; Linux)")
    assert_frame_equal(wb.read(saved(frame[["name", "browser", *clean]].to_csv(index=False))).frame, clean)


def test_rows_are_not_lost_between_stray_quotation_marks(saved, clean):
    text = clean.assign(remark=[f"r{row}." for row in range(60)]).to_csv(index=False)
    with pytest.raises(wb.WorkbenchError, match="quotation mark"):
        wb.read(saved(text.replace("r9.", '"well').replace("r30.", 'tall 6"')))


def test_the_answer_none_that_pandas_lost_is_noticed(files):
    with pytest.raises(wb.WorkbenchError, match="takes 'None' for missing"):
        wb.Sample(pd.read_csv(files / "answer-text.csv"), levels=["None", "Mild", "Moderate", "Severe"])


def test_r_text_tables_with_row_names(saved, clean):
    text = clean.set_axis(range(1, 61)).to_csv(sep=" ", na_rep="NA", index_label=False)
    assert_frame_equal(wb.read(saved(text, "data.txt")).frame, clean)


def test_a_file_without_a_header_keeps_its_first_row(saved, clean):
    sample = wb.read(saved(clean.to_csv(header=False, index=False)))
    assert_frame_equal(sample.frame, clean.set_axis([f"V{j}" for j in range(1, 7)], axis=1))


def test_columns_may_be_named_by_numbers(saved, clean):
    numbered = ["1.1", "1.2", "2.1", "2.2", "3.1"]
    assert wb.read(saved(clean.iloc[:, :5].convert_dtypes().to_csv(header=numbered, index=False))).nodes == numbered
    sample = wb.read(saved(clean.set_axis(range(6), axis=1).to_csv(index=False)))
    assert (sample.nodes, sample.n) == (list("012345"), 60)


def test_a_repeated_name_is_refused_until_numbered(saved, clean):
    path = saved(clean.rename(columns={"PHQ2": "PHQ1"}).to_csv(index=False))
    assert refusal(path).columns == ["PHQ1"]
    assert wb.read(path, number_repeats=True).nodes[:2] == ["PHQ1", "PHQ1_2"]


def test_a_header_in_the_middle_is_refused(saved, clean):
    with pytest.raises(wb.WorkbenchError, match="header is repeated"):
        wb.read(saved(clean.to_csv(index=False) * 2))


@pytest.mark.parametrize("row", ["1005,3,1,2,2,1.867", "1005,3,1,1,2,2,1,867", "1005,3,1,1,2,2,1,8,67"])
@pytest.mark.parametrize("number", [2, 6, 61])
def test_a_row_with_a_cell_too_few_or_too_many_is_named(files, saved, row, number):
    lines = (files / "clean.csv").read_text(encoding="utf-8").splitlines()
    lines[number - 1] = row
    with pytest.raises(wb.WorkbenchError, match=f"Row {number} has"):
        wb.read(saved("\n".join(lines)))


def test_decimal_commas_between_commas_are_refused(saved, table):
    with pytest.raises(wb.WorkbenchError, match="decimal comma"):
        wb.read(
            saved(
                table.astype({"PHQ2": "Int64", "PHQ3": "Int64"}).convert_dtypes().to_csv(index=False).replace(".", ",")
            )
        )


@pytest.mark.parametrize(("mark", "separator", "decimal"), [(",", "\t", "."), (".", ";", ",")])
def test_thousands_or_decimals_are_asked_for(saved, clean, mark, separator, decimal):
    steps = np.random.default_rng(0).integers(300, 3000, 60)
    frame = clean.iloc[:, :3].convert_dtypes().assign(steps=[f"{step:,}".replace(",", mark) for step in steps])
    path = saved(frame.to_csv(sep=separator, index=False))
    assert refusal(path).option == "decimal"
    assert wb.read(path, decimal=decimal).frame["steps"].tolist() == steps.tolist()


def test_another_encoding_can_be_named(saved, clean):
    path = saved(clean.rename(columns={"Müdigkeit": "усталость"}).to_csv(index=False), encoding="cp1251")
    assert wb.read(path, encoding="cp1251").nodes[-1] == "усталость"
    assert wb.read(saved(clean.to_csv(), "wide.csv", "utf-16-le")).nodes == list(clean)
    assert refusal(saved(bytes(range(256)).decode("latin-1") * 3, "binary.csv", "latin-1")).option == "encoding"
    marked = saved(clean.to_csv(index=False), "marked.csv", "utf-8-sig")
    assert wb.read(marked, encoding="utf8").nodes == list(clean)
    for wrong in ("utf-8", "no such"):
        with pytest.raises(wb.WorkbenchError, match="encoding"):
            wb.read(path, encoding=wrong)


def test_sosci_survey(saved, clean):
    frame = pd.concat([clean.head(1), clean], ignore_index=True).fillna(-9)
    frame.insert(0, "CASE", range(100, 161))
    frame = frame.assign(QUESTNNR="base", MODE=["pretest"] + ["interview"] * 60, TIME001=frame["CASE"] % 17)
    frame = frame.assign(FINISHED=1, LASTPAGE=3, MISSING=frame["CASE"] % 3, TIME_RSI=frame["CASE"] % 7 / 3)
    header, *rows = frame.to_csv(sep="\t", decimal=",", index=False).splitlines()
    wording = "\t".join(f"Frage: {name}" for name in frame)
    sample = wb.read(saved("\r\n".join([header, wording, *rows]), encoding="utf-16"))
    assert_frame_equal(sample.frame, clean)
    assert sample.labels["GAD1"] == "Frage: GAD1"
    assert "SoSci Survey's -9" in " ".join(sample.notes)


def test_a_workbook_passes_over_notes_and_asks_between_tables(tmp_path, table, clean):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"item": list("abc"), "wording": list("def")}).to_excel(book, sheet_name="Codebook", index=False)
        table.to_excel(book, sheet_name="Wave 1", index=False, startrow=2, startcol=1)
    assert_frame_equal(wb.read(path).frame, clean)
    with pd.ExcelWriter(path, mode="a") as book:
        table.head(40).to_excel(book, sheet_name="Wave 2", index=False)
    assert refusal(path).candidates == ["Wave 1", "Wave 2"]
    assert wb.read(path, sheet="Wave 2").n == 40


def test_stata(tmp_path, table, clean):
    labels = {"PHQ1": {0: "none", 1: "mild", 2: "moderate", 3: "severe"}}
    table.rename(columns={"Müdigkeit": "tired"}).to_stata(
        tmp_path / "data.dta", write_index=False, variable_labels={"PHQ1": "Interest"}, value_labels=labels
    )
    sample = wb.read(tmp_path / "data.dta")
    np.testing.assert_array_equal(sample.frame, clean)
    assert sample.labels["PHQ1"] == "Interest"


def test_a_value_labelled_as_no_answer_is_refused_and_waves_are_picked_by_label(tmp_path, clean):
    frame = clean.fillna({"PHQ2": 4}).assign(wave=[1] * 50 + [2] * 10)
    labels = {"PHQ2": {3: "severe", 4: "Don't know"}, "wave": {1: "Before", 2: "After"}}
    pyreadstat.write_sav(frame, tmp_path / "data.sav", variable_value_labels=labels)
    assert refusal(tmp_path / "data.sav").candidates == [4]
    sample = wb.read(tmp_path / "data.sav", missing_codes=[4], where={"wave": "Before"})
    assert_frame_equal(sample.frame, clean.head(50))


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_a_labelled_covariate_counts_as_categories(tmp_path, clean, suffix):
    frame = clean.iloc[:, :3].assign(site=np.arange(60) % 3 + 1, age=np.arange(60) % 7 + 20)
    sites, path = {1: "North", 2: "South", 3: "East"}, tmp_path / f"data{suffix}"
    write = pyreadstat.write_sav if suffix == ".sav" else pyreadstat.write_dta
    write(frame, path, variable_value_labels={"site": sites, "age": {20: "20 or younger"}})
    expected = wb.Sample(frame.assign(site=frame["site"].map(sites)), covariates=["site", "age"]).correlation
    assert_frame_equal(wb.read(path, covariates=["site", "age"]).correlation, expected)
    wb.Study(exploration=wb.read(path).replace(covariates=["site", "age"])).save(tmp_path / "study.nc")
    assert_frame_equal(wb.load(tmp_path / "study.nc").exploration.correlation, expected)


def test_r_files(tmp_path, table, clean):
    answers = table["PHQ2"].to_numpy(copy=True)
    answers.view(np.uint64)[np.isnan(answers)] = 0x7FF00000000007A2  # NA as R itself writes it
    table["PHQ2"] = answers
    rdata.write_rds(tmp_path / "data.rds", table)
    np.testing.assert_array_equal(wb.read(tmp_path / "data.rds").frame, clean)
    rdata.write_rda(tmp_path / "data.RData", {"first": table, "second": table.head(40), "alpha": 0.05})
    assert refusal(tmp_path / "data.RData").candidates == ["first", "second"]
    assert wb.read(tmp_path / "data.RData", sheet="second").n == 40


@pytest.mark.parametrize(
    "name",
    ["anxdep_explore", "bfi", "csws", "depression_anxiety_t1", "iri", "ptsd", "rsa", "tas", "women_math"],
)
def test_published_data_keep_every_item(name):
    path = shared(f"data/{name}.csv")
    expected = pd.read_csv(path).astype(float, errors="ignore")
    if name != "women_math":  # there, gender is one of six binary variables
        expected = expected.drop(columns=["gender", "education"], errors="ignore")
    assert_frame_equal(wb.read(path).frame, expected.astype(float))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav", ".dta", ".rds"])
@pytest.mark.parametrize("content", [b"", b"just one line", bytes(range(256)) * 3])
def test_a_file_that_holds_no_table_is_refused(tmp_path, suffix, content):
    (tmp_path / f"data{suffix}").write_bytes(content)
    with pytest.raises(wb.WorkbenchError):
        wb.read(tmp_path / f"data{suffix}")


def test_a_damaged_spss_dictionary_does_not_end_the_process(files, tmp_path):
    content = bytearray((files / "spss.sav").read_bytes())
    content[564] = 0  # the variable that a set of value labels belongs to
    (tmp_path / "data.sav").write_bytes(content)
    with pytest.raises(wb.WorkbenchError, match="Could not read"):
        wb.read(tmp_path / "data.sav")


def test_mistakes_in_the_call_are_named(files, tmp_path, clean):
    for path, options, mention in [
        (tmp_path / "absent.csv", {}, "no file"),
        (tmp_path, {}, "no file"),
        (clean, {}, r"wb\.Sample"),
        (files / "clean.csv", {"missing_code": [9]}, "missing_codes"),
        (files / "clean.csv", {"n": 60}, "leave n out"),
        (files / "clean.csv", {"separator": ";;"}, "one character"),
        (files / "title-rows.xlsx", {"sheet": "wave 1"}, "Wave 1"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=mention):
            wb.read(path, **options)


def test_size_limits_count_what_a_workbook_unpacks_to(files, saved, monkeypatch):
    with pytest.raises(wb.WorkbenchError, match="limit is 20,000"):
        wb.read(saved((",".join("1" * 20_001) + "\n") * 3))
    monkeypatch.setattr(grid, "MOST_BYTES", 10_000)
    for name in ("qualtrics.tsv", "title-rows.xlsx"):
        with pytest.raises(wb.WorkbenchError, match="the limit is"):
            wb.read(files / name)


@pytest.mark.parametrize("name", ["qualtrics.csv", "european.csv", "journal-table.csv", "title-rows.xlsx"])
def test_a_file_with_damaged_bytes_gives_a_sample_or_a_refusal(files, tmp_path, name):
    rng = np.random.default_rng(0)
    for _ in range(15):
        content = np.fromfile(files / name, np.uint8)
        content[rng.integers(len(content), size=3)] = rng.choice(content, 3)
        content.tofile(tmp_path / name)
        with contextlib.suppress(wb.WorkbenchError):
            assert np.isfinite(wb.read(tmp_path / name, n=60 if "table" in name else None).correlation.values).all()
