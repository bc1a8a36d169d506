import numpy as np
import pytest

import workbench as wb
from tests.study.data import HYPOTHESIS, ITEMS, looked, rows, run, same_numbers, sample, status
from tests.support import complete

ACROSS = "female.PHQ1--PHQ2 > male.PHQ1--PHQ2"


def test_explore_now_and_confirm_months_later(tmp_path):
    study = wb.Study(exploration=sample(rows(0, 600), standard_errors="normal"), path=tmp_path / "s.nc")
    study.explore()
    study.register(HYPOTHESIS, n=500)
    with pytest.raises(wb.WorkbenchError, match=r"confirm\(sample\)"):
        study.confirm()
    new = rows(600, 1200).reset_index(drop=True).iloc[:, ::-1]
    result = wb.load(study.path).confirm(new)
    assert same_numbers(result, wb.confirm(sample(new, standard_errors="normal"), HYPOTHESIS))
    assert result.notes == ["The planned n was 500, and this sample has 600."]
    again = wb.load(study.path)
    assert again.confirm() == again.confirm(new) == result
    assert again.log["step"].tolist().count("confirm") == 1
    assert again.latest.confirmation.sensitivity().ds.equals(result.sensitivity().ds)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="PHQ7"), "no column 'PHQ7'"),
        (lambda table: table[ITEMS] + 1, "coded 0 to 3"),
        (lambda table: table.assign(PHQ4=3 - table["PHQ4"]), "'PHQ4' seems to be reversed"),
        (lambda table: rows(590, 1200), "overlap"),
        (lambda table: rows(0, 1200).iloc[::-1].reset_index(drop=True), "overlap"),
    ],
)
def test_an_unfit_new_sample_is_refused_and_costs_no_look(change, message):
    study = wb.Study(exploration=sample(rows(0, 600)))
    study.register(HYPOTHESIS)
    with pytest.raises(wb.WorkbenchError, match=message):
        study.confirm(change(rows(600, 1200)))
    assert study.confirm(rows(600, 1200)).ds.attrs["status"] == "confirmatory"


def test_the_coding_check_finds_several_reversed_items_and_can_be_waived():
    table = complete("bfi")
    study = wb.Study(exploration=table.iloc[:1200])
    study.register("N1--N2 > 0")
    new = table.iloc[1200:].copy()
    new[["C4", "C5", "E1", "E2"]] = 7 - new[["C4", "C5", "E1", "E2"]]
    with pytest.raises(wb.WorkbenchError, match="'C4', 'C5', 'E1' and 'E2' seems"):
        study.confirm(new)
    assert study.confirm(new, check_coding=False).verdict.supported == "H1"


def test_two_real_samples_pass_the_checks():
    study = wb.Study(exploration=wb.datasets.mood(1), confirmation=wb.datasets.mood(2))
    study.register("sad--blue > 0")
    assert status(study) == "confirmatory"
    assert same_numbers(run(study.code())["confirmation"], study.confirm())


def test_overlapping_samples_are_refused_at_once():
    with pytest.raises(wb.WorkbenchError, match="share 100 rows"):
        wb.Study(exploration=sample(rows(0, 600)), confirmation=sample(rows(500, 1100)))
    with pytest.raises(wb.WorkbenchError, match="not both"):
        wb.Study(sample(), exploration=sample())


def test_hypotheses_from_theory():
    study = wb.Study(confirmation=sample())
    with pytest.raises(wb.WorkbenchError, match="no data to explore"):
        study.explore()
    study.register(HYPOTHESIS)
    assert study.plan(assume={"PHQ1--PHQ2": 0.3, "PHQ3--PHQ5": 0.1}, trials=20).ds["n"].values.tolist() == [1200]
    assert same_numbers(study.confirm(), wb.confirm(sample(), HYPOTHESIS))


def test_registering_before_there_are_any_data(tmp_path):
    wb.Study(path=tmp_path / "s.nc").register(HYPOTHESIS, n=1200)
    study = wb.load(tmp_path / "s.nc")
    assert study.overview is None
    assert same_numbers(study.confirm(sample()), wb.confirm(sample(), HYPOTHESIS))


