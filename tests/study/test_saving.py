import subprocess
import sys
import threading

import pytest
import xarray as xr

import workbench as wb
from tests.study.data import HYPOTHESIS, ITEMS, OTHER, looked, rows, sample, status
from workbench.results import files
from workbench.study import ledger


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.nc"


def test_a_study_comes_back_equal_with_only_the_columns_that_it_uses(path):
    table = rows().assign(email=[f"person{i}@example.org" for i in range(1200)])
    study = wb.Study(sample(table), stratify="gender")
    looked(study).bridges()
    study.draft, study.layout = "unfinished >", {"PHQ1": (0.5, -1)}
    study.save(path)
    loaded = wb.load(path, autosave=False)
    assert loaded == study
    assert loaded.log.equals(study.log)
    assert (loaded.draft, loaded.layout, loaded.registration) == (study.draft, study.layout, study.registration)
    assert loaded.exploration.frame.equals(study.exploration.frame)
    assert loaded.network.predictability() == study.network.predictability()
    with xr.open_datatree(path, engine="h5netcdf") as tree:
        assert tree["data/sample_0"]["column"].values.tolist() == [*ITEMS, "gender"]
    assert b"example.org" not in path.read_bytes()
    loaded.draft = "another"
    assert loaded != study == wb.load(path)


def test_rerunning_a_notebook_resumes_it(path):
    def notebook():
        study = looked(wb.Study(sample(), seed=1, path=path))
        first = study.confirm()
        study.register(OTHER)
        return study, first, study.confirm()

    study, first, second = notebook()
    again, first_again, second_again = notebook()
    assert (first_again, second_again) == (first, second)
    assert [result.ds.attrs["status"] for result in (first_again, second_again)] == ["confirmatory", "post hoc"]
    assert again.log.equals(study.log)


def test_editing_the_cell_does_not_forget_a_look(path):
    looked(wb.Study(sample(), seed=1)).save(path)
    saved, reordered = path.read_bytes(), sample(rows().iloc[::-1].reset_index(drop=True))
    for data, seed in [(sample(), 2), (reordered, 1), (sample(items=ITEMS[:6]), 1)]:
        path.write_bytes(saved)
        wb.Study(data, seed=seed, path=path)
        assert status(looked(wb.load(path, autosave=False))) == "post hoc"


def test_rerunning_the_cell_keeps_what_was_changed_since(path):
    study = wb.Study(sample(), seed=1, path=path)
    study.use(seed=7, items=ITEMS[:6])
    network = study.explore()
    resumed = wb.Study(sample(), seed=1, path=path)
    assert (resumed.overview.seed, resumed.network) == (7, network)
    resumed.use(covariates=["age"])  # a column that the file does not hold
    assert wb.Study(sample(), 0.6, seed=1, path=path).overview.seed == 7


