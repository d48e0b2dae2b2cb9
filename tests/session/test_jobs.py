import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.core.port import Port


def labels(session):
    return session.labels.label.dropna().to_dict()


@pytest.fixture
def two(shop):
    cheap, heavy = (vs.Session(shop, q, path="auto") for q in ({"Cheap?": ["price"]}, {"Heavy?": ["weight"]}))
    cheap.answer(0, False)
    cheap.answer(1, True)
    heavy.answer(0, True)
    return cheap, heavy


@pytest.mark.filterwarnings("error::vswidget.JournalNotice")
def test_answers_undo_and_starting_over_reach_only_their_own_job(two):
    cheap, heavy = two
    assert cheap.path == heavy.path
    assert (labels(cheap), labels(heavy)) == ({0: False, 1: True}, {0: True})
    cheap.answer(2, True)
    assert heavy.undo()
    assert not heavy.undo()
    heavy.answer(3, True)
    heavy.start_over()
    assert (labels(cheap), labels(heavy)) == ({0: False, 1: True, 2: True}, {})
    assert Port(cheap).recent() == [2, 1, 0]


def test_a_skip_stays_in_its_job():
    table = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})
    first, second = (vs.Session(table, {name: [name]}, path="journal") for name in "ab")
    first.skip(0)
    first.skip(1)
    assert first.ask() is None
    assert second.ask() is not None


def test_the_same_columns_under_other_wording_are_another_job(two, shop):
    assert vs.Session(shop, {"Dear?": ["price"]}, path="auto").labels.empty
    port = Port(two[0])
    port.change(questions={"Bright?": ["colour"]})
    assert two[0].labels.empty
    assert labels(vs.Session(shop, {"Cheap?": ["price"]}, path="auto")) == {0: False, 1: True}


def test_with_no_questions_there_is_a_choice_of_jobs(two, shop):
    session = vs.Session(shop, path="auto")
    port = Port(session)
    jobs = {job.names[0]: job for job in port.jobs()}
    assert {name: job.answers for name, job in jobs.items()} == {"Cheap?": 2, "Heavy?": 1}
    port.switch(jobs["Cheap?"].id)
    assert (session.questions, len(session.labels)) == ({"Cheap?": ["price"]}, 2)
    port.switch(None)
    assert session.labels.empty
    assert vs.read_labels(session.path, question="Heavy?").label.to_dict() == {0: True}


def test_starting_over_keeps_the_questions_and_can_be_taken_back(shop):
    session = vs.Session(shop, path="journal")
    session.answer(0, False, because=["price"])
    session.start_over()
    assert (session.questions, labels(session)) == ({"price OK?": ["price"]}, {})
    session.answer(1, True)
    Port(vs.Session(shop, path="journal")).take_back()
    assert labels(session) == {0: False, 1: True}


@pytest.fixture
def judged(shop, questions):
    session = vs.Session(shop, questions, path="journal")
    session.answer(0, {"Cheap?": True, "Bright?": True})
    session.answer(1, False)
    session.answer(2, {"Cheap?": True, "Bright?": False})
    session.answer(3, {"Cheap?": False, "Bright?": True})
    return session


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    ("edited", "in_doubt"),
    [
        ({"Cheap?": ["price", "weight"]}, [2]),
        ({"Cheap?": ["price"], "Bright?": ["colour"], "Heavy?": ["weight"]}, [0]),
    ],
)
def test_labels_stand_through_an_edit_and_those_in_doubt_come_first(judged, shop, edited, in_doubt, reopened):
    before = labels(judged)
    session = vs.Session(shop, edited, path="journal") if reopened else judged
    if not reopened:
        Port(session).change(questions=edited)
    assert labels(session) == before == session.predict()[:4].to_dict()
    assert any("in doubt" in notice.text for notice in Port(session).notices())
    query = session.ask()
    assert ([query.index], query.reason) == (in_doubt, "review")
    session.answer(query, dict.fromkeys(edited, True))
    assert session.ask().reason != "review"


def test_answers_from_before_any_set_up_still_count(shop, questions):
    session = vs.Session(shop, path="journal")
    session.answer(0, True)
    session.answer(1, False)
    again = vs.Session(shop, questions, path="journal")
    assert labels(again) == {0: True, 1: False}
    assert again.labels.loc[0].all()


