import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import vswidget as vs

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
    pair = [subprocess.Popen([*command, start], stdout=subprocess.PIPE, bufsize=0) for start in ("0", "9000")]
    confirmed |= {int(process.stdout.readline()) for process in pair}
    for process in pair:
        confirmed |= {int(process.stdout.readline()) for _ in range(rng.integers(1, 100))}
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
