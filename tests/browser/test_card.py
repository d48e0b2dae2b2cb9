"""The Label tab."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import vswidget as vs

QUESTIONS = {"Thrifty?": ["city_mpg", "hwy_mpg"], "A body I like?": ["class"]}
ROOM = 493  # pixels under a cell of two lines, in JupyterLab in a window 680 high


def journal(labeler):
    return vs.read_labels(labeler.session.path)


def test_labeling_by_mouse_and_keyboard(page, show):
    labeler = vs.label(vs.datasets.cars(), QUESTIONS, show=["make", "model"])
    widget = show(labeler)
    first = widget.position
    widget.root.get_by_role("radiogroup", name="Thrifty?").get_by_label("yes").click()
    widget.root.get_by_role("radiogroup", name="A body I like?").get_by_label("no").click()
    expect(widget.part("verdict")).to_contain_text("Not a match")
    widget.click("Submit")

    second = widget.position
    widget.press("y")
    third = widget.position
    widget.press("n")
    widget.press("s")
    widget.press("u")
    widget.press("u")
    assert widget.position == third
    widget.press("Shift+Digit1", "Shift+Digit2", "2", "Enter")
    assert journal(labeler).astype(object).fillna("?").T.to_dict("list") == {
        first: [True, False, False],
        second: [True, True, True],
        third: ["?", True, "?"],
    }

    seen = widget.position
    widget.press("y", "y")
    widget.page.wait_for_timeout(300)
    with widget.acting():
        widget.button("No").dblclick(delay=120)
    page.wait_for_timeout(500)
    assert len(journal(labeler)) == 5
    assert journal(labeler).index[3] == seen


def test_with_no_set_up_it_opens_on_a_row_and_cells_are_pointed_at_by_mouse_and_keyboard(page, show, shop):
    widget = show(labeler := vs.label(shop))
    widget.cell("colour").click()
    expect(widget.part("verdict")).to_have_text("Because of colour")
    widget.click("No")
    widget.press("p", "Shift+E", "n")
    assert labeler.session.questions == {"colour OK?": ["colour"], "price with weight OK?": ["price", "weight"]}
    expect(widget.root.get_by_role("radiogroup")).to_have_count(2)

    position = widget.position
    widget.press("ArrowRight", "Space", "ArrowRight", "Space", "t", "n")
    widget.press("n")
    widget.press("y")
    assert journal(labeler).label.tolist() == [False] * 4 + [True]
    widget.tab("History")
    widget.click(f"row {position}")
    expect(widget.root.locator(".vsw-cell[aria-pressed=true] .vsw-name")).to_have_text(["price", "weight"])
    widget.press("y")
    assert labeler._controller.port.own(position).because == ()


def test_a_suggested_question_is_accepted_with_a_key(show, shop):
    labeler = vs.label(shop)
    labeler.session.import_labels((shop.weight > 5).head(30))
    widget = show(labeler)
    expect(widget.part("suggestion")).to_contain_text("weight seems to matter")
    widget.press("+")
    expect(widget.root.get_by_role("radiogroup", name="weight OK?")).to_be_visible()


def test_start_over_is_not_the_first_tab_stop_asks_first_and_is_taken_back(page, show, shop):
    for wording, column in (("Cheap?", "price"), ("Heavy?", "weight")):
        vs.Session(shop, {wording: [column]}, path="auto").answer(0, True)
    widget = show(labeler := vs.label(shop))
    widget.press("2")
    expect(widget.part("wording")).to_have_text("Cheap?")
    page.keyboard.press("Tab")
    expect(widget.root.get_by_role("tab", name="Label")).to_be_focused()
    widget.button("Start over").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    widget.button("Start over").dblclick()
    expect(widget.button("Cancel")).to_be_visible()
    assert labeler.answers == 1
    widget.click("Start over")
    widget.expect_answers(0)
    widget.click("Bring the answers back")
    widget.expect_answers(1)


def many_questions(count):
    table = pd.DataFrame(np.random.default_rng(0).random((200, 2 * count))).add_prefix("column ")
    questions = {f"Question {n}?": list(table.columns[2 * n : 2 * n + 2]) for n in range(count)}
    labeler = vs.label(table, questions)
    labeler.session.answer(0, True)
    return labeler


def in_sight(widget):
    """The questions whose toggle can be clicked without scrolling."""
    uncovered = """groups => groups.filter((group) => {
        const { x, y, width, height } = group.getBoundingClientRect();
        return group.contains(document.elementFromPoint(x + width / 4, y + height / 2));
    }).map((group) => group.ariaLabel)"""
    return set(widget.root.get_by_role("radiogroup").evaluate_all(uncovered))


@pytest.mark.parametrize(("count", "width", "key"), [(6, 560, "Enter"), (10, 940, "y")])
def test_a_guess_is_shown_before_it_is_saved(page, show, count, width, key):
    page.set_viewport_size({"width": width, "height": 680})
    labeler = many_questions(count)
    widget, seen, presses = show(labeler), set(), 0
    while labeler.answers == 1 and presses < count:
        page.wait_for_timeout(200)
        seen |= in_sight(widget)
        widget.root.press(key)
        presses += 1
        page.wait_for_timeout(100)
        expect(widget.root).not_to_have_attribute("aria-busy", "true")
    assert (labeler.answers, len(seen)) == (2, count)
    assert presses > 1


def test_a_bare_enter_saves_nothing_where_there_is_no_guess(page, show, shop, questions):
    widget = show(labeler := vs.label(shop, questions, method="optvs"))
    expect(widget.button("Submit")).to_be_disabled()
    widget.press("Enter", "s")
    assert labeler.session.labels.empty


@pytest.mark.parametrize("width", [940, 560])
def test_the_buttons_and_the_advice_are_in_view_and_stay_still(page, show, width):
    page.set_viewport_size({"width": width, "height": 680})
    cars = vs.datasets.cars()
    cars["model"] = cars.model.astype(str) * np.random.default_rng(0).integers(1, 30, len(cars))
    vs.Session(cars, {"Old?": ["gears", "cylinders"], "Thrifty?": ["city_mpg"]}, path="auto").answer(0, True)
    widget = show(vs.label(cars, QUESTIONS, show=["make", "model"]))
    places = set()
    for key in "nnsn":
        top = widget.root.bounding_box()["y"]
        boxes = widget.button("Submit").bounding_box(), widget.part("advice").bounding_box()
        places.add(tuple(box["y"] + box["height"] - top for box in boxes))
        widget.press(key)
    assert len(places) == 1
    assert max(*places) <= ROOM
    frame = widget.root.bounding_box()
    for control in widget.root.locator("button:visible").all():
        box = control.bounding_box()
        assert frame["x"] <= box["x"] <= box["x"] + box["width"] <= frame["x"] + frame["width"]


def test_the_plots_follow_and_the_keys_outlive_the_use_of_other_controls(page, show, shop, questions):
    labeler = vs.label(shop, questions)
    labeler.session.answer(0, True)
    widget = show(labeler, plots=True)
    widget.wait_for_plots()
    widget.part("controls").locator("select").first.focus()
    widget.part("controls").locator("select").first.select_option(index=1)
    before = {name: widget.drawn(name) for name in ("hypotheses", "shrinkage")}
    with widget.acting():
        page.keyboard.press("n")
    for name, drawn in before.items():
        widget.wait_for_change(name, drawn)

    widget.button("Keys").click()
    expect(widget.part("help")).to_be_visible()
    with widget.acting():
        page.keyboard.press("Enter")
    expect(widget.part("help")).to_be_hidden()

    page.evaluate("addEventListener('keydown', ({ key }) => { window.reachedHost = key })")
    with widget.acting():
        page.keyboard.down("Shift")
        page.keyboard.press("Digit1")
        page.keyboard.press("Enter")
        page.keyboard.up("Shift")
    assert (labeler.answers, page.evaluate("window.reachedHost")) == (4, None)
    page.keyboard.press("Shift+Enter")
    assert page.evaluate("window.reachedHost") == "Enter"

    position, toggle = widget.position, widget.root.get_by_role("radiogroup", name="Cheap?")
    toggle.get_by_label("unsure").click()
    page.keyboard.press("ArrowLeft")  # as the help says
    expect(widget.part("plots")).to_have_attribute("aria-busy", "false")
    area = widget.part("hypotheses").locator(".nsewdrag").first.bounding_box()
    for share in (0.9, 0.1):  # the row on screen may be the nearest to one of them
        if widget.position == position:
            with widget.acting():
                page.mouse.click(area["x"] + share * area["width"], area["y"] + share * area["height"])
    assert widget.position != position
    widget.click("Back to the next row")
    expect(toggle.get_by_label("no")).to_be_checked()
    expect(widget.part("guessed")).to_have_count(1)


def test_the_end_of_a_budget_says_what_to_do_and_keeps_the_keys(page, show, shop):
    widget = show(labeler := vs.label(shop, ["price", "weight"], method="da2", budget=2))
    expect(widget.part("why")).to_have_text("A row that stands for many others (1 of 2)")
    widget.click("Yes")
    widget.button("No").focus()
    with widget.acting():
        page.keyboard.press("Enter")
    expect(widget.part("pause")).to_contain_text("The budget of 2 rows is spent")
    for key in "ay":
        with widget.acting():
            page.keyboard.press(key)
    assert labeler.answers == 3
