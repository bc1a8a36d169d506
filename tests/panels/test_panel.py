"""What all panels share: jobs, errors, the table and the network view."""

import threading

import pandas as pd
import pytest

import workbench as wb
from tests.support import noise
from workbench import jobs
from workbench.panels.network_view import NetworkView
from workbench.panels.pieces import Text
from workbench.panels.table import Column, Table


@pytest.fixture
def panel():
    return wb.ExplorePanel(noise(200, 5, 0))


class Held:
    """A fit in a panel's background that cannot end until it is let go."""

    def __init__(self, panel, monkeypatch):
        self.panel, self.outcomes, self._gate, started = panel, [], threading.Event(), threading.Event()
        fit = wb.Ridge.fit

        def held(method, *arguments):
            self._thread = threading.current_thread()
            started.set()
            assert self._gate.wait(60)
            return fit(method, *arguments)

        monkeypatch.setattr(wb.Ridge, "fit", held)
        panel.start("Fitting", lambda: panel.study.explore(wb.Ridge()), self.outcomes.append)
        assert started.wait(60)

    def let_go(self):
        self._gate.set()
        self._thread.join()


@pytest.fixture
def held(panel, monkeypatch):
    return Held(panel, monkeypatch)


def test_a_slow_job_shows_its_bar_and_leaves_the_panel_usable(panel, held):
    panel.show = "matrix"
    assert panel.view._scene["matrix"] and panel.background.layout.display is None
    held.let_go()
    assert held.outcomes == [panel.result] and panel.result.method == wb.Ridge()
    assert panel.background.layout.display == "none"


def test_a_cancelled_job_leaves_no_trace(panel, held):
    log = panel.study.log
    panel.background.cancel_button.click()
    held.let_go()
    assert panel.result.method == wb.Bayes() and panel.study.log.equals(log)
    assert not held.outcomes and "Cancelled" in panel.notice.text


@pytest.mark.parametrize("by", ["mouse", "code"])
def test_a_late_result_never_replaces_a_newer_one(panel, held, by):
    if by == "mouse":
        panel.method_control.kind.value = wb.Full
    else:
        panel.study.explore(wb.Full())
    held.let_go()
    assert panel.result.method == panel.method == wb.Full() and not held.outcomes
    assert "Ridge" not in " ".join(panel.study.log.detail)


def test_a_job_outlasts_a_visit_to_another_panel(panel, held):
    panel.active = False
    panel.active = True
    held.let_go()
    assert panel.result.method == wb.Ridge()


def test_a_change_of_data_stops_a_job(panel, held):
    panel.study.use(items=["x1", "x2", "x3"])
    held.let_go()
    assert panel.result is None and "data have changed" in panel.notice.text


def test_cancel_stops_a_long_run_at_its_next_task(panel):
    done = []

    def task(number):
        done.append(number)
        if number == 3:
            assert panel.background.bar.value > 0
            panel.background.cancel_button.click()

    threads = []
    panel.start("Counting", lambda: (threads.append(threading.current_thread()), *jobs.run(task, range(99), label="")))
    panel.background.wait()
    threads[0].join()
    assert done == [0, 1, 2, 3]


def test_an_inactive_panel_runs_nothing_and_catches_up():
    study = wb.Study(noise(200, 5, 0))
    panel = wb.ExplorePanel(study, active=False)
    assert study.network is None
    study.explore(wb.Full())
    assert panel.view.network is None
    panel.active = True
    assert panel.view.network is study.network and panel.method == wb.Full()


def test_a_panel_that_left_the_page_rests_until_it_is_shown_again(panel):
    panel._view_count = 1
    panel._view_count = 0
    panel.study.explore(wb.Full())
    assert panel.view.network.method == wb.Bayes()
    panel._view_count = 1
    assert panel.view.network.method == wb.Full()


def test_a_fault_is_shown_and_not_swallowed(panel):
    with pytest.raises(ZeroDivisionError), panel.attempt():
        raise ZeroDivisionError
    assert "Something went wrong" in panel.error


def test_the_table_sorts_pages_and_selects():
    table = Table("Test", rows=2)
    frame = pd.DataFrame({"name": ["b", "a", "c"], "size": [2.0, -1.0, 3.0]}, index=list("BAC"))
    columns = [Column("name", "Name"), Column("size", "Size", bars={"size": "red"})]
    table.show(frame, columns)
    assert "left: 25.00%; width: 50.00%" in table.markup and "left: 0.00%; width: 25.00%" in table.markup
    table.act("sort", 1)
    table.show(frame, columns)
    table.act("row", 0)
    assert table.selected == "C" and 'aria-sort="descending"' in table.markup
    table.selected = "A"
    assert "3 to 3 of 3" in table.markup


def test_text_stays_text():
    hostile, table = '"><img src=x>', Table("Test")
    table.show(pd.DataFrame({"a": [hostile]}), [Column("a", hostile, hint=hostile, swatch="a")])
    assert "<img" not in table.markup + Text(hostile).value


def test_the_view_keeps_edges_in_one_form_and_forgets_nodes_that_are_gone():
    frame = noise(99, 4, 0)
    view = NetworkView(wb.explore(frame))
    view.selected_edges, view.marks = ["x2 -- x1", ("x1", "x2"), ("x4", "x3")], {("x4", "x1"): 1}
    assert (view.selected_edges, view.marks) == ([("x1", "x2"), ("x3", "x4")], {("x1", "x4"): 1})
    view.draw(wb.explore(frame.iloc[:, :3]))
    assert (view.selected_edges, view.marks) == ([("x1", "x2")], {})
    for edges, message in [(["x1--x9"], "Unknown node"), ([("x1", "x1")], "two different nodes")]:
        with pytest.raises(wb.WorkbenchError, match=message):
            view.selected_edges = edges
