"""Columns that the answers point to, though nobody has named them."""

import numpy as np

from ...engine.suggesting import telling_column
from ...journal.questions import QuestionSet
from ...table.frames import Field
from .snapshot import Snapshot

LATEST = 200  # rows enough to see any column that is worth a question


def suggested(snapshot: Snapshot, asked: QuestionSet) -> list[tuple[Field, ...]]:
    """One at a time, since a question that is accepted explains rows that seemed to point elsewhere."""
    questions, fit = snapshot.questions, snapshot.fit
    if not asked.is_open or len(questions.items) != len(asked.questions) or asked.combine != "all":
        return []
    named = np.array([question.columns is not None for question in asked.questions])
    rest = int(np.flatnonzero(~named)[0])
    passes = np.where(fit.answers.informative, fit.beliefs, 1)[named].prod(axis=0) > 0.5
    rows = np.flatnonzero((snapshot.labels == 1) | ((snapshot.labels == 0) & passes))[-LATEST:]
    columns = questions.items[rest].columns
    if len(columns) + named.sum() < 2 or not len(rows):
        return []
    points = snapshot.rows[rest].take(snapshot.answered[rows])
    found = telling_column(points, snapshot.labels[rows] == 1, np.random.default_rng(0))
    return [] if found is None or asked.holder((columns[found].field.name,)) else [(columns[found].field,)]
