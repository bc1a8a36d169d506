"""The Explore, Bridges and Prediction error panels, worked through their controls with no browser."""

import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import noise
from workbench.panels.pieces import Text

QUICK = {"methods": [wb.NHST(), wb.Full()], "scheme": wb.KFold(3)}


@pytest.fixture
def study():
    return wb.Study(wb.datasets.bfi(), seed=1)


@pytest.fixture(scope="module")
def phq9():
    return wb.datasets.phq9()


def shown_code_gives(panel):
    """Run Show code, figures included, and return its variables."""
    assert panel.code_box.code == panel.code
    space = {"panel": panel}
    exec(panel.code, space)
    return space


def edges_drawn(view):
    return len(view._scene["edges"]["first"]) // 4


# Explore


@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({"threshold": 10, "prior_sd": 0.4, "alternative": "greater"}, wb.Bayes(0.4, "greater", 10)),
        ({"alpha": 0.01, "correction": "fdr"}, wb.NHST(0.01, "fdr")),
        ({"gamma": 0.25}, wb.Glasso(0.25)),
        ({}, wb.Ridge()),
        ({}, wb.Full()),
    ],
)
def test_explore_follows_its_controls(study, settings, method):
    panel = wb.ExplorePanel(study, predictability=True)
    panel.method_control.kind.value = type(method)
    for name, value in settings.items():
        panel.method_control.settings[name].value = value
    expected = wb.explore(study.exploration, method)
    assert panel.result == study.network == expected == shown_code_gives(panel)["network"]
    assert edges_drawn(panel.view) == int(expected.ds.present.sum()) // 2
    assert panel.view._scene["rings"] == pytest.approx(expected.predictability().ds.r2.values)
    panel.show = "table"
    assert len(panel.table.frame) == edges_drawn(panel.view) and not panel.error


def test_explore_follows_code_even_between_a_sliders_stops(study):
    panel = wb.ExplorePanel(study, show="both")
    assert edges_drawn(panel.absent_view) == int(study.network.ds.absent.sum()) // 2
    study.explore(wb.NHST(0.0123))
    assert (panel.method, panel.show) == (wb.NHST(0.0123), "present")
    panel.method_control.settings["correction"].value = "holm"
    assert panel.result.method == wb.NHST(0.0123, "holm")


def test_explore_takes_up_the_studys_network_unless_it_is_preset(study):
    network = study.explore(wb.Full())
    assert wb.ExplorePanel(study).result is network
    panel = wb.ExplorePanel(study, wb.Bayes(threshold=7), show="undecided")
    assert (panel.result.method, panel.show) == (wb.Bayes(threshold=7), "undecided")


def test_a_bare_table_is_explored_whole():
    frame = noise(80, 4, 0)
    panel = wb.ExplorePanel(frame)
    assert panel.result.ds.weight.equals(wb.explore(frame).ds.weight)
    assert shown_code_gives(panel)["network"] == panel.result


def test_a_refusal_shows_in_place_and_keeps_the_network():
    panel = wb.ExplorePanel(noise(10, 12, 0), wb.Ridge())
    network = panel.result
    panel.method_control.kind.value = wb.NHST
    assert panel.result is network and "Too few rows" in panel.error
    panel.method_control.kind.value = wb.Ridge
    assert panel.result == network and not panel.error


def test_the_edge_table_filters_and_shares_the_selection(study):
    panel = wb.ExplorePanel(study, show="table")
    panel.filter_control.value, panel.search_control.value = "absent", "e4"
    assert len(panel.table.frame) == int(study.network.ds.absent.loc["E4"].sum())
    panel.table.act("row", 0)
    assert panel.selected_edges == [panel.table.frame.index[0]]
    panel.selected_edges = ["E4--A5"]
    assert panel.table.selected == ("A5", "E4")
    panel.search_control.value = "("
    assert "Nothing to list" in panel.table.markup and not panel.error


def test_dragged_nodes_are_shared_by_views_study_and_code(study):
    explore, bridges = wb.ExplorePanel(study), wb.BridgePanel(study)
    explore.view.set_state({"positions": [["A1", [0.25, -0.5]]]})
    assert study.layout == bridges.view.positions == {"A1": (0.25, -0.5)}
    assert "layout={'A1': [0.25, -0.5]}" in explore.code_box.code
    study.layout = {}
    assert explore.view.positions == {}


