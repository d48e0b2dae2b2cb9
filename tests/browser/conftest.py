import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from scripts.driver import Widget
from scripts.hosts import CHROMIUM_FLAGS, find_chromium
from scripts.serve import serve_page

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
    """As large as JupyterLab's output area in a window of 1366 x 680 with the file browser open."""
    page = browser.new_page(viewport={"width": 940, "height": 680})
    yield page
    page.close()


@pytest.fixture
def show(page):
    """Puts a labeler on the page, with no Jupyter. An uncaught error in the page fails the test."""
    errors = []
    page.on("pageerror", errors.append)
    with ExitStack() as servers:

        def show(labeler, plots=False):
            page.goto(servers.enter_context(serve_page(labeler, plots)))
            return Widget(page)

        yield show
        assert errors == []
