"""``workbench app``, as its visitors meet it. It runs first, before the other journeys' server starts."""

import os
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

import workbench as wb
from tests.browser.harness import Tab, free_port, serving
from tests.browser.study_steps import Hands

ITEMS = ["A2", "A3", "A5", "E3", "E4", "E5"]


@contextmanager
def app(folder, *arguments):
    address = f"http://127.0.0.1:{(port := free_port())}"
    options = ["--no-browser", f"--port={port}", "--token=for-the-class", "--Voila.port_retries=0"]
    command = [sys.executable, "-m", "workbench.cli", "app", *arguments, *options]
    (folder / "temporary").mkdir(exist_ok=True)
    with serving(command, f"{address}/login", cwd=folder, env=os.environ | {"TMPDIR": str(folder / "temporary")}):
        yield address


def test_two_visitors_and_a_whole_study(browser, tmp_path):
    frame = wb.datasets.bfi().source[ITEMS].head(900)
    wb.datasets.phq9().frame.head(300).to_csv(tmp_path / "class.csv", index=False)
    messy = frame.fillna(-99).assign(Gender="f", ResponseId=[f"R_{at:05}" for at in range(900)])
    messy.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    (tmp_path / "broken.xlsx").write_bytes(b"not a workbook")
    (tmp_path / "private.png").write_bytes(b"private")
    with app(tmp_path, "class.csv") as address, Tab(browser, width=1024) as one, Tab(browser, width=1024) as two:
        assert "/login" in two.context.request.get(address).url
        for tab in (one, two):
            tab.page.goto(f"{address}/?token=for-the-class")
        first, second = Hands(one), Hands(two)
        for visitor in (first, second):
            visitor.see("class.csv: 300 rows")

        a_messy_upload_after_an_error(first, tmp_path)
        saved = the_five_steps(first, wb.Sample(frame))

        second.click("Other data…", "Save, open and report")
        second.see("Closing or reloading this page")
        expect(second.root).to_contain_text("150 rows sealed")
        expect(second.root).not_to_contain_text("mine.csv")
        expect(second.root.locator(".wb-path")).to_have_count(0)
        for name in ("private.png", "class.csv", "workbench.ipynb"):
            assert two.context.request.get(f"{address}/voila/files/{name}").status in (403, 404)

        with two.page.expect_event("dialog") as question:
            two.page.evaluate("void setTimeout(() => location.reload())")
        question.value.dismiss()  # the visitor stays, and so must the kernel

        second.upload(saved, "Open a saved study…")
        second.click("Open it")
        second.see("Confirmatory test on 450 rows")

        assert list(tmp_path.glob("temporary/*/mine.csv"))
        one.page.on("dialog", lambda question: question.accept())
        one.page.goto("about:blank")
        two.wait_for(lambda: not list(tmp_path.glob("temporary/*/mine.csv")), "The upload outlasted the visit")


def a_messy_upload_after_an_error(hands, folder):
    hands.click("Other data…")
    hands.upload(folder / "broken.xlsx")
    expect(hands.root.get_by_role("alert")).to_contain_text("Could not read 'broken.xlsx'")
    hands.see("class.csv: 300 rows")
    hands.upload(folder / "mine.csv")
    hands.see("mean that there is no answer?")
    hands.tab.screenshot("app-question")
    hands.click("Yes, in every column")
    hands.see("mine.csv: 900 rows, and 6 items")
    hands.click("Items and communities", "From the items' names")
    hands.see("in 2 communities")


def the_five_steps(hands, clean):
    hands.click("Next: Explore")
    hands.tab.network()
    hands.click("Next: Bridges")
    hands.see("The bridges of")
    hands.click("Next: Hypotheses")
    hands.see("Click an edge in the network")
    hands.order(("A2", "A3"), ("A5", "E4"))
    hands.click("Register")
    hands.confirm()
    hands.see(wb.confirm(wb.split(clean)[1], "A2--A3 > A5--E4 > 0").verdict.text)
    hands.tab.screenshot("app-confirmed", hands.root)
    hands.click("Next: Prediction error")
    expect(hands.root.locator("[data-step=error]")).to_contain_text("methods", timeout=90_000)
    hands.click("Save, open and report")
    assert "A5--E4" in hands.download("Preregistration").read_text(encoding="utf-8")
    assert "mine.csv" in hands.download("Report").read_text(encoding="utf-8")
    return hands.download("Study")
