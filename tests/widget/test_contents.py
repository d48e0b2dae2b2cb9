"""Text and pictures in the widget."""

import re
import threading

import numpy as np
import pandas as pd
import pytest
from prose import drawings, png, reviews
from view import View

import vswidget as vs
from vswidget.table.embedding import models

TABLE, BROKE = reviews()


def test_the_card_has_the_whole_text_with_the_heaviest_words_marked():
    table = TABLE.assign(text=TABLE.text + " And so on, and so forth." * 200)
    labeler = vs.label(table, ["text"], goal="find")
    labeler.session.import_labels(BROKE[:60])
    row = (view := View(labeler)).row
    pieces = view.read("marked words", position=row["position"])["text"]
    assert "".join(text for text, _ in pieces) == row["cells"][0]["text"] == table.text[row["position"]]
    assert max(pieces, key=lambda piece: piece[1])[0] in ("broke", "down")


def test_the_plots_show_the_words_and_a_map_of_the_rows():
    session = vs.Session(TABLE, ["text"], kinds={"text": "text"})
    session.import_labels(BROKE[:60])
    against, in_favour = session.plot.hypotheses().data
    assert set(in_favour.text[:2]) == {"broke", "down"}
    assert max(against.x) < 0 < min(in_favour.x)
    dots = {trace.name: list(trace.customdata) for trace in session.plot.hypotheses(view="map").data}
    assert dots["yes"] == BROKE.index[:60][BROKE[:60]].tolist()


def test_the_card_has_the_picture_and_names_one_that_is_broken():
    view = View(vs.label(pd.DataFrame({"photo": [*map(png, drawings(20)[0]), b"\x89PNG and no more"]})))
    view.send("open", position=0)
    assert view.row["cells"][0]["picture"].startswith("data:image/jpeg;base64,")
    view.send("open", position=20)
    assert view.row["cells"][0]["text"].startswith("Cannot be shown")


@pytest.fixture
def model(monkeypatch, tmp_path):
    """In place of the pretrained one. It embeds a batch each time that the test lets it."""
    asked, allowed = threading.Semaphore(0), threading.Semaphore(0)

    def embed(texts):
        asked.release()
        assert allowed.acquire(timeout=30)
        return [[len(text), text.count("o")] for text in texts]

    monkeypatch.setenv("VSWIDGET_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "load", lambda *_: embed)
    return asked, allowed


def offers(view):
    view.refresh()
    return {offer["text"]: notice["text"] for notice in view.screen["notices"] for offer in notice["offers"]}


def test_meaning_is_offered_shows_its_progress_and_can_be_stopped_and_resumed(model):
    (asked, allowed), view = model, View(vs.label(TABLE, ["text"]))
    page = view.labeler._page
    view.take(view.screen["notices"], "Use meaning")
    allowed.release()
    assert asked.acquire(timeout=30)
    assert asked.acquire(timeout=30)
    assert re.search(r"Embedding text: [1-9]\d%", offers(view)["Stop"])
    assert "error" not in view.answer(True)

    view.take(view.screen["notices"], "Stop")
    allowed.release()
    page.long_work["embedding"].thread.join()
    assert not page.job.settings.embed

    view.take(view.screen["notices"], "Use meaning")
    allowed.release()
    page.long_work["embedding"].thread.join()
    assert page.job.settings.embed is True
    assert offers(view).keys().isdisjoint({"Use meaning too", "Stop"})
    assert len(view.session.labels) == 1


def test_a_model_that_cannot_be_loaded_leaves_the_session_as_it_was(monkeypatch, tmp_path):
    def missing(*_):
        raise ImportError("run `pip install sentence-transformers`")

    monkeypatch.setenv("VSWIDGET_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "load", missing)
    view = View(vs.label(TABLE, ["text"]))
    view.take(view.screen["notices"], "Use meaning")
    view.labeler._page.long_work["embedding"].thread.join()
    view.refresh()
    assert "pip install" in view.screen["notices"][0]["text"]
    assert "error" not in view.answer(True)
    view.take(view.screen["notices"], "Do without")
    assert "Use meaning too" in offers(view)


def test_a_search_does_not_preselect_an_answer_to_its_one_question():
    labeler = vs.label(TABLE, ["text"], goal="find")
    labeler.session.import_labels(BROKE[:60])
    assert View(labeler).row["form"]["questions"][0]["guess"] is None


def test_results_say_that_a_rule_cannot_read_vectors():
    values = np.random.default_rng(0).normal(size=(200, 40))
    labeler = vs.label(pd.DataFrame({"vector": list(values)}))
    labeler.session.import_labels(pd.Series(values[:60, 0] > 0.5))
    rule = View(labeler).read("rule")
    assert "A rule cannot read pictures or vectors" in rule["agreement"]
    assert "#" not in rule["forms"]["Readable"]["text"]
