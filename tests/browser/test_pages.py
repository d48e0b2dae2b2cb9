"""The plots and the other tabs."""

import json
from pathlib import Path

import pandas as pd
import pytest
from awkward import answered
from PIL import Image
from playwright.sync_api import expect
from prose import reviews

import vswidget as vs

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"


def test_markup_stays_text(page, show):
    evil, script = "<img src=x onerror=window.hacked=1>", "<script>window.hacked=1</script>"
    table = pd.DataFrame({evil: [script, evil, "<b>x</b>"] * 3, script: range(9), "<i>": evil}, [evil] * 9)
    options = {"show": "<i>", "guidelines": evil, "hints": {script: f"`{script}` > 3"}}
    widget = show(vs.Session(table, {evil: [evil], script: [script]}, **options), plots=True)
    widget.press("y")
    expect(widget.part("wording")).to_have_text([evil, script])
    widget.button("Change what the plot shows").click()
    widget.field("Question").select_option("0")
    expect(widget.part("hypotheses")).to_contain_text("<b>x</b>")
    expect(widget.part("lower")).to_contain_text("<img src=x")
    for tab in ("History", "Find", "Hints", "Results", "Set-up"):
        widget.tab(tab)
        expect(widget.panel).to_contain_text(script)
    assert widget.root.locator("img, script").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_whole_job_from_set_up_to_export(show):
    cars = vs.datasets.cars()
    widget = show(session := vs.Session(cars), plots=True)
    widget.tab("Set-up")
    widget.button("Add a question").click()
    widget.field("Question 1").fill("Thrifty?")
    widget.pick("Add a column", "city_mpg")
    widget.field("How you answer").select_option("false")
    expect(widget.panel).to_contain_text("'Thrifty?': ['city_mpg']")
    widget.click("Apply and label")
    for _ in range(4):
        widget.press("y" if cars.city_mpg[widget.position] >= 25 else "n")
    widget.wait_for_plots()
    expect(widget.field("Replay")).to_have_attribute("aria-valuetext", "now")
    widget.field("Replay").fill("1")
    expect(widget.part("lower")).to_contain_text("after 1 answer")

    widget.tab("Find")
    widget.field("Search every column").fill("honda insight")
    widget.pick("Add a filter", "city_mpg")
    widget.field("city_mpg from").fill("55")
    insight = cars.query("model == 'INSIGHT' and city_mpg >= 55").index.item()
    expect(widget.panel).to_contain_text("1 to 1 of 1")
    widget.click(f"row {insight}")
    widget.press("n")
    widget.tab("History")
    widget.field("Which rows").select_option("Labeled not a match")
    widget.click(f"row {insight}")
    widget.press("y")
    assert session.labels.label[insight]

    widget.tab("Results")
    widget.tab("Rule")
    widget.button("Edit").click()
    widget.field("Your rule").fill("city_mpg >= 25")
    expect(widget.panel).to_contain_text("Contradicts 0 answers")
    widget.click("Use it as the result")
    widget.tab("Files")
    widget.button("Save the table").click()
    expect(widget.root).to_contain_text("Wrote labeled.csv")
    assert pd.read_csv("labeled.csv").match.equals(cars.city_mpg >= 25)
    widget.tab("Audit")
    widget.click("Start an audit")
    expect(widget.part("why")).to_contain_text("1 of 40")
    expect(widget.part("hypotheses")).to_be_hidden()
    expect(widget.part("shrinkage")).to_be_visible()


def test_questions_are_merged_split_renamed_dropped_and_limited(show, shop):
    session = vs.Session(shop)
    for row, column in enumerate(shop):
        session.answer(row, False, because=[column])
    widget = show(session)
    widget.tab("Set-up")
    widget.button("Remove question 3").click()
    widget.pick("Merge into", "price OK?", 1)
    widget.field("Question 1").fill("Good value?")
    widget.pick("Add a limit", "price")
    widget.field("price to").fill("70")
    expect(widget.root).to_contain_text(f"{(shop.price <= 70).sum()} of 600 rows are inside")
    widget.click("Apply and label")
    assert (session.questions, session.limits) == ({"Good value?": ["price", "weight"]}, "price <= 70")

    widget.tab("Set-up")
    widget.button("Split").click()
    widget.click("Apply and label")
    assert session.questions == {"price OK?": ["price"], "weight OK?": ["weight"]}
    assert session.labels.label.tolist() == [False] * 3


