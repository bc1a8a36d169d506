import pytest

import workbench as wb
from workbench.study.parts import Sealed

ORDER = "H1: A5--E4 > A3--E3 > 0"


@pytest.fixture(scope="module")
def bfi():
    return wb.datasets.bfi().replace(items=["A*", "E*"])


@pytest.fixture
def make():
    made = []
    yield lambda *arguments, **options: made.append(wb.HypothesisPanel(*arguments, **options)) or made[-1]
    for panel in made:
        panel.close()


def confirm(panel):
    panel.seal.register_button.click()
    panel.seal.confirm_button.click()
    panel.seal.question.yes_button.click()
    return panel.result


def test_clicked_edges_are_expected_as_they_were_explored(make, bfi):
    panel = make(bfi)
    absent = tuple(panel.study.network.to_frame().query("status == 'absent'").iloc[0, :2])
    panel.view.selected_edges = [("A5", "E4"), ("E2", "E4"), absent, ("A3", "E3")]
    assert panel.study.draft == f"H1: (A5--E4, A3--E3) > 0 & E2--E4 < 0 & {'--'.join(absent)} = 0"
    panel.view.selected_edges = [("A5", "E4")]
    assert panel.study.draft == "H1: A5--E4 > 0"
    panel.undo_button.click()
    assert len(panel.selected_edges) == 4


def test_text_code_and_network_stay_in_step(make, bfi):
    panel = make(bfi)
    panel.text_control.value = "E4--A5>A3--E3"
    assert panel.study.draft == "E4--A5>A3--E3"
    assert panel.view.marks == {("A5", "E4"): "1", ("A3", "E3"): "2"}
    panel.study.draft = "A1--A2 < 0"
    assert (panel.text_control.value, panel.selected_edges) == ("A1--A2 < 0", [("A1", "A2")])
    assert panel.cards.shown["rivals"] == [{"name": "H1", "words": "A1–A2 is negative."}]


def test_a_typing_error_is_shown_and_nothing_is_lost(make, bfi):
    panel = make(bfi, ORDER)
    panel.text_control.value = "A5--E44 > 0"
    assert "E44" in panel.problem.text
    assert panel.seal.register_button.disabled
    panel.view.selected_edges = [("A1", "A2")]
    assert "Mend it" in panel.error
    assert (panel.text, panel.selected_edges) == ("A5--E44 > 0", [("A5", "E4"), ("A3", "E3")])


def test_specificity_and_planned_chance_are_those_of_the_code(make, bfi):
    panel = make(bfi, "A5--E4 > A1--E1 > 0")
    panel.forecaster.wait()
    chance = wb.plan(panel.study.network, panel.text, 1400).ds["support"].sel(n=1400, hypothesis="H1")
    assert panel.cards.remarks == [
        f"Specificity: 1 in 8 networks would fit it by chance.\nPlanned chance of support: {float(chance):.0%}."
    ]
    assert "plan" not in set(panel.study.log["step"])
    panel.plan_button.click()
    panel.background.wait()
    assert panel.study.latest.plan is not None
    assert panel.plan_picture.figure is not None


def test_a_proposed_pattern_is_inserted(make, bfi):
    panel = make(bfi)
    panel.patterns.open_button.click()
    panel.patterns.node_control.value = "A5"
    panel.patterns.pattern_control.value = "strongest"
    panel.patterns.insert_button.click()
    assert panel.text == wb.propose(panel.study.network, "A5")["strongest"].text


def test_the_seal_opens_only_after_the_question(make, bfi):
    panel = make(wb.Study(bfi, seed=1), ORDER, prior_sd=0.2)
    assert panel.seal.confirm_button.disabled
    panel.seal.register_button.click()
    panel.seal.confirm_button.click()
    assert ORDER in panel.seal.question.words.text
    panel.seal.question.no_button.click()
    assert isinstance(panel.study.confirmation, Sealed)
    expected = wb.confirm(wb.split(bfi, seed=1)[1], ORDER, prior_sd=0.2)
    assert confirm(panel).bf("H1", "complement") == expected.bf("H1", "complement")
    assert panel.evidence.verdict.text.startswith(f"Confirmatory test on 1,400 rows. {expected.verdict.text}")

    panel.text = "A1--E1 > 0"
    assert panel.seal.confirm_button.disabled
    panel.seal.register_button.click()
    panel.seal.confirm_button.click()
    panel.seal.question.yes_button.click()
    assert panel.evidence.verdict.text.startswith("Post hoc test")


