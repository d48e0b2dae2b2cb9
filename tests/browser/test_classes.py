"""Sorting rows into classes in the page."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import Notebook, serve

TUTORIAL = Path(__file__).parents[2] / "notebooks" / "several-classes.ipynb"
TRUTH = pd.Series(np.array(["low", "middle", "high"])[np.arange(300) % 3])
TABLE = pd.DataFrame({"size": np.arange(300) % 3 * 10 + np.random.default_rng(0).random(300)})


def said(labeler):
    return labeler.session.labels["label"].astype(object).fillna("?").tolist()


def test_classes_are_named_chosen_and_ruled_out_by_key(show):
    labeler = vs.label(TABLE, classes=[])
    widget = show(labeler)
    widget.press("n", *"<b>s", "Enter")
    widget.press("n", *"us", "Enter")
    widget.press("1")
    expect(widget.part("class").first).to_contain_text("<b>s")
    chances = labeler.session.ask().guesses
    guess = max(chances, key=chances.get)
    expect(widget.root.locator(".vsw-class[aria-current=true]")).to_contain_text(guess)
    widget.press("Enter")
    position = widget.position
    widget.press("Shift+Digit2", "-")
    assert said(labeler) == ["<b>s", "us", "<b>s", guess, "?"]
    assert labeler.session.predict_proba().loc[position, "us"] == 0


def test_typing_filters_many_classes_and_the_row_stays_in_view(page, show):
    labeler = vs.label(TABLE, classes=["low", "high", "under sea", *(f"kind_{number}" for number in range(74))])
    labeler.session.import_labels(TRUTH[TRUTH != "middle"][:10])
    widget = show(labeler)
    expect(widget.part("sheet")).to_be_in_viewport(ratio=1)
    expect(widget.part("class").nth(8)).to_be_in_viewport(ratio=1)
    assert sorted(widget.part("classes").locator(".vsw-class-name").all_inner_texts()[:2]) == ["high", "low"]
    widget.press(*"su", "Backspace", *"ea", "Enter")
    widget.press(*"Sold", "Enter")
    widget.press("ArrowRight")
    widget.press("ArrowLeft")
    assert said(labeler)[10:] == ["under sea", "Sold"]


def test_of_a_page_of_sure_rows_only_those_in_view_are_saved(page, show):
    labeler = vs.label(TABLE, classes=["low", "middle", "high"])
    labeler.session.import_labels(TRUTH[:45])
    page.set_viewport_size({"width": 940, "height": 250})
    widget = show(labeler)
    widget.root.press(".")
    rows = widget.part("sure").locator("tbody tr")
    expect(rows).to_have_count(10)
    expect(rows.last).not_to_be_in_viewport()
    expect(widget.part("sure")).to_contain_text("not yet in view will not be saved")
    expect(widget.part("sure").locator(".vsw-primary")).to_be_enabled()
    in_view = sum(box["y"] + box["height"] <= 252 for box in (row.bounding_box() for row in rows.all()))
    widget.press("1", "Enter")
    assert said(labeler)[45:] == ["?", *["low"] * (in_view - 1)]

    page.set_viewport_size({"width": 940, "height": 680})
    widget.tab("Results")
    widget.part("class-line").filter(has_text="high").first.click()
    expect(widget.part("class-results").locator("tbody tr").first).to_contain_text("high")
    widget.click("Start an audit")
    expect(widget.part("sure")).to_be_hidden()
    expect(widget.part("why").first).to_contain_text("Audit")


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
        before = widget.position, widget.part("classes").inner_text()

        notebook.evaluate("await panel.sessionContext.restartKernel()")
        notebook.wait_for_kernel()
        notebook.run()
        expect(page.locator(".vsw-root")).to_contain_text("Resumed", timeout=90_000)
        widget.expect_answers(16)
        assert (widget.position, widget.part("classes").inner_text()) == before
    session = vs.Session(cars, classes=[], path=next(tmp_path.glob("vswidget-labels/*.jsonl")))
    assert session.classes == names
    assert (session.predict().astype(str) == kinds.astype(str)).mean() > 0.8
