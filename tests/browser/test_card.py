"""The Label tab."""

from playwright.sync_api import expect

import vswidget as vs

QUESTIONS = {"Thrifty?": ["city_mpg", "hwy_mpg"], "A body I like?": ["class"]}


def journal(labeler):
    return vs.read_labels(labeler.session.path)


def test_labeling_by_mouse_and_keyboard(page, show):
    labeler = vs.label(vs.datasets.cars(), QUESTIONS, show=["make", "model"])
    widget = show(labeler, plots=True)
    widget.wait_for_plots()
    before, first = {name: widget.drawn(name) for name in ("hypotheses", "shrinkage")}, widget.position
    widget.root.get_by_role("radiogroup", name="Thrifty?").get_by_label("yes").click()
    widget.root.get_by_role("radiogroup", name="A body I like?").get_by_label("no").click()
    expect(widget.part("verdict")).to_contain_text("Not a match")
    widget.click("Submit")
    for name, drawn in before.items():
        widget.wait_for_change(name, drawn)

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
