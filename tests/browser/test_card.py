"""The Label tab, for yes or no."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import vswidget as vs

QUESTIONS = {"Thrifty?": ["city_mpg", "hwy_mpg"], "A body I like?": ["class"]}
SIX = {
    "Is it thrifty enough in town and on the open road?": ["city_mpg", "hwy_mpg"],
    "A body I like?": ["class"],
    "Enough power?": ["engine_litres", "cylinders"],
    "Gearbox OK?": ["transmission", "gears"],
    "Drive?": ["drive"],
    "Fuel?": ["fuel"],
}
CUT_OFF = """root => [...root.querySelectorAll("*")].filter((it) => it.checkVisibility() && !it.closest("svg")
    && getComputedStyle(it).overflowX === "hidden" && it.scrollWidth > it.clientWidth + 1).map((it) => it.innerText)"""


def test_labeling_by_mouse_and_keyboard(page, show):
    widget = show(session := vs.Session(vs.datasets.cars(), QUESTIONS, show=["make", "model"], path="auto"))
    first = widget.position
    widget.toggle("Thrifty?", "Yes").click()
    widget.toggle("A body I like?", "No").click()
    expect(widget.part("outcome")).to_contain_text("not a match")
    widget.click("Submit")

    second = widget.position
    widget.press("y")
    third = widget.position
    for key in "nsuu":
        widget.press(key)
    assert widget.position == third
    widget.press("Shift+Digit1", "Shift+Digit2", "2", "Enter")
    assert vs.read_labels(session.path).astype(object).fillna("?").T.to_dict("list") == {
        first: [True, False, False],
        second: [True, True, True],
        third: ["?", True, "?"],
    }

    seen = widget.position
    widget.look()
    page.evaluate("{ const now = performance.now(); performance.now = () => now }")  # however busy the machine is
    widget.press("y")
    page.keyboard.press("y")  # too soon to have been meant for the new row
    page.evaluate("delete performance.now")
    with widget.acting():
        widget.button("Skip").dblclick(delay=120)
    widget.look()
    assert (session.labels.index[3:].tolist(), len(session._job.training.skipped)) == ([seen], 1)


def test_cells_are_pointed_at_by_mouse_and_keyboard_and_come_back_with_an_undo(show, shop):
    widget = show(session := vs.Session(shop))
    widget.cell("colour").click()
    expect(widget.part("outcome")).to_contain_text("Because of colour")
    widget.click("No")
    widget.press("p", "Shift+E", "n")
    assert session.questions == {"colour OK?": ["colour"], "price with weight OK?": ["price", "weight"]}
    expect(widget.part("toggle")).to_have_count(2)

    position = widget.position
    widget.press("ArrowRight", "Space", "ArrowRight", "Space", "t", "n")
    widget.press("u")
    expect(widget.root.locator(".vsw-cell[aria-pressed=true]")).to_have_count(2)
    widget.press("n")
    widget.tab("History")
    widget.click(f"row {position}")
    expect(widget.cell("weight")).to_have_attribute("aria-pressed", "true")
    widget.press("y")
    assert session._job.own_answer(position).because == ()


def test_a_suggested_question_is_accepted_with_a_key(show, shop):
    session = vs.Session(shop)
    session.import_labels((shop.weight > 5).head(30))
    widget = show(session)
    expect(widget.part("outcome")).to_contain_text("weight seems to matter")
    widget.press("+")
    expect(widget.part("wording")).to_have_text("weight OK?")


def test_starting_over_asks_first_and_is_taken_back(page, show, shop):
    vs.Session(shop, ["price"], path="auto").answer(0, True)
    widget = show(session := vs.Session(shop, path="auto"))
    widget.button("Start over").dblclick()
    expect(widget.button("Cancel")).to_be_visible()
    assert len(session.labels) == 1
    widget.click("Start over")
    widget.expect_answers(0)
    widget.click("Bring the answers back")
    widget.expect_answers(1)


def test_keys_do_nothing_unseen_unread_or_held(page, show, shop):
    widget = show(session := vs.Session(shop, ["price"]))
    widget.look()
    page.evaluate("document.querySelector('main').style.marginBottom = '3000px'; scrollTo(0, 2000)")
    expect(widget.part("card")).not_to_be_in_viewport()
    widget.look()
    page.keyboard.press("y")
    expect(widget.part("card")).to_be_in_viewport()
    assert session.labels.empty

    widget.button("Skip").focus()
    with widget.acting():
        for _ in range(13):  # a key that is already down repeats
            page.keyboard.down("Enter")
            page.wait_for_timeout(40)
        page.keyboard.up("Enter")
    assert len(session._job.saved.answering) == 1

    widget.root.press("w")
    page.keyboard.type("yes, no: unsure")
    page.keyboard.press("Enter")
    widget.press("n")
    assert [answer.note for answer in session._job.training.said.values()] == ["yes, no: unsure"]


@pytest.mark.parametrize(("count", "width", "key"), [(8, 420, "Enter"), (20, 940, "y")])
def test_a_guess_is_shown_before_it_is_saved(page, show, count, width, key):
    page.set_viewport_size({"width": width, "height": 552})
    table = pd.DataFrame(np.random.default_rng(0).random((200, 2 * count))).add_prefix("column ")
    session = vs.Session(table, {f"Question {n}?": list(table.columns[2 * n : 2 * n + 2]) for n in range(count)})
    session.answer(0, True)
    widget, seen, presses = show(session), set(), 0
    while len(session.labels) == 1 and presses < count:
        widget.look()
        seen |= widget.questions_in_sight()
        widget.root.press(key)
        presses += 1
        widget.look()
        expect(widget.root).not_to_have_attribute("aria-busy", "true")
    assert (len(session.labels), len(seen), presses > 1) == (2, count, True)


def test_a_bare_enter_saves_nothing_where_there_is_no_guess(show, shop, questions):
    widget = show(session := vs.Session(shop, questions, method="optvs"))
    expect(widget.button("Submit")).to_be_disabled()
    widget.press("Enter", "s")
    assert session.labels.empty


@pytest.mark.parametrize("width", [940, 700])
def test_six_questions_fit_with_nothing_cut_off_and_the_buttons_stay_still(page, show, width):
    page.set_viewport_size({"width": width, "height": 552})
    cars = vs.datasets.cars()
    cars["model"] = cars.model.astype(str) * np.random.default_rng(0).integers(1, 30, len(cars))
    widget, places = show(vs.Session(cars, SIX, show=["make", "model"])), set()
    for key in "nns":
        expect(widget.button("Submit")).to_be_in_viewport(ratio=1)
        places.add(widget.button("Submit").bounding_box()["y"])
        assert widget.root.evaluate(CUT_OFF) == []
        widget.press(key)
    assert len(places) == 1


def test_the_plots_follow_and_the_keys_outlive_the_use_of_other_controls(page, show, shop, questions):
    session = vs.Session(shop, questions)
    session.answer(0, True)
    widget = show(session, plots=True)
    widget.wait_for_plots()
    widget.button("Change what the plot shows").click()
    widget.field("Question").select_option("0")
    page.keyboard.press("Escape")
    before = {name: widget.drawn(name) for name in ("hypotheses", "shrinkage")}
    with widget.acting():
        page.keyboard.press("n")
    for name, drawn in before.items():
        widget.wait_for_change(name, drawn)

    page.evaluate("addEventListener('keydown', ({ key }) => { window.reachedHost = key })")
    with widget.acting():
        widget.root.focus()
        page.keyboard.down("Shift")
        page.keyboard.press("Digit1")
        page.keyboard.press("Enter")
        page.keyboard.up("Shift")
    assert (len(session.labels), page.evaluate("window.reachedHost")) == (3, None)
    page.keyboard.press("Shift+Enter")
    assert page.evaluate("window.reachedHost") == "Enter"

    position = widget.position
    widget.toggle("Cheap?", "Unsure").click()
    expect(widget.part("plots")).to_have_attribute("aria-busy", "false")
    area = widget.part("hypotheses").locator(".nsewdrag").first.bounding_box()
    for share in (0.9, 0.1):  # the row on screen may be the nearest to one of them
        if widget.position == position:
            with widget.acting():
                page.mouse.click(area["x"] + share * area["width"], area["y"] + share * area["height"])
    assert widget.position != position
    widget.click("Back to the next row")
    expect(widget.toggle("Cheap?", "Unsure")).to_have_attribute("aria-pressed", "true")


def test_the_end_of_a_budget_says_what_to_do_and_keeps_the_keys(page, show, shop):
    widget = show(session := vs.Session(shop, ["price", "weight"], method="da2", budget=2))
    expect(widget.part("why")).to_contain_text("A row that stands for many others (1 of 2)")
    widget.click("Yes")
    widget.button("Skip").focus()
    with widget.acting():
        page.keyboard.press("Enter")
    expect(widget.part("pause")).to_contain_text("The budget of 2 rows is spent")
    for key in "ay":
        with widget.acting():
            page.keyboard.press(key)
    assert len(session.labels) == 2
