import base64
import io
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from test_messages import View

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
    assert write(view, "labeled") == "End the file's name with .csv or .parquet."
    assert write(view, "labeled.csv ")["name"] == "labeled.csv"
    assert len(pd.read_csv("labeled.csv")) == 600


def test_a_file_is_replaced_only_when_asked(view):
    Path("mine.csv").write_text("mine")
    assert write(view, "mine.csv")["outcome"] == "exists"
    assert Path("mine.csv").read_text() == "mine"
    write(view, "mine.csv", "existing file")
    assert len(pd.read_csv("mine.csv")) == 600


def test_a_download_leaves_no_file(view):
    content = base64.b64decode(write(view, "some/folder/t.parquet", "browser")["content"])
    assert pd.read_parquet(io.BytesIO(content)).match.tolist() == view.labeler.session.predict().tolist()
    assert not list(Path().iterdir())


@pytest.fixture
def noisy(shop):
    labeler = vs.label(shop, ["price", "weight"], path=None)
    labeler.session.import_labels((shop.price + np.random.default_rng(0).normal(0, 25, 600) < 40)[:40])
    return View(labeler)


def test_the_slider_agrees_with_the_lists_the_export_and_the_model(noisy, shop):
    session, tradeoff = noisy.labeler.session, noisy.read("tradeoff")
    low, high = tradeoff["cuts"][19], tradeoff["cuts"][79]
    assert (low["recall"] > high["recall"], low["precision"] < high["precision"]) == (True, True)
    assert tradeoff["automatic"]["matches"] == session.predict().sum()
    read, predicted = (noisy.read("rows", show=show, threshold=0.2, page=0)["total"] for show in ("read", "predicted"))
    assert (read, read + predicted) == (tradeoff["read"], low["matches"])
    write(noisy, "t.csv", threshold=0.2), write(noisy, "m.vsw", what="model", threshold=0.2)
    assert pd.read_csv("t.csv").match.sum() == low["matches"]
    assert vs.load("m.vsw").predict(shop)[40:].tolist() == session.predict(threshold=0.2)[40:].tolist()


def test_the_rule_comes_in_each_dialect(view):
    forms, rule = view.read("rule")["forms"], view.labeler.session.rule()
    assert forms["SQL: PostgreSQL"] == {"text": rule.to_sql("postgres"), "failed": False}
    assert "`price`" in forms["SQL: MySQL (not tested)"]["text"]


def test_why_is_about_the_row_that_was_listed(shop, wanted):
    view = View(vs.label(shop, ["price"], where={"colour": ["red"]}, path=None))
    view.labeler.session.import_labels((shop.price < 40)[shop.colour == "red"][:20])
    row = view.read("rows", show="borderline", threshold=None, page=0)["rows"][0]
    explanation = view.labeler.session.explain(int(row["name"].removeprefix("row ")))
    assert view.read("why", position=row["position"], threshold=None)["headline"] == explanation.headline
    assert "not a match" in view.read("why", position=row["position"], threshold=0.9999)["headline"]


def finish_audit(view, truth):
    """Not through the card, which would refit the model after each row."""
    audit = view.labeler._controller.audit
    while row := audit.ask():
        audit.answer(row, truth.tolist()[row.position])
    view.send("screen")
    return view.read("audit report")


def test_a_finished_audit_offers_rows_that_narrow_it(noisy, shop):
    def finish():
        report = finish_audit(noisy, shop.price < 40)
        return report, report["intervals"][1]["high"] - report["intervals"][1]["low"]

    noisy.send("screen")
    noisy.send("audit", on=True)
    report, before = finish()
    assert (report["text"][:23], noisy.screen["pause"]["title"]) == ("Finished, with 40 rows.", "The audit is finished")
    noisy.send("extend audit", rows=report["more"][0]["rows"])
    assert noisy.screen["audit"]["remaining"] == report["more"][0]["rows"]
    assert finish()[1] < before


def test_an_audit_of_classes_reports_accuracy_and_can_grow(shop):
    view, truth = View(vs.label(shop, ["price"], classes=[], path=None)), shop.price.lt(50).map({True: "a", False: "b"})
    session = view.labeler.session
    session.import_labels(truth[:6])
    view.send("screen")
    view.send("audit", on=True)
    report = finish_audit(view, truth)
    [bar] = report["intervals"]
    assert (bar["name"], bar["value"]) == ("accuracy", view.labeler._controller.audit.accuracy.value)
    view.send("extend audit", rows=report["more"][0]["rows"])
    assert view.screen["audit"] == {"size": 80, "remaining": 40}
