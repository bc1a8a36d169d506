"""The network view under a real mouse and keyboard."""

import pytest
from playwright.sync_api import expect

SETUP = """\
import workbench as wb
from workbench.panels.network_view import NetworkView
network = wb.explore(wb.datasets.bfi())
view = NetworkView(network, "all")
view"""
HOSTILE = ["<img src=x onerror=alert(1)>", "__proto__", "$a$ & `b`", '"); x("']


def test_network_view(tab):
    tab.open(SETUP)
    view = tab.network()
    hover_tells_the_numbers(tab, view)
    clicks_and_code_share_the_selection(tab, view)
    dragging_and_zooming(tab, view)
    the_keyboard_does_the_same(tab, view)
    the_matrix_is_clickable(tab, view)
    a_large_network_has_a_list_of_its_nodes(tab, view)
    names_stay_text(tab, view)


def hover_tells_the_numbers(tab, view):
    view.hover_edge("N1", "N2")
    numbers = tab.value("[float(network.ds[name].loc['N1', 'N2']) for name in ('partial', 'lower', 'upper')]")
    tip = view.locator.locator(".wb-tip")
    expect(tip).to_contain_text("Partial correlation {:.2f}, 95% interval {:.2f} to {:.2f}".format(*numbers))
    expect(tip).to_contain_text("Bayes factor over a million for an edge")
    expect(tip).to_contain_text("Get angry easily")


def clicks_and_code_share_the_selection(tab, view):
    absent = tab.value("network.to_frame().query('status == \"absent\"').iloc[0, :2].tolist()")
    view.click_edge("E4", "A5")
    view.click_edge(*absent)
    view.click_node("O1")
    view.click_node("C1")
    tab.until("len(view.selected_edges) == 3")
    assert tab.value("view.selected_edges") == [["A5", "E4"], absent, ["C1", "O1"]]
    view.click_edge("A5", "E4")
    tab.until("len(view.selected_edges) == 2")
    tab.run("view.selected_edges = ['N2--N1']; view.marks = {'A5--E4': 1, ('A3', 'E3'): 2}")
    expect(view.locator.locator(".wb-selected")).to_have_count(1)
    expect(view.locator.locator(".wb-badge")).to_have_text(["1", "2"])
    view.hover_edge("A5", "E4")
    tab.screenshot("network-view", view.locator)


def dragging_and_zooming(tab, view):
    before = view.place("E5")
    view.drag("E5", -60 - 30j)
    tab.until("'E5' in view.positions")
    tab.run("view.draw(wb.explore(network.sample, wb.NHST(1e-9)), title='Refitted')")
    expect(view.locator).to_contain_text("Refitted")
    assert view.place("E5") == pytest.approx(before - 60 - 30j, abs=1.5)
    apart = abs(view.place("N1") - view.place("N2"))
    view.locator.get_by_role("button", name="Zoom in").click()
    assert abs(view.place("N1") - view.place("N2")) == pytest.approx(1.5 * apart, rel=0.01)
    view.locator.get_by_role("button", name="Fit the whole network").click()
    view.locator.get_by_role("button", name="Reset layout").click()
    tab.until("not view.positions")
    assert view.place("E5") == pytest.approx(before, abs=1.5)


def the_keyboard_does_the_same(tab, view):
    tab.run("view.selected_edges = []")
    expect(view.locator.locator(".wb-selected")).to_have_count(0)
    view.locator.get_by_role("button", name="Zoom out").focus()
    for key in ["Tab", "ArrowDown", "Enter", "ArrowRight", "ArrowRight", "Enter", "Shift+ArrowLeft"]:
        tab.page.keyboard.press(key)
    tab.until("view.selected_edges == [('N1', 'N3')] and list(view.positions) == ['N3']")  # on from E5, the last used
    expect(view.locator.get_by_role("button", name="N3. Have frequent mood swings")).to_be_focused()
    expect(view.locator.locator("[aria-live]")).to_contain_text("Selected N1 – N3: positive")


def the_matrix_is_clickable(tab, view):
    tab.run("view.draw(network, 'matrix')")
    expect(view.locator.get_by_role("application", name="Matrix: 25 nodes")).to_be_visible()
    view.click_edge("C4", "O2")
    tab.until("view.selected_edges[-1] == ('C4', 'O2')")
    tab.screenshot("network-matrix", view.locator)


def a_large_network_has_a_list_of_its_nodes(tab, view):
    tab.run("view.draw(wb.explore(wb.datasets.spi()))")
    view.locator.get_by_label("Find a node").select_option("q_131")
    expect(view.locator.locator(".wb-tip")).to_contain_text("impromptu speeches")
    expect(view.locator.get_by_role("button", name="Fit the whole network")).to_be_visible()
    view.click_node("q_131")
    expect(view.locator).to_contain_text("Choose a second node for an edge with q_131")


def names_stay_text(tab, view):
    tab.run(f"""
frame = network.sample.frame.iloc[:, :4].set_axis({HOSTILE}, axis=1)
odd = wb.Sample(frame, communities={{"<b>one</b>": list(frame)}}, labels=dict.fromkeys(frame, "<script>x</script>"))
view.draw(wb.explore(odd), title="<i>title</i>")""")
    expect(view.locator).to_contain_text("<b>one</b>")
    view.click_edge(*HOSTILE[:2])
    view.drag("__proto__", 20j)
    tab.until(f"view.selected_edges == [{tuple(HOSTILE[:2])}] and list(view.positions) == ['__proto__']")
    view.hover_edge(*HOSTILE[:2])
    expect(view.locator.locator("img, script, b, i")).to_have_count(0)
