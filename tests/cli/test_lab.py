import json
import os
import sys
import urllib.request

import pytest

from tests.browser.harness import free_port, serving
from workbench.cli import main
from workbench.cli.lab import FIRST_TUTORIAL, copy_notebooks


def test_copying_restores_what_is_missing_and_keeps_edits(tmp_path):
    copy_notebooks(tmp_path)
    first, other = sorted(tmp_path.glob("tutorials/*.ipynb"))[:2]
    first.write_text("my work", encoding="utf-8")
    other.unlink()
    copy_notebooks(tmp_path)
    assert first.read_text(encoding="utf-8") == "my work"
    assert other.exists()


def test_the_bare_command_opens_the_first_tutorial_and_passes_options_on(tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "workbench.cli", "--no-browser", "--ip=127.0.0.1", "--port", str(port)]
    command += ["--IdentityProvider.token=secret", "--LabApp.extension_manager=readonly"]
    environment = os.environ | {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "RUNTIME")}
    server = f"http://127.0.0.1:{port}"
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with serving(command, f"{server}/api/status?token=secret", cwd=tmp_path, env=environment):
        with browser.open(f"{server}/?token=secret") as page:
            assert f"/lab/tree/{FIRST_TUTORIAL}" in page.url
        with browser.open(f"{server}/api/contents/{FIRST_TUTORIAL}?token=secret") as contents:
            assert "wb.datasets.bfi()" in str(json.load(contents)["content"]["cells"])
    assert (tmp_path / "workbench-notebooks" / FIRST_TUTORIAL).is_file()


@pytest.mark.parametrize("words", [["analise"], ["analyse", "--colour"]])
def test_an_unknown_command_or_option_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert words[-1] in capsys.readouterr().err
