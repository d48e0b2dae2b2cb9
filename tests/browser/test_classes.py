"""Sorting rows into classes in the page."""

import time
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from rating import Rating

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import Notebook, serve
from vswidget.hosts import site
from vswidget.tasks import TASKS

TUTORIAL = Path(__file__).parents[2] / "notebooks" / "several-classes.ipynb"
TRUTH = pd.Series(np.array(["low", "middle", "high"])[np.arange(300) % 3])
TABLE = pd.DataFrame({"size": np.arange(300) % 3 * 10 + np.random.default_rng(0).random(300)})


def said(session):
    return session.labels["label"].astype(object).fillna("?").tolist()


def test_classes_are_named_chosen_and_ruled_out_by_key(show):
    session = vs.Session(TABLE, classes=[])
    widget = show(session)
    widget.press("n", *"<b>s", "Enter")
    widget.press("n", *"us", "Enter")
    widget.press("1")
    expect(widget.part("option").first).to_contain_text("<b>s")
    chances = session.ask().guesses
    guess = max(chances, key=chances.get)
    expect(widget.part("marked")).to_contain_text(guess)
    widget.press("Enter")
    position = widget.position
    widget.press("Shift+Digit2", "-")
    assert said(session) == ["<b>s", "us", "<b>s", guess, "?"]
    assert session.predict_proba().loc[position, "us"] == 0


def test_typing_narrows_many_classes_and_never_makes_one(page, show):
    session = vs.Session(TABLE, classes=["lower", "low", "high", "under sea", *(f"kind_{n}" for n in range(73))])
    session.import_labels(TRUTH[TRUTH != "middle"][:10].replace("low", "lower"))
    widget = show(session)
    expect(widget.part("body")).to_be_in_viewport(ratio=1)
    expect(widget.part("option").nth(9)).to_be_in_viewport(ratio=1)
    widget.press(*"su", "Backspace", *"ea", "Enter")
    widget.press(*"low", "Enter")
    page.keyboard.type("nosuch")
    page.keyboard.press("Enter")
    expect(widget.part("options")).to_contain_text("Nothing is called “nosuch”")
    widget.press("ArrowRight")
    assert (said(session)[10:], len(session.classes)) == (["under sea", "low"], 77)


def test_letters_typed_while_the_kernel_is_busy_are_kept(page, show, monkeypatch):
    session, respond = vs.Session(TABLE, classes=[f"kind {name}" for name in "abcdefghijk"]), site.respond
    monkeypatch.setattr(
        site, "respond", lambda seat, it: time.sleep(0.4 * (it["kind"] == "answer")) or respond(seat, it)
    )
    widget = show(session)
    widget.press(*"kind c", "Enter", *"kind d")
    widget.press("Enter")
    assert said(session) == ["kind c", "kind d"]


def test_of_a_page_of_sure_rows_only_those_in_view_are_saved(page, show):
    session = vs.Session(TABLE, classes=["low", "middle", "high"])
    session.import_labels(TRUTH[:45])
    page.set_viewport_size({"width": 940, "height": 330})
    widget = show(session)
    widget.root.press(".")
    rows = widget.part("review").locator("tbody tr")
    expect(rows).to_have_count(10)
    expect(rows.last).not_to_be_in_viewport()
    page.keyboard.press("1")
    session._for("second").answer(299, "high")
    widget.expect_answers(46)
    with widget.acting():
        widget.part("review").locator(".vsw-primary").click()
    first, *others = said(session)[46:]
    assert (first, set(others), 1 < len(others) < 9) == ("?", {"low"}, True)


def test_a_page_of_sure_rows_that_fits_can_be_saved_at_once(show):
    session = vs.Session(TABLE, classes=["low", "middle", "high"])
    session.import_labels(TRUTH[:45])
    widget = show(session)
    widget.root.press(".")
    widget.click("Label 10 rows")
    assert len(session.labels) == 55


@pytest.mark.slow
def test_the_tutorial_sorts_the_cars_in_jupyterlab_and_survives_a_restart(page, tmp_path):
    cells = [cell.source for cell in nbformat.read(TUTORIAL, 4).cells if cell.cell_type == "code"]
    cars, names = vs.datasets.cars(), []
    kinds = pd.cut(cars.city_mpg, [0, 17, 27, 99], labels=["thirsty", "everyday", "thrifty"])
    page.set_viewport_size({"width": 1366, "height": 680})
    with serve("lab", tmp_path) as address:
        notebook = Notebook(page, address, tmp_path, "tutorial.ipynb", cells[:1])
        notebook.run()
        widget = Widget(page)
        for _ in range(16):
            if (kind := kinds[widget.position]) in names:
                widget.press(str(names.index(kind) + 1))
            else:
                names.append(kind)
                widget.press("n", *kind, "Enter")
        widget.wait_for_plots()
        before = widget.position, widget.part("options").inner_text()

        notebook.evaluate("await panel.sessionContext.restartKernel()")
        notebook.wait_for_kernel()
        notebook.run()
        expect(page.locator(".vsw-root")).to_contain_text("Resumed", timeout=90_000)
        widget.expect_answers(16)
        assert (widget.position, widget.part("options").inner_text()) == before
    session = vs.Session(cars, classes=[], path=next(tmp_path.glob("vswidget-labels/*.jsonl")))
    assert session.classes == names
    assert (session.predict().astype(str) == kinds.astype(str)).mean() > 0.8


def test_a_task_that_the_page_has_never_heard_of_is_labeled_in_it(show):
    TASKS.append(Rating())
    try:
        widget = show(session := vs.Session(TABLE, goal="rate", path="auto"))
        expect(widget.part("heading")).to_contain_text("How good is this row?")
        widget.press("3")
        widget.press("1")
        assert vs.read_labels(session.path).label.tolist() == [3, 1]
    finally:
        TASKS.pop()
