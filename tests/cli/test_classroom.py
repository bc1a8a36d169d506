"""``workbench labs`` and ``workbench check``."""

import nbformat

from workbench.cli import check, main


def test_students_copies_hold_no_solution_note_or_output(tmp_path):
    assert main(["labs", str(tmp_path / "week 1")]) == 0
    paths = list((tmp_path / "week 1").iterdir())
    assert len(paths) == 4
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        text = "\n".join(cell.source for cell in notebook.cells)
        assert "my_seed = ..." in text
        assert text.count("*By mouse:*") == text.count("*By typing:*") > 0
        assert not any(word in text for word in ("# solution", "Notes for the teacher", "NBVAL", "wb.labs.pool"))
        assert not any(cell.get("outputs") for cell in notebook.cells)


def test_a_students_work_is_never_replaced(tmp_path, capsys):
    main(["labs", str(tmp_path)])
    work = min(tmp_path.iterdir())
    work.write_text("my answers", encoding="utf-8")
    assert main(["labs", str(tmp_path)]) == 0
    assert work.read_text(encoding="utf-8") == "my answers"
    assert "already" in capsys.readouterr().out


def test_the_teachers_copies_have_names_of_their_own(tmp_path):
    main(["labs", str(tmp_path), "--solutions"])
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.glob("*-solutions.ipynb")]
    assert len(texts) == 4
    assert all("# solution" in text and "Common mistakes" in text for text in texts)


def test_check_passes_and_leaves_nothing_behind(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("\nok ") == 6
    assert printed.endswith("You are ready.\n")
    assert not list(tmp_path.iterdir())


def test_check_names_a_failure_with_its_remedy_and_goes_on(monkeypatch, capsys):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    monkeypatch.setattr(check, "_CHECKS", [check._CHECKS[3], check._CHECKS[5]])
    assert main(["check"]) == 1
    printed = capsys.readouterr().out
    assert "FAILED  The panels are installed" in printed
    assert "lacks the extension anywidget" in printed
    assert "Install again" in printed
    assert "ok      Your work can be saved" in printed
