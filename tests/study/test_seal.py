import re

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.study.data import HYPOTHESIS, ITEMS, OTHER, looked, rows, same_numbers, sample, status


def test_the_study_gives_what_the_plain_functions_give():
    exploration, sealed = wb.split(sample(), 0.4, seed=3, stratify="gender")
    study = wb.Study(sample(), 0.4, 3, stratify="gender")
    network = study.explore(wb.NHST())
    assert network == wb.explore(exploration, wb.NHST())
    assert study.bridges() == wb.bridges(network)
    assert study.cross_validate([wb.Full()], wb.KFold(3)) == wb.cross_validate(exploration, [wb.Full()], wb.KFold(3))
    study.register(HYPOTHESIS, 0.3, null=False)
    assert same_numbers(study.confirm(), wb.confirm(sealed, HYPOTHESIS, 0.3, null=False))
    assert status(study) == "confirmatory"
    assert "post hoc" not in f"{study.confirm()}{study}{study.log.to_string()}"


def test_nothing_that_can_be_seen_depends_on_the_sealed_answers(tmp_path):
    table = rows()
    sealed = wb.split(sample(table))[1].frame.index
    scrambled = table.copy()
    scrambled.loc[sealed, ITEMS] = np.random.default_rng(0).integers(0, 4, (len(sealed), len(ITEMS)))
    scrambled.loc[sealed[::7], "PHQ2"], scrambled.loc[sealed[::9], "PHQ3"] = -99, np.nan

    def everything_shown(frame):
        study = wb.Study(sample(frame, missing_codes=[-99]))
        results = [study.explore(), study.bridges(), study.plan(HYPOTHESIS, trials=20)]
        results += [study.stability(10, subsamples=0), study.cross_validate([wb.Full()], wb.KFold(3))]
        study.register(HYPOTHESIS)
        with pytest.raises(wb.WorkbenchError) as refusal:
            study.combined()
        public = [value for name in dir(study) if name[0] != "_" and not callable(value := getattr(study, name))]
        text = "".join(map(repr, [study, study._repr_html_(), study.code(), refusal.value, *public, *results]))
        text += study.log.to_string() + study.preregistration(tmp_path / "p.md").read_text(encoding="utf-8")
        return re.sub(r"\d\d:\d\d:\d\d|[0-9a-f]{64}", "", text)

    assert everything_shown(table) == everything_shown(scrambled)


def test_confirming_needs_a_registration():
    study = wb.Study(sample())
    with pytest.raises(wb.WorkbenchError, match=r"study\.register"):
        study.confirm()
    assert study.confirmation.n == 600
    assert not hasattr(study.confirmation, "frame")


@pytest.mark.parametrize(
    "arguments",
    [
        {"hypotheses": "PHQ1--PHQ10 > 0"},
        {"hypotheses": "PHQ1--PHQ2 > 0 & PHQ1--PHQ2 < 0"},
        {"hypotheses": None},
        {"prior_sd": 3},
        {"prior_probabilities": [1]},
        {"n": 2},
        {"link": "two\nlines"},
        {"groups": "sex"},
    ],
)
def test_a_faulty_registration_is_refused_and_leaves_no_trace(arguments):
    study = wb.Study(sample())
    with pytest.raises(wb.WorkbenchError):
        study.register(**{"hypotheses": HYPOTHESIS} | arguments)
    assert study.registration is None
    assert study.log["step"].tolist() == ["data"]


def test_repeating_is_not_a_new_look_and_a_link_can_be_added():
    study = looked(wb.Study(sample()))
    first, log, time = study.confirm(), study.log, study.registration.time
    assert looked(study).confirm() is first
    assert study.log.equals(log)
    registration = study.register(HYPOTHESIS, link="https://osf.io/abcde")
    assert (registration.link, registration.time, registration.post_hoc) == ("https://osf.io/abcde", time, False)
    assert study.confirm() is first


def test_changing_ones_mind_before_the_look_is_not_post_hoc():
    study = wb.Study(sample())
    study.register(OTHER)
    assert status(looked(study)) == "confirmatory"


@pytest.mark.parametrize("again", [{"hypotheses": OTHER}, {"hypotheses": HYPOTHESIS, "prior_sd": 0.1}])
def test_registering_after_a_look_is_post_hoc(again):
    study = looked(wb.Study(sample()))
    assert study.register(**again).post_hoc
    assert study.latest.confirmation is None
    assert "post hoc" in repr(study.confirm())
    assert study.log["mark"].tolist()[-2:] == ["post hoc"] * 2
    study.register(HYPOTHESIS)
    assert status(study) == "confirmatory"


def test_returning_to_an_untested_registration_after_a_look_is_post_hoc():
    study = wb.Study(sample())
    study.register(OTHER)
    looked(study).register(OTHER)
    assert status(study) == "post hoc"


def test_a_new_seed_after_exploring_counts_exactly_the_rows_that_moved():
    study = wb.Study(sample(), seed=1)
    study.explore()
    study.use(seed=2)
    moved = wb.split(sample(), seed=1)[0].frame.index.intersection(wb.split(sample(), seed=2)[1].frame.index)
    assert study.already_seen == len(moved) > 0
    assert study.network is None
    assert "2 splits" in repr(study)
    study.use(seed=1)
    assert study.already_seen == 0
    study.use(seed=2)
    study.register(HYPOTHESIS)
    assert f"post hoc: {len(moved)} of the 600 rows" in study.confirm().notes[0]


def test_choosing_a_split_before_exploring_is_free():
    study = wb.Study(sample())
    for seed in range(1, 4):
        assert study.overview.n_exploration == 600
        study.use(seed=seed)
    assert status(looked(study)) == "confirmatory"


