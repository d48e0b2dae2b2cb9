import base64
import io
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from view import View

import vswidget as vs


@pytest.fixture
def view(shop, wanted):
    labeler = vs.label(shop, ["price", "weight", "colour"], path=None)
    labeler.session.import_labels(wanted[:12])
    return View(labeler)


def write(view, name, to="new file", what="table", threshold=None):
    order = {"what": what, "name": name, "to": to, "threshold": threshold}
    while (reply := view.send("write", ticket=name, order=order)).get("result", True) is None:
        time.sleep(0.01)
    return reply.get("error") or reply["result"]


def test_a_file_name_is_tidied_or_explained(view):
    assert write(view, " ") == "Type a name for the file, such as table.csv."
    assert write(view, "labeled") == "End the file's name with its format, such as .csv."
    assert write(view, "labeled.csv ")["name"] == "labeled.csv"
    assert len(pd.read_csv("labeled.csv")) == 600


def test_nothing_is_written_before_the_first_label(shop):
    view = View(vs.label(shop, ["price"], path=None))
    assert "No row has a label yet" in write(view, "labeled.csv")
    assert "No row has a label yet" in write(view, "model.vsw", what="model")
    assert not list(Path().glob("*.*"))


def test_a_file_is_replaced_only_when_asked(view):
    Path("mine.csv").write_text("mine")
    assert write(view, "mine.csv")["outcome"] == "exists"
    assert Path("mine.csv").read_text() == "mine"
    write(view, "mine.csv", "existing file")
    assert len(pd.read_csv("mine.csv")) == 600


def test_a_download_leaves_no_file(view):
    content = base64.b64decode(write(view, "some/folder/t.parquet", "browser")["content"])
    assert pd.read_parquet(io.BytesIO(content)).match.tolist() == view.session.predict().tolist()
    assert not list(Path().iterdir())


@pytest.fixture
def noisy(shop):
    labeler = vs.label(shop, ["price", "weight"], path=None)
    labeler.session.import_labels((shop.price + np.random.default_rng(0).normal(0, 25, 600) < 40)[:40])
    return View(labeler)


def test_the_slider_agrees_with_the_lists_the_export_and_the_model(noisy, shop):
    session = noisy.session
    low, high = ([sum(it["bar"]) for it in noisy.read("overview", threshold=cut)["measures"]] for cut in (0.2, 0.8))
    assert (low[0] < high[0], low[1] > high[1]) == (True, True)
    listed = sum(noisy.read("rows", group=group, threshold=0.2, first=0)["total"] for group in ("read", "predicted"))
    write(noisy, "t.csv", threshold=0.2), write(noisy, "m.vsw", what="model", threshold=0.2)
    assert pd.read_csv("t.csv").match.sum() == listed == session.predict(threshold=0.2).sum()
    assert vs.load("m.vsw").predict(shop)[40:].tolist() == session.predict(threshold=0.2)[40:].tolist()


def test_the_rule_comes_in_each_dialect(view):
    forms, rule = view.read("rule")["forms"], view.session.rule()
    assert forms["SQL: PostgreSQL"] == {"text": rule.to_sql("postgres"), "failed": False}
    assert "`price`" in forms["SQL: MySQL (not tested)"]["text"]


def test_why_is_about_the_row_that_was_listed(shop, wanted):
    view = View(vs.label(shop, ["price"], where={"colour": ["red"]}, path=None))
    view.session.import_labels((shop.price < 40)[shop.colour == "red"][:20])
    row = view.read("rows", group="borderline", threshold=None, first=0)["rows"][0]
    explanation = view.session.explain(int(row["name"].removeprefix("row ")))
    assert view.read("why", position=row["position"], threshold=None)["headline"] == explanation.headline
    assert "not a match" in view.read("why", position=row["position"], threshold=0.9999)["headline"]


def finish_audit(view, truth):
    """Not through the card, which would refit the model after each row."""
    audit = view.labeler._page.auditing
    while row := audit.ask():
        audit.answer(row, truth.tolist()[row.position])
    view.refresh()
    return view.read("audits")[0]


def test_a_finished_audit_offers_rows_that_narrow_it(noisy, shop):
    def finish():
        report = finish_audit(noisy, shop.price < 40)
        return report, np.ptp(report["measures"][1]["bar"])

    noisy.refresh()
    noisy.send("audit", on=True)
    report, before = finish()
    assert (report["text"][:23], noisy.screen["pause"]["title"]) == ("Finished, with 40 rows.", "The audit is finished")
    noisy.send("extend audit", rows=report["more"][0])
    assert noisy.read("audits")[0]["remaining"] == report["more"][0]
    assert finish()[1] < before


def test_an_audit_of_classes_reports_accuracy_and_can_grow(shop):
    view, truth = View(vs.label(shop, ["price"], classes=[], path=None)), shop.price.lt(50).map({True: "a", False: "b"})
    session = view.session
    session.import_labels(truth[:6])
    view.refresh()
    view.send("audit", on=True)
    report = finish_audit(view, truth)
    assert report["measures"][0]["bar"] == list(session.audits[0].accuracy[1:])
    view.send("extend audit", rows=report["more"][0])
    assert view.row["why"].endswith("(41 of 80)")


def test_the_rows_of_a_search_can_be_audited_alone(view, shop):
    view.act("audit found rows", text="red", filters=[])
    for _ in range(5):
        assert shop.colour[view.say(False)] == "red"


def test_an_edited_rule_shows_what_it_changes_and_becomes_the_result(view, shop, wanted):
    text, before = "price < 50", view.session.predict()
    after, groups = shop.eval(text), view.read("rule change", text=text, shown="", first=0)["groups"]
    counts = [(after & ~before)[12:].sum(), (before & ~after)[12:].sum(), (after != wanted)[:12].sum()]
    assert [int(group["detail"].split()[0]) for group in groups] == counts
    assert "letter 1" in view.wait("rule change", text="prise < 3", shown="", first=0)["error"]
    view.act("use rule", text=text)
    assert view.read("rows", group="predicted", threshold=0.3, first=0)["total"] == after[12:].sum()
    assert (view.screen["own_rule"], view.read("rule")["editable"]) == (text, text)
    write(view, "t.csv", threshold=0.3)
    assert pd.read_csv("t.csv").match[12:].equals(after[12:])


def test_the_rules_of_classes_are_shown_without_figures(shop):
    view = View(vs.label(shop, ["price"], classes=["low", "high"], path=None))
    view.session.import_labels(shop.price[:30].lt(50).map({True: "low", False: "high"}))
    lines = view.read("rule")["forms"]["Readable"]["text"].splitlines()
    assert {line.split(":")[0] for line in lines} == {"low", "high", "otherwise"}
    assert "#" not in "".join(lines)