def test_downloads_hold_the_result(phq9):
    panel = wb.ExplorePanel(phq9)
    table = pd.read_csv(BytesIO(panel.downloads.fetch("CSV")))
    assert table.weight.to_numpy() == pytest.approx(panel.result.to_frame().weight.to_numpy())
    assert panel.downloads.fetch("PDF").startswith(b"%PDF") and b"<graphml" in panel.downloads.fetch("GraphML")


def test_groups_are_explored_one_at_a_time(phq9):
    study = wb.Study(phq9.groups("gender"))
    first, second = study.overview.groups
    panel = wb.ExplorePanel(study)
    panel.group_control.value = second
    assert panel.result == wb.explore(study.exploration[second])
    study.explore(group=first)
    assert panel.group_control.value == first


# Bridges


def test_bridges_ranks_and_follows_the_network(study):
    panel = wb.BridgePanel(study, "expected_influence", adjust=True)
    study.explore(wb.NHST(0.001))
    expected = wb.bridges(study.network).to_frame("expected_influence", adjust=True)
    assert panel.result == wb.bridges(study.network) == shown_code_gives(panel)["bridges"]
    assert panel.table.frame.value.tolist() == expected.expected_influence.tolist()
    assert panel.node == expected.node[0]


def test_a_chosen_node_is_the_same_everywhere_and_outlasts_a_refit(study):
    panel = wb.BridgePanel(study, node="E4")
    assert panel.close_view._scene["names"][0] == panel.view.selected_node == "E4"
    panel.close_view.selected_node = "A5"
    study.explore(wb.Bayes(threshold=10))
    assert panel.result and panel.node == panel.view.selected_node == panel.close_view._scene["names"][0] == "A5"
    with pytest.raises(wb.WorkbenchError, match="Unknown node"):
        panel.node = "Z9"


def test_stability_joins_the_ranking_until_the_network_changes(phq9):
    panel = wb.BridgePanel(phq9, resamples=20, stability=True)
    assert panel.stability == wb.stability(panel.study.network, 20) == shown_code_gives(panel)["stability"]
    assert panel.table.frame.top.tolist() == panel.stability.ranks().top.tolist()
    panel.show_control.value = "cs"
    assert panel.picture.figure is not None
    panel.study.explore(wb.Full())
    assert panel.stability is None and "top" not in panel.table.frame and panel.picture.figure is None


def test_bridges_without_communities_says_so_and_takes_them_from_code(phq9):
    panel = wb.BridgePanel(phq9.frame, resamples=10)
    assert panel.result is None and "Bridges join communities" in panel.why_empty.text
    panel.study.bridges(communities=phq9.communities)
    panel.stability_button.click()
    assert panel.stability is not None and not panel.error
    assert [each["name"] for each in panel.view._scene["communities"]] == list(phq9.communities)


@pytest.mark.parametrize("way", ["names_button", "detect_button"])
def test_bridges_offers_communities_in_place_and_keeps_the_method(way):
    study = wb.Study(wb.datasets.bfi().frame[["A2", "A3", "A5", "N1", "N2", "N3"]])
    study.explore(wb.NHST(0.001))
    panel = wb.BridgePanel(study)
    assert panel.stability_button.disabled and not panel.error
    getattr(panel.community_buttons, way).click()
    assert panel.result is not None and not panel.stability_button.disabled
    assert sorted(study.overview.communities.values()) == [["A2", "A3", "A5"], ["N1", "N2", "N3"]]
    assert study.network.method == wb.NHST(0.001)


# Prediction error


def test_error_says_that_a_matrix_will_not_do(phq9):
    panel = wb.ErrorPanel(wb.Sample.from_matrix(phq9.frame.corr(), 500))
    assert "correlation matrix" in panel.why_empty.text and panel.begin_button.disabled and not panel.error


def test_error_runs_what_the_controls_say(study):
    panel = wb.ErrorPanel(study, **QUICK)
    panel.method_boxes[wb.Full()].value = False
    panel.method_control.value = wb.NHST(0.01)
    panel.add_button.click()
    controls = panel.scheme_control
    controls.kind.value, controls.train.value, controls.repeats.value = wb.Holdout, "100, 200", 2
    panel.seed_control.value = 5
    panel.begin_button.click()
    expected = wb.cross_validate(study.exploration, [wb.NHST(), wb.NHST(0.01)], wb.Holdout([100, 200], 50, 2), 5)
    assert panel.result == expected == shown_code_gives(panel)["prediction_error"]
    assert panel.show == "curves" and panel.picture.figure is not None
    panel.show, panel.train_control.value = "nodes", 100
    assert np.array_equal(panel.table.frame["u_v 1"], expected.ds.u_v.sel(train=100)[1])


