import ipywidgets as widgets
import pytest

import workbench as wb
from tests.panels.uploading import upload
from workbench.panels.sources import PathField
from workbench.panels.steps import STEPS


@pytest.fixture(scope="module")
def sample():
    return wb.datasets.phq9()


@pytest.fixture
def make():
    made = []
    yield lambda *arguments, **options: made.append(wb.Workbench(*arguments, **options)) or made[-1]
    for bench in made:
        bench.close()


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def test_every_step_can_be_visited_without_data(make):
    bench = make()
    for step in STEPS:
        bench.step = step
        assert (bench.error, bench.panel(step).error, bench.panel(step).result) == ("", "", None)
    assert bench.badges.text == "No data yet"


def test_a_step_is_built_and_run_only_when_it_is_shown(make, sample):
    bench = make(sample, settings={"explore": {"method": wb.NHST(0.01)}})
    assert not any(isinstance(widget, wb.ExplorePanel) for widget in descendants(bench))
    assert bench.panel("explore").result is None
    bench.next_button.click()
    assert bench.panel("explore").result.method == wb.NHST(0.01)
    bench.back_button.click()
    bench.study.use(missing="drop")
    assert bench.study.network is None


def test_it_says_what_is_done_and_what_is_sealed(make, sample):
    bench = make(sample, practice=True)
    assert bench.badges.text == f"Practice\n{bench.study.confirmation.n:,} rows sealed"
    bench.study.bridges()
    bench.study.register("PHQ1--PHQ2 > 0")
    bench.study.confirm()
    assert [bool(step["done"]) for step in bench.steps.steps] == [True, True, True, True, False]
    assert "opened" in bench.badges.text
    exec(bench.code, names := {})
    assert names["confirmation"].ds.equals(bench.study.latest.confirmation.ds)


def test_a_downloaded_study_opens_elsewhere(make, sample):
    first, second = make(sample, "hypotheses"), make(wb.datasets.mood())
    assert "Preregistration" not in first.downloads.buttons
    first.panel("hypotheses").background.wait()
    first.study.register("PHQ1--PHQ2 > 0")
    assert b"PHQ1--PHQ2" in first.downloads.fetch("Preregistration")
    assert b"<html" in first.downloads.fetch("Report")
    upload(second.menu.upload, "study.nc", first.downloads.fetch("Study"))
    assert second.study != first.study
    second.menu.question.yes_button.click()
    assert second.study == first.study
    assert (second.step, second.study.path) == ("hypotheses", None)
    assert second.panel("hypotheses").seal.is_registered


def test_saving_goes_on_and_opening_resumes(make, sample, tmp_path):
    first, second = make(sample), make()
    first.menu.save_field.text.value = str(tmp_path / "mine")
    first.menu.save_field.button.click()
    first.study.register("PHQ1--PHQ2 > 0")
    second.menu.open_field.text.value = str(tmp_path / "mine.nc")
    second.menu.open_field.button.click()
    assert second.study.registration == first.study.registration


def test_what_is_no_study_is_refused_in_place(make, sample, tmp_path):
    bench = make(sample)
    study = bench.study
    study.explore().save(tmp_path / "network.nc")
    for content, cause in [(b"a,b\n1,2", "not"), ((tmp_path / "network.nc").read_bytes(), "not a study")]:
        upload(bench.menu.upload, "study.nc", content)
        assert cause in bench.error
        assert bench.study is study


def test_a_study_given_as_a_file_is_a_copy(make, sample, tmp_path):
    wb.Study(sample).save(path := tmp_path / "class.nc")
    before = path.read_bytes()
    make(file=path).study.register("PHQ1--PHQ2 > 0")
    assert path.read_bytes() == before


def test_without_paths_no_path_field_exists(make, sample, monkeypatch):
    made = []
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    bench = make(sample, paths=False)
    bench.menu_button.click()
    bench.study.use(split=False)
    assert made
    assert not any(isinstance(widget, PathField) for widget in made)


@pytest.mark.parametrize("arguments", [{"step": "brigdes"}, {"settings": {"explor": {}}}])
def test_unknown_steps_are_refused(arguments):
    with pytest.raises(wb.WorkbenchError, match="step"):
        wb.Workbench(**arguments)


def test_a_file_in_the_wrong_place_is_pointed_to_the_right_one():
    bench = wb.Workbench(wb.datasets.phq9())
    upload(bench.panel("data").source.upload, "study.nc", bench.downloads.fetch("Study"))
    bench.panel("data").background.wait()
    assert "Save, open and report" in bench.panel("data").error
    upload(bench.menu.upload, "answers.csv", b"a,b\n1,2\n")
    assert bench.error == "answers.csv is not a saved study. Read data under “Data and split”."
    bench.close()