def test_a_dispute_is_settled_and_the_threshold_reaches_the_saved_model(show, shop):
    session, cheap = vs.Session(shop, ["price"], who="first"), shop.price[:8] < 50
    session.import_labels(cheap)
    session.import_labels(cheap ^ (cheap.index == 4), who="second")
    widget = show(session)
    widget.tab("Results")
    widget.field("Threshold").fill("10")
    widget.tab("History")
    widget.field("Which rows").select_option("Disagreements")
    with widget.acting():
        widget.root.get_by_title("Settle it as second said").click()
    assert session.labels.label[4] != cheap[4]

    widget.tab("Results")
    expect(widget.field("Threshold")).to_have_value("10")
    widget.panel.get_by_role("button", name="Why?").first.click()
    expect(widget.root.get_by_role("dialog")).to_contain_text("The smallest change that flips it")
    widget.button("Close").click()
    widget.tab("Files")
    widget.button("Save the model").click()
    expect(widget.root).to_contain_text("Wrote model.vsw")
    assert vs.load("model.vsw").predict(shop)[8:].equals(session.predict(threshold=0.1)[8:])
    widget.tab("Rule")
    widget.field("Write it as").select_option("SQL: PostgreSQL")
    expect(widget.part("rule")).to_have_text(session.rule().to_sql("postgres"))


def test_a_double_click_on_save_overwrites_nothing(page, show, shop):
    Path("labeled.csv").write_text("mine")
    widget = show(answered(vs.Session(shop, ["price"])))
    widget.tab("Results")
    widget.tab("Files")
    widget.button("Save the table").dblclick(delay=150)
    expect(widget.root).to_contain_text("labeled.csv exists already")
    assert Path("labeled.csv").read_text() == "mine"
    widget.button("Replace it").click()
    expect(widget.root).to_contain_text("Wrote labeled.csv")
    with page.expect_download() as download:
        widget.button("Download the table").click()
    assert Path(download.value.path()).read_bytes() == Path("labeled.csv").read_bytes()


def test_a_search_is_labeled_as_far_as_it_was_seen_and_a_hint_is_checked(show, shop):
    widget = show(session := vs.Session(shop))
    widget.tab("Find")
    widget.field("Search every column").fill("grey")
    widget.pick("Label them all", "Not a match")
    expect(widget.panel).to_contain_text("Scroll to see")
    with widget.acting():
        widget.part("review").locator(".vsw-primary").click()
    assert 5 < len(session.labels) < 20
    assert (set(shop.colour[session.labels.index]), set(session.labels.label)) == ({"grey"}, {False})

    widget.tab("Hints")
    widget.button("Add a hint").click()
    widget.field("A rule, or a column of old labels").fill("price < 40")
    expect(widget.panel).to_contain_text(f"It holds for {(shop.price < 40).sum()} of 600 rows")
    widget.click("Save the hint")
    widget.click("Check them one by one")
    expect(widget.part("caution")).to_contain_text("“price < 40” says")


def test_the_map_and_an_explanation_show_pictures(show):
    photos = pd.Series([Image.new("RGB", (8, 8), (20 * n, 0, n * n)) for n in range(12)], dtype=object)
    session = vs.Session(photos.to_frame("photo"))
    session.answer_many({0: True, 1: True, 11: False})
    widget = show(session, plots=True)
    expect(widget.part("plots")).to_have_attribute("aria-busy", "false")
    widget.part("hypotheses").locator(".point").first.hover(force=True)
    expect(widget.part("preview").locator("img")).to_be_visible()
    widget.tab("History")
    widget.panel.get_by_role("button", name="Why?").first.click()
    expect(widget.root.get_by_role("dialog").locator("img")).to_have_count(3)


@pytest.mark.parametrize(("theme", "classes"), [("light", None), ("dark", ["whole", "broken"])])
def test_axe_finds_no_barrier_in_any_tab(page, show, theme, classes):
    if not AXE.exists():
        pytest.skip("It needs `npm ci` in js/.")
    table, broke = reviews()
    labels = broke.map({True: "broken", False: "whole"}) if classes else broke
    options = {"highlights": {"for": ["broke"], "against": ["the"]}, "hints": {"old": labels}, "guidelines": "Be fair."}
    session = vs.Session(table.assign(size=range(len(table))), classes=classes, **options)
    session.import_labels(labels[:30])
    page.emulate_media(color_scheme=theme)
    widget = show(session)
    page.evaluate(AXE.read_text("utf-8"))
    for tab in ("Label", "History", "Find", "Hints", "Results", "Files", "Audit", "Set-up"):
        widget.tab(tab)
        expect(widget.panel.locator("[aria-busy=true]:visible")).to_have_count(0)
        found = page.evaluate("axe.run('.vsw-root')")["violations"]
        assert not found, json.dumps([[tab, it["help"], [node["html"] for node in it["nodes"]]] for it in found])


def test_long_labels_leave_a_lists_cells_in_view_and_the_header_keeps_its_height(show, shop):
    questions = {f"Is this long question number {n} about the price met?": ["price"] for n in range(6)}
    session = vs.Session(shop, questions, where={"price": (1, None)}, who="A rather long name")
    for row in range(6):
        session.answer(row, dict.fromkeys(questions, bool(row % 2)))
    session.use_rule("price < 50")
    widget = show(session)
    widget.tab("History")
    expect(widget.root.get_by_role("columnheader", name="price")).to_be_in_viewport(ratio=1)
    expect(widget.part("figures")).to_contain_text("score")
    assert widget.part("bar").first.bounding_box()["height"] < 40
