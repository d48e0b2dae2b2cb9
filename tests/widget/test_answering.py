"""The kernel's side of the Label tab."""

import numpy as np
import pandas as pd
import pytest
from test_messages import View

import vswidget as vs

PRICE, WEIGHT, COLOUR = range(3)


def say(view, label, *because, answers=None):
    answers = answers or [None] * len(view.labeler._controller.toggles)
    position = view.screen["row"]["position"]
    reply = view.send("answer", position=position, answers=answers, label=label, because=because)
    assert "error" not in reply, reply
    return position


def test_cells_that_are_pointed_at_become_questions_and_come_back_with_their_row(shop):
    view = View(labeler := vs.label(shop))
    assert view.screen["layout"]["questions"] == []
    position = say(view, False, [COLOUR], [PRICE, WEIGHT])
    assert labeler.session.questions == {"colour OK?": ["colour"], "price with weight OK?": ["price", "weight"]}
    view.send("open", position=position)
    asked = view.screen["row"]["asked"]
    assert (asked["because"], asked["answers"], asked["label"]) == ([[COLOUR], [PRICE, WEIGHT]], [False, False], False)


def test_a_cell_that_is_pointed_at_overrules_its_toggle(shop):
    view = View(labeler := vs.label(shop))
    say(view, False, [PRICE], [COLOUR])
    position = say(view, False, [PRICE], answers=[True, True])
    assert labeler.session.labels.loc[position, ["price OK?", "colour OK?"]].tolist() == [False, True]


@pytest.mark.parametrize("questions", [None, {"a": ["price"], "b": ["colour"]}])
def test_the_verdict_on_screen_is_the_one_that_is_saved(shop, questions):
    view = View(labeler := vs.label(shop, questions))
    say(view, False, [0], [1])
    for answers in ([True, True], [True, False], [True, None]):
        position = view.screen["row"]["position"]
        shown = view.read("consider", position=position, answers=answers, guesses=[])["label"]
        say(view, None, answers=answers)
        assert shown == labeler.session.labels.label.astype(object).replace({pd.NA: None})[position]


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
        row = view.screen["row"]
        checks += [row] * (row["reason"] == "check")
        view.answer(bool(shop.price[row["position"]] < 40))
        states.append((summary := view.read("summary"))["state"])
    assert checks
    assert all(row["blind"] and row["asked"]["answers"] == [None] for row in checks)
    assert (states[0], summary["caption"], summary["offers"][0]["tab"]) == ("learning", "Exact", "Results")
    assert abs(int(summary["outlook"].split()[0]) - (shop.price < 40).sum()) <= 5


def test_a_colleagues_answer_is_not_shown_as_ones_own(shop, questions):
    vs.Session(shop, questions, path="shared.jsonl", who="first").answer(0, True)
    view = View(vs.label(shop, questions, path="shared.jsonl", who="second"))
    view.send("open", position=0)
    assert view.screen["row"]["asked"]["guessed"]


def test_an_audit_is_carried_on_after_a_re_run_and_its_end_says_what_to_do(shop):
    labeler = vs.label(shop, ["price"])
    labeler.session.import_labels((shop.price < 40).head(10))
    labeler.session.audit(4)
    view = View(vs.label(shop, ["price"]))
    assert view.screen["audit"] == {"size": 4, "remaining": 4}
    view.send("audit", on=True)
    while row := view.screen["row"]:
        view.send("mark", position=row["position"], label=bool(shop.price[row["position"]] < 40))
    pause = view.screen["pause"]
    assert (pause["title"], "Precision" in pause["text"]) == ("The audit is finished", True)
    view.send(pause["offers"][-1]["kind"], **pause["offers"][-1]["arguments"])
    assert view.screen["row"]["reason"] != "audit"


def test_the_header_counts_what_a_search_has_found_and_how_right_the_classes_are(shop):
    search = View(vs.label(shop, ["price"], goal="find", name="search"))
    search.answer(True)
    assert search.read("summary")["outlook"] == "1 found · 599 unread"
    sorting = vs.label(shop, ["price"], classes=["low", "high"], name="sorting")
    sorting.session.import_labels(pd.Series(np.where(shop.price < 40, "low", "high")).head(20))
    assert "expected right" in View(sorting).read("summary")["outlook"]


def test_a_table_with_no_rows_says_so(shop):
    assert View(vs.label(shop.head(0), ["price"])).screen["pause"]["title"] == "No rows are left"


def test_a_long_text_that_is_only_shown_is_shown_whole(shop):
    shop["story"] = [f"Item {n} " + "is a thing that people have bought and liked. " * 100 for n in range(600)]
    row = View(vs.label(shop, ["price"], show="story")).screen["row"]
    assert row["shown"][0]["text"].strip() == shop.story[row["position"]].strip()
