import base64
import html
import re
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

import workbench as wb
from tests.study.data import HYPOTHESIS, ITEMS, OTHER, looked, rows, run, same_numbers, sample


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.addresses, self.text = source, set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    @property
    def script(self):
        return html.unescape(re.search(r'<pre id="script"><code>(.*?)</code>', self.source, re.DOTALL)[1])


def page(path):
    source = path.read_text(encoding="utf-8")
    return Page(MarkdownIt().enable("table").render(source) if path.suffix == ".md" else source)


@pytest.fixture
def no_figures(monkeypatch):
    from workbench.study.document import Picture

    monkeypatch.setattr(Picture, "source", "data:,")


def test_a_whole_report_and_its_script(tmp_path, capsys):
    study = wb.Study(wb.datasets.phq9(), 0.2, seed=1)
    study.bridges()
    study.stability(20, subsamples=5)
    study.cross_validate([wb.NHST(), wb.Full()], wb.KFold(3))
    study.register(HYPOTHESIS, link="https://osf.io/abcde")
    result = study.confirm()
    report = page(study.report(tmp_path / "report.html"))
    assert len(report.addresses) == 7
    assert all(address.startswith("data:image/svg+xml") for address in report.addresses)
    for expected in [
        result.verdict.text,
        f"{study.latest.bridges.to_frame()['strength'][0]:.2f}",
        "seed 1",
        "3-fold cross-validation",
        "5 subsamples at each size",
        "before the confirmation sample was opened",
        "were missing",
        "Jones, P. J.",
        "numpy",
        "Look 1",
    ]:
        assert expected in report.text
    assert "post hoc" not in report.text
    assert "practice" not in report.text.lower()
    names = run(report.script)
    for name, made in (study.latest.present() | {"sensitivity": result.sensitivity()}).items():
        assert same_numbers(names[name], made)
    assert "Confirmation, n = " in capsys.readouterr().out


def test_a_report_owns_up_to_every_look_and_split(tmp_path, no_figures):
    study = looked(wb.Study(wb.datasets.phq9(), seed=1))
    first = study.confirm()
    study.use(seed=2)
    study.register(OTHER)
    study.confirm()
    report = page(study.report(tmp_path / "report.html"))
    for expected in ["The test in this report is post hoc", "2 splits were tried", "2 times in all", HYPOTHESIS]:
        assert expected in report.text
    assert "before the confirmation sample was opened" not in report.text
    assert same_numbers(run(report.script)["look_1"], first)
    assert "registration is post hoc" in page(study.preregistration(tmp_path / "p.md")).text


def test_a_report_on_an_exploration_leaves_the_seal_whole(tmp_path, no_figures):
    table = rows()
    table.iloc[:30, 0] = float("nan")
    study = wb.Study(sample(table, missing="drop"), path=tmp_path / "s.nc")
    network = study.explore(wb.Full())
    report = page(study.report(tmp_path / "report.html"))
    assert "1,200 cases, of which we excluded 30 with missing answers" in report.text
    assert "has not been opened" in report.text
    assert study.already_seen == 0
    assert same_numbers(run(report.script)["network"], network)


@pytest.mark.parametrize("ending", [".html", ".md"])
def test_the_preregistration_has_all_that_was_fixed(tmp_path, ending):
    study = wb.Study(sample(), seed=5, practice=True)
    study.explore(wb.NHST())
    with pytest.raises(wb.WorkbenchError, match="register"):
        study.preregistration(tmp_path / f"p{ending}")
    registration = study.register(HYPOTHESIS, 0.3, n=400, link="https://osf.io/abcde")
    planned = study.plan(trials=40)
    document = page(study.preregistration(tmp_path / f"p{ending}"))
    for expected in [
        "practice study",
        "seed 5",
        registration.time,
        registration.exploration_fingerprint,
        registration.confirmation_fingerprint,
        "NHST(alpha=0.1",
        HYPOTHESIS,
        registration.parsed[0].sentence,
        "prior SD of 0.3",
        "above 3 to 1",
        "From 40 simulated",
        f"{float(planned.ds['decisive'].sel(n=400)):.0%}",
    ]:
        assert expected in document.text
    assert document.addresses == ["https://osf.io/abcde"]


def test_documents_for_a_study_with_no_data(tmp_path):
    study = wb.Study()
    study.register("A--B > 0", n=300)
    assert "assumed edges" in page(study.preregistration(tmp_path / "p.html")).text
    study.plan(assume={"A--B": 0.2}, trials=20)
    assert "the assumption that A--B = 0.2" in page(study.preregistration(tmp_path / "p.html")).text
    assert same_numbers(run(page(study.report(tmp_path / "r.html")).script)["plan"], study.latest.plan)


