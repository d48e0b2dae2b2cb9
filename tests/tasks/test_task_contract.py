"""What every task must do. A new one adds a line to `CASES`."""

import pickle
import warnings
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
    opened: Callable = lambda table: table
    """What a session or a model is given for the table."""
    telling: str = "price"
    """The column whose ends have different labels."""
    limit: tuple = ("colour", ["red"])


def same_or_not(table):
    """Two lists of forty named things. Rows are the same thing if they have the same index label."""
    names = vs.datasets.people(40)[0].iloc[:, 0].set_axis(range(1000, 1040))
    things = table[table.index.isin(names.index)].assign(name=names)
    return vs.pairs(things, things.assign(name=things.name.str[:-1]))


CASES = {
    "match learn": Case({}, lambda row: bool(row.price < 40)),
    "match find": Case({"goal": "find"}, lambda row: bool(row.price < 40)),
    "class learn": Case({"classes": ["low", "high"]}, lambda row: "low" if row.price < 40 else "high"),
    "tags learn": Case(
        {"tags": ["low", "red"]}, lambda row: ["low"] * bool(row.price < 40) + ["red"] * (row.colour == "red")
    ),
    "pairs learn": Case({}, lambda row: bool(row.left == row.right), same_or_not, "overall", ("overall", (0.3, None))),
    "rating rate": Case({"goal": "rate"}, lambda row: 1 if row.price < 40 else 3),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


@pytest.fixture
def table(shop):
    return shop[["price", "colour"]][:200].set_axis(range(1000, 1200))


@pytest.fixture
def rows(table, case):
    """Those that are labeled, in a random order."""
    return vs.Session(case.opened(table), **case.options)._job.table.frame.sample(frac=1, random_state=0)


@pytest.fixture
def truth(rows, case):
    return pd.Series([case.label(row) for row in rows.itertuples()], rows.index)


@pytest.fixture
def session(table, case, truth):
    session = vs.Session(case.opened(table), path="labels.jsonl", who="first", **case.options)
    session.import_labels(truth[:30])
    return session


def cells(predictions):
    return pd.DataFrame(predictions).astype(object).to_numpy().tolist()


def test_every_task_has_a_case():
    assert [f"{task.kind} {task.goal}" for task in TASKS] == list(CASES)


def test_answers_are_steps_and_the_job_reopens_as_it_was(session, table, case):
    asked = []
    for _ in range(3):
        asked.append(query := session.ask())
        session.answer(query, case.label(query.row))
    session.undo()
    assert session.ask() == asked[-1]
    session.redo()
    session.skip(session.ask())
    again = vs.Session(case.opened(table), path="labels.jsonl", who="first")
    assert again.labels.index[30:].tolist() == [query.index for query in asked]
    assert (again.ask().index, again.progress().answers) == (session.ask().index, 33)
    assert cells(again.predict()) == cells(session.predict())
    assert cells(vs.read_labels("labels.jsonl")) == cells(session.labels)
    shuffled = vs.Session(case.opened(table.sample(frac=1, random_state=0)), path="labels.jsonl", who="first")
    assert cells(shuffled.labels) == cells(session.labels)


def test_labels_that_rest_on_nothing_come_with_a_warning(table, case, truth):
    session = vs.Session(case.opened(table), **case.options)
    if session._job.task.kind == "pairs":  # likeness tells without any answer
        assert len(pd.read_csv(session.export("labeled.csv", only_matches=True))) > 30
        return
    session.skip(truth.index[0])
    session.answer(truth.index[1], None)
    for hand_over in (lambda: session.export("labeled.csv"), session.classifier):
        with pytest.warns(UserWarning, match="No row has a label yet"):
            hand_over()
    session.add_hint("last year", truth)
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(pd.read_csv(session.export("labeled.csv"))) == len(table)


def test_a_simulation_answers_from_the_truth(table, case, truth):
    session = vs.Session(case.opened(table), **case.options)
    is_pairs = isinstance(truth.index, pd.MultiIndex)
    curve = vs.simulate(session, truth.index[truth].to_frame(name=["left", "right"]) if is_pairs else truth, 3)
    assert curve.label.tolist() == truth.loc[session.labels.index].tolist()
    assert curve.notna().all(axis=None)


def test_it_learns_and_the_model_that_is_taken_away_agrees(session, table, case, truth):
    taught = vs.Session(case.opened(table), **case.options)
    taught.import_labels(truth)
    assert np.mean(np.array(cells(session.predict())) == np.array(cells(taught.predict()))) > 0.9
    unlabeled = truth.index[30:]
    for model in (vs.load(session.classifier().save("model.vsw")), pickle.loads(pickle.dumps(session.classifier()))):
        predicted = model.predict(case.opened(table))
        shared = predicted.index.intersection(unlabeled)  # a model of pairs makes its own search
        assert len(shared) > len(unlabeled) / 2
        assert cells(predicted.loc[shared]) == cells(session.predict().loc[shared])
        assert len(model.predict_proba(case.opened(table))) == len(predicted)


def test_an_export_says_whose_each_label_is_and_spares_the_journal(session, table, case):
    assert set(pd.read_csv(session.export("labeled.csv")).labeled_by.dropna()) == {"user", "model"}
    unsaved = vs.Session(case.opened(table), path="next.jsonl", **case.options)
    with pytest.raises(ValueError, match="Export to another place"):
        unsaved.export("next.jsonl")


def test_limits_choose_the_rows_and_keep_the_answers(session, case):
    before = session.predict()
    session.configure(where=dict([case.limit]))
    inside = session._job.table.admits
    asked = [session.ask().position, *before.index.get_indexer(session.batch(5).index)]
    assert (len(session.labels), inside[asked].all(), inside.all()) == (30, True, False)
    assert np.mean(np.array(cells(session.predict()[inside])) == np.array(cells(before[inside]))) > 0.9
    assert not pd.DataFrame(session.predict()[~inside]).astype(object).fillna(False).to_numpy().any()


def test_colleagues_get_other_rows_and_a_disagreement_is_settled(session, table, case, truth):
    second = vs.Session(case.opened(table), path="labels.jsonl", who="second")
    assert session.ask().index != second.ask().index
    index, own = next(iter(truth.items()))
    second.answer(index, next(label for label in truth if label != own), note="not sure")
    assert session.disagreements().index.tolist() == [index]
    session.settle(index, own)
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


def test_the_errors_of_old_labels_come_first(session, rows, case, truth):
    old, wrong = truth.copy(), [rows[case.telling][30:].idxmin()]
    old.loc[wrong] = pd.Series([truth[rows[case.telling].idxmax()]], old.loc[wrong].index)
    session.add_hint("old", old)
    chances = session.suspects(hint="old")["wrong"]
    assert chances[wrong[0]] >= chances.quantile(0.95)
    assert chances[wrong[0]] > chances.median()
    assert session.hints.accuracy_high["old"] > 0.9


def test_the_page_shows_every_tab_and_takes_an_answer(session, truth):
    view = View(vs.Labeler(session))
    position = view.row["position"]
    view.act("answer", position=position, said={"answers": {view.screen["options"][0]["id"]: True}})
    assert (view.screen["answers"], "row" in view.screen["undo"]) == (31, True)
    plots = view.read("plots", **PLOTS | {"question": None, "steps": 1})
    assert (plots["answers"], bool(plots["upper"]["title"]), bool(plots["lower"]["title"])) == (30, True, True)
    assert view.read("summary")["advice"] == session.progress().advice
    assert view.read("history", show="All", text="", first=0)["listing"]["rows"][0]["position"] == position
    for group in view.read("overview", threshold=None)["groups"]:
        assert view.read("rows", group=group["id"], threshold=None, first=0)["total"] <= len(truth)
    assert view.read("why", position=0, threshold=None)["headline"].startswith("Row")
    draft = view.read("setup")["draft"]
    view.act("set up", base=draft, draft=draft | {"guidelines": "Be fair."})
    assert (view.screen["guidelines"], view.screen["answers"]) == ("Be fair.", 31)
