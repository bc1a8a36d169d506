import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.panels.uploading import upload
from workbench.panels.settling import answers
from workbench.samples.ambiguity import Ambiguous

ITEMS = ["A2", "A3", "A5", "E3", "E4", "E5"]


@pytest.fixture(scope="module")
def frame():
    return wb.datasets.bfi().source[[*ITEMS, "gender", "age"]].head(400)


@pytest.fixture
def panel():
    panel = wb.SplitPanel()
    yield panel
    panel.close()


def send(panel, table, name="data.csv", source=None, index=False):
    upload((source or panel.source).upload, name, table.to_csv(index=index).encode())
    return panel.result


def answer(panel, *clicks):
    for words in clicks:
        panel.source.settler.buttons[words].click()
    return panel.result


def choose(panel, control, value, button=None):
    control.value = value
    if button is not None:
        button.click()
    return panel.result


def test_an_example_is_split_as_the_controls_say(panel):
    choose(panel, panel.source.example_control, "phq9")
    choose(panel, panel.split.share_control, 0.3)
    choose(panel, panel.split.seed_control, 7)
    overview = choose(panel, panel.split.strata_control, "gender")
    assert not overview.explored
    exploration, sealed = wb.split(wb.datasets.phq9(), 0.3, 7, "gender")
    exec(panel.code, names := {})
    assert names["exploration"].fingerprint == exploration.fingerprint == panel.study.exploration.fingerprint
    found, confirmed, _ = wb.detectable(exploration.n + sealed.n, 9, 0.3).ds["edge"].values
    assert f"{found:.2f} or more" in panel.split.halves.value
    assert f"confirm edges of {confirmed:.2f}" in panel.split.halves.value
    assert panel._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")


def test_it_shows_nothing_that_depends_on_the_sealed_answers(frame):
    def shown(table):
        panel = wb.SplitPanel(table, items=ITEMS)
        panel.show_control.value = "missing"
        return [panel.summary.text, panel.notes.text, panel.table.markup, panel.split.halves.value]

    sealed = wb.split(wb.Sample(frame, ITEMS))[1].frame.index
    other = frame.copy()
    other.loc[sealed, "A2"], other.loc[sealed[:50], "E3"] = 7 - frame.loc[sealed, "A2"], np.nan
    assert shown(other) == shown(frame)


def test_missing_codes_and_text_answers_are_settled_in_place(panel, frame, tmp_path, monkeypatch):
    words = ["never", "rarely", "at times", "often", "mostly", "always"]
    messy = frame.fillna(-99)
    messy[["E4", "E5"]] = frame[["E4", "E5"]].map(lambda score: words[int(score) - 1], na_action="ignore")
    assert send(panel, messy) is None
    answer(panel, "“always”", "Start again", *(f"“{word}”" for word in words), "Use this order")
    assert "-99" in panel.source.settler.question.text
    answer(panel, "Yes, in every column")
    clean = wb.split(wb.Sample(frame, ITEMS))[0]
    np.testing.assert_allclose(panel.study.exploration.correlation, clean.correlation, atol=1e-9)
    assert panel.summary.text.startswith("data.csv: 400 rows")

    monkeypatch.chdir(tmp_path)
    messy.to_csv("data.csv", index=False)
    exec(panel.code, names := {})
    assert names["exploration"].fingerprint == panel.study.exploration.fingerprint


def test_codes_can_be_real_in_some_columns_and_missing_in_others():
    offered = answers(Ambiguous("", "missing_codes", [9], ["pain"]), {"missing_codes": [-99]})
    assert [options["missing_codes"] for options in offered.values()] == [
        [-99, 9],
        {"*": [-99], "pain": [9]},
        {"*": [-99], "pain": []},
    ]


def test_a_matrix_asks_for_n_and_takes_a_second_one(panel, frame):
    send(panel, frame[ITEMS][:200].corr(), index=True)
    panel.source.settler.n_control.value = 200
    assert not answer(panel, "Read the matrix").is_split
    send(panel, frame[ITEMS][200:].corr(), "later.csv", panel.second_source, index=True)
    panel.second_source.settler.n_control.value = 199
    panel.second_source.settler.buttons["Read the matrix"].click()
    assert (panel.result.n_exploration, panel.result.n_confirmation) == (200, 199)


def test_a_matrix_goes_on_asking_while_n_is_not_filled_in(panel, frame):
    send(panel, frame[ITEMS].corr(), index=True)
    assert answer(panel, "Read the matrix") is None
    assert "The number of people must be" in panel.error
    panel.source.settler.n_control.value = 400
    assert answer(panel, "Read the matrix").n_exploration == 400


