"""The kernel's side of the widget, spoken to as a view would."""

import json
import os
import threading

import numpy as np
import pandas as pd
import pytest
from awkward import COLUMNS
from view import PLOTS, View

import vswidget as vs
from scripts import messages


@pytest.fixture
def view(shop, questions):
    return View(vs.label(shop, questions))


def test_a_second_press_for_the_same_screen_is_dropped(view):
    stale = view.screen
    view.answer(True, False)
    view.screen = stale
    assert "ignored" in view.answer(True, True)["error"]
    assert view.session.labels.label.tolist() == [False]


def test_a_full_disk_shows_and_keeps_the_row(view, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    position = view.row["position"]
    monkeypatch.setattr(os, "fsync", full)
    assert view.answer(True, True)["unsaved"]
    assert (view.screen["answers"], view.row["position"]) == (0, position)


def test_other_cells_hear_of_answers_and_views_of_theirs(view):
    heard, counts = [], []
    view.labeler.on_answer(lambda query, answers: heard.append((query.position, answers)))
    view.labeler.observe(lambda change: counts.append(change.new), "answers")
    position = view.row["position"]
    view.answer(True, None)
    view.session.answer((position + 1) % 600, True)
    assert heard == [(position, {"Cheap?": True, "Bright?": None, "label": None})]
    assert counts == [1, 2]
    assert json.loads(view.inbox[-1]) == {"changed": True}


def test_looking_ahead_changes_no_choice(shop, questions, truth):
    """Every other answer waits for it to end, and the rest cut it short."""
    view, plain = View(vs.label(shop, questions, path=None)), vs.Session(shop, questions)
    answers = np.array([shop.eval(expression) for expression in truth.values()]).T.tolist()
    for turn in range(12):
        position = view.row["position"]
        view.read("consider", position=position, said={"answers": view.toggled(*answers[position])})
        if turn % 2:
            page = view.labeler._page
            done = threading.Event()
            page.background.collect(page.version, "last", np.inf, done.set)
            assert done.wait(30)
            assert view.session._learner._ahead
        view.answer(*answers[position])
    assert view.session.labels.index.tolist() == vs.simulate(plain, truth, 12).position.tolist()


def test_every_kind_of_value_reaches_the_page():
    table = pd.DataFrame({**COLUMNS, "nothing": None, "list": [[1, 2]] * 300, "bytes": b"\xff"})
    view = View(vs.label(table, list(COLUMNS), show=["nothing", "list", "bytes"]))
    view.send("open", position=int(table.gaps.isna().argmax()))
    cells = dict(zip(COLUMNS, view.row["cells"], strict=True))
    assert cells["gaps"]["text"] is cells["date"]["text"] is cells["number text"]["text"] is None
    assert cells["ids"]["text"].startswith("1,152,921,504,606,846,9")
    assert view.read("find", text="poor", filters=[], first=0, every=False)["total"] == 90
    for name in COLUMNS:
        assert view.read("plots", **PLOTS | {"x": name})["axes"][0] == name


def test_a_search_shows_the_column_that_holds_the_text(shop):
    view = View(vs.label(shop, ["price"]))
    page = view.read("find", text="red", filters=[], first=0, every=False)
    assert page["columns"] == ["colour", "price"]


def test_an_answer_sends_under_100_kb_even_on_a_wide_table():
    table = pd.DataFrame(np.random.default_rng(0).random((5000, 40))).assign(text="long " * 5000)
    view = View(vs.label(table, {f"Q{n}": list(range(3 * n, 3 * n + 7)) for n in range(12)}, show="text"))
    view.inbox.clear()
    view.answer(*[True] * 12), view.read("plots", **PLOTS), view.read("summary")
    assert sum(map(len, view.inbox)) < 100_000


def test_only_web_addresses_become_links_or_pictures():
    table = pd.DataFrame(
        {"x": [1], "a": "https://example.org/p", "b": "javascript:alert(1)", "c": "http://example.org/p.png"}
    )
    row = View(vs.label(table, ["x"], show=["a", "c", "b"])).screen["row"]
    assert [cell.keys() & {"link", "picture"} for cell in row["shown"]] == [{"link"}, {"picture"}, set()]


def test_opposite_answers_to_identical_rows_show_at_once():
    view = View(vs.label(pd.DataFrame({"year": [2020, 2020, 2021]}), ["year"]))
    view.say(True, position=0)
    view.say(False, position=1)
    assert "another column" in view.screen["notices"][0]["text"]


def test_the_pages_types_are_those_of_the_handlers():
    assert messages.TARGET.read_text("utf-8") == messages.typescript(), "Run: python -m scripts.messages"


@pytest.mark.parametrize(
    ("kind", "arguments", "problem"),
    [
        ("answer", {"position": "0", "said": {}}, "Expected `int`"),
        ("answer", {"position": 600, "said": {}}, "no row at position 600"),
        ("skip", {"position": 0, "force": True}, "unknown field"),
        ("teleport", {}, "Reload it"),
    ],
)
def test_a_bad_request_is_answered_and_saves_nothing(view, kind, arguments, problem):
    assert problem in view.send(kind, **arguments)["error"]
    assert not view.session._job.saved.histories.rows
