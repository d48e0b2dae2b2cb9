"""What every task must do. A new one adds a line to `CASES`."""

import pickle
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from view import PLOTS, View

import vswidget as vs
from vswidget.tasks import TASKS


class Case(NamedTuple):
    options: dict
    label: Callable
    """Of a row, as `answer` takes it."""


CASES = {
    "match learn": Case({}, lambda row: bool(row.price < 40)),
    "match find": Case({"goal": "find"}, lambda row: bool(row.price < 40)),
    "class learn": Case({"classes": ["low", "high"]}, lambda row: "low" if row.price < 40 else "high"),
    "tags learn": Case(
        {"tags": ["low", "red"]}, lambda row: ["low"] * bool(row.price < 40) + ["red"] * (row.colour == "red")
    ),
    "rating rate": Case({"goal": "rate"}, lambda row: 1 if row.price < 40 else 3),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


@pytest.fixture
def table(shop):
    return shop[["price", "colour"]][:200].set_axis(range(1000, 1200))


@pytest.fixture
def truth(table, case):
    return pd.Series([case.label(row) for row in table.itertuples()], table.index)


@pytest.fixture
def session(table, case, truth):
    session = vs.Session(table, path="labels.jsonl", who="first", **case.options)
    session.import_labels(truth[:30])
    return session


def cells(predictions):
    return pd.DataFrame(predictions).astype(object).to_numpy().tolist()


def test_every_task_has_a_case():
    """Pairs have no plain table to run these on, so tests/pairs holds them to the same."""
    assert [f"{task.kind} {task.goal}" for task in TASKS if task.source_kind == "rows"] == list(CASES)


def test_answers_are_steps_and_the_job_reopens_as_it_was(session, table, case):
    asked = []
    for _ in range(3):
        asked.append(query := session.ask())
        session.answer(query, case.label(query.row))
    session.undo()
    assert session.ask() == asked[-1]
    session.redo()
    session.skip(session.ask())
    again = vs.Session(table, path="labels.jsonl", who="first")
    assert again.labels.index[30:].tolist() == [query.index for query in asked]
    assert (again.ask().index, again.progress().answers) == (session.ask().index, 33)
    assert cells(again.predict()) == cells(session.predict())
    assert cells(vs.read_labels("labels.jsonl")) == cells(session.labels)
    shuffled = vs.Session(table.sample(frac=1, random_state=0), path="labels.jsonl", who="first")
    assert cells(shuffled.labels) == cells(session.labels)


def test_it_learns_and_the_model_that_is_taken_away_agrees(session, table, case, truth):
    taught = vs.Session(table, **case.options)
    taught.import_labels(truth)
    assert np.mean(np.array(cells(session.predict())) == np.array(cells(taught.predict()))) > 0.9
    for model in (vs.load(session.classifier().save("model.vsw")), pickle.loads(pickle.dumps(session.classifier()))):
        assert cells(model.predict(table))[30:] == cells(session.predict())[30:]
        assert len(model.predict_proba(table)) == len(session.predict_proba()) == len(table)
    exported = pd.read_csv(session.export("labeled.csv"))
    assert exported.labeled_by.tolist() == ["user"] * 30 + ["model"] * 170


def test_limits_choose_the_rows_and_keep_the_answers(session, case):
    before = session.predict()
    session.configure(where={"colour": ["red"]})
    inside = session._job.table.admits
    assert (len(session.labels), session.ask().row.colour, set(session.batch(5).colour)) == (30, "red", {"red"})
    assert np.mean(np.array(cells(session.predict()[inside])) == np.array(cells(before[inside]))) > 0.9
    assert not pd.DataFrame(session.predict()[~inside]).astype(object).fillna(False).to_numpy().any()


def test_colleagues_get_other_rows_and_a_disagreement_is_settled(session, table, truth):
    second = vs.Session(table, path="labels.jsonl", who="second")
    assert session.ask().index != second.ask().index
    other = next(label for label in truth if label != truth[1000])
    second.answer(1000, other, note="not sure")
    assert session.disagreements().index.tolist() == [1000]
    session.settle(1000, truth[1000])
    assert second.disagreements().empty


def test_an_audit_is_blind_and_its_ranges_hold_its_estimates(session, case):
    audit = session.audit(8)
    while query := audit.ask():
        assert query.guesses == {}
        audit.answer(query, case.label(query.row))
    assert len(session.labels) == 38
    for value, low, high in audit._estimates().values():
        assert 0 <= low <= high <= 1
        assert np.isnan(value) or low <= value <= high


def test_the_errors_of_old_labels_come_first(session, truth):
    old, wrong = truth.copy(), [truth.index[session._job.table.frame.price[30:].argmin() + 30]]
    old[wrong] = pd.Series([truth[session._job.table.frame.price.idxmax()]], wrong)
    session.add_hint("old", old)
    chances = session.suspects(hint="old")["wrong"]
    assert chances[wrong[0]] >= chances.quantile(0.95)
    assert chances[wrong[0]] > chances.median()
    assert session.hints.accuracy_high["old"] > 0.9


def test_the_page_shows_every_tab_and_takes_an_answer(session):
    view = View(vs.Labeler(session))
    position = view.row["position"]
    view.act("answer", position=position, said={"answers": {view.screen["options"][0]["id"]: True}})
    assert (view.screen["answers"], "row" in view.screen["undo"]) == (31, True)
    plots = view.read("plots", **PLOTS | {"question": None, "steps": 1})
    assert (plots["answers"], bool(plots["upper"]["title"]), bool(plots["lower"]["title"])) == (30, True, True)
    assert view.read("summary")["advice"] == session.progress().advice
    assert view.read("history", show="All", text="", first=0)["listing"]["rows"][0]["position"] == position
    for group in view.read("overview", threshold=None)["groups"]:
        assert view.read("rows", group=group["id"], threshold=None, first=0)["total"] <= 200
    assert view.read("why", position=199, threshold=None)["headline"].startswith("Row 1199")
    draft = view.read("setup")["draft"]
    view.act("set up", base=draft, draft=draft | {"guidelines": "Be fair."})
    assert (view.screen["guidelines"], view.screen["answers"]) == ("Be fair.", 31)
