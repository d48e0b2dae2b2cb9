import numpy as np
import pandas as pd
from test_messages import View

import vswidget as vs


def listed(view, show="All", text=""):
    return view.read("history", show=show, text=text, page=0)


def positions(history):
    return [row["position"] for row in history["page"]["rows"]]


def test_history_holds_only_its_own_job(shop):
    first, second = View(vs.label(shop, {"Cheap?": ["price"]})), View(vs.label(shop, {"Bright?": ["colour"]}))
    first.send("mark", position=1, label=True)
    second.send("screen")
    second.send("mark", position=2, label=False)
    second.send("skip", position=3)
    assert (positions(listed(first)), positions(listed(second))) == ([1], [3, 2])
    counts = {group["name"]: group["rows"] for group in listed(second)["groups"]}
    assert counts == {"All": 2, "Matches": 0, "Non-matches": 1, "Unsure": 0, "Skipped": 1, "Possible slips": 0}
    assert listed(second)["team"] == ""


def test_slips_are_ranked_as_in_python():
    table = pd.DataFrame({"x": np.arange(300.0)})
    view, labels = View(vs.label(table, ["x"], path=None)), (table.x > 150)[::3]
    view.labeler.session.import_labels(labels ^ labels.index.isin([30, 90, 240]))
    slips = listed(view, "Possible slips")
    assert positions(slips) == view.labeler.session.suspects().position.tolist()[:10]
    assert set(positions(slips)[:3]) == {30, 90, 240}
    assert slips["page"]["notes"] == ["A slip?"]


def test_a_disagreement_is_shown_by_person_and_settled(shop):
    view = View(vs.label(shop, ["price"], path="shared.jsonl", who="first"))
    session, cheap = view.labeler.session, shop.price[:10] < 50
    session.import_labels(cheap)
    session.import_labels(cheap ^ (cheap.index == 4), who="second")
    view.send("screen")
    disputes = listed(view, "Disagreements")
    assert f"Agreement is {session.agreement():.2f} on 10 shared rows" in disputes["team"]
    assert (positions(disputes), disputes["page"]["notes"]) == ([4], ["first", "second"])
    assert sorted(disputes["page"]["rows"][0]["notes"]) == ["match", "no match"]
    everything = listed(view)["page"]
    assert [(row["status"], row["notes"][0]) for row in everything["rows"] if row["position"] == 4] == [
        ("disputed", "first, second")
    ]
    assert (everything["notes"][0], positions(listed(view, "Unsure"))) == ("By", [])
    view.send("settle", position=4, person=1)
    assert (positions(listed(view, "Disagreements")), session.labels.label[4]) == ([], not cheap[4])
    view.send("undo")
    assert positions(listed(view, "Disagreements")) == [4]


def test_classes_are_groups(shop):
    view = View(vs.label(shop, classes=["a", 1, "c"], path=None))
    view.labeler.session.import_labels(pd.Series(["a", 1, 1]))
    ones = listed(view, "Class 1")
    assert (sorted(positions(ones)), ones["page"]["rows"][0]["status"]) == ([1, 2], "1")


def test_a_row_is_listed_with_its_name_and_its_reason(shop):
    view = View(vs.label(shop.assign(code=[f"x{number}" for number in range(600)]), path=None))
    view.labeler.session.answer(5, False, because=["colour"])
    page = listed(view)["page"]
    assert (page["columns"][:2], page["rows"][0]["said"]) == (["code", "colour"], "✗ colour OK?")
