"""What has been found of each class. js/pages/classes.ts has the same names."""

from typing import TypedDict

import numpy as np

from ..table.display import shorten
from ..tasks.classes.outlook import ClassOutlook
from .class_card import ClassLabel, class_labels, class_snapshot
from .controller import Controller
from .listings import Page, page_of, percent
from .routes import background

MAX_PAIRS = 12  # the rest are seldom worth a look
GUESS_LETTERS = 16  # a longer name would push the row's own cells out of view
PAIR_SEARCH = 20_000  # of two classes' least certain rows, among which those between them are sought


class ClassCount(ClassLabel):
    answers: int
    rows: int
    doubt: int


class ClassCounts(TypedDict):
    classes: list[ClassCount]
    confused: list[tuple[int, int, int]]
    """Two classes, and the rows expected to be taken for one while they are the other."""


@background("class counts")
def class_counts(controller: Controller) -> ClassCounts:
    snapshot = class_snapshot(controller)
    outlook, answers = ClassOutlook.of(snapshot), snapshot.fit.answers.counts
    rows, doubts = (counts * answers.any() for counts in (outlook.rows, outlook.in_doubt))
    return {
        "classes": [
            {**label, "answers": int(answers[n]), "rows": int(rows[n]), "doubt": int(doubts[n])}
            for n, label in enumerate(class_labels(snapshot.classes))
        ],
        "confused": outlook.confused(MAX_PAIRS) if np.count_nonzero(answers) > 1 else [],
    }


@background("class rows")
def class_rows(controller: Controller, labels: list[int], page: int) -> Page:
    """The least certain rows of the table or of one class, or those that are torn between two."""
    snapshot = class_snapshot(controller)
    wanted = np.isin(snapshot.predictions, labels or range(len(snapshot.classes))) & bool(len(snapshot.labeled))
    wanted[snapshot.labeled] = False
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(snapshot.confidences[rows], kind="stable")]
    if len(labels) == 2:
        rows = rows[:PAIR_SEARCH]
        rows = rows[np.argsort(-snapshot.chances(rows)[:, labels].min(axis=1), kind="stable")]

    def guess(position: int) -> str:
        name = shorten(str(snapshot.classes[snapshot.predictions[position]]), GUESS_LETTERS)
        return f"{name} {percent(snapshot.confidences[position])}"

    return page_of(controller, rows, page, {"Guess": guess})
