import errno
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import vswidget as vs

PATH = Path("labels.jsonl")


@pytest.fixture
def saved(shop, questions):
    session = vs.Session(shop, questions, path=PATH)
    for row in range(5):
        session.answer(row, {"Cheap?": row % 2 == 0, "Bright?": True})
    return session


def test_reopening_shows_the_same_labels_row_and_curve(saved, shop, questions):
    query = saved.ask()
    reopened = vs.Session(shop, questions, path=PATH)
    assert reopened.labels.equals(saved.labels)
    assert reopened.ask().position == query.position
    assert reopened.plot.shrinkage().data[0].y == saved.plot.shrinkage().data[0].y
    assert vs.read_labels(PATH).equals(saved.labels)


def test_format_version_1_opens_whole():
    shutil.copy(Path(__file__).parents[1] / "samples" / "journal-v1.jsonl", PATH)
    table = pd.DataFrame({"name": ["Ash", "Elm", "Fir", "Oak", "Yew"], "height": [21.5, 30, None, 35, 12]})
    session = vs.Session(table, {"Tall enough?": ["height"], "Nice name?": ["name"]}, path=PATH)
    for labels in (session.labels, vs.read_labels(PATH)):
        assert labels.label.to_dict() == {0: False, 3: True, 4: False}
        assert labels["Tall enough?"].dropna().to_dict() == {0: False, 3: True}
    assert session.ask().index == 1


def test_a_last_line_torn_anywhere_is_survived(saved, shop, questions):
    whole = PATH.read_bytes()
    start = whole.rindex(b"\n", 0, -1) + 1
    for end in range(start, len(whole) - 1, 9):
        PATH.write_bytes(whole[:end])
        vs.Session(shop, questions, path=PATH).answer(9, True)
        assert vs.read_labels(PATH).index.tolist() == [0, 1, 2, 3, 9]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [*lines[:4], b"{oops\n", *lines[5:]], "Line 5"),
        (lambda lines: lines[:5] + lines[6:], "missing"),
        (lambda lines: [b"price,weight\n", b"1,2\n"], "does not start as"),
        (lambda lines: [b"\x80\x04\x95 a pickle"], "does not start as"),
        (lambda lines: [lines[0].replace(b'"version": 3', b'"version": 4'), *lines[1:]], "newer format"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(saved, shop, questions, spoil, message):
    spoiled = b"".join(spoil(PATH.read_bytes().splitlines(keepends=True)))
    PATH.write_bytes(spoiled)
    with pytest.raises(vs.JournalError, match=message):
        vs.Session(shop, questions, path=PATH)
    assert PATH.read_bytes() == spoiled


def test_a_full_disk_records_nothing_and_loses_nothing(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            saved.answer(9, True)
    assert len(saved.labels) == len(vs.read_labels(PATH)) == 5
    saved.answer(9, True)
    assert len(vs.read_labels(PATH)) == 6


def test_two_sessions_share_a_journal_and_undo_their_own(saved, shop, questions):
    other = vs.Session(shop.sort_values("price"), questions, path=PATH)
    saved.answer(10, True)
    other.answer(11, False)
    assert saved.labels.equals(other.labels)
    saved.undo()
    assert other.labels.index.tolist() == [0, 1, 2, 3, 4, 11]


def test_starting_over_keeps_the_old_file(saved):
    kept = saved.start_over()
    saved.answer(9, True)
    assert (len(vs.read_labels(kept)), len(vs.read_labels(PATH))) == (5, 1)


def test_the_automatic_path_survives_edits_but_not_a_new_name(shop, questions):
    vs.Session(shop, questions, path="auto").answer(3, True)
    edited = shop.iloc[::-1, ::-1].assign(extra=1)
    assert len(vs.Session(edited, {**questions, "New?": ["extra"]}, path="auto").labels) == 1
    assert vs.Session(shop, questions, path="auto", name="other").labels.empty


def test_a_table_that_lost_a_column_is_told_where_its_answers_are(shop, questions):
    vs.Session(shop.assign(extra=1), questions, path="auto").answer(3, True)
    with pytest.warns(UserWarning, match="carry on with path=") as caught:
        assert vs.Session(shop, questions, path="auto").labels.empty
    advised = str(caught[0].message).split('"')[1]
    assert vs.Session(shop, questions, path=advised).labels.index.tolist() == [3]


def test_a_question_that_lost_a_column_says_so(saved, shop, questions):
    with pytest.warns(UserWarning, match="no longer uses 'weight'"):
        assert len(vs.Session(shop, questions | {"Cheap?": ["price"]}, path=PATH).labels) == 5


def test_simulate_refuses_a_journal(saved, truth):
    with pytest.raises(ValueError, match="journal"):
        vs.simulate(saved, truth, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.sample(frac=1, random_state=0).reset_index(drop=True),
        lambda table: table.sort_values("weight").reset_index(),
        lambda table: pd.concat([table[5:].assign(price=1.5), table], ignore_index=True),
        lambda table: table.astype({"price": "float32", "colour": "category"}),
        lambda table: table.astype(str)[::-1],
    ],
)
def test_answers_follow_their_rows(saved, shop, questions, change):
    table = change(shop)
    labels = vs.Session(table, questions, path=PATH).labels
    assert table.loc[labels.index, "weight"].astype(float).tolist() == shop.weight[:5].tolist()
    assert labels.to_numpy().tolist() == saved.labels.to_numpy().tolist()


def test_a_changed_or_missing_row_is_reported_and_kept(saved, shop, questions):
    changed = shop.drop(index=1).reset_index(drop=True)
    changed.loc[0, "price"] += 1
    with pytest.warns(UserWarning, match="2 answered rows"):
        session = vs.Session(changed, questions, path=PATH)
    assert session.labels.index.tolist() == [1, 2, 3]
    session.answer(50, True)
    assert len(saved.labels) == 6


def test_with_a_key_answers_follow_changed_rows(shop, questions):
    table = shop.assign(sku=[f"s{number}" for number in range(600)])
    vs.Session(table, questions, key="sku", path=PATH).answer(7, True)
    with pytest.warns(UserWarning, match="other values"):
        assert vs.Session(table.assign(price=1.0)[::-1], questions, key="sku", path=PATH).labels.index.tolist() == [7]
    assert vs.read_labels(PATH).index.tolist() == ["s7"]


def test_rewording_the_only_question_tells_of_its_answers(shop):
    vs.Session(shop, {"Cheap?": ["price"]}, path=PATH).answer(0, True)
    with pytest.warns(UserWarning, match="new job.*Cheap"):
        vs.Session(shop, {"Is it cheap?": ["price"]}, path=PATH)


def test_a_new_wording_needs_a_rename_to_keep_its_answers(saved, shop):
    reworded = {"Dear?": ["price", "weight"], "Bright?": ["colour"]}
    with pytest.warns(UserWarning, match="Cheap"):
        assert vs.Session(shop, reworded, path=PATH).labels.empty
    saved.rename("Cheap?", "Dear?")
    assert vs.Session(shop, reworded, path=PATH).labels["Dear?"].tolist() == [True, False, True, False, True]
