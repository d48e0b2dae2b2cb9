"""Answers stay on their rows."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest

import vswidget as vs

LONG = 1234567890123456789 + np.arange(200)
IDS = {
    "long integers": LONG,
    "long text": LONG.astype(str),
    "leading zeros": [f"{'0' * (n % 4)}{n // 4 + 7}" for n in range(200)],
    "trailing zeros": [f"{n // 4}.1{'0' * (n % 4)}" for n in range(200)],
}
SIZE = {"Big?": ["size"]}


def answered(table, questions=SIZE, **options):
    session = vs.Session(table, questions, path="auto", **options)
    for position in range(12):
        session.answer(session.row(position=position), position % 3 == 0)
    return session


def shuffled(table):
    return table.sample(frac=1, random_state=0)


@pytest.mark.filterwarnings("error::vswidget.JournalNotice")
@pytest.mark.parametrize("held", ["column", "key", "index"])
@pytest.mark.parametrize("kind", IDS)
def test_ids_that_look_alike_keep_their_answers(kind, held):
    table = pd.DataFrame({"sku": IDS[kind], "size": np.arange(200) // 100})
    options = {"key": "sku"} if held == "key" else {}
    answered(table.set_index("sku") if held == "index" else table, **options)
    moved = shuffled(table).set_index("sku") if held == "index" else shuffled(table).reset_index(drop=True)
    labels = vs.Session(moved, SIZE, path="auto", **options).labels
    assert list(labels.index if held == "index" else moved.sku[labels.index]) == list(IDS[kind][:12])


@pytest.fixture
def floats():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["size", "b", "c"])


def rows_of(session, table):
    return table.index[session.labels.index].tolist()


def test_float32_survives_a_csv(floats):
    answered(floats.astype("float32"))
    moved = shuffled(floats.astype("float32"))
    read = pd.read_csv(StringIO(moved.to_csv(index=False)))
    assert rows_of(vs.Session(read, SIZE, path="auto"), moved) == list(range(12))


def test_a_recomputed_column_that_no_question_uses_drops_nothing(floats):
    answered(floats)
    moved = shuffled(floats.assign(c=floats.c * 2 + 1))
    assert rows_of(vs.Session(moved.reset_index(drop=True), SIZE, path="auto"), moved) == list(range(12))


@pytest.mark.parametrize("change", [lambda t: t.drop(columns="c"), lambda t: t.rename(columns={"size": "area"})])
def test_a_table_with_other_columns_is_offered_its_answers(floats, change):
    old = answered(floats).path
    before, moved = old.read_bytes(), shuffled(change(floats))
    with pytest.warns(UserWarning, match="carry on"):
        session = vs.Session(moved.reset_index(drop=True), path="auto")
    session.merge(old)
    assert rows_of(session, moved) == list(range(12))
    assert session.questions == {"Big?": [moved.columns[0]]}
    assert old.read_bytes() == before
    assert len(vs.Session(moved, path="auto").labels) == 12


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_another_table_with_the_same_columns_gets_no_answers(floats):
    answered(floats)
    assert vs.Session(floats + 1, SIZE, path="auto").labels.empty
    assert vs.Session(floats[12:].reset_index(drop=True), SIZE, path="auto").labels.empty


def test_identical_rows_count_as_one():
    table = pd.DataFrame({"size": [1.0, 2.0, 3.0, np.nan] * 3, "colour": ["a", "b", "a", None] * 3})
    session, asked = vs.Session(table), []
    while query := session.ask():
        session.answer(query, query.index % 2 == 1)
        asked.append(query.index % 4)
    assert sorted(set(asked)) == [0, 1, 2, 3]
    assert len(session.labels) == 4
    assert session.predict().tolist() == [False, True] * 6
