"""The plots and the other tabs."""

import threading
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import expect
from vswidget.tasks.live import progress_plot

import vswidget as vs
from vswidget.app import charts


def journal(labeler):
    return vs.read_labels(labeler.session.path)


def test_markup_stays_text(page, show):
    evil = "<img src=x onerror=window.hacked=1>"
    script = "<script>window.hacked=1</script>"
    table = pd.DataFrame({evil: [script, evil, "<b>x</b>"] * 3, script: range(9), "<i>": evil}, [evil] * 9)
    widget = show(vs.label(table, {evil: [evil], script: [script]}, show="<i>"), plots=True)
    widget.press("y")
    expect(widget.part("wording")).to_have_text([evil, script])
    widget.root.get_by_label("Question to plot").select_option("0")
    expect(widget.part("hypotheses")).to_contain_text("<b>x</b>")
    expect(widget.part("lower")).to_contain_text("<img src=x")
    widget.root.get_by_label("Question to plot").select_option("1")
    expect(widget.part("hypotheses")).to_contain_text(script[:20])
    for tab in ("History", "Find", "Results", "Set-up"):
        widget.tab(tab)
        expect(widget.root.get_by_role("tabpanel", name=tab)).to_contain_text(script)
    assert widget.root.locator("img, script").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_whole_job_from_set_up_to_export(show):
    cars = vs.datasets.cars()
    labeler = vs.label(cars)
    widget = show(labeler, plots=True)
    widget.tab("Set-up")
    widget.button("Add a question").click()
    widget.root.get_by_placeholder("Word a yes/no question").fill("Thrifty?")
    widget.root.get_by_role("combobox", name="Add a column").select_option(label="city_mpg")
    widget.root.get_by_label("How to answer").select_option("toggles")
    expect(widget.part("python")).to_contain_text("'Thrifty?': ['city_mpg']")
    widget.click("Apply and label")

    def answer(count):
        for _ in range(count):
            widget.press("y" if cars.city_mpg[widget.position] >= 25 else "n")

    answer(4)
    widget.wait_for_plots()
    expect(widget.root.get_by_role("slider")).to_have_value("4")
    widget.root.get_by_role("slider").fill("2")
    expect(widget.part("moment")).to_have_text("after 2 answers")
    widget.root.get_by_role("slider").fill("4")
    expect(widget.part("moment")).to_have_text("now")
    expect(widget.part("plots")).to_have_attribute("aria-busy", "false")
    with widget.acting():
        widget.part("hypotheses").locator(".nsewdrag").click(position={"x": 30, "y": 60}, force=True)
    assert cars.city_mpg[widget.position] < 25
    expect(widget.part("why")).to_have_text("A row that you chose")
    answer(7)

    widget.tab("Find")
    widget.root.get_by_label("Search for words").fill("honda insight")
    widget.root.get_by_label("Filter a column").select_option(label="city_mpg")
    widget.root.get_by_label("from", exact=True).fill("55")
    insight = cars.query("model == 'INSIGHT' and city_mpg >= 55").index.item()
    expect(widget.root.get_by_role("tabpanel", name="Find")).to_contain_text("1–1 of 1")
    widget.click(f"row {insight}")
    widget.press("n")
    widget.tab("History")
    widget.root.get_by_role("combobox", name="Which rows to show").select_option("Non-matches")
    widget.click(f"row {insight}")
    widget.press("y")
    assert journal(labeler).label[insight]

    widget.tab("Results")
    expect(widget.part("rule")).to_have_text("city_mpg >= 25")
    widget.button("Export").click()
    expect(widget.root).to_contain_text("Wrote labeled.csv")
    assert pd.read_csv("labeled.csv").match.equals(cars.city_mpg >= 25)
    widget.button("Next").click()
    with widget.acting():
        widget.root.get_by_role("button", name="Mark wrong").last.click()
    assert not journal(labeler).label.iloc[-1]
    marked = journal(labeler).index[-1]
    widget.click("Undo the last answer")
    assert marked not in journal(labeler).index
    widget.click("Start an audit")
    expect(widget.part("why")).to_contain_text("1 of 40")
    expect(widget.part("hypotheses")).to_be_hidden()
    expect(widget.part("shrinkage")).to_be_visible()


