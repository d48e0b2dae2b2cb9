import numpy as np
import pandas as pd
from view import View, positions

import vswidget as vs


def listed(view, show="All", text=""):
    return view.read("history", show=show, text=text, first=0)


def rows(view, show="All"):
    return positions(listed(view, show)["listing"])


def test_history_holds_only_its_own_job(shop):
    first, second = View(vs.label(shop, {"Cheap?": ["price"]})), View(vs.label(shop, {"Bright?": ["colour"]}))
    first.say(True, position=1)
    second.refresh()
    second.say(False, position=2)
    second.send("skip", position=3)
    assert (rows(first), rows(second)) == ([1], [3, 2])
    counts = {group["name"]: group["detail"] for group in listed(second)["groups"]}
    assert counts == {"All": "2", "Labeled not a match": "1", "Skipped": "1", "Possible slips": "0"}
    assert listed(second)["people"] == []


def test_slips_are_ranked_as_in_python():
    table = pd.DataFrame({"x": np.arange(300.0)})
    view, labels = View(vs.label(table, ["x"], path=None)), (table.x > 150)[::3]
    view.session.import_labels(labels ^ labels.index.isin([30, 90, 240]))
    slips = listed(view, "Possible slips")
    assert positions(slips["listing"]) == view.session.suspects().position.tolist()[:10]
    assert set(positions(slips["listing"])[:3]) == {30, 90, 240}
    assert slips["listing"]["extra"] == ["A slip?"]


def test_a_disagreement_is_shown_by_person_and_settled(shop):
    view = View(vs.label(shop, ["price"], path="shared.jsonl", who="first"))
    session, cheap = view.session, shop.price[:10] < 50
    session.import_labels(cheap)
    session.import_labels(cheap ^ (cheap.index == 4), who="second")
    view.refresh()
    disputes = listed(view, "Disagreements")
    assert f"{session.agreement():.2f}" in disputes["agreement"]
    assert (positions(disputes["listing"]), disputes["listing"]["extra"]) == ([4], ["first ", "second "])
    assert sorted(disputes["listing"]["rows"][0]["extra"]) == ["a match", "not a match"]
    everything = listed(view)["listing"]
    assert [(row["label"], row["extra"][0]) for row in everything["rows"] if row["position"] == 4] == [
        ("disputed", "first, second")
    ]
    assert everything["extra"][0] == "By"
    view.act("settle", position=4, person="second")
    assert (rows(view, "Disagreements"), session.labels.label[4]) == ([], not cheap[4])
    view.send("undo")
    assert rows(view, "Disagreements") == [4]


def test_classes_are_groups(shop):
    view = View(vs.label(shop, classes=["a", 1, "c"], path=None))
    view.session.import_labels(pd.Series(["a", 1, 1]))
    ones = listed(view, "Labeled 1")
    assert (sorted(positions(ones["listing"])), ones["listing"]["rows"][0]["label"]) == ([1, 2], "1")


def test_a_row_is_listed_with_its_name_and_its_reason(shop):
    view = View(vs.label(shop.assign(code=[f"x{number}" for number in range(600)]), path=None))
    view.session.answer(5, False, because=["colour"])
    page = listed(view)["listing"]
    assert (page["columns"][:2], page["rows"][0]["details"]) == (["code", "colour"], ["✗ colour OK?"])