def test_a_verdict_is_not_lost_to_registering_the_same_again(make, bfi):
    first, second = wb.split(bfi)
    panel = make(wb.Study(exploration=wb.Sample.from_matrix(first.frame.corr(), first.n)), ORDER)
    panel.seal.register_button.click()
    panel.study.use(confirmation=second)
    panel.seal.confirm_button.click()
    panel.seal.question.yes_button.click()
    assert panel.evidence.verdict.text.startswith("Confirmatory")
    assert panel.seal.register_button.disabled
    panel.seal.link_control.value = "https://osf.io/abcde"
    assert not panel.seal.register_button.disabled


def test_a_matrix_beside_rows_is_not_a_change_of_options(make, bfi):
    first, second = wb.split(bfi)
    panel = make(wb.Study(exploration=wb.Sample.from_matrix(first.frame.corr(), first.n), confirmation=second), ORDER)
    panel.seal.register_button.click()
    assert "register again" not in panel.seal.status.text


def test_what_is_registered_can_be_confirmed_after_its_item_is_left_out(make, bfi):
    panel = make(bfi, ORDER)
    panel.seal.register_button.click()
    panel.study.use(items=["A1", "A3", "E3", "E4"], communities=None)
    assert "The test keeps the items" in panel.seal.status.text
    assert not panel.seal.confirm_button.disabled
    panel.seal.confirm_button.click()
    panel.seal.question.yes_button.click()
    assert panel.result.bf("H1", "complement") == wb.confirm(wb.split(bfi)[1], ORDER).bf("H1", "complement")


def test_an_edit_withdraws_the_question(make, bfi):
    panel = make(bfi, ORDER)
    panel.seal.register_button.click()
    panel.seal.confirm_button.click()
    panel.text = "A1--E1 > 0"
    panel.seal.question.yes_button.click()
    assert isinstance(panel.study.confirmation, Sealed)
    panel.seal.restore_button.click()
    assert (panel.text, panel.seal.confirm_button.disabled) == (ORDER, False)


def test_show_code_gives_the_result(make, bfi):
    panel = make(bfi, ORDER)
    exec(panel.code, names := {})
    assert names["hypotheses"] == panel.hypotheses
    confirm(panel)
    panel.evidence.show_control.value = "sensitivity"
    panel.background.wait()
    exec(panel.code, names)
    assert names["confirmation"].ds.equals(panel.result.ds)
    assert names["sensitivity"].ds.equals(panel.evidence.sensitivity.ds)
    assert panel._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")


def test_what_code_registers_and_confirms_is_shown(make, bfi):
    study = wb.Study(bfi)
    panel = make(study, "A1--A2 < 0")
    study.register("`1`.A5--E4 > `2`.A5--E4", 0.3, groups="gender")
    assert panel.seal.is_registered
    assert panel.seal.prior_control.value == 0.3
    study.confirm()
    assert (
        panel.evidence.table.frame["probability"].tolist()
        == study.latest.confirmation.ds["probability"].values.tolist()
    )
    assert make(study).seal.is_registered
    panel.undo_button.click()
    assert panel.text == "A1--A2 < 0"


def test_practice_is_labelled_and_starts_over(make, bfi):
    panel = make(bfi, ORDER)
    panel.seal.practice_button.click()
    panel.seal.question.yes_button.click()
    confirm(panel)
    assert panel.evidence.verdict.text.startswith("Practice test")
    panel.seal.start_over_button.click()
    assert (panel.result, panel.text, panel.study.registration) == (None, "", None)
    assert isinstance(panel.study.confirmation, Sealed)
    assert panel.view.network is panel.study.network is not None


def test_hypotheses_are_registered_before_any_data(make):
    panel = make(None, "sleep--worry > 0")
    panel.seal.n_control.value = 300
    panel.seal.register_button.click()
    assert panel.study.registration.planned_n == 300
    assert panel.seal.confirm_button.disabled


def test_clicks_go_to_the_chosen_group(make, bfi):
    panel = make(wb.Study(bfi.groups("gender")))
    panel.view.selected_edges = [("A5", "E4")]
    panel.group_control.value = "2"
    panel.background.wait()
    assert panel.selected_edges == []
    panel.view.selected_edges = [("A5", "E4")]
    assert panel.text == "H1: (`1`.A5--E4, `2`.A5--E4) > 0"
    assert confirm(panel).names[0] == "H1"


def test_a_bad_prior_is_refused_in_place(make, bfi):
    panel = make(bfi, ORDER)
    panel.seal.prior_control.value = 7
    panel.seal.register_button.click()
    assert "prior_sd" in panel.error
    assert (panel.study.registration, panel.text) == (None, ORDER)