def test_merging_splitting_and_dropping_questions_keeps_what_is_still_known(shop):
    session = vs.Session(shop)
    port = Port(session)
    session.answer(0, False, because=["price"])
    session.answer(1, False, because=["weight"])
    session.answer(2, True)
    rest = {"Anything else?": None}
    port.change({"Size?": ["price OK?", "weight OK?"]}, questions={"Size?": ["price", "weight"], **rest})
    assert session.labels["Size?"].tolist() == [False, False, True]
    port.change({"P?": ["Size?"], "W?": ["Size?"]}, questions={"P?": ["price"], "W?": ["weight"], **rest})
    assert session.labels[["P?", "W?"]].to_numpy(float, na_value=-1).tolist() == [[0, -1], [-1, 0], [1, 1]]
    port.change(questions={"P?": ["price"], **rest})
    assert (list(session.questions), labels(session)) == (["P?"], {0: False, 1: False, 2: True})


@pytest.mark.parametrize("limit", [250, 90])
def test_a_change_of_mind_moves_the_limit_in_a_few_answers(limit):
    table = pd.DataFrame({"price": np.random.default_rng(0).uniform(20, 500, 400).round()})
    session = vs.Session(table, {"Cheap?": ["price"]}, path="journal")
    session.import_labels(table.price[:40] <= 150)
    session.revisit("Cheap?")
    assert not session.progress().done
    for _ in range(20):
        query = session.ask()
        session.answer(query, table.price[query.index] <= limit)
    for result in (session, vs.Session(table, {"Cheap?": ["price"]}, path="journal")):
        assert (result.predict() != (table.price <= limit)).sum() <= 3


def test_a_dismissed_notice_stays_dismissed(judged, shop, questions):
    with pytest.warns(UserWarning, match="left the table"):
        port = Port(vs.Session(shop[1:], questions, path="journal"))
    port.dismiss(port.notices()[0].text)
    assert Port(vs.Session(shop[1:], questions, path="journal")).notices() == []


def test_a_longer_budget_survives_a_re_run(shop, questions):
    session = vs.Session(shop, questions, method="da2", budget=2, path="journal")
    for _ in range(2):
        session.answer(session.ask(), False)
    assert session.ask() is None
    session.extend(3)
    assert vs.Session(shop, questions, method="da2", budget=2, path="journal").ask() is not None


def test_examples_on_a_re_run_leave_the_saved_questions(judged, shop):
    session = vs.Session(shop, examples=[1, 9], path="journal")
    assert session.questions == judged.questions
    assert labels(judged) == {0: True, 1: False, 2: False, 3: False, 9: True}


def test_reopening_gives_the_same_results(shop, questions, truth):
    session = vs.Session(shop, questions, path="journal")
    for step in range(14):
        query = session.ask()
        session.answer(query, {wording: shop.eval(test)[query.index] for wording, test in truth.items()})
        if step % 5 == 4:
            session.undo()
    again = vs.Session(shop, questions, path="journal")
    assert again.predict_proba().equals(session.predict_proba())
    assert str(again.rule()) == str(session.rule())


def test_an_unrelated_table_neither_takes_nor_changes_the_aim_of_a_job(shop):
    first, second = shop[:500], shop[500:]
    vs.Session(first, path="auto").answer(0, True)
    vs.Session(second, path="auto", goal="find", recall=0.8).answer(500, False)
    learning, searching = vs.Session(first, path="auto"), vs.Session(second, path="auto")
    assert (labels(learning), type(learning.progress())) == ({0: True}, vs.Progress)
    assert (labels(searching), type(searching.progress())) == ({500: False}, vs.FindProgress)
    assert vs.Session(shop[600:], path="auto", goal="find")._job.settings.recall == 0.95


def test_an_export_or_the_path_of_a_table_is_not_taken_for_labels(trained):
    path = trained.export("out.csv")
    with pytest.raises(ValueError, match="This is an export"):
        trained.import_labels(pd.read_csv(path))
    with pytest.raises(vs.JournalError, match="read it with pandas"):
        trained.import_labels(path)
