"""Answers that look like slips."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..engine.slips import chances
from ..methods.snapshot import Snapshot

SUSPICIOUS = 0.1
"""An answer is listed when the other answers give it less than this chance."""


@dataclass(frozen=True)
class Suspect:
    position: int
    question: int | None
    """None for a label without a reason."""
    answer: bool
    chance: float
    conflicts: Ints
    """The nearest rows with the opposite answer."""
    identical: bool
    """One of them is the same in every column of the question."""


def find_suspects(snapshot: Snapshot, most: int | None = None) -> list[Suspect]:
    """Worst first."""
    chance = chances(snapshot.fit)
    for question, rows in enumerate(contradictions(snapshot)):
        # A model with no room for slips believes each of two opposite answers fully.
        open_rows = rows[~snapshot.fit.answers.confirmed[question, rows]]
        chance[question, open_rows] = np.minimum(chance[question, open_rows], SUSPICIOUS / 2)
    questions, rows = np.nonzero(chance < SUSPICIOUS)
    order = np.lexsort((-rows, chance[questions, rows]))[:most]
    return [describe(snapshot, int(questions[i]), int(rows[i]), float(chance[questions[i], rows[i]])) for i in order]


def suspects_frame(snapshot: Snapshot) -> pd.DataFrame:
    suspects, index = find_suspects(snapshot), snapshot.table.frame.index
    columns = {
        "position": np.array([s.position for s in suspects], int),
        "question": ["label" if s.question is None else snapshot.questions.wordings[s.question] for s in suspects],
        "answer": np.array([s.answer for s in suspects], bool),
        "chance": np.array([s.chance for s in suspects], float),
        "conflicts_with": [index[s.conflicts].tolist() for s in suspects],
        "identical": np.array([s.identical for s in suspects], bool),
    }
    return pd.DataFrame(columns, index=index[[s.position for s in suspects]])


def describe(snapshot: Snapshot, question: int, row: int, chance: float) -> Suspect:
    bare = question == len(snapshot.rows)
    said = snapshot.labels if bare else snapshot.fit.answers.values[question]
    position = snapshot.answered[row : row + 1]
    opposite = snapshot.answered[said == 1 - said[row]]
    distances, identical = np.zeros(len(opposite)), np.ones(len(opposite), bool)
    for points in snapshot.rows if bare else [snapshot.rows[question]]:
        mine, theirs = points.take(position), points.take(opposite)
        distances += mine.squared_distances(theirs, "even")[0]
        identical &= np.array([key == mine.keys[0] for key in theirs.keys], bool)
    nearest = opposite[np.lexsort((distances, ~identical))[:3]]
    return Suspect(
        int(position[0]), None if bare else question, bool(said[row]), chance, nearest, bool(identical.any())
    )


def contradictions(snapshot: Snapshot) -> list[Ints]:
    """For each question, the answered rows (by number) that have a twin with the opposite answer.

    Where one answer outnumbers the other, only the outnumbered rows are given.
    """
    found: list[Ints] = []
    for points, said in zip(snapshot.rows, snapshot.fit.answers.values, strict=True):
        group = points.take(snapshot.answered).groups[1]
        yes, no = (np.bincount(group, said == value, len(said))[group] for value in (1, 0))
        found.append(np.flatnonzero(((said == 1) & (no >= yes)) | ((said == 0) & (yes >= no))))
    return found
