"""How far the sorting has come, and whether it can stop."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...table.display import shorten
from ..match.progress import State, disputes_advice
from .model.model import UNKNOWN
from .outlook import ClassOutlook
from .predictor import class_index
from .snapshot import ClassSnapshot
from .strategy import LEAST_EXAMPLES, SECOND_LOOK

SETTLED_ACCURACY = 0.98  # as the model expects it; lower down, its opinion is often several points too high
SETTLED_F = 0.9  # of the weakest class, which accuracy alone would hide
LEAST_ANSWERS = 30  # before this, confidence comes from the prior
PATIENCE = 120  # answers needed to tell a trend from a bad patch
FALL = 0.93  # of the doubt over the later half of the answers; a smaller fall is hardly worth as many again
MAX_PAIRS = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassProgress:
    """The model's own opinion; only an audit can check it. Past 20,000 rows the counts are estimates from a sample."""

    answers: int
    accuracy: float | None
    """The share of rows expected to have the right class. None until two classes have an answer."""
    in_doubt: int
    """Rows whose likeliest class has a probability under 0.9."""
    by_class: pd.DataFrame = field(repr=False)
    """For each class: its "answers", predicted "rows", those "in_doubt", and "expected_f"."""
    confused: list[tuple[Any, Any, int]] = field(repr=False)
    """The ten worst pairs of classes, with the rows expected to be taken for one while they are the other."""
    state: State
    done: bool
    advice: str


def assess_classes(snapshot: ClassSnapshot) -> ClassProgress:
    outlook, counts, names = ClassOutlook.of(snapshot), snapshot.fit.answers.counts, snapshot.classes
    informed = np.count_nonzero(counts) > 1 or 0 < len(snapshot.labeled) == len(snapshot.table.inside)
    state, advice = _advise(snapshot, outlook)
    f_scores = np.where(informed & (counts > 0), outlook.f_scores, np.nan)
    columns = {"answers": counts, "rows": outlook.rows, "in_doubt": outlook.in_doubt, "expected_f": f_scores}
    return ClassProgress(
        answers=len(snapshot.answered),
        accuracy=outlook.accuracy if informed else None,
        in_doubt=int(outlook.in_doubt.sum()) if informed else len(snapshot.table.inside) - len(snapshot.labeled),
        by_class=pd.DataFrame(columns, class_index(names).rename("class")),
        confused=[(names[a], names[b], rows) for a, b, rows in outlook.confused(MAX_PAIRS if informed else 0)],
        state=state,
        done=state == "exact",
        advice=advice,
    )


def _advise(snapshot: ClassSnapshot, outlook: ClassOutlook) -> tuple[State, str]:
    counts = snapshot.fit.answers.counts
    answers = int(counts.sum())
    names = [f'"{shorten(str(name), 24)}"' for name in snapshot.classes]
    if len(snapshot.labeled) == len(snapshot.table.inside):
        return "exact", "Every row is labeled." if answers else "The table has no rows."
    if not counts.any():
        return "learning", "Say which class each row is. Add a class whenever none fits."
    if np.count_nonzero(counts) < 2:
        return "learning", f"Every row so far is {names[counts.argmax()]}: still looking for a second class."
    if not counts.all() and answers < PATIENCE:
        unmet = np.flatnonzero(counts == 0)
        wanted = names[unmet[0]] + f" and {len(unmet) - 1} more" * (len(unmet) > 1)
        return "learning", f"Still looking for {wanted}. If you know such a row, open it under Find."
    if answers < 2 * _last_discovery(snapshot):
        return "learning", "Keep going: new classes have turned up lately, so there may be more."
    pair = " and ".join(names[number] for first, second, _ in outlook.confused(1) for number in (first, second))
    weakest = int(np.where(counts > 0, outlook.f_scores, 1).argmin())
    if outlook.accuracy < SETTLED_ACCURACY or outlook.f_scores[weakest] < SETTLED_F:
        if answers >= PATIENCE and _stalled(snapshot):
            return "limited", f"More answers help little now: the columns hardly tell {pair or 'some classes'} apart."
        if pair and outlook.accuracy < SETTLED_ACCURACY:
            return "learning", f"Keep going: {pair} are confused most."
        return "learning", f"Keep going: {names[weakest]} is not yet pinned down."
    if snapshot.situation.disputed:
        return "learning", disputes_advice(snapshot.situation)
    if snapshot.fit.slips.max() > SECOND_LOOK:
        return "learning", "Nearly there: one of your answers looks like a slip, so take a second look at it."
    thin = (counts > 0) & (counts < LEAST_EXAMPLES) & (outlook.rows > counts)
    if answers < LEAST_ANSWERS or thin.any():
        return "learning", "Nearly there: a few more rows will check the small classes and places not yet seen."
    return "exact", "You can stop: more answers are unlikely to change much, and an audit can confirm it."


def _last_discovery(snapshot: ClassSnapshot) -> int:
    """How many labels it took to meet every class that has been met."""
    labels = snapshot.fit.answers.labels
    return int(np.unique(labels[labels != UNKNOWN], return_index=True)[1].max()) + 1


def _stalled(snapshot: ClassSnapshot) -> bool:
    """Most rows that could be settled have been, and the doubt has not fallen over the later half of the answers."""
    answers = len(snapshot.answered)
    doubts = [point.doubt for point in snapshot.recorded_curve() if point.answers > answers / 2 and point.doubt]
    third = len(doubts) // 3
    return third >= 5 and bool(np.median(doubts[-third:]) > FALL * np.median(doubts[:third]))
