"""The Split and Hypotheses panels, and the whole workbench, in JupyterLab."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import workbench as wb
from tests.browser.study_steps import Hands
from workbench.hypotheses.verdict import factor_text

TWO = (
    """\
import workbench as wb
study = wb.Study(path="resumed.nc")
bench = wb.Workbench(study)
bench""",
    """\
other = wb.Workbench(wb.datasets.phq9(), practice=True)
other""",
)


def test_a_study_beside_another_survives_a_restart(tab):
    tab.open(*TWO)
    first, second = (Hands(tab, tab.page.locator(".wb-workbench").nth(at)) for at in (0, 1))
    first.field("Example data").select_option(label="Big Five personality items")
    first.see("1,400 rows to explore")
    first.field("Seed").fill("1")
    first.field("Seed").press("Enter")
    tab.until("study.overview.seed == 1")
    first.button("Next: Explore").press("Enter")
    tab.network(within=first.root)
    first.go("hypotheses")
    first.see("Click an edge in the network")
    first.order(("A5", "E4"), ("A3", "E3"))
    first.see("Planned chance of support")
    first.click("Register")
    first.see("Registered at")
    second.see("2,54")
    assert tab.value("[other.study.draft, other.study.network, other.step]") == ["", None, "data"]

    tab.restart()
    first.see("1,400 rows sealed")
    first.go("hypotheses")
    first.text_becomes("H1: A5--E4 > A3--E3 > 0")
    first.click("Plan the sample size")
    expect(first.root.get_by_role("img", name="The chance of each verdict")).to_be_in_viewport(ratio=0.5)
    first.confirm()
    expected = wb.confirm(wb.split(wb.datasets.bfi(), seed=1)[1], "A5--E4 > A3--E3 > 0")
    first.see(f"{factor_text(expected.bf('H1', 'complement', log=True))} times as likely under H1")
    assert tab.value("bench.panel('hypotheses').result.bf('H1', 'complement')") == expected.bf("H1", "complement")
    first.click("Sensitivity")
    expect(first.root.get_by_role("img", name="The confirmation: Sensitivity")).to_be_visible()
    tab.screenshot("workbench-confirmed")


def test_the_panels_alone(tab):
    tab.open("import workbench as wb\nsplit = wb.SplitPanel()\nsplit", "panel = wb.HypothesisPanel(split.study)\npanel")
    split, panel = (Hands(tab, tab.page.locator(".wb-panel").nth(at)) for at in (0, 1))
    a_large_upload_arrives_whole(tab, split)
    items_are_put_in_communities(tab, split)
    hypotheses_by_mouse_and_keyboard(tab, panel)


def a_large_upload_arrives_whole(tab, split):
    rows, path = 25_000, tab.server.folder / "large.csv"
    answers = wb.datasets.bfi().frame[["A3", "A5", "E2", "E3", "E4", "O2"]].dropna()
    table = answers.sample(rows, replace=True, random_state=0).rename(columns={"O2": "<b>O2"})
    table.assign(comment=pd.Series(np.arange(rows), table.index).astype(str) + " so" * 700).to_csv(path, index=False)
    assert path.stat().st_size > 50 * 2**20
    split.field("Or a path").fill("no such file.csv")
    split.field("Or a path").press("Enter")
    expect(split.root.get_by_role("alert")).to_contain_text("There is no file")
    split.upload(path)
    split.see("large.csv: 25,000 rows, and 6 items")
    expect(split.root.get_by_role("alert")).to_be_hidden()


def items_are_put_in_communities(tab, split):
    split.click("Items and communities")
    split.field("Items (6)").select_option("<b>O2")
    split.click("← Leave out")
    split.field("Other columns").select_option("<b>O2")
    split.click("Use as items →")
    split.field("Items (6)").select_option(["A3", "A5"])
    split.field("Community of the chosen items").fill("Warmth")
    split.click("Assign")
    split.see("6 items in 2 communities")
    assert tab.value("split.result.communities['Warmth']") == ["A3", "A5"]
    tab.screenshot("split", split.root)


def hypotheses_by_mouse_and_keyboard(tab, panel):
    panel.click("Explore")
    view = tab.network(within=panel.root)
    for node in ("A5", "E4", "E3", "A3"):
        view.click_node(node)
    panel.text_becomes("H1: (A5--E4, A3--E3) > 0")
    terms = panel.root.locator(".wb-term span")
    terms.nth(1).drag_to(panel.root.locator(".wb-gap").first)
    panel.text_becomes("H1: A3--E3 > A5--E4 > 0")
    panel.field("Relation 1 in part 1").select_option("=")
    panel.text_becomes("H1: A3--E3 = A5--E4 > 0")
    panel.field("Bound in part 1, tier 3").fill("0.1")
    panel.field("Bound in part 1, tier 3").press("Enter")
    panel.text_becomes("H1: A3--E3 = A5--E4 > 0.1")
    panel.button("Move A5–E4 up").press("Enter")
    panel.text_becomes("H1: (A3--E3, A5--E4) > 0.1")
    expect(panel.button("Move A5–E4 up")).to_be_focused()
    panel.click("Undo")
    panel.text_becomes("H1: A3--E3 = A5--E4 > 0.1")

    panel.field("As text").fill("A5--E4 >")
    panel.see("The hypothesis stops too soon")
    panel.field("As text").press("End")
    panel.field("As text").press_sequentially(" `<b>O2`--A3")
    panel.see("A5–E4 is greater than <b>O2–A3.")
    panel.text_becomes("A5--E4 > `<b>O2`--A3")
    expect(view.locator.locator(".wb-badge")).to_have_text(["1", "2"])
    panel.click("Proposed patterns", "Insert")
    tab.until("len(panel.hypotheses) == 3")
    panel.see("planned chance of a decisive verdict")
    tab.theme("Dark")
    tab.screenshot("hypotheses-dark", panel.root)
    tab.theme("Light")
