import threading

import pytest

import workbench as wb
from tests.study.data import COMMUNITIES, HYPOTHESIS, ITEMS, rows, run, same_numbers, sample
from workbench import jobs


def test_observers_hear_what_changed():
    study, heard = wb.Study(sample()), []
    stop = study.observe(heard.append)
    study.bridges()
    study.draft = study.draft = HYPOTHESIS
    study.register()
    study.explore(wb.NHST())
    study.use(seed=1)
    stop()
    study.explore()
    assert [changed - {"log"} for changed in heard] == [
        {"network"},
        {"bridges"},
        {"draft"},
        {"registration"},
        {"network", "bridges"},
        {"data", "network"},
    ]


def test_a_failing_observer_stops_neither_the_step_nor_the_others():
    study, heard = wb.Study(sample()), []
    study.observe(lambda changed: 1 / 0)
    study.observe(heard.append)
    with pytest.warns(RuntimeWarning, match="ZeroDivisionError"):
        network = study.explore()
    assert study.network is network
    assert len(heard) == 1


def test_a_cancelled_step_leaves_no_trace():
    def cancel(*_):
        raise KeyboardInterrupt

    study = wb.Study(sample())
    network, log = study.explore(), study.log
    with pytest.raises(KeyboardInterrupt), jobs.watched(cancel):
        study.stability(20)
    with pytest.raises(KeyboardInterrupt), study.guard(cancel):
        study.explore(wb.NHST())
    with pytest.raises(KeyboardInterrupt), study.guard(cancel):
        study.use(seed=3)
    assert study.latest.present() == {"network": network}
    assert study.log.equals(log)


def overtaken(slow, quick):
    """Run ``quick`` while ``slow`` is under way in another thread."""
    started, finish = threading.Event(), threading.Event()

    def background():
        with jobs.watched(lambda *_: (started.set(), finish.wait(30))):
            slow()

    thread = threading.Thread(target=background)
    thread.start()
    assert started.wait(30)
    outcome = quick()
    finish.set()
    thread.join()
    return outcome


def test_a_late_result_never_replaces_a_newer_one():
    study = wb.Study(sample())
    newer = overtaken(lambda: study.stability(10, subsamples=0), lambda: study.stability(12, subsamples=0))
    assert study.latest.stability is newer
    overtaken(lambda: study.stability(10, subsamples=0), lambda: study.explore(wb.NHST()))
    assert study.latest.stability is None


def test_a_result_for_an_earlier_split_is_dropped_but_its_rows_are_remembered():
    study = wb.Study(sample())
    overtaken(lambda: study.cross_validate([wb.Full()], wb.KFold(3)), lambda: study.use(seed=9))
    assert study.latest.prediction_error is None
    assert study.already_seen > 0


def test_a_slider_makes_one_entry_for_each_step():
    study = wb.Study(sample())
    for hundredths in range(10, 40):
        study.explore(wb.Bayes(hundredths / 100))
        study.bridges()
    study.explore(wb.NHST())
    log = study.log[["step", "times"]].to_numpy().tolist()
    assert log == [["data", 1], ["explore", 30], ["bridges", 1], ["explore", 1]]
    assert "0.39" in study.log["detail"][1]


def test_each_results_code_gives_exactly_that_result():
    study = wb.Study(wb.datasets.phq9(), 0.1, seed=4, stratify=["gender"])
    study.use(items=ITEMS[:7], missing="drop")
    study.explore(wb.NHST(0.05, "holm"))
    study.bridges(communities={"a": ITEMS[:3], "b": ITEMS[3:7]})
    study.centrality()
    study.stability(10, subsamples=0, seed=2, progress=False)
    study.cross_validate((method for method in [wb.Full(), wb.NHST()]), wb.Holdout([100, 200], repeats=2))
    study.register({"it's": HYPOTHESIS}, prior_probabilities=[2, 1, 1])
    study.plan(trials=20)
    study.confirm()
    study.combined()
    assert len(study.latest.present()) == 8
    for name, result in study.latest.present().items():
        assert same_numbers(run(study.code(name))[name], result), name
    assert run(study.code("data"))["exploration"].fingerprint == study.exploration.fingerprint
    with pytest.raises(wb.WorkbenchError, match="no comparison yet"):
        study.code("comparison")


def test_code_follows_a_split_that_was_kept_through_a_change_of_options():
    study = wb.Study(wb.datasets.bfi())
    study.explore()
    study.use(missing="drop")
    assert same_numbers(study.explore(), run(study.code())["network"])


def test_code_for_a_dataframe_takes_the_data_from_the_study():
    study = wb.Study(wb.Sample(rows(), ITEMS, COMMUNITIES))
    assert same_numbers(study.bridges(), run(study.code("bridges"), study=study)["bridges"])


@pytest.mark.parametrize(("name", "value"), [("draft", ["A--B"]), ("layout", {"A": (1,)}), ("layout", {"A": "xy"})])
def test_a_faulty_draft_or_layout_is_refused(name, value):
    with pytest.raises(wb.WorkbenchError):
        setattr(wb.Study(), name, value)


def test_a_plan_for_registered_groups_is_refused_with_the_reason():
    study = wb.Study(sample())
    study.register("female.PHQ1--PHQ2 > male.PHQ1--PHQ2", groups="gender")
    with pytest.raises(wb.WorkbenchError, match="across groups"):
        study.plan()
