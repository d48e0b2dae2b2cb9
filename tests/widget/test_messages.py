"""The kernel's side of the widget, spoken to as a view would."""

import json
import os
import time

import numpy as np
import pandas as pd
import pytest
from awkward import COLUMNS

import vswidget as vs

PLOTS = {"position": 0, "question": 0, "x": None, "y": None, "view": None, "whole": False, "steps": None}


class View:
    def __init__(self, labeler):
        self.labeler, self.inbox, self.screen = labeler, [], {}
        labeler.send = lambda content, buffers=None: self.inbox.append(json.dumps(content, allow_nan=False))
        self.send("screen")

    def send(self, kind, **arguments):
        envelope = {name: self.screen.get(name) for name in ("stamp", "edition")}
        self.labeler._handle_custom_msg({"id": "x", "kind": kind, "arguments": arguments, **envelope}, [])
        reply = json.loads(self.inbox[-1])
        self.screen = reply.get("screen", self.screen)
        return reply

    def read(self, kind, **arguments):
        while (reply := self.send(kind, **arguments)).get("result", True) is None:
            time.sleep(0.01)
        assert "error" not in reply, reply
        return reply["result"]

    def answer(self, *answers):
        return self.send("answer", position=self.screen["row"]["position"], answers=list(answers), label=None)


@pytest.fixture
def view(shop, questions):
    return View(vs.label(shop, questions))


def test_a_second_press_for_the_same_screen_is_dropped(view):
    stale = view.screen
    view.answer(True, False)
    view.screen = stale
    assert "ignored" in view.answer(True, True)["error"]
    assert view.labeler.session.labels.label.tolist() == [False]


def test_a_full_disk_shows_and_keeps_the_row(view, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    position = view.screen["row"]["position"]
    monkeypatch.setattr(os, "fsync", full)
    assert view.answer(True, True)["unsaved"]
    assert (view.screen["answers"], view.screen["row"]["position"]) == (0, position)


def test_other_cells_hear_of_answers_and_views_of_theirs(view):
    heard, counts = [], []
    view.labeler.on_answer(lambda query, answers: heard.append((query.position, answers)))
    view.labeler.observe(lambda change: counts.append(change.new), "answers")
    position = view.screen["row"]["position"]
    view.answer(True, None)
    view.labeler.session.answer((position + 1) % 600, True)
    assert heard == [(position, {"Cheap?": True, "Bright?": None, "label": None})]
    assert counts == [1, 2]
    assert json.loads(view.inbox[-1]) == {"changed": True}


def test_looking_ahead_changes_no_choice(shop, questions, truth):
    view, plain = View(vs.label(shop, questions, path=None)), vs.Session(shop, questions)
    answers = np.array([shop.eval(expression) for expression in truth.values()]).T.tolist()
    for pause in np.random.default_rng(0).uniform(0, 0.15, 12):
        row = view.screen["row"]
        view.send("consider", position=row["position"], answers=[True, True], guesses=row["asked"]["guesses"])
        time.sleep(pause)
        view.answer(*answers[row["position"]])
    assert view.labeler.session.labels.index.tolist() == vs.simulate(plain, truth, 12).position.tolist()


def test_every_kind_of_value_reaches_the_page():
    table = pd.DataFrame({**COLUMNS, "nothing": None, "list": [[1, 2]] * 300, "bytes": b"\xff"})
    view = View(vs.label(table, list(COLUMNS), show=["nothing", "list", "bytes"]))
    view.send("open", position=int(table.gaps.isna().argmax()))
    cells = dict(zip(COLUMNS, view.screen["row"]["cells"], strict=True))
    assert cells["gaps"]["text"] is cells["date"]["text"] is cells["number text"]["text"] is None
    assert cells["ids"]["text"].startswith("1,152,921,504,606,846,9")
    assert view.read("find", text="poor", filters=[], page=0)["total"] == 90
    for name in COLUMNS:
        assert view.read("plots", **PLOTS | {"x": name})["axes"][0] == name


def test_a_search_shows_the_column_that_holds_the_text(shop):
    view = View(vs.label(shop, ["price"]))
    page = view.read("find", text="red", filters=[], page=0)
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
    assert [cell.keys() - {"name", "text"} for cell in row["shown"]] == [{"link"}, {"picture"}, set()]


def test_opposite_answers_to_identical_rows_show_at_once():
    view = View(vs.label(pd.DataFrame({"year": [2020, 2020, 2021]}), ["year"]))
    view.send("mark", position=0, label=True)
    view.send("mark", position=1, label=False)
    assert "another column" in view.screen["notices"][0]["text"]
