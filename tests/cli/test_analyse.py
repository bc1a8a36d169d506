import pytest

import workbench as wb
from tests.study.data import HYPOTHESIS, ITEMS, rows, sample
from workbench.cli import main
from workbench.study.document import Picture

QUICK = ["--resamples", "0", "--folds", "0"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Picture, "source", "data:,")  # drawing is slow, and is tested with the report
    rows().to_csv("survey.csv", index=False)
    return tmp_path


def test_with_no_file_it_explores_bfi_and_keeps_the_seal(folder, capsys):
    assert main(["analyse", *QUICK]) == 0
    out = capsys.readouterr().out
    assert "Bridge indices of 25 nodes" in out
    assert "sealed" in out
    assert (folder / "workbench-report.html").is_file()


def test_a_whole_study_from_a_file(folder, capsys):
    words = ["analyse", "survey.csv", "--communities", "Somatic=PHQ3,PHQ4,PHQ5,PHQ8; Cognitive=PHQ1,PHQ2,PHQ6,PHQ7"]
    words += ["--communities", "Cognitive=PHQ9", "--items", "PHQ*", "--hypotheses", HYPOTHESIS, "--seed", "3"]
    words += ["--resamples", "10", "--folds", "2", "--study", "s.nc", "--report", "r.html"]
    assert main([*words, "--preregistration", "p.md"]) == 0
    expected = wb.confirm(wb.split(sample(), seed=3)[1], HYPOTHESIS)
    assert " ".join(repr(expected).split()) in " ".join(capsys.readouterr().out.split())
    assert "after the confirmation data were opened" not in (folder / "p.md").read_text(encoding="utf-8")
    assert "2-fold" in (folder / "r.html").read_text(encoding="utf-8")
    assert wb.load("s.nc").already_seen == 600


def test_a_refusal_names_the_option_that_settles_it_here(capsys):
    rows().assign(id=[*range(600)] * 2, wave=[1] * 600 + [2] * 600).to_csv("long.csv", index=False, sep="\t")
    assert main(["analyse", "long.csv", *QUICK]) == 1
    assert "--where" in capsys.readouterr().err
    assert main(["analyse", "long.csv", "--where", "wave=2", "--separator", "tab", *QUICK]) == 0
    assert "300 rows to explore" in capsys.readouterr().out


def test_two_matrices(capsys):
    for name, start in [("a.csv", 0), ("b.csv", 600)]:
        rows(start, start + 600)[ITEMS].corr().to_csv(name)
    words = ["a.csv", "--n", "600", "--confirmation", "b.csv", "--confirmation-n", "600", "--hypotheses", HYPOTHESIS]
    assert main(["analyse", *words, "--resamples", "0"]) == 0
    assert "Confirmation, n = 600" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        (["survey.csv", "--communities", "Somatic"], "not a community"),
        (["survey.csv", "--items", "PHQ*", "--hypotheses", "PHQ1--PHQ22 > 0"], "Did you mean"),
        (["survey.csv", "--items", "PHQ*", "--hypotheses", HYPOTHESIS, "--explore-share", "1"], "no data to test"),
        (["survey.csv", "--report", "survey.csv"], "must end in .html"),
        (["--correlation", "kendall"], "kendall"),
        (["--n", "100"], "--n"),
        (["--where", "gender=1"], "--where"),
    ],
)
def test_bad_input_gives_one_message(words, message, folder, capsys):
    assert main(["analyse", *words]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert [path.name for path in folder.iterdir()] == ["survey.csv"]
