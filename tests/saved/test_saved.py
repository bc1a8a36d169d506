"""Files that earlier versions saved must open for ever."""

import subprocess
import sys

import pytest

import workbench as wb
from tests.saved.make import FOLDER, HYPOTHESIS, STUDIES, sample
from workbench.results.files import FORMAT_VERSION
from workbench.results.kinds import import_results
from workbench.results.result import Result
from workbench.study.state import RESULTS

FILES = sorted(FOLDER.glob("format-*/*.nc"))


def label(path):
    return f"{path.parent.name}/{path.stem}"


def test_every_kind_has_a_file():
    list(import_results())
    kinds = {kind for kind, result in Result.kinds.items() if result.__module__.startswith("workbench.")}
    assert {path.stem for path in FILES if path.parent.name == f"format-{FORMAT_VERSION}"} == {*STUDIES, *kinds}


@pytest.mark.parametrize("path", [path for path in FILES if path.stem not in STUDIES], ids=label)
def test_a_saved_result_opens_shows_and_saves_again(path, tmp_path):
    result = wb.load(path)
    assert result.kind == path.stem
    assert result.summary().title in repr(result)
    assert result.plot().axes
    result.export(tmp_path / "numbers.xlsx")
    result.export(tmp_path / "numbers.csv")
    assert len((tmp_path / "numbers.csv").read_text(encoding="utf-8").splitlines()) == len(result.to_frame()) + 1
    result.save(tmp_path / "again.nc")
    assert wb.load(tmp_path / "again.nc") == result


@pytest.mark.parametrize("path", [path for path in FILES if path.stem == "study"], ids=label)
def test_a_saved_study_still_knows_its_rows_and_its_look(path):
    study = wb.load(path, autosave=False)
    log, result = study.log, study.latest.confirmation
    assert (study.draft, study.registration.hypotheses) == ("PHQ1--PHQ3 > 0", [f"H1: {HYPOTHESIS}"])
    assert study.exploration.frame.equals(wb.split(sample(), seed=1, stratify="gender")[0].frame)
    study.register(HYPOTHESIS, n=150)
    assert study.confirm() is result
    assert study.log.equals(log)
    assert list(study.latest.present()) == list(RESULTS)
    assert result.ds.attrs["status"] == "post hoc"
    study.use(sample(), seed=3)
    assert study.already_seen == study.confirmation.n


@pytest.mark.parametrize("path", [path for path in FILES if path.stem in STUDIES], ids=label)
def test_a_saved_study_is_the_one_that_its_steps_give_today(path, tmp_path):
    study, today = wb.load(path, autosave=False), STUDIES[path.stem]()
    assert study.log[["step", "mark"]].equals(today.log[["step", "mark"]])
    assert study.registration.key == today.registration.key
    assert study.already_seen == today.already_seen
    if study.overview is not None:
        assert study.overview.options == today.overview.options
    if today.latest.confirmation is not None:
        assert study.confirm().ds["log_bf"].values == pytest.approx(today.confirm().ds["log_bf"].values, abs=0.1)
    study.save(tmp_path / "again.nc")
    assert wb.load(tmp_path / "again.nc") == study


def test_a_fresh_python_finds_a_results_class():
    code = "import sys, workbench as wb; print(type(wb.load(sys.argv[1])).__name__)"
    path = FOLDER / "format-1" / "stability.nc"
    assert subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True).stdout == "Stability\n"
