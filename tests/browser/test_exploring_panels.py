"""The Explore, Bridges and Prediction error panels in JupyterLab, as views of one study."""

import base64

import nbformat
import pandas as pd
from playwright.sync_api import expect

from tests.browser.harness import LATE_WIDGET

SETUP = "import workbench as wb\nstudy = wb.Study(wb.datasets.bfi(), seed=1)"
# anywidget's two seconds run out at once, for every widget.
STALL = """{
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (time) => timeout(time === 2000 ? 0 : time);
}"""


def click(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


def code_gives_the_result(tab, panel, variable):
    panel.get_by_text("Show code").click()
    shown = panel.get_by_label("Python code").inner_text()
    tab.run(f"space = {{}}; exec({shown!r}, space)")
    assert tab.value(f"space[{variable!r}] == panel.result")


def test_explore(tab):
    tab.open(SETUP, "panel = wb.ExplorePanel(study)\npanel")
    panel, view = tab.page.locator(".wb-panel"), tab.network()
    tab.screenshot("explore", panel)

    place = view.place("A1")
    panel.get_by_role("slider", name="Threshold").focus()
    for _ in range(5):
        tab.page.keyboard.press("ArrowRight")
    tab.until("panel.result.method == wb.Bayes(threshold=10)")
    edges = tab.value("int(wb.explore(study.exploration, wb.Bayes(threshold=10)).ds.present.sum()) // 2")
    expect(view.locator).to_have_attribute("data-edges", str(edges))
    assert view.place("A1") - view.place("N1") == place - view.place("N1")

    click(panel, "Present and absent")
    panel.get_by_label("Predictability rings").check()
    absent = tab.network(1)
    expect(view.locator.locator(".wb-node .wb-ring")).to_have_count(25)
    view.drag("O4", 25 + 10j)
    tab.until("'O4' in study.layout")
    expect(absent.node("O4")).to_have_attribute("transform", view.node("O4").get_attribute("transform"))
    tab.screenshot("explore-both", panel)

    click(panel, "Edge table")
    panel.get_by_label("With node").fill("e4")
    expect(panel.get_by_role("row").nth(1)).to_contain_text("E4")
    click(panel, "A5 – E4")
    tab.until("panel.selected_edges == [('A5', 'E4')]")
    tab.screenshot("explore-table", panel)
    with tab.page.expect_download() as download:
        click(panel, "Download CSV")
    assert len(pd.read_csv(download.value.path())) == 300

    tab.run("study.explore(wb.NHST(0.05, 'holm')); panel.show = 'matrix'")
    expect(panel.get_by_role("slider", name="Alpha")).to_have_attribute("aria-valuetext", "0.05")
    expect(panel.get_by_role("button", name="Matrix")).to_have_attribute("aria-pressed", "true")
    panel.get_by_label("Method").select_option(label="Graphical lasso")
    expect(panel).to_contain_text("lowest extended BIC")
    code_gives_the_result(tab, panel, "network")

    tab.command("docmanager:save")
    saved = nbformat.read(tab.notebook, 4).cells[1].outputs[0].data
    assert saved["text/plain"] == "<ExplorePanel>"
    assert base64.b64decode(saved["image/png"]).startswith(b"\x89PNG")


def test_bridges_in_a_browser_that_stalls(tab):
    tab.context.add_init_script(STALL)
    tab.open(SETUP, "panel = wb.BridgePanel(study, resamples=100_000)\npanel")
    panel, view, close = tab.page.locator(".wb-panel"), tab.network(), tab.network(1)
    ranking = tab.value("wb.bridges(study.network).to_frame().node.tolist()")
    click(panel, f"2. {ranking[1]}")
    expect(view.locator).to_contain_text(f"The bridges of {ranking[1]}")
    view.click_node("A5")
    weight = tab.value("float(study.network.ds.weight.loc['A5', 'E4'])")
    expect(close.locator.locator(".wb-weight").last).to_have_text(f"{weight:.2f}")
    assert tab.value("panel.node") == "A5"

    click(panel, "Check stability")
    expect(panel.get_by_role("button", name="Cancel")).to_be_visible()
    view.click_node("E4")
    expect(view.locator).to_contain_text("The bridges of E4")
    tab.screenshot("bridges-running", panel)
    click(panel, "Cancel")
    expect(panel).to_contain_text("Cancelled")

    panel.get_by_label("Resamples").fill("0")
    click(panel, "Check stability")
    expect(panel.get_by_role("alert")).to_contain_text("must be a whole number")
    panel.get_by_label("Resamples").fill("50")
    click(panel, "Check stability")
    expect(panel).to_contain_text("middle 95% of 50 resamples")
    expect(panel.get_by_role("alert")).to_have_count(0)
    tab.screenshot("bridges", panel)
    code_gives_the_result(tab, panel, "bridges")
    tab.theme("Dark")
    tab.screenshot("bridges-dark", panel)
    tab.theme("Light")
    assert any(LATE_WIDGET in problem for problem in tab.problems)


def test_prediction_error(tab):
    tab.open(SETUP, "panel = wb.ErrorPanel(study, [wb.NHST(), wb.Full()], wb.KFold(5))\npanel")
    panel = tab.page.locator(".wb-panel")
    mse = tab.value("float(wb.cross_validate(study.exploration, wb.Full(), wb.KFold(5)).ds.mse.loc['Full', 'A2'])")
    expect(panel.get_by_role("row", name="A2")).to_contain_text(f"{mse:.3f}")
    click(panel, "A2")
    expect(panel.get_by_role("img", name="Full: actual against predicted answers to A2")).to_be_visible()
    tab.screenshot("error", panel)

    panel.get_by_label("Ridge", exact=True).check()
    panel.get_by_label("Scheme").select_option(label="Holdout (learning curves)")
    panel.get_by_label("Repeats").fill("5")
    panel.get_by_role("textbox", name="Training rows").fill("100, 5000")
    click(panel, "Cross-validate")
    expect(panel.get_by_role("alert")).to_contain_text("5,000 training rows")
    expect(panel.get_by_role("row", name="A2")).to_be_visible()
    tab.screenshot("error-refused", panel)
    panel.get_by_role("textbox", name="Training rows").fill("100, 200, 500")
    click(panel, "Cross-validate")
    expect(panel.get_by_role("img", name="Learning curves")).to_be_visible()
    assert tab.value("dict(panel.result.ds.mse.sizes)") == {"train": 3, "method": 3, "node": 25}
    tab.screenshot("error-curves", panel)
    code_gives_the_result(tab, panel, "prediction_error")
