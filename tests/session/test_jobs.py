import numpy as np
import pandas as pd
import pytest

import vswidget as vs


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


def test_a_skip_stays_in_its_job():
    table = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})
    first, second = (vs.Session(table, {name: [name]}, path="journal") for name in "ab")
    first.skip(0)
    first.skip(1)
    assert first.ask() is None
    assert second.ask() is not None


def test_the_same_columns_under_other_wording_are_another_job(two, shop):
    assert vs.Session(shop, {"Dear?": ["price"]}, path="auto").labels.empty
    two[0].configure(questions={"Bright?": ["colour"]})
    assert two[0].labels.empty
    assert labels(vs.Session(shop, {"Cheap?": ["price"]}, path="auto")) == {0: False, 1: True}


def test_with_no_questions_there_is_a_choice_of_jobs(two, shop):
    with pytest.warns(vs.JournalNotice, match="new job.*job="):
        session = vs.Session(shop, path="auto")
    assert session.labels.empty
    assert session.jobs.set_index("title").answers.to_dict() == {"Cheap?": 2, "Heavy?": 1}
    session.open_job(session.jobs.index[1])
    assert (session.questions, len(session.labels)) == ({"Cheap?": ["price"]}, 2)
    assert len(vs.Session(shop, path="auto", job=session.jobs.index[0]).labels) == 1
    session.open_job(None)
    assert session.labels.empty
    assert vs.read_labels(session.path, question="Heavy?").label.to_dict() == {0: True}


def test_starting_over_keeps_the_questions_and_can_be_taken_back(shop):
    session = vs.Session(shop, path="journal")
    session.answer(0, False, because=["price"])
    session.start_over()
    assert (session.questions, labels(session)) == ({"price OK?": ["price"]}, {})
    session.answer(1, True)
    assert vs.Session(shop, path="journal").bring_back()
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
        session.configure(continues={}, questions=edited)
    assert labels(session) == before == session.predict()[:4].to_dict()
    assert any("in doubt" in notice.text for notice in session._notices.current())
    query = session.ask()
    assert ([query.index], query.reason) == (in_doubt, "review")
    session.answer(query, dict.fromkeys(edited, True))
    assert session.ask().reason != "review"


def test_answers_from_before_any_set_up_are_carried_over_only_when_asked(shop, questions):
    session = vs.Session(shop, path="journal")
    session.answer(0, True)
    session.answer(1, False)
    with pytest.warns(vs.JournalNotice, match=f"new job.*{session.jobs.index[0]}.*import_labels"):
        again = vs.Session(shop, questions, path="journal")
    assert again.labels.empty
    again.import_labels(again.path, job=again.jobs.index[0])
    assert labels(again) == labels(vs.Session(shop, path="journal")) == {0: True, 1: False}
    assert list(vs.Session(shop, path="journal").questions) == ["A match?"]
    assert again.labels.loc[0].all()


def test_merging_splitting_and_dropping_questions_keeps_what_is_still_known(shop):
    session = vs.Session(shop)
    session.answer(0, False, because=["price"])
    session.answer(1, False, because=["weight"])
    session.answer(2, True)
    rest = {"Anything else?": None}
    session.configure(
        continues={"Size?": ["price OK?", "weight OK?"]}, questions={"Size?": ["price", "weight"], **rest}
    )
    assert session.labels["Size?"].tolist() == [False, False, True]
    session.configure(
        continues={"P?": ["Size?"], "W?": ["Size?"]}, questions={"P?": ["price"], "W?": ["weight"], **rest}
    )
    assert session.labels[["P?", "W?"]].to_numpy(float, na_value=-1).tolist() == [[0, -1], [-1, 0], [1, 1]]
    session.configure(continues={}, questions={"P?": ["price"], **rest})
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
        session = vs.Session(shop[1:], questions, path="journal")
    session.dismiss(session._notices.current()[0].text)
    assert vs.Session(shop[1:], questions, path="journal")._notices.current() == []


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


