"""Answers that look like slips."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ...engine.slips import chances, wrong_chances
from .snapshot import Snapshot

SUSPICIOUS = 0.1  # the chance, given the other answers, below which an answer is worth a warning
DOUBTFUL = 0.3  # and below which it is listed; nearer a half, it was merely asked because it was in doubt
CHANGES, CHANGES_IF_NOISY = 2, 4  # the fewest answers that show a change of mind
LEAST_RATE = 0.02  # whoever asks for suspects expects some slips


@dataclass(frozen=True)
class Suspect:
    position: int
    question: int | None
    """None for a label without a reason."""
    answer: bool
    chance: float
    """Of this answer, given all the others."""
    wrong: float
    """The probability that it is a slip."""
    conflicts: Ints
    """The nearest rows with the opposite answer."""
    identical: bool
    """One of them is the same in every column of the question."""


def find_suspects(snapshot: Snapshot, most: int | None = None) -> list[Suspect]:
    """Worst first: all that the other answers speak against, or the `most` that are worth a warning."""
    chance = chances(snapshot.fit)
    for question, rows in enumerate(contradictions(snapshot)):
        # A model with no room for slips believes each of two opposite answers fully.
        open_rows = rows[~snapshot.fit.answers.confirmed[question, rows]]
        chance[question, open_rows] = np.minimum(chance[question, open_rows], SUSPICIOUS / 2)
    wrong = wrong_chances(snapshot.fit, chance, LEAST_RATE)
    said = np.vstack([snapshot.fit.answers.values, snapshot.labels])
    # With no opposite answer, only the prior speaks against one.
    chance[~((said == 0).any(axis=1) & (said == 1).any(axis=1))] = 1
    questions, rows = np.nonzero(chance < (DOUBTFUL if most is None else SUSPICIOUS))
    order = np.lexsort((-rows, chance[questions, rows]))[:most]
    cells = zip(questions[order].tolist(), rows[order].tolist(), strict=True)
    return [describe(snapshot, *cell, float(chance[cell]), float(wrong[cell])) for cell in cells]


def changed_mind(snapshot: Snapshot) -> tuple[int, bool] | None:
    """A question on which the user seems to have changed their mind, and what they say now.

    Slips go either way and come at any time. After a change of mind, each answer that the others speak against and its
    nearest opposite lie on either side of one moment, and all the later ones say the same.
    """
    fit = snapshot.fit
    corrected = np.zeros(len(fit.answers), bool) if fit.answers.corrected is None else fit.answers.corrected > 0
    times = np.where(corrected, len(corrected), np.arange(len(corrected)))
    for question, (said, space) in enumerate(zip(fit.answers.values, fit.model.spaces, strict=True)):
        misfits = np.flatnonzero(np.abs(said - fit.left_out[question]) > 1 - SUSPICIOUS)
        if len(misfits) < (CHANGES_IF_NOISY if space.fuzzy else CHANGES) or len(set(said[~np.isnan(said)])) < 2:
            continue
        points = snapshot.answered_rows[question]
        distances = points.take(misfits).squared_distances(points, "even")
        opposites = np.where(said == 1 - said[misfits, None], distances, np.inf).argmin(axis=1)
        is_later = times[misfits] > times[opposites]
        later, earlier = np.where(is_later, [misfits, opposites], [opposites, misfits])
        if times[earlier].max() < times[later].min() and len(set(said[later])) == 1:
            return question, bool(said[later[0]])
    return None


def suspects_frame(snapshot: Snapshot) -> pd.DataFrame:
    suspects, index = find_suspects(snapshot), snapshot.table.frame.index
    columns = {
        "position": np.array([s.position for s in suspects], int),
        "question": ["label" if s.question is None else snapshot.questions.wordings[s.question] for s in suspects],
        "answer": np.array([s.answer for s in suspects], bool),
        "chance": np.array([s.chance for s in suspects], float),
        "conflicts_with": [index[s.conflicts].tolist() for s in suspects],
        "identical": np.array([s.identical for s in suspects], bool),
        "wrong": np.array([s.wrong for s in suspects], float),
    }
    return pd.DataFrame(columns, index=index[[s.position for s in suspects]])


def describe(snapshot: Snapshot, question: int, row: int, chance: float, wrong: float = 1.0) -> Suspect:
    bare = question == len(snapshot.rows)
    said = snapshot.labels if bare else snapshot.fit.answers.values[question]
    opposite = said == 1 - said[row]
    distances, identical = np.zeros(len(said)), opposite.copy()
    for points in snapshot.answered_rows if bare else [snapshot.answered_rows[question]]:
        distances += points.take(np.array([row])).squared_distances(points, "even")[0]
        identical &= points.groups[1] == points.groups[1][row]
    nearest = snapshot.answered[opposite][np.lexsort((distances[opposite], ~identical[opposite]))[:3]]
    position, about = int(snapshot.answered[row]), None if bare else question
    return Suspect(position, about, bool(said[row]), chance, wrong, nearest, bool(identical.any()))


def contradictions(snapshot: Snapshot) -> list[Ints]:
    """For each question, the answered rows (by number) that have an identical row with the opposite answer.

    Where one answer outnumbers the other, only the outnumbered rows are given.
    """
    found: list[Ints] = []
    for points, said in zip(snapshot.answered_rows, snapshot.fit.answers.values, strict=True):
        group = points.groups[1]
        yes, no = (np.bincount(group, said == value, len(said))[group] for value in (1, 0))
        found.append(np.flatnonzero(((said == 1) & (no >= yes)) | ((said == 0) & (yes >= no))))
    return found
