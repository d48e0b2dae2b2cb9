"""Tags and pairs in the page."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import vswidget as vs

TABLE = pd.DataFrame({"size": np.random.default_rng(0).random(100)})


def test_only_the_tags_in_view_are_saved_unless_the_user_says_no_others(show):
    session = vs.Session(TABLE, tags=[f"tag {letter}{number}" for letter in "abcdefgh" for number in range(25)])
    widget = show(session)
    widget.root.focus()
    widget.page.keyboard.type("h24")
    widget.page.keyboard.press("Enter")
    expect(widget.part("tagged").locator("b")).to_have_text("tag h24")
    widget.press("1", "Enter")
    first = session.labels.iloc[0].dropna()
    assert first[first].index.tolist() == ["tag a0", "tag h24"]
    assert 9 < len(first) < 60
    widget.press(".")
    assert session.labels.iloc[1].notna().all()


def test_a_tag_is_added_focused_on_and_removed(show):
    session = vs.Session(TABLE, tags=["big", "small"])
    widget = show(session)
    widget.root.focus()
    widget.page.keyboard.press("2")
    widget.page.keyboard.press("+")
    widget.field("The new name").fill("<b>odd")
    widget.click("Add it, for this row")
    assert session.labels.iloc[0].to_dict() == {"big": False, "small": True, "<b>odd": True}
    with widget.acting():
        widget.field("Choose rows for").select_option(label="Focus: big")
    assert session.progress().focus == "big"
    widget.tab("Set-up")
    widget.button("Remove big").click()
    widget.click("Apply and label")
    assert (session.tags, session.progress().focus) == (["small", "<b>odd"], None)


def test_a_pair_shows_its_differences_and_takes_a_reason(show):
    left = pd.DataFrame({"name": ["Anna <i>Berg", "Otto Kranz", "Lena Voss"], "town": ["Ulm", "Bonn", "Kiel"]})
    right = pd.DataFrame({"Name": ["Hanna <i>Berg", "Otto Kranz", "Lena Foss"], "city": ["Ulm", "Bonn", "Kiel"]})
    session = vs.Session(vs.pairs(left, right), where={"name": (0.8, None), "overall": (None, 0.99)})
    session.answer((2, 2), True)
    widget = show(session)
    expect(widget.cell("name")).to_contain_text("Anna <i>BergHanna <i>Berg")
    expect(widget.part("differs")).to_have_text(["H"])
    widget.cell("name").click()
    widget.press("n")
    assert session._job.own_answer(session.row((0, 0)).position).because == (("name",),)
    widget.tab("Set-up")
    widget.field("Compare town with").select_option(label="Leave it out")
    widget.click("Apply and label")
    assert "town" not in session.row((0, 0)).row
    assert session.labels.label.tolist() == [True, False]