def test_error_follows_code(phq9):
    panel = wb.ErrorPanel(phq9, **QUICK)
    panel.study.cross_validate([wb.Ridge(), wb.Bayes(threshold=5)], wb.Holdout([60], 20, 2), seed=3)
    assert (panel.methods, panel.scheme, panel.seed) == (
        [wb.Ridge(), wb.Bayes(threshold=5)],
        wb.Holdout([60], 20, 2),
        3,
    )
    panel.scheme = wb.KFold(2)
    assert panel.result.ds.attrs["scheme"] == "KFold(k=2)" and panel.scheme_control.k.value == 2


def test_a_chosen_node_has_a_point_for_each_answer_and_method():
    panel = wb.ErrorPanel(noise(50, 3, 0).rename(columns={"x2": "<b>"}), **QUICK, node="<b>")
    points = "".join(part.split("/>")[0] for part in panel.scatter.value.split('class="wb-points"')[1:])
    assert points.count("M") == 2 * 50
    assert "<b>" not in panel.scatter.value and "plot_node('<b>')" in panel.code


@pytest.mark.parametrize(
    ("train", "message"), [("many", "whole numbers"), ("1,000", "whole numbers"), ("9000", "need")]
)
def test_error_keeps_its_result_after_a_bad_setting(phq9, train, message):
    panel = wb.ErrorPanel(phq9, **QUICK)
    result = panel.result
    panel.scheme_control.kind.value, panel.scheme_control.train.value = wb.Holdout, train
    panel.begin_button.click()
    assert panel.result is result and message in panel.error


# All three


def test_the_words_on_the_screen_are_not_python(phq9):
    bench = wb.Workbench(phq9, settings={"explore": {"method": wb.Glasso()}, "error": QUICK})
    for step in ("explore", "bridges", "error"):
        bench.step = step
        assert bench.panel(step).result is not None
    bench.panel("error").scheme_control.k.value = 10**6
    bench.panel("error").begin_button.click()
    assert bench.panel("error").result and "“Leave one out”" in bench.panel("error").error

    def words(widget):
        return widget.text if isinstance(widget, Text) else " ".join(map(words, getattr(widget, "children", ())))

    assert "Method: Graphical lasso. Gamma: 0.5." in words(bench) and "from 3 folds" in words(bench)
    assert not re.search(r"wb\.|\w=", words(bench))


def test_a_resumed_study_is_shown_without_running_again(study, tmp_path):
    study.bridges(), study.cross_validate(**QUICK)
    study.save(tmp_path / "study.nc")
    resumed = wb.load(tmp_path / "study.nc")
    panels = [wb.ExplorePanel(resumed, predictability=True), wb.BridgePanel(resumed), wb.ErrorPanel(resumed, node="A1")]
    assert [panel.result for panel in panels] == [study.network, study.latest.bridges, study.latest.prediction_error]
    assert resumed.log.equals(study.log) and not any(panel.error for panel in panels)
    assert panels[2].scheme == wb.KFold(3)


@pytest.mark.parametrize(("name", "options"), [("ExplorePanel", {}), ("BridgePanel", {}), ("ErrorPanel", QUICK)])
def test_no_rows_are_explored_until_the_user_asks(phq9, name, options):
    study = wb.Study()
    panel = getattr(wb, name)(study, **options)
    study.use(phq9)
    study.use(seed=2)
    assert panel.result is None and study.already_seen == 0
    panel.begin_button.click()
    assert panel.result.ds.attrs["n"] == study.overview.n_exploration
    bundle = panel._repr_mimebundle_()
    assert bundle["text/plain"] == f"<{name}>" and bundle["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("ExplorePanel", {"show": "matrx"}, "Did you mean 'matrix'"),
        ("ExplorePanel", {"method": "bayes"}, "not a method"),
        ("BridgePanel", {"index": "degree"}, "Unknown index"),
        ("ErrorPanel", {"scheme": 10}, "not a scheme"),
        ("ErrorPanel", {"node": "PHQ10"}, "Unknown node"),
    ],
)
def test_bad_presets_are_refused(phq9, name, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        getattr(wb, name)(phq9, **options)
