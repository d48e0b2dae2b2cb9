"""The kernel's side of the Label tab."""

import numpy as np
import pandas as pd
import pytest
from view import View, only, positions

import vswidget as vs


def test_cells_that_are_pointed_at_become_questions_and_come_back_with_their_row(shop):
    view = View(labeler := vs.label(shop))
    assert view.row["form"]["questions"] == []
    position = view.say(False, ["colour"], ["price", "weight"])
    assert labeler.session.questions == {"colour OK?": ["colour"], "price with weight OK?": ["price", "weight"]}
    view.send("open", position=position)
    earlier = view.row["form"]["earlier"]
    assert (earlier["because"], earlier["label"]) == ([["colour"], ["price", "weight"]], False)
    assert earlier["answers"] == view.toggled(False, False)


def test_a_cell_that_is_pointed_at_overrules_its_toggle(shop):
    view = View(labeler := vs.label(shop))
    view.say(False, ["price"], ["colour"])
    position = view.say(False, ["price"], answers=view.toggled(True, True))
    assert labeler.session.labels.loc[position, ["price OK?", "colour OK?"]].tolist() == [False, True]


@pytest.mark.parametrize("questions", [None, {"a": ["price"], "b": ["colour"]}])
def test_the_verdict_on_screen_is_the_one_that_is_saved(shop, questions):
    view = View(labeler := vs.label(shop, questions))
    view.say(False, ["price"], ["colour"])
    for answers in ([True, True], [True, False], [True, None]):
        position = view.row["position"]
        shown = view.read("consider", position=position, said={"answers": view.toggled(*answers)})
        view.answer(*answers)
        saved = labeler.session.labels.label[position]
        assert shown == ("" if saved is pd.NA else "a match" if saved else "not a match")


def test_a_column_that_nobody_named_is_offered_until_it_is_accepted_or_refused(shop):
    labeler = vs.label(shop)
    labeler.session.import_labels((shop.weight > 5).head(30))
    view = View(labeler)
    (offered,) = view.read("suggestions")
    accept, refuse = offered["offers"]
    assert offered["text"] == "weight seems to matter."
    view.send(refuse["kind"], **refuse["arguments"])
    assert View(vs.label(shop)).read("suggestions") == []
    view.send(accept["kind"], **accept["arguments"])
    assert (labeler.session.questions["weight OK?"], labeler.answers) == (["weight"], 30)


def test_rows_that_test_the_model_give_no_hint_and_the_advice_ends_in_exact(shop):
    view, states, checks = View(vs.label(shop[["price"]], {"Cheap?": ["price"]})), [], []
    while "exact" not in states and len(states) < 60:
        row = view.row
        checks += [row] * ("spot check" in row["why"])
        view.answer(bool(shop.price[row["position"]] < 40))
        states.append((summary := view.read("summary"))["state"])
    assert checks
    assert all(row["blind"] and row["form"]["questions"][0]["guess"] is None for row in checks)
    assert (states[0], summary["caption"], summary["offers"][0]["tab"]) == ("learning", "Exact", "Results")
    assert abs(int(summary["measures"][0]["text"].split()[0]) - (shop.price < 40).sum()) <= 10


def test_a_colleagues_answer_is_not_shown_as_ones_own(shop, questions):
    vs.Session(shop, questions, path="shared.jsonl", who="first").answer(0, True)
    view = View(vs.label(shop, questions, path="shared.jsonl", who="second"))
    view.send("open", position=0)
    assert view.row["form"]["earlier"] is None


def test_an_audit_is_carried_on_after_a_re_run_and_its_end_says_what_to_do(shop):
    session = vs.label(shop, ["price"]).session
    session.import_labels((shop.price < 40).head(10))
    audit = session.audit(4)
    audit.answer(audit.ask(), bool(audit.ask().row.price < 40))
    view = View(vs.label(shop, ["price"]))
    assert view.read("audits")[0]["remaining"] == 3
    view.act("extend audit", rows=0)
    while row := view.row:
        assert row["blind"]
        view.say(bool(shop.price[row["position"]] < 40))
    pause = view.screen["pause"]
    assert (pause["title"], "Precision" in pause["text"], view.screen["answers"]) == ("The audit is finished", True, 14)
    view.take(pause["choices"], "Carry on")
    assert not view.row["aside"]


def test_the_header_counts_what_a_search_has_found_and_how_right_the_classes_are(shop):
    search = View(vs.label(shop, ["price"], goal="find", name="search"))
    search.answer(True)
    assert [(it["text"], it["name"]) for it in search.read("summary")["measures"][:2]] == [
        ("1", "found"),
        ("599", "unread"),
    ]
    sorting = vs.label(shop, ["price"], classes=["low", "high"], name="sorting")
    sorting.session.import_labels(pd.Series(np.where(shop.price < 40, "low", "high")).head(20))
    assert View(sorting).read("summary")["measures"][0]["bar"] == pytest.approx(
        sorting.session.progress().accuracy_range
    )


def test_a_table_with_no_rows_says_so(shop):
    assert View(vs.label(shop.head(0), ["price"])).screen["pause"]["title"] == "No rows are left"


def test_a_long_text_that_is_only_shown_is_shown_whole(shop):
    shop["story"] = [f"Item {n} " + "is a thing that people have bought and liked. " * 100 for n in range(600)]
    row = View(vs.label(shop, ["price"], show="story")).screen["row"]
    assert row["shown"][0]["text"].strip() == shop.story[row["position"]].strip()


def test_a_note_is_saved_and_listed(shop):
    view = View(vs.label(shop, ["price"]))
    view.say(True, note=" borderline ")
    listing = view.read("history", show="All", text="", first=0)["listing"]
    assert (listing["extra"], listing["rows"][0]["extra"]) == (["Note"], ["borderline"])


def test_the_rows_of_a_search_are_labeled_as_one_step(shop):
    view = View(vs.label(shop))
    found = positions(view.read("find", text="", filters=[only("price", high="5")], first=0, every=True))
    view.act("answer many", rows=[(position, {"answers": {"yes": True}}) for position in found])
    assert sorted(view.session.labels.query("label").index) == shop.query("price <= 5").index.tolist()
    view.act("undo")
    assert view.session.labels.empty
