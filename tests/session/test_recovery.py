"""What happens to a journal's file, and to the process that writes it."""

import errno
import os
import shutil
import sys
from inspect import CO_GENERATOR
from pathlib import Path

import pandas as pd
import pytest

import vswidget as vs

PATH, SAMPLES = Path("labels.jsonl"), Path(__file__).parents[1] / "samples"
TREES = pd.DataFrame({"name": ["Ash", "Elm", "Fir", "Oak", "Yew"], "height": [21.5, 30, None, 35, 12]})
ASKED = {"Tall enough?": ["height"], "Nice name?": ["name"]}


@pytest.mark.parametrize("spoil", [lambda _: PATH.unlink(), lambda _: PATH.write_bytes(b""), PATH.write_bytes])
def test_a_journal_lost_while_open_is_saved_again(shop, spoil):
    session = vs.Session(shop, path=PATH)
    session.answer(0, True)
    older = PATH.read_bytes()
    session.answer(1, False)
    spoil(older)
    with pytest.warns(UserWarning, match="saved again"):
        assert session.labels.label.to_dict() == {0: True, 1: False}
    assert vs.read_labels(PATH).label.to_dict() == {0: True, 1: False}


def test_a_copy_that_went_its_own_way_is_joined(shop):
    session = vs.Session(shop, path=PATH)
    session.answer(0, True)
    shutil.copy(PATH, "copy")
    vs.Session(shop, path="copy").answer(2, True)
    session.answer(1, False)
    Path("copy").replace(PATH)
    with pytest.warns(UserWarning, match="saved again"):
        session.answer(3, False)
    assert vs.read_labels(PATH).label.to_dict() == {0: True, 1: False, 2: True, 3: False}


def test_an_emptied_journal_gets_a_notice(shop):
    PATH.touch()
    with pytest.warns(UserWarning, match="is empty"):
        vs.Session(shop, path=PATH)


def test_colab_saves_on_drive_when_that_is_mounted(shop, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    monkeypatch.setattr("vswidget.journal.location.DRIVE", tmp_path / "drive")
    (tmp_path / "drive" / "MyDrive").mkdir(parents=True)
    assert vs.Session(shop, path="auto").path.parent == tmp_path / "drive" / "MyDrive" / "vswidget-labels"


def test_colab_warns_of_a_journal_that_is_not_on_drive(shop, monkeypatch, recwarn):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    vs.Session(shop, path="drive/MyDrive/labels.jsonl")
    assert not recwarn
    with pytest.warns(UserWarning, match="Colab deletes"):
        vs.Session(shop, path=PATH)


@pytest.mark.parametrize("path", [PATH, None])
def test_an_interrupt_at_any_call_leaves_memory_and_file_alike(path):
    session, interrupted = vs.Session(TREES, ASKED, path=path), 0
    session.answer(0, True)

    def interrupt(frame, event, _):
        nonlocal calls
        if (
            event in ("call", "return")
            and "vswidget" in frame.f_code.co_filename
            and not frame.f_code.co_flags & CO_GENERATOR
        ):
            calls -= 1
            if calls == 0:
                raise KeyboardInterrupt

    for start in range(1, 5000, 7):
        calls, before = start, session.labels.label.to_dict()
        sys.setprofile(interrupt)
        try:
            session.answer(1 + start % 4, start % 3 == 0)
        except KeyboardInterrupt:
            interrupted += 1
        sys.setprofile(None)
        labels = session.labels.label.to_dict()
        assert labels in (before, before | {1 + start % 4: start % 3 == 0})
        assert path is None or labels == vs.read_labels(PATH).label.to_dict()
        if calls > 0:
            break
    assert interrupted > 10


def test_a_folder_that_cannot_be_written_says_what_to_do(shop, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    session = vs.Session(shop, path="auto")
    monkeypatch.setattr(os, "mkdir", refuse)
    query = session.ask()
    with pytest.raises(PermissionError, match="path="):
        session.answer(query, True)
    assert session.labels.empty


def test_version_1_is_copied_before_the_first_write_and_not_before(monkeypatch):
    old = Path(shutil.copy(SAMPLES / "journal-v1.jsonl", PATH)).read_bytes()
    session, other = vs.Session(TREES, ASKED, path=PATH), vs.Session(TREES, ASKED, path=PATH)
    session.ask()
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", lambda *_: os.stat("nowhere"))
        with pytest.raises(FileNotFoundError):
            session.answer(1, True)
    assert PATH.read_bytes() == old
    session.answer(1, True)
    assert Path("labels.version-1.jsonl").read_bytes() == old
    for labels in (other.labels, vs.read_labels(PATH)):
        assert labels.label.to_dict() == {0: False, 3: True, 4: False, 1: True}
    while session.undo():
        pass
    assert other.labels.empty


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_format_version_2_opens_whole():
    shutil.copy(SAMPLES / "journal-v2.jsonl", PATH)
    jobs = vs.Session(TREES, path=PATH).jobs
    assert jobs.title.tolist() == ["Tall enough?, name OK?", "tall, small, middling"]
    session, sorting = (
        vs.Session(TREES, path=PATH, who="first", job=jobs.index[0]),
        vs.Session(TREES, classes=[], path=PATH),
    )
    assert session.questions == {"Tall enough?": ["height"], "name OK?": ["name"]}
    assert session.labels.label.dropna().to_dict() == {0: False, 3: False}
    assert session.disagreements().to_dict("index") == {1: {"first": True, "second": False}}
    assert session.predict_proba()[4] == 0  # outside the saved limits
    assert sorting.labels.label.dropna().to_dict() == {3: "tall", 4: "small"}
    assert (len(session.audits), session.audits[0].remaining) == (1, 0)
    assert set(sorting.classes) == {"tall", "small", "middling"}
