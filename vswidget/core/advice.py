"""What every task's advice has in common."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ..engine.arrays import Floats
from ..table.display import plural
from .method import likeliest_slip
from .training import CurvePoint, TrainingSet

State = Literal["learning", "limited", "exact"]

EXACT_SCORE, RISK = 0.95, 0.02  # "exact" claims this score, with at most this chance of less
SETTLED_F = 0.9  # of the weakest class or tag, which the common score would hide
LEAST_EXAMPLES = 3  # of a class or tag; with fewer, no answer has been checked against two others
LEAST_ANSWERS = 30  # before this, confidence comes from the prior
PATIENCE = 120  # answers needed to tell a trend from a bad patch
FALL = 0.93  # of the doubt over the later half of the answers; a smaller fall is hardly worth as many again
SECOND_LOOK_ADVICE = "Nearly there: one of your answers disagrees with the others, so take a second look at it."


def budget_advice(training: TrainingSet, rows: int) -> str:
    """DA² chooses its rows without the answers, so it can neither check the model nor tell when it is good enough."""
    if (left := min(training.budget, rows) - len(training.seen)) > 0:
        return f"Keep going: the budget has {plural(left, 'row')} left."
    return "The budget is spent. An audit shows how good the labels are, and extending it adds rows."


def disputes_advice(training: TrainingSet) -> str:
    return f"Nearly there: settle the {plural(len(training.disputed), 'row')} that people disagree on, under History."


def has_stalled(curve: Sequence[CurvePoint], answered: int) -> bool:
    """At some point the doubt had not fallen over the later half of the answers. The past stays, and so does this."""
    answers, doubts = np.reshape([(p.answers, p.doubt) for p in curve if p.doubt], (-1, 2)).T
    for end in range(PATIENCE, answered + 1, PATIENCE // 6):
        later = doubts[(answers > end / 2) & (answers < end)]
        third = len(later) // 3
        if third >= 5 and np.median(later[-third:]) > FALL * np.median(later[:third]):
            return True
    return False


def final_advice(training: TrainingSet, slips: Floats, unchecked: str) -> tuple[State, str]:
    """Once the model expects to be good enough. `unchecked` says what more rows should still check, if anything."""
    if training.disputed:
        return "learning", disputes_advice(training)
    if likeliest_slip(training, slips) is not None:
        return "learning", SECOND_LOOK_ADVICE
    if unchecked:
        return "learning", f"Nearly there: a few more rows will check {unchecked}."
    return "exact", "You can stop: more answers are unlikely to change much, and an audit can confirm it."


def is_nearly_exact(scores: Floats) -> bool:
    """From draws of an F-score or an accuracy: what "exact" claims."""
    return bool(np.mean(scores < EXACT_SCORE) <= RISK)
