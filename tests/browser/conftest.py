import os
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

from scripts.hosts import CHROMIUM_FLAGS, Notebook, find_chromium, serve

_NUMBERS = count()


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Needs Chromium: run `apt install chromium`, or set CHROMIUM to a Chrome-like browser's path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1400, "height": 1800})
    yield page
    page.close()


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serve("lab", folder) as address:
        yield address, folder


@pytest.fixture
def in_lab(page, lab):
    """Opens a notebook in a folder of its own, and runs its first cell."""
    address, folder = lab

    def run(*cells):
        name = f"job{next(_NUMBERS)}"
        (folder / name).mkdir()
        notebook = Notebook(page, address, folder, f"{name}/{name}.ipynb", cells)
        notebook.run()
        return notebook

    return run
