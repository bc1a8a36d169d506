import importlib.util

import numba
import pytest

LOOP = "from workbench.stats.compiled import compiled\n\n@compiled\ndef double(x):\n    return 2 * x\n"


@pytest.mark.parametrize("user_folder", [True, False])
def test_a_loop_compiles_where_its_folder_cannot_be_written(tmp_path, monkeypatch, user_folder):
    # A file in a folder's place stops even the administrator, whom permissions would not.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    home = tmp_path / "home" if user_folder else blocked
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "loop.py").write_text(LOOP, encoding="utf-8")
    spec = importlib.util.spec_from_file_location("workbench.stats.compiled", tmp_path / "loop.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert module.double(21) == 42
    assert str(tmp_path / "__pycache__") != module.double.stats.cache_path
    assert module.double.stats.cache_path or not user_folder