def test_the_exploration_counts_as_explored_once_it_is_handed_out():
    study = wb.Study(sample())
    wb.explore(study.exploration)
    study.use(seed=5)
    assert study.already_seen > 0


DISGUISES = {
    "reordered": lambda table: sample(table.iloc[::-1]),
    "renumbered and shuffled": lambda table: sample(table.sample(frac=1, random_state=0).reset_index(drop=True)),
    "fewer rows": lambda table: sample(table.iloc[1:]),
    "more rows": lambda table: sample(rows(0, 1500).iloc[::-1].reset_index(drop=True)),
    "fewer columns": lambda table: wb.Sample(table[ITEMS[:8]].iloc[::-1].reset_index(drop=True)),
    "standardised": lambda table: wb.Sample((table[ITEMS] - table[ITEMS].mean()).iloc[::-1] / table[ITEMS].std()),
    "an item reversed": lambda table: sample(table.assign(PHQ4=3 - table["PHQ4"]).iloc[::-1]),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_explored_rows_are_recognised_in_another_table(disguise):
    study = wb.Study(sample())
    study.explore()
    study.use(DISGUISES[disguise](rows()))
    assert status(looked(study)) == "post hoc"


def test_other_people_under_the_same_row_numbers_are_not_seen():
    study = looked(wb.Study(sample(rows(0, 1200).reset_index(drop=True))))
    study.use(sample(rows(1200, 2400).reset_index(drop=True)))
    assert status(looked(study)) == "confirmatory"


def test_changing_options_moves_nobody_between_the_halves():
    table = rows()
    table.iloc[::7, 8] = np.nan
    study = wb.Study(sample(table))
    before = study.exploration.frame.index
    for change in [{"missing": "drop"}, {"items": ITEMS[:8]}, {"covariates": ["age"]}]:
        study.use(**change)
        assert study.exploration.frame.index.isin(before).all()
        assert study.already_seen == 0
    assert study.exploration.frame.index.equals(before)
    assert status(looked(study)) == "confirmatory"


def test_a_registration_fixes_the_options():
    study = wb.Study(sample())
    study.register(HYPOTHESIS)
    study.use(correlation="spearman", items=ITEMS[:6])
    result = study.confirm()
    assert same_numbers(result, wb.confirm(wb.split(sample())[1], HYPOTHESIS))
    assert "correlation='pearson', not 'spearman'" in result.notes[0]
    assert study.combined().ds["partial"].values == pytest.approx(wb.explore(sample()).ds["partial"].values)


def test_new_communities_leave_the_test_standing():
    study = looked(wb.Study(sample()))
    result = study.latest.confirmation
    study.use(communities={"a": ITEMS[:4], "b": ITEMS[4:]})
    assert (study.network, study.latest.confirmation, study.confirm()) == (None, result, result)
    assert study.log["step"].tolist().count("confirm") == 1


def test_a_refused_change_changes_nothing():
    study = wb.Study(sample())
    network, log = study.explore(), study.log
    for change in [{"seed": -1}, {"items": ["PHQ1", "nope"]}, {"explore_share": 0.999}, {"colour": 1}, {"sample": 3}]:
        with pytest.raises(wb.WorkbenchError):
            study.use(**change)
    assert study.network is network
    assert study.log.equals(log)


def test_only_a_practice_study_starts_over():
    real = looked(wb.Study(sample()))
    with pytest.raises(wb.WorkbenchError, match="never forgets"):
        real.start_over()
    with pytest.raises(wb.WorkbenchError, match="cannot become"):
        real.practice = True
    study = looked(wb.Study(sample(), practice=True))
    study.start_over()
    assert (study.registration, study.network, study.already_seen) == (None, None, 0)
    assert status(looked(study)) == "practice"
    assert "practice" in study.confirm().notes[0]
    with pytest.raises(wb.WorkbenchError, match="stays one"):
        study.practice = False


def test_the_network_of_all_rows_is_descriptive():
    study = looked(wb.Study(sample(covariates=["gender"], reverse=["PHQ4"])))
    network, whole = study.combined(), wb.explore(sample(covariates=["gender"], reverse=["PHQ4"]))
    assert "Descriptive" in repr(network)
    pd.testing.assert_frame_equal(network.to_frame(), whole.to_frame())


def test_communities_detected_in_all_rows_make_the_test_post_hoc():
    detected = wb.detect_communities(wb.explore(sample()))
    assert status(looked(wb.Study(sample(communities=detected)))) == "post hoc"


def test_each_half_counts_its_own_missing_codes():
    table = rows()
    table.iloc[::10, 0] = -99
    for half in wb.split(sample(table, missing_codes=[-99])):
        assert f"Made {half.frame['PHQ1'].isna().sum()} cells with a missing code missing, in 'PHQ1'." in half.notes


def test_two_matrices_are_combined_by_their_sizes():
    a, b = rows(0, 300)[ITEMS].corr(), rows(300, 1200)[ITEMS].corr()
    study = looked(wb.Study(exploration=wb.Sample.from_matrix(a, 300), confirmation=wb.Sample.from_matrix(b, 900)))
    assert study.combined().ds["correlation"].values == pytest.approx((a + 3 * b).to_numpy() / 4)


def test_groups_that_confirm_would_refuse_cannot_be_registered():
    study = wb.Study(sample(rows().assign(school=np.arange(1200) // 20), cluster="school"))
    with pytest.raises(wb.WorkbenchError, match="overlap"):
        study.register("female.PHQ1--PHQ2 > male.PHQ1--PHQ2", groups="gender")
