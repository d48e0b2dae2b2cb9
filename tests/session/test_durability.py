import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.core.port import Port

LABELER = """
import sys, numpy as np, vswidget as vs
session = vs.Session(np.arange(20_000.0)[:, None], path="journal")
for row in range(int(sys.argv[1]), 20_000):
    session.answer(row, row % 3 == 0)
    print(row, flush=True)
"""


def test_processes_killed_at_random_lose_no_confirmed_answer():
    rng, confirmed = np.random.default_rng(0), set()
    command = [sys.executable, "-c", LABELER]
    pair = [subprocess.Popen([*command, start], stdout=subprocess.PIPE) for start in ("0", "9000")]
    confirmed |= {int(process.stdout.readline()) for process in pair}
    for process in pair:
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        confirmed |= {int(line) for line in process.communicate()[0].split(b"\n")[:-1]}
    labels = vs.Session(np.arange(20_000.0)[:, None], path="journal").labels.label
    assert confirmed <= set(labels.index)
    assert (labels == (labels.index % 3 == 0)).all()


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_steps_gives_the_labels_of_a_plain_model(seed):
    rng = np.random.default_rng(seed)
    table, questions = pd.DataFrame({"a": np.arange(12.0), "b": list("xyz") * 4}), {"A": ["a"], "B": ["b"]}
    session, done, undone = vs.Session(table, questions, path="journal"), [], []
    for action in rng.choice(["answer", "answer", "edit", "skip", "undo", "redo", "reopen"], 50):
        query = session.ask() if action in ("answer", "skip") else None
        row = query.index if query else int(rng.integers(12))
        if action == "reopen":
            session = vs.Session(table.sample(frac=1, random_state=row), questions, path="journal")
        elif action in ("undo", "redo"):
            source, target = (done, undone) if action == "undo" else (undone, done)
            assert getattr(session, action)() == bool(source)
            target += source[-1:]
            del source[-1:]
        elif action == "skip":
            session.skip(row)
            done, undone = [*done, None], []
        else:
            answers = [[True, False, None][choice] for choice in rng.integers(3, size=2)]
            session.answer(row, dict(zip(questions, answers, strict=True)))
            label = False if False in answers else None if None in answers else True
            done, undone = [*done, (row, [*answers, label])], []
        found = {
            row: [None if cell is pd.NA else cell for cell in cells] for row, *cells in session.labels.itertuples()
        }
        assert found == dict(filter(None, done))


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
@pytest.mark.parametrize("seed", range(6))
def test_two_people_on_two_jobs_agree_with_a_dictionary_of_who_said_what(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"id": 1234567890123456789 + np.arange(8), "a": [1.0, 2.0] * 4, "b": list("xxyy") * 2})
    jobs = {job: {f"{job}?": ["a"]} for job in ("One", "Two")}
    steps = {(job, who): [] for job in jobs for who in ("first", "second")}

    def opened(job, who):
        moved = table.sample(frac=1, random_state=rng).reset_index(drop=True)
        return vs.Session(moved, jobs[job], path="journal", who=who), moved.id

    sessions = {seat: opened(*seat) for seat in steps}
    for action in rng.choice(["label", "label", "answers", "answers", "undo", "edit", "reopen", "clear"], 40):
        seat = job, _ = list(steps)[rng.integers(4)]
        (session, ids), row = sessions[seat], int(rng.integers(8))
        if action in ("label", "answers"):
            said = {wording: bool(rng.random() < 0.7) for wording in session.questions}
            session.answer(row, said if action == "answers" else all(said.values()))
            steps[seat].append((ids[row], all(said.values())))
        elif action == "undo":
            assert session.undo() == bool(steps[seat])
            del steps[seat][-1:]
        elif action == "clear":
            session.start_over()
            steps[seat] = []
        elif action == "edit":
            jobs[job] = {f"{job}?": ["a"]} | ({} if len(jobs[job]) > 1 else {f"{job} more?": ["b"]})
            Port(session).change(questions=jobs[job])
        else:
            sessions[seat] = opened(*seat)
        for (job, _), (session, ids) in sessions.items():
            first, second = dict(steps[job, "first"]), dict(steps[job, "second"])
            disputed = {id: [first[id], second[id]] for id in first.keys() & second.keys() if first[id] != second[id]}
            labels = {ids[row]: None if label is pd.NA else label for row, label in session.labels.label.items()}
            assert labels == first | second | dict.fromkeys(disputed)
            assert {ids[row]: said for row, *said in session.disagreements().itertuples()} == disputed
