"""Journals travel by mail and by git."""

import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import vswidget as vs

CHEAP = {"Cheap?": ["price"]}
SAMPLES = Path(__file__).parents[1] / "samples"
TREES = pd.DataFrame({"name": ["Ash", "Elm", "Fir", "Oak", "Yew"], "height": [21.5, 30, None, 35, 12]})


def joined(*paths):
    Path("joined").write_bytes(b"".join(Path(path).read_bytes() for path in paths))
    return "joined"


@pytest.mark.filterwarnings("error::vswidget.JournalNotice")
@pytest.mark.parametrize("change", [lambda t: t, lambda t: t[::-1], lambda t: t.assign(more=1)[::-1]])
def test_journals_that_began_apart_are_one_job_when_concatenated(shop, change):
    vs.Session(shop, CHEAP, path="a", who="first").answer_many({0: True, 1: True})
    vs.Session(change(shop), CHEAP, path="b", who="second").answer_many({1: False, 2: False})
    session = vs.Session(shop, CHEAP, path=joined("a", "b"))
    assert session.labels.label.dropna().to_dict() == {0: True, 2: False}
    assert session.disagreements().to_dict("index") == {1: {"first": True, "second": False}}


@pytest.mark.parametrize("style", [[], ["--diff3"], ["--union"]], ids=str)
def test_a_merge_by_git_opens_with_both_sides(shop, style):
    vs.Session(shop, CHEAP, path="base").answer(0, True)
    for name, rows in (("ours", (1, 3)), ("theirs", (2, 3))):
        session = vs.Session(shop, CHEAP, path=shutil.copy("base", name), who=name)
        for row in rows:
            session.answer(row, False)
    subprocess.run(["git", "merge-file", *style, "ours", "base", "theirs"], check=False)
    assert (b"<<<<<<<" in Path("ours").read_bytes()) == (style != ["--union"])
    session = vs.Session(shop, CHEAP, path="ours")
    session.answer(4, True)
    assert vs.read_labels("ours").label.to_dict() == {0: True, 1: False, 2: False, 3: False, 4: True}


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_persons_later_answer_counts_whichever_copy_comes_first(shop, order):
    earlier = vs.Session(shop, CHEAP, path="a")
    earlier.answer(0, True)
    later = vs.Session(shop, CHEAP, path=shutil.copy("a", "b"))
    earlier.answer(1, True)
    earlier.start_over()
    earlier.answer(2, True)
    later.answer_many({2: False, 3: False})
    assert vs.read_labels(joined(*order)).label.to_dict() == {2: False, 3: False}


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_an_old_copy_is_merged_with_its_upgrade():
    old = SAMPLES / "journal-v2.jsonl"
    session = vs.Session(TREES, classes=[], path=shutil.copy(old, "new"), who="first")
    session.answer(1, "tall")
    both = vs.Session(TREES, classes=[], path=joined("new", old), who="first")
    assert both.labels.equals(session.labels)
    both.answer(2, "small")
    assert len(vs.Session(TREES, classes=[], path="joined").labels) == len(session.labels) + 1


def test_a_session_in_memory_can_be_saved_and_another_journal_taken_in(shop):
    vs.Session(shop, CHEAP, path="theirs", who="second").answer(1, False)
    session = vs.Session(shop, CHEAP, who="first")
    session.answer(0, True)
    session.merge("theirs")
    session.save_as("ours")
    session.answer(2, True)
    assert vs.read_labels("ours").label.to_dict() == {0: True, 1: False, 2: True}
