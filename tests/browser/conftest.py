import os

import pytest

from tests.browser.driver import Server, Tab, browser_path, chromium


@pytest.fixture(scope="session")
def browser():
    if not browser_path():
        (pytest.fail if os.environ.get("GAUSSLAB_REQUIRE_BROWSER") else pytest.skip)("no Chromium or Chrome on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running
        assert "Traceback" not in running.output(), running.output()


@pytest.fixture
def new_tab(browser, server):
    """Each tab is another browser, with nothing stored. None may meet a script error or leave the host."""
    tabs = []

    def make(url=server.url, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield make
    for tab in tabs:
        assert not tab.page.get_by_test_id("stException").count()
        tab.close()
        assert not tab.errors


@pytest.fixture
def tab(new_tab):
    return new_tab()
