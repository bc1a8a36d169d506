"""How the notebooks run as tests."""

import shutil
from functools import partial

import pytest
from nbval import plugin

from tests.support import shared


def _kernel_in_a_copy(folders, start, name, cwd, **options):
    """Start a notebook's kernel in a copy of its folder, so that the files that it writes are not left behind."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TQDM_DISABLE", "1")  # on a busy machine, a progress bar would count as a changed output
        return start(name, cwd=shutil.copytree(cwd, folders.mktemp("notebook"), dirs_exist_ok=True), **options)


def pytest_collection_finish(session):
    plugin.RunningKernel = partial(_kernel_in_a_copy, session.config._tmp_path_factory, plugin.RunningKernel)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.path.parent.name == "papers":
        shared("data/published")  # without it they would download
