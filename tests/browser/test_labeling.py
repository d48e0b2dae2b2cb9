"""The widget in real JupyterLab."""

import pandas as pd
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import CARS


def journal(notebook):
    return vs.read_labels(next(notebook.folder.glob("vswidget-labels/*.jsonl")))


def test_labeling_by_mouse_and_keyboard(page, in_lab):
    notebook, widget = in_lab(CARS, "1 + 1"), Widget(page)
    widget.wait_for_plots()
    before, first = {name: widget.drawn(name) for name in ("hypotheses", "shrinkage")}, widget.position
    widget.root.get_by_role("radiogroup", name="Thrifty?").get_by_label("yes").click()
    widget.root.get_by_role("radiogroup", name="A body I like?").get_by_label("no").click()
    expect(widget.part("verdict")).to_contain_text("Not a match")
    widget.click("Submit")
    for name, drawn in before.items():
        widget.wait_for_change(name, drawn)

    cells = notebook.cells()
    with widget.acting():
        page.keyboard.type("mxabzdd")
    page.wait_for_timeout(1000)
    assert notebook.cells() == cells

    second = widget.position
    widget.press("y")
    third = widget.position
    widget.press("n")
    widget.press("s")
    widget.press("u")
    widget.press("u")
    assert widget.position == third
    widget.press("Shift+Digit1", "Shift+Digit2", "2", "Enter")
    assert journal(notebook).astype(object).fillna("?").T.to_dict("list") == {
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
    assert len(journal(notebook)) == 5
    assert journal(notebook).index[3] == seen


def test_it_survives_a_reload_and_a_restart_and_refuses_answers_in_between(page, in_lab):
    notebook, widget = in_lab(CARS), Widget(page)
    widget.press("y")
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    widget = Widget(page)
    widget.press("n")
    widget.expect_answers(2)

    on_screen = widget.position
    notebook.evaluate("await panel.sessionContext.restartKernel()")
    widget.root.press("y")
    expect(widget.root.get_by_role("alert")).to_contain_text("kernel is not responding")
    widget.expect_answers(2)

    notebook.wait_for_kernel()
    notebook.run()
    expect(widget.root).to_contain_text("Resumed with 2 saved answers", timeout=90_000)
    assert widget.position == on_screen
    widget.press("y")
    assert len(journal(notebook)) == 3


def test_markup_stays_text(page, in_lab):
    evil = "<img src=x onerror=window.hacked=1>"
    script = "<script>window.hacked=1</script>"
    in_lab(
        f"import pandas as pd, vswidget as vs\nevil, script = {evil!r}, {script!r}\n"
        "table = pd.DataFrame({evil: [script, evil, '<b>x</b>'] * 3, script: range(9), '<i>': evil}, [evil] * 9)\n"
        "vs.label(table, {evil: [evil], script: [script]}, show='<i>')"
    )
    widget = Widget(page)
    widget.press("y")
    expect(widget.part("wording")).to_have_text([evil, script])
    expect(widget.part("hypotheses")).to_contain_text("<b>x</b>")
    expect(widget.part("shrinkage")).to_contain_text("<img src=x")
    widget.root.get_by_label("Question to plot").select_option("1")
    expect(widget.part("hypotheses")).to_contain_text(script)
    for tab in ("History", "Find", "Results", "Set-up"):
        widget.tab(tab)
        expect(widget.root.get_by_role("tabpanel", name=tab)).to_contain_text(script)
    assert widget.root.locator("img, script").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_whole_job_from_set_up_to_export(page, in_lab):
    cars = vs.datasets.cars()
    notebook = in_lab(
        "import vswidget as vs\nvs.label(vs.datasets.cars(), render=lambda r: f'<em>{r.gears} gears</em>')"
    )
    widget = Widget(page)
    widget.root.get_by_placeholder("Word a yes/no question").fill("Thrifty?")
    widget.root.get_by_role("checkbox", name="city_mpg").check()
    expect(widget.part("python")).to_contain_text("'Thrifty?': ['city_mpg']")
    widget.click("Apply and label")
    expect(widget.root.locator("em")).to_have_text(f"{cars.gears[widget.position]} gears")
    for _ in range(10):
        widget.press("y" if cars.city_mpg[widget.position] >= 25 else "n")

    widget.wait_for_plots()
    expect(widget.root.get_by_role("slider")).to_have_value("10")
    widget.root.get_by_role("slider").fill("2")
    expect(widget.part("moment")).to_have_text("after 2 answers")
    widget.root.get_by_role("slider").fill("10")
    expect(widget.part("moment")).to_have_text("now")
    with widget.acting():
        widget.part("hypotheses").locator(".nsewdrag").click(position={"x": 30, "y": 150}, force=True)
    assert cars.city_mpg[widget.position] < 25
    expect(widget.part("why")).to_have_text("A row that you chose")

    widget.tab("Find")
    widget.root.get_by_label("Search the text columns").fill("honda insight")
    widget.root.get_by_label("Column to filter").select_option(label="city_mpg")
    widget.root.get_by_label("from", exact=True).fill("55")
    insight = cars.query("model == 'INSIGHT' and city_mpg >= 55").index.item()
    expect(widget.root.get_by_role("tabpanel", name="Find")).to_contain_text("1–1 of 1")
    widget.click(f"row {insight}")
    widget.press("n")
    widget.tab("History")
    widget.root.get_by_role("combobox", name="Which rows to show").select_option("non-matches")
    widget.click(f"row {insight}")
    widget.press("1", "Enter")
    assert journal(notebook).label[insight]

    widget.tab("Results")
    expect(widget.part("rule")).to_have_text("city_mpg >= 25")
    widget.button("Export").click()
    expect(widget.root).to_contain_text("Wrote labeled.csv")
    assert pd.read_csv(notebook.folder / "labeled.csv").match.equals(cars.city_mpg >= 25)
    widget.button("Next").click()
    with widget.acting():
        widget.root.get_by_role("button", name="Mark wrong").last.click()
    assert not journal(notebook).label.iloc[-1]
    marked = journal(notebook).index[-1]
    widget.click("Undo the last answer")
    assert marked not in journal(notebook).index
    widget.click("Start an audit")
    expect(widget.part("why")).to_contain_text("1 of 40")
    expect(widget.part("hypotheses")).to_be_hidden()
