"""A long job fits less often, and its results must not show it."""

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.core.jobs.row_reader import RowReader

TABLE = pd.DataFrame(np.random.default_rng(0).random((2_000, 2)), columns=["x", "y"])


@pytest.mark.parametrize("classes", [None, ["low", "high"]])
def test_every_answer_counts_at_once_and_the_job_reopens_as_it_was(classes):
    truth = TABLE.x > 0.5 if classes is None else (TABLE.x > 0.5).map({False: "low", True: "high"})
    session = vs.Session(TABLE, classes=classes, path="labels.jsonl")
    session.import_labels(truth[:1_024])
    for _ in range(6):
        query = session.ask()
        session.answer(query, truth[query.index])
    session.answer(slip := TABLE.x.drop(session.labels.index).idxmax(), truth[TABLE.x.idxmin()])
    assert len(session.labels) > 1_028
    assert session.suspects().index[0] == slip
    assert session.predict_proba().equals(vs.Session(TABLE, path="labels.jsonl").predict_proba())


def test_in_a_long_job_a_colleagues_answers_leave_the_order_of_the_rows_alone():
    first = vs.Session(TABLE, path="labels.jsonl", who="first")
    first.import_labels((TABLE.x > 0.5)[:319])
    first.import_labels((TABLE.x > 0.5)[319:600], who="second")
    before = first.labels.index.tolist()
    first.import_labels((TABLE.x > 0.5)[600:603])
    assert first.labels.index.tolist() == [*before, 600, 601, 602]


def test_an_answer_in_a_long_job_reads_only_its_own_row_again(monkeypatch):
    session = vs.Session(TABLE, tags=["high"])
    session.import_labels((TABLE.x > 0.5).rename("high")[:600])
    session.answer(session.ask(), ["high"])
    query, read, calls = session.ask(), RowReader.read, []
    monkeypatch.setattr(RowReader, "read", lambda *arguments: calls.append(None) or read(*arguments))
    session.answer(query, ["high"])
    session.answer(0, [])
    assert (len(session.labels), len(calls)) == (602, 2)
