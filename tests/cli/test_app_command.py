import argparse
import signal

import pytest
from voila.app import Voila

import workbench as wb
from workbench.cli import app, main


def configured(tmp_path, *words):
    parser = argparse.ArgumentParser()
    app.add_parser(parser.add_subparsers())
    (notebook := tmp_path / "page.ipynb").touch()
    voila = Voila()
    handler = signal.getsignal(signal.SIGTERM)
    app.configure(voila, parser.parse_args(["app", *words]), notebook)
    signal.signal(signal.SIGTERM, handler)
    return voila


def test_by_default_it_is_local_and_has_a_token(tmp_path):
    voila = configured(tmp_path)
    assert (voila.ip, voila.auto_token, voila.token) == ("127.0.0.1", True, None)


@pytest.mark.parametrize("token", ["", "1234", "None", "two words"])
def test_a_token_is_taken_as_typed(tmp_path, token):
    assert configured(tmp_path, f"--token={token}").token == token


def test_a_file_name_stays_text_in_the_page(tmp_path):
    path = tmp_path / "it's {a} file).csv"
    wb.datasets.phq9().frame.head(100).to_csv(path, index=False)
    *imports, page = app.page_code(path, practice=True).splitlines()
    exec("\n".join(imports), names := {})
    (bench,) = eval(page, names).children
    assert bench.panel("data").result.n_exploration == 50
    assert bench.study.practice
    assert bench.panel("data").source.path_field is None
    assert str(tmp_path) not in bench.code


def test_a_file_that_no_visitor_could_use_is_refused_at_the_start(tmp_path, capsys):
    (tmp_path / "study.nc").write_text("not a study", encoding="utf-8")
    for name in ("absent.csv", "study.nc"):
        assert main(["app", str(tmp_path / name)]) == 1
        assert name in capsys.readouterr().err