def test_waves_and_sheets_are_chosen(panel, frame, tmp_path):
    waves = frame.assign(participant_id=np.tile(np.arange(200), 2), wave=np.repeat([1, 2], 200))
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame.to_excel(book, sheet_name="pilot", index=False)
        waves.to_excel(book, sheet_name="main", index=False)
    choose(panel, panel.source.path_field.text, f'"{tmp_path / "book.xlsx"}"', panel.source.path_field.button)
    answer(panel, "main")
    overview = answer(panel, "wave is 2")
    assert overview.n_exploration + overview.n_confirmation == 200


def test_another_choice_of_items_settles_any_refusal(panel, frame):
    send(panel, frame.assign(E6=frame["E5"]))
    assert "'E6'" in panel.source.settler.reason.text
    panel.source.settler.columns_control.value = ITEMS
    assert answer(panel, "Use these items").nodes == ITEMS


@pytest.mark.parametrize("name", ["broken.xlsx", "../../up.sav"])
def test_an_unreadable_upload_changes_nothing(panel, frame, name):
    before = send(panel, frame)
    upload(panel.source.upload, name, b"\x00\x01 not a table")
    assert panel.result == before
    assert panel.error


def test_an_upload_past_the_limit_is_refused_at_its_first_chunk(panel):
    panel.source.upload.receive({"ticket": "a", "name": "huge.csv", "size": 10**10, "start": 0}, b"a,b")
    assert "limit" in panel.error


def test_a_reverse_scored_item_can_be_left_out(panel, frame):
    send(panel, frame)
    panel.show_control.value = "items"
    lists = panel.items
    choose(panel, lists.items_control, ["A2", "E5"], lists.reverse_button)
    overview = choose(panel, lists.items_control, ["E5"], lists.remove_button)
    assert (overview.nodes, overview.options["reverse"]) == (ITEMS[:5], ["A2"])


def test_items_communities_and_options(panel, frame):
    send(panel, frame)
    panel.show_control.value = "items"
    lists = panel.items
    lists.name_control.value = "Warmth"
    overview = choose(panel, lists.items_control, ITEMS[:3], lists.assign_button)
    assert overview.communities == {"Warmth": ITEMS[:3], "Other": ITEMS[3:]}
    assert choose(panel, lists.items_control, ["E5"], lists.remove_button).nodes == ITEMS[:5]
    assert choose(panel, lists.unused_control, ["E5"], lists.add_button).nodes == ITEMS
    assert choose(panel, lists.items_control, ["A2"], lists.reverse_button).options["reverse"] == ["A2"]
    lists.at_once.names_button.click()
    assert list(panel.result.communities) == ["A", "E"]
    panel.show_control.value = "options"
    choose(panel, panel.options.controls["correlation"], "spearman")
    choose(panel, panel.options.codes_control, "1", panel.options.codes_button)
    options = choose(panel, panel.options.controls["covariates"], ["age"]).options
    assert (options["correlation"], options["covariates"], options["missing_codes"]) == ("spearman", ["age"], ["1"])
    lists.at_once.detect_button.click()
    assert any("detected" in note for note in panel.result.notes)
    assert panel.error == ""


def test_a_refused_change_puts_the_control_back(panel, frame):
    send(panel, frame.head(60))
    assert choose(panel, panel.split.share_control, 0.05).explore_share == 0.5
    assert panel.error
    assert panel.split.share_control.value == 0.5
    assert choose(panel, panel.split.seed_control, 3).seed == 3


def test_changes_in_code_show(panel, frame):
    panel.study.use(frame, seed=4, stratify="gender", missing="drop")
    panel.show_control.value = "options"
    controls = [panel.split.seed_control, panel.split.strata_control, panel.options.controls["missing"]]
    assert [control.value for control in controls] == [4, "gender", "drop"]


def test_the_split_is_locked_once_it_has_been_explored(panel, frame):
    send(panel, frame)
    panel.study.explore()
    assert panel.split.seed_control.disabled
    assert wb.SplitPanel(panel.study, seed=9).result.seed == 0
    send(panel, frame.head(300))
    assert panel.question.is_open
    assert panel.study.network is not None
    panel.question.no_button.click()
    panel.split.unlock_button.click()
    choose(panel, panel.split.seed_control, 1)
    assert panel.seen.text.startswith(f"{panel.study.already_seen} of the sealed rows")


def test_a_second_sample_comes_later_and_must_be_other_people(panel, frame):
    send(panel, frame[:200])
    assert choose(panel, panel.split.mode_control, False).n_exploration == 200
    network = panel.study.explore()
    send(panel, frame[100:], source=panel.second_source)
    assert "overlap" in panel.error
    assert send(panel, frame[200:], source=panel.second_source).n_confirmation == 200
    assert "200 rows, and" in panel.summary.text
    assert panel.study.network is network


def test_presets_apply_to_a_file(frame, tmp_path):
    frame.fillna(-99).to_csv(tmp_path / "data.csv", index=False)
    overview = wb.SplitPanel(file=tmp_path / "data.csv", missing_codes=[-99], explore_share=0.25).result
    assert (overview.n_exploration, overview.n_confirmation) == (100, 300)
