import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import CHROMIUM_FLAGS, find_chromium

NO_BROWSER = "No browser was found. Run `apt install chromium`, or set CHROMIUM to a Chrome-like browser's path."


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    return playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """As large as the widget in JupyterLab, in a window of 1366 x 680 with the file browser open."""
    page = browser.new_page(viewport={"width": 940, "height": 552})
    yield page
    page.close()


@pytest.fixture
def show(page):
    """Serves a session to the page. An uncaught error in the page fails the test."""
    errors = []
    page.on("pageerror", errors.append)
    with ExitStack() as servers:

        def show(session, plots=False, **options):
            if not plots:  # plotly.js takes a second to load
                page.route("**/plotly.js*", lambda route: route.abort())
            page.goto(servers.enter_context(vs.serve(session, **options)).url)
            return Widget(page)

        yield show
        page.goto("about:blank")
        assert errors == []
