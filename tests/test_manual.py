"""The manual and the notebooks keep up with the package."""

import inspect
import json
import re
from functools import reduce
from pathlib import Path

import pytest

import workbench as wb
from workbench.resources import NOTEBOOKS

DOCS = Path(__file__).parents[1] / "docs"
README = DOCS.parent / "README.md"
ALL_NOTEBOOKS = sorted(NOTEBOOKS.glob("*/*.ipynb"))


def public_names():
    yield from wb.__all__
    for package in ("experiments", "labs"):
        yield from (f"{package}.{name}" for name in getattr(wb, package).__all__)
    for name, function in inspect.getmembers(wb.datasets, inspect.isfunction):
        if inspect.signature(function).return_annotation is wb.Sample and not name.startswith("_"):
            yield f"datasets.{name}"


def test_the_api_page_names_every_public_name():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    assert [name for name in public_names() if not re.search(rf"\bwb\.{re.escape(name)}\b", page)] == []


def test_the_api_page_names_only_what_exists():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    for name, arguments in re.findall(r"`wb\.([\w.]+)(?:\(([^`]*)\))?`", page):
        found = reduce(getattr, name.split("."), wb)
        for argument in re.findall(r"(\w+)=", arguments):
            assert argument in inspect.signature(found).parameters, (name, argument)


def test_links_lead_somewhere():
    for page in [README, *DOCS.glob("*.md")]:
        for target, heading in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
            found = page.parent / target if target else page
            assert found.exists(), (page.name, target)
            if heading:
                titles = re.findall(r"(?m)^#+ (.+)", found.read_text(encoding="utf-8").lower())
                assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles], page.name


def test_the_workflow_in_the_readme_runs(tmp_path, monkeypatch):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", README.read_text(encoding="utf-8"))
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "A5--E4 &gt; A3--E3 &gt; 0" in Path("report.html").read_text(encoding="utf-8")


def test_the_calls_for_users_of_r_run(tmp_path, monkeypatch):
    tables = (DOCS / "from-r.md").read_text(encoding="utf-8").partition("## Data")[2].partition("## Not here")[0]
    calls = re.findall(r"(?m)\| `([^`]+)` \|$", tables)
    assert len(calls) == tables.count("\n|") - 2 * tables.count("|---|---|")

    frame = wb.datasets.bfi().source.head(300).dropna()
    data = wb.Sample(frame, ["A1", "A2", "A3", "E1", "E2"], "names")
    network, (men, women) = wb.explore(data), data.groups("gender").values()
    names = {"wb": wb, "data": data, "network": network, "men": men, "women": women}
    names["stability"] = wb.stability(network, 50, subsamples=5)
    monkeypatch.chdir(tmp_path)
    data.frame.to_csv("survey.csv", index=False)
    for call in calls:
        assert eval(call, names) is not None, call


@pytest.mark.parametrize("path", ALL_NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_small_executed_and_compared(path):
    text = path.read_text(encoding="utf-8")
    notebook = json.loads(text)
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert len(text) < 400_000
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    assert "# NBVAL_CHECK_OUTPUT" in text
    assert "image/png" in text
    assert not re.search(r'widget-(view|state)|"stderr"|/tmp/| at 0x|\d\d:\d\d:\d\d UTC', text)
    for link in re.findall(r"\]\(([\w-]+\.ipynb)\)", text):
        assert (path.parent / link).is_file()