def test_data_can_come_later():
    study = wb.Study()
    study.use(exploration=rows(0, 600), items=ITEMS)
    network = study.explore()
    study.use(confirmation=rows(600, 1200))
    assert study.network is network
    assert status(looked(study)) == "confirmatory"


def test_hypotheses_across_the_groups_of_a_column(tmp_path):
    study = wb.Study(sample(), stratify="gender", path=tmp_path / "s.nc")
    study.compare("gender", permutations=0)
    study.register(ACROSS, groups="gender")
    loaded = wb.load(study.path)
    expected = wb.confirm(wb.split(sample(), stratify="gender")[1].groups("gender"), ACROSS)
    assert same_numbers(loaded.confirm(), expected)
    names = run(loaded.code())
    assert same_numbers(names["confirmation"], expected)
    assert same_numbers(names["comparison"], study.latest.comparison)


def test_groups_given_as_a_mapping(tmp_path):
    groups = wb.datasets.phq9().groups("gender")
    study = wb.Study(groups, seed=2)
    with pytest.raises(wb.WorkbenchError, match="group="):
        study.explore()
    study.explore(group="male")
    study.register(ACROSS)
    expected = wb.confirm({name: wb.split(group, seed=2)[1] for name, group in groups.items()}, ACROSS)
    assert same_numbers(study.confirm(), expected)
    assert same_numbers(run(study.code())["confirmation"], expected)
    study.save(tmp_path / "s.nc")
    assert wb.load(tmp_path / "s.nc") == study


def test_matrices(tmp_path):
    first, second = (wb.Sample.from_matrix(rows(at, at + 600)[ITEMS].cov(), 600) for at in (0, 600))
    with pytest.raises(wb.WorkbenchError, match="overlap"):
        wb.Study(exploration=first, confirmation=wb.Sample.from_matrix(first.correlation, 600))
    study = looked(wb.Study(exploration=first, confirmation=second, path=tmp_path / "s.nc"))
    assert same_numbers(study.confirm(), wb.confirm(second, HYPOTHESIS))
    assert wb.load(study.path) == study
    study.use(exploration=second, confirmation=first)
    assert status(looked(study)) == "post hoc"


@pytest.mark.parametrize("explored", [True, False])
def test_registering_again_after_later_rows_keeps_the_verdict_unless_an_option_changed(explored):
    study = wb.Study(exploration=wb.Sample.from_matrix(rows(0, 600)[ITEMS].cov(), 600) if explored else None)
    study.register(HYPOTHESIS)
    study.use(confirmation=sample(rows(600, 1200)))
    result = study.confirm()
    assert study.register(HYPOTHESIS, link="doi:10/x").link == "doi:10/x"
    assert study.latest.confirmation is result
    assert status(study) == "confirmatory"
    study.use(confirmation=sample(rows(600, 1200), correlation="spearman"))
    assert study.register(HYPOTHESIS).post_hoc


def test_clusters_stay_whole():
    table = rows().assign(school=np.arange(1200) // 20)
    study = looked(wb.Study(sample(table, cluster="school")))
    assert not set(study.exploration.column("school")) & set(study.confirmation.column("school"))


def test_evidence_is_carried_on_to_a_second_sample():
    first = looked(wb.Study(sample(rows(0, 300)))).confirm()
    study = wb.Study(confirmation=sample(rows(300, 600)))
    study.register(first.hypotheses, prior_probabilities=first)
    expected = wb.confirm(sample(rows(300, 600)), HYPOTHESIS, prior_probabilities=first)
    assert study.confirm().ds["probability"].values == pytest.approx(expected.ds["probability"].values)


def test_exploring_everything_and_then_splitting_is_post_hoc():
    study = wb.Study(sample())
    study.use(split=False)
    assert (study.overview.n_exploration, study.confirmation, study.overview.explored) == (1200, None, False)
    study.explore()
    assert study.overview.explored
    study.use(split=True)
    assert study.already_seen == study.confirmation.n == 600
