"""Text and pictures on the page."""

import pandas as pd
from playwright.sync_api import expect
from prose import drawings, reviews

import vswidget as vs

MARKUP = ' <b>broke</b> <img src="data:," onerror="window.ran = true"> &amp; </mark>'


def test_markup_in_a_text_stays_text_where_words_are_marked(page, show):
    table, broke = reviews()
    table["text"] = table.text.mask(broke, table.text + MARKUP)
    session = vs.Session(table, ["text"], goal="find", highlights={"against": ["<b>", "amp"]})
    session.import_labels(broke[:60])
    widget = show(session)
    text = widget.part("card").locator(".vsw-value")
    expect(text).to_have_text(table.text[widget.position])
    expect(text.locator(".vsw-sways-yes", has_text="broke")).to_have_count(2)
    expect(text.locator("mark.vsw-against")).to_have_text(["<b>", "amp"])
    assert text.locator("b, img").count() == 0
    assert page.evaluate("window.ran") is None


def test_pictures_are_shown_and_labeled(show):
    images, disc = drawings(30)
    session = vs.Session(pd.DataFrame({"photo": pd.Series(images, dtype=object)}))
    widget = show(session)
    for _ in range(3):
        expect(widget.part("card").get_by_alt_text("photo")).to_have_js_property("naturalWidth", 48)
        widget.press("y" if disc[widget.position] else "n")
    widget.expect_answers(3)