def test_other_data_and_other_files_are_never_overwritten(path):
    wb.Study(sample(), path=path).register(HYPOTHESIS)
    before, other = path.read_bytes(), sample(rows(1200, 2400))
    for attempt, message in [
        (lambda: wb.Study(other, path=path), "other data"),
        (lambda: wb.Study(exploration=other, path=path), "other data"),
        (lambda: wb.Study(other).save(path), "other data"),
        (lambda: wb.Study(sample()).save(path), "does not know of"),
        (lambda: wb.explore(other).save(path), "holds a study"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=message):
            attempt()
    assert path.read_bytes() == before
    data = path.with_name("data.csv")
    data.write_text("a,b\n1,2\n", encoding="utf-8")
    with pytest.raises(wb.WorkbenchError, match="not a file that workbench saved"):
        wb.Study(other, path=data)
    assert data.read_text(encoding="utf-8") == "a,b\n1,2\n"


def test_a_rerun_can_save_over_its_own_earlier_copy(path):
    for _ in range(2):
        study = looked(wb.Study(sample()))
        study.save(path)
    assert wb.load(path) == study
    assert study.path is None


def test_the_second_of_two_kernels_is_refused_and_sees_no_result(path):
    first = wb.Study(sample(), path=path)
    first.register(HYPOTHESIS)
    second = wb.load(path)
    assert second.exploration.n == 600  # reading is no change
    first.register(OTHER)
    for step in (second.confirm, second.explore, second.save):
        with pytest.raises(wb.WorkbenchError, match="another kernel"):
            step()
    assert second.latest.present() == {}
    assert wb.load(path).registration == first.registration
    second.save(path.with_name("copy.nc"), autosave=True)
    assert second.confirm() == wb.load(second.path).latest.confirmation


def test_of_two_kernels_that_save_together_one_is_refused(path, monkeypatch):
    wb.Study(sample(), path=path)
    studies, refused, barrier = [wb.load(path), wb.load(path)], [], threading.Barrier(2)
    monkeypatch.setattr(files.os, "fsync", lambda _: barrier.wait(30))

    def register(study, hypothesis):
        try:
            study.register(hypothesis)
        except wb.WorkbenchError:
            refused.append(study)

    threads = [threading.Thread(target=register, args=pair) for pair in zip(studies, [HYPOTHESIS, OTHER], strict=True)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    (winner,) = [study for study in studies if study.registration]
    assert (len(refused), wb.load(path).registration) == (1, winner.registration)


def test_a_look_that_cannot_be_saved_is_not_shown(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    study = wb.Study(sample(), path=path)
    study.register(HYPOTHESIS)
    with monkeypatch.context() as patch:
        patch.setattr(files.os, "fsync", full)
        with pytest.raises(wb.WorkbenchError, match="No space left"):
            study.confirm()
    assert (study.latest.confirmation, study.confirmation.n, study.already_seen) == (None, 600, 0)
    assert wb.load(path) == study
    assert status(study) == "confirmatory"


def test_a_slider_is_saved_once_when_it_rests(path, monkeypatch):
    study, writes, write = wb.Study(sample(), path=path), [], files.write
    study.explore()
    monkeypatch.setattr(ledger, "PAUSE", 30)
    monkeypatch.setattr(files, "write", lambda *arguments: (writes.append(1), write(*arguments)))
    for hundredths in range(10, 30):
        study.explore(wb.Bayes(hundredths / 100))
    assert not writes
    assert wb.load(path).network.method == wb.Bayes(0.29)
    assert len(writes) == 1
    study.register(HYPOTHESIS)


def test_python_saves_the_last_adjustment_before_it_exits(path):
    code = "import sys, workbench as wb; wb.Study(path=sys.argv[1]).draft = 'A--B > 0'"
    subprocess.run([sys.executable, "-c", code, str(path)], check=True)
    assert wb.load(path).draft == "A--B > 0"


def test_the_notes_on_left_out_columns_outlive_a_change_of_options(tmp_path):
    live = wb.Study(rows().assign(comment="fine"), stratify="gender", path=tmp_path / "s.nc")
    loaded = wb.load(tmp_path / "s.nc", autosave=False)
    for change, left_out in [({"correlation": "spearman"}, True), ({"covariates": "gender"}, False)]:
        live.use(**change)
        loaded.use(**change)
        assert loaded.overview.notes == live.overview.notes
        notes = " ".join(loaded.overview.notes)
        assert "'comment'" in notes
        assert ("'gender'" in notes) == left_out


def test_a_grouping_column_keeps_its_missing_codes(tmp_path):
    table = rows().assign(site=[1, 2] * 598 + [9] * 4)
    study = wb.Study(sample(table, missing_codes={"site": [9]}), path=tmp_path / "s.nc")
    assert study.register("1.PHQ1--PHQ2 > 2.PHQ1--PHQ2", groups="site").groups == ["1", "2"]
    loaded = wb.load(tmp_path / "s.nc", autosave=False)
    assert loaded == study
    assert loaded.confirm().ds.equals(study.confirm().ds)