def test_an_export_is_not_taken_for_labels(trained):
    path = trained.export("out.csv")
    with pytest.raises(ValueError, match="This is an export"):
        trained.import_labels(pd.read_csv(path))
    with pytest.raises(ValueError, match="This is an export"):
        trained.import_labels(path)


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
@pytest.mark.parametrize(
    ("first", "second", "continues"),
    [
        ({"classes": ["bug", "other"]}, {"classes": ["spam", "other"]}, False),
        ({"classes": ["bug", "other"]}, {"classes": ["other"]}, True),
        ({"classes": ["bug", "other"]}, {"classes": ["other", "spam", "bug"]}, True),
        ({"classes": ["bug", "other"]}, {"classes": []}, True),
        ({"classes": ["bug", "other"]}, {}, True),
        ({"questions": ["price"]}, {"questions": ["price"]}, True),
        ({"questions": ["price"]}, {"questions": ["price", "weight"]}, False),
        ({"questions": ["price"]}, {"classes": ["bug", "other"]}, False),
        ({}, {"questions": ["price"]}, False),
        ({"questions": {"A": ["price"], "B": ["weight"]}}, {"questions": {"A": ["price"], "C": ["colour"]}}, False),
        ({"questions": {"A": ["price"], "B": ["weight"]}}, {"questions": {"B": ["weight"]}}, True),
        ({"questions": {"A": ["price"]}}, {"questions": {"A": ["price"], "B": ["weight"]}}, True),
    ],
    ids=str,
)
def test_a_job_is_continued_by_its_set_up_and_never_by_likeness(shop, first, second, continues):
    vs.Session(shop, path="journal", **first).answer(0, "other" if "classes" in first else True)
    later = vs.Session(shop, path="journal", **second)
    assert len(later.labels) == continues
    later.answer(1, "other" if later.classes else False)
    assert len(vs.Session(shop, path="journal", **first).labels) == 1 + continues


@pytest.mark.parametrize("lists", [(["a", "b", "c"], []), ([], ["a", "b", "c"])], ids=str)
def test_two_people_who_open_one_job_at_the_same_time_share_it(shop, lists):
    people = [vs.Session(shop, classes=names, path="journal", who=str(names)) for names in lists]
    for row, person in enumerate(people):
        person.answer(row, "a")
    assert labels(people[0]) == labels(people[1]) == {0: "a", 1: "a"}


def test_a_job_with_no_set_up_does_not_join_one_that_begins_after_it_was_opened(shop, questions):
    plain, asked = vs.Session(shop, path="journal"), vs.Session(shop, questions, path="journal")
    asked.answer(0, True)
    plain.answer(1, False)
    assert (labels(plain), labels(asked)) == ({1: False}, {0: True})


@pytest.mark.filterwarnings("error::vswidget.JournalNotice")
@pytest.mark.parametrize("stays_open", [False, True], ids=["the cell is run again", "a colleague is at work"])
def test_the_old_wording_goes_on_working_after_a_rename(judged, shop, questions, stays_open):
    stale = vs.Session(shop, questions, path="journal") if stays_open else None
    before = judged.predict_proba()
    judged.rename("Cheap?", "A bargain?")
    assert judged.predict_proba().equals(before)
    stale = stale or vs.Session(shop, questions, path="journal")
    asked = []
    for _ in range(3):
        asked.append((query := stale.ask()).index)
        stale.answer(query, {"Cheap?": False, "Bright?": True})
    assert stale.labels["Cheap?"][asked].tolist() == judged.labels["A bargain?"][asked].tolist() == [False] * 3
    assert list(vs.Session(shop, path="journal").questions) == ["A bargain?", "Bright?"]


def test_a_change_of_several_classes_is_one_step(shop):
    session = vs.Session(shop, classes=list("abcd"))
    session.import_labels(pd.Series(list("abcd")))
    session.edit_classes({"b": ["a"], "a": ["b"], "rest": ["c", "d"], "new": []})
    assert (labels(session), session.classes) == ({0: "b", 1: "a", 2: "rest", 3: "rest"}, ["a", "b", "rest", "new"])
    session.undo()
    assert (labels(session), session.classes) == (dict(enumerate("abcd")), list("abcd"))


@pytest.mark.parametrize("name", ["filled.csv", "filled.xlsx"])
def test_a_batch_comes_back_as_a_file(shop, name):
    session = vs.Session(shop)
    batch = session.batch(6)
    filled = batch.assign(label=["yes", "No", None, "yes", "no", "no"])
    filled.to_csv(name, sep=";") if name.endswith("csv") else filled.to_excel(name)
    assert session.import_labels(name).added == 5
    assert session.labels.label.to_dict() == dict(
        zip(batch.index.delete(2), [True, False, True, False, False], strict=True)
    )