def test_hostile_looking_names_stay_text(tmp_path):
    names = ["<script>alert(1)</script>", r"$\frac{1}$", "=1+1", "{{ 7*7 }}", "a'); raise(\"", "[x](y)|*z*", "é_&amp;_"]
    table = rows()[ITEMS[:7]].set_axis(names, axis="columns")
    table.to_csv(tmp_path / "it's.csv", index=False)
    communities = {"<img src=x>": names[:3], "$^$": names[3:]}
    data = wb.read(tmp_path / "it's.csv", items=names, communities=communities, labels={names[2]: "</td><iframe>"})
    study = wb.Study(data)
    study.bridges()
    chains = " > ".join(f"`{a}`--`{b}`" for a, b in pairwise(names))
    study.register({"<u>$_$</u>": chains}, link="javascript:alert(1)")
    study.plan(trials=10)
    study.confirm()
    documents = [study.report(tmp_path / "r.html"), *(study.preregistration(tmp_path / p) for p in ("p.html", "p.md"))]
    for document in map(page, documents):
        assert not document.tags & {"script", "iframe", "u", "a", "em"}
        assert all(name in document.text for name in [*names, "<u>$_$</u>"])
        for address in document.addresses:
            assert b"<script" not in base64.b64decode(address.removeprefix("data:image/svg+xml;base64,"))
    assert same_numbers(run(page(documents[0]).script)["confirmation"], study.confirm())


def test_a_document_never_replaces_another_kind_of_file(tmp_path):
    study = wb.Study()
    for path, message in [(tmp_path / "study.nc", r"end in \.html"), (tmp_path / "no" / "r.html", "no folder")]:
        with pytest.raises(wb.WorkbenchError, match=message):
            study.report(path)


def test_the_methods_own_up_to_filters_detected_communities_and_a_late_link(tmp_path, no_figures):
    rows().assign(finished=[0] * 200 + [1] * 1000).to_csv(tmp_path / "data.csv", index=False)
    data = wb.read(tmp_path / "data.csv", items="PHQ*", where={"finished": 1}, missing_codes={"PHQ*": [7, 9.0]})
    first = wb.Study(data, path=tmp_path / "s.nc")
    first.use(communities=wb.detect_communities(first.explore()))
    study = wb.Study(data, path=tmp_path / "s.nc")
    study.use(correlation="spearman")
    looked(study).register(HYPOTHESIS, link="https://osf.io/abcde")
    bridges = study.bridges()
    report = page(study.report(tmp_path / "report.html"))
    methods = report.text.partition("Results")[0]
    for expected in [
        "1,200 cases, of which we excluded 200 where 'finished' is not 1",
        "communities were detected in the data",
        "coded 7 or 9 in PHQ*",
        "added after the test",
    ]:
        assert expected in methods
    assert "Blondel, V. D." in report.text
    assert f"PHQ1--PHQ2 ({float(study.confirm().ds['partial'][0]):.2f}, 95% interval" in report.text
    for code in (report.script, study.code("bridges")):
        assert same_numbers(run(code)["bridges"], bridges)


def test_a_report_leaves_the_drawing_of_letters_to_the_browser(tmp_path):
    study = wb.Study(rows()[ITEMS[:3]].set_axis(list("眠食悲"), axis="columns"))
    study.explore(wb.Full())
    [address] = page(study.report(tmp_path / "report.html")).addresses
    assert "眠</text>" in base64.b64decode(address.partition(",")[2]).decode()


def test_a_report_has_whole_tables_and_no_advice_for_a_notebook(tmp_path, no_figures):
    table = wb.datasets.bfi().source.dropna().head(1200).assign(site=list("abcdef") * 200)
    items = [column for column in table if column[0] in "ACE"][:14]
    study = wb.Study(wb.Sample(table[[*items, "age", "site"]], communities="names"))
    edges = study.explore().to_frame().query("status == 'present'")
    study.bridges()
    study.centrality()
    study.stability(20, subsamples=0)
    comparison = study.compare("site", permutations=0)
    report = page(study.report(tmp_path / "report.html"))
    assert not re.search(r"\.\w+\(|items=", report.text.partition("\nLog\n")[0])
    assert all(report.source.count(f"<th>{item}</th>") == 3 for item in items)
    assert all(f"<th>{edge}</th>" in report.source for edge in edges["node"] + "--" + edges["other"])
    assert all(f"<th>{pair}</th>" in report.source for pair in comparison.overall().index)
    different = comparison.to_frame().query("status == 'different'")
    assert len(different) > 5
    assert all(f"{row.node}--{row.other}, {row.first} - {row.second}" in report.text for row in different.itertuples())
    assert "was not assessed" not in report.text
    assert "The other 2 are in .to_frame()" in repr(study.latest.bridges)


def test_a_report_describes_data_that_came_after_the_registration(tmp_path, no_figures):
    study = wb.Study(path=tmp_path / "s.nc")
    study.register(HYPOTHESIS)
    result = study.confirm(sample(correlation="spearman", covariates="age"))
    report = page(wb.load(tmp_path / "s.nc").report(tmp_path / "report.html"))
    methods = report.text.partition("Results")[0]
    for expected in ["9 items", "n = 1,200", "Spearman correlations, controlling for age", "no missing answers"]:
        assert expected in methods
    assert result.ds.attrs["fingerprint"] in report.text
    assert same_numbers(run(report.script)["confirmation"], result)


def test_the_methods_give_the_items_and_options_that_the_test_used(tmp_path, no_figures):
    study = wb.Study(sample(missing="drop", covariates="age"))
    study.register(HYPOTHESIS)
    study.use(items=ITEMS[:6], communities=None, covariates=None, missing="use")
    study.confirm()
    methods = page(study.report(tmp_path / "report.html")).text.partition("Results")[0]
    for expected in ["6 items", f"the 9 registered items ({', '.join(ITEMS)})", "controlling for age", "cases only"]:
        assert expected in methods
