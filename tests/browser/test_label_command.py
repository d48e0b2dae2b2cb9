"""`vswidget label`, from a file as people save it to the exported one."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from scripts.driver import Widget

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


@contextmanager
def running(program):
    """Yields the owner's link and the two guests'."""
    options = ["label", "stock.csv", "--people", "first,second", "--who", "owner", "--no-browser"]
    with subprocess.Popen([*program, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield [re.search(r"http\S+", server.stdout.readline())[0] for _ in range(3)]
        finally:
            server.send_signal(signal.SIGKILL)


def label_together(browser, shop, program):
    shop.to_csv("stock.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    pages = [browser.new_page(), browser.new_page(), browser.new_page(**PHONE)]

    def answer(widget):
        widget.click("Yes" if shop.price[widget.position] < 40 else "No")

    with running(program) as links:
        for page, link in zip(pages, links, strict=True):
            page.route("**/plotly.js*", lambda route: route.abort())
            page.goto(link)
        owner, first, second = widgets = [Widget(page) for page in pages]
        assert len({widget.position for widget in widgets}) == 3
        expect(first.root.get_by_role("tab")).to_have_text(["Label", "History", "Find"])
        expect(second.button("No")).to_be_in_viewport(ratio=1)
        for widget in widgets * 2:
            answer(widget)
    expect(first.root.get_by_role("alert")).to_contain_text("cannot be reached")

    with running(program) as again:
        assert again == links
        for widget in widgets:
            widget.expect_answers(6)
            expect(widget.root.get_by_role("alert")).to_have_count(0)
        first.click("Undo")
        answer(second)
        owner.tab("Results")
        owner.tab("Files")
        owner.button("Save the table").click()
        expect(owner.root).to_contain_text("Wrote labeled.csv")
    for page in pages:
        page.close()

    labeled = pd.read_csv("labeled.csv", sep=";", decimal=",")
    assert labeled[list(shop)].equals(shop)
    assert labeled.answered_by.value_counts().to_dict() == {"second": 3, "owner": 2, "first": 1}
    assert (labeled.match == (shop.price < 40))[labeled.labeled_by == "user"].all()


def test_an_owner_and_two_guests_label_a_file_across_a_restart(browser, shop):
    label_together(browser, shop, [sys.executable, "-m", "vswidget"])


@pytest.mark.slow
def test_so_does_the_package_when_it_is_installed_elsewhere(browser, shop, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    uv, checkout = Path(sys.executable).with_name("uv"), Path(__file__).parents[2]
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, "elsewhere"], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", "elsewhere", checkout], check=True)
    label_together(browser, shop, [os.fspath(tmp_path / "elsewhere/bin/vswidget")])