def test_questions_are_merged_split_renamed_dropped_and_limited(show, shop):
    labeler = vs.label(shop)
    session = labeler.session
    for row, column in enumerate(shop):
        session.answer(row, False, because=[column])
    widget = show(labeler)

    def question(wording):
        return widget.root.get_by_role("group", name=wording, exact=True)

    widget.tab("Set-up")
    question("price OK?").get_by_label("Merge with").select_option(label="weight OK?")
    question("colour OK?").get_by_role("button", name="Remove").click()
    widget.root.get_by_placeholder("Word a yes/no question").fill("Good value?")
    widget.root.get_by_label("Add a limit").select_option(label="price")
    widget.root.get_by_label("to", exact=True).fill("70")
    expect(widget.root).to_contain_text(f"{(shop.price <= 70).sum()} of 600 rows are inside")
    widget.click("Apply and label")
    assert session.questions == {"Good value?": ["price", "weight"]}
    assert session.predict_proba()[shop.price > 70].max() == 0

    widget.tab("Set-up")
    question("Good value?").get_by_label("Split off").select_option(label="weight")
    widget.click("Apply and label")
    assert session.questions == {"Good value?": ["price"], "weight OK?": ["weight"]}
    assert session.labels.label.tolist() == [False] * 3


def test_a_dispute_is_settled_and_the_threshold_reaches_the_saved_model(show, shop):
    labeler, cheap = vs.label(shop, ["price"], who="first"), shop.price[:8] < 50
    session = labeler.session
    session.import_labels(cheap)
    session.import_labels(cheap ^ (cheap.index == 4), who="second")
    widget = show(labeler)
    widget.tab("History")
    widget.button("Settle 1 disagreement").click()
    widget.click("Keep no match for row 4")
    assert not session.labels.label[4]

    widget.tab("Results")
    expect(widget.part("setting")).to_contain_text("auto")
    widget.root.get_by_label("Threshold").fill("10")
    expect(widget.part("threshold")).to_contain_text(f"{session.predict(threshold=0.1).sum()} matches")
    widget.button("Save").click()
    expect(widget.root).to_contain_text("Wrote model.vsw")
    assert vs.load("model.vsw").predict(shop)[8:].equals(session.predict(threshold=0.1)[8:])
    widget.root.get_by_label("Form of the rule").select_option("SQL: PostgreSQL")
    expect(widget.part("rule")).to_have_text(session.rule().to_sql("postgres"))
    widget.root.get_by_role("button", name="Why?").first.click()
    expect(widget.root.get_by_role("dialog")).to_contain_text("The smallest change that flips it")


def test_a_double_click_on_export_overwrites_nothing(page, show, shop):
    Path("labeled.csv").write_text("mine")
    widget = show(vs.label(shop, ["price"]))
    widget.tab("Results")
    widget.button("Export").dblclick(delay=150)
    expect(widget.root).to_contain_text("labeled.csv exists already")
    widget.button("Export").click()
    expect(widget.button("Replace it")).to_be_visible()
    assert Path("labeled.csv").read_text() == "mine"
    widget.button("Replace it").click()
    expect(widget.root).to_contain_text("Wrote labeled.csv")
    with page.expect_download() as download:
        widget.button("Download").first.click()
    assert Path(download.value.path()).read_text() == Path("labeled.csv").read_text()


def test_the_map_shows_pictures_and_is_marked_while_it_is_out_of_date(show, monkeypatch):
    photos = pd.Series([Image.new("RGB", (8, 8), (20 * n, 0, n * n)) for n in range(12)], dtype=object)
    labeler, ready = vs.label(photos.to_frame("photo")), threading.Event()
    labeler.session.answer(0, True)
    widget = show(labeler, plots=True)
    expect(widget.part("plots")).to_have_attribute("aria-busy", "false")
    widget.part("hypotheses").locator(".point").first.hover(force=True)
    expect(widget.part("preview").locator("img")).to_be_visible()
    monkeypatch.setattr(charts, "progress_plot", lambda *arguments: ready.wait(30) and progress_plot(*arguments))
    widget.press("y")
    expect(widget.part("updating")).to_have_css("opacity", "1")
    ready.set()
    expect(widget.part("updating")).to_have_css("opacity", "0")
