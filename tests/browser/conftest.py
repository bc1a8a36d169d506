"""One Jupyter server and one Chromium serve every journey."""

import pytest

from tests.browser.harness import Tab, chromium, jupyter


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with jupyter() as server:
        yield server


@pytest.fixture
def tab(browser, server):
    """A window as narrow as the panels promise to serve."""
    with Tab(browser, server, width=1024) as tab:
        yield tab
