"""Answers that were given without a name, and get one later."""

import shutil

import pytest

import vswidget as vs

CHEAP = {"Cheap?": ["price"]}


@pytest.fixture
def opened(shop):
    return lambda who=None, path="labels.jsonl", **options: vs.Session(shop, CHEAP, path=path, who=who, **options)


def counts(session):
    return session.team().answers.to_dict()


def test_a_first_name_does_not_set_a_correction_against_the_answer_that_it_replaced(opened):
    opened().answer_many({0: True, 1: True})
    session = opened()
    session.answer(0, False)
    session.configure(who="first")
    assert session.labels.label.to_dict() == {0: False, 1: True}
    session.claim_unnamed()
    assert (session.labels.label.to_dict(), counts(session)) == ({0: False, 1: True}, {"first": 2})


def test_claimed_steps_are_undone_and_set_aside_as_ones_own(opened):
    session = opened("first")
    session.answer(0, True)
    unnamed = opened()
    unnamed.answer(0, False)
    unnamed.answer(1, True)
    unnamed.undo()
    session.claim_unnamed()
    assert not unnamed.undo()
    assert session.redo()
    assert opened().labels.label.to_dict() == {0: False, 1: True}
    copy = session.start_over()
    assert session.labels.empty
    assert counts(opened(path=copy)) == {"first": 2}


def test_a_merged_copy_does_not_take_away_what_was_claimed(opened):
    opened().answer(0, True)
    shutil.copy("labels.jsonl", "copy.jsonl")
    session = opened("first")
    session.claim_unnamed()
    opened("second", "copy.jsonl").claim_unnamed()
    session.merge("copy.jsonl")
    assert counts(session) == counts(opened()) == {"first": 1}
    session.save_as("copy.jsonl")
    assert counts(session) == counts(opened(path="copy.jsonl"))


def test_the_copy_of_a_job_keeps_a_name_that_was_given_in_another_job(opened):
    session = opened()
    session.answer(0, True)
    (job,) = session.jobs.index
    session.open_job(None)
    session.configure(who="first")
    session.open_job(job)
    assert counts(opened(path=session.start_over())) == {"first": 1}


def test_an_audit_is_resumed_under_the_name(opened, shop):
    session = opened()
    session.answer_many((shop.price < 40)[:6].to_dict())
    audit = session.audit(8)
    audit.answer(audit.ask(), False)
    session.configure(who="first")
    assert session.audit(8).remaining == 7


def test_labels_imported_under_an_empty_name_can_be_claimed(opened, shop):
    session = opened("first")
    session.import_labels((shop.price < 40)[:3], who="")
    session.claim_unnamed()
    assert counts(session) == {"first": 3}
