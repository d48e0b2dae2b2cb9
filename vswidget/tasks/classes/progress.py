"""How far the sorting has come, and whether it can stop."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...core.advice import (
    EXACT_SCORE,
    LEAST_ANSWERS,
    LEAST_EXAMPLES,
    PATIENCE,
    SETTLED_F,
    State,
    budget_advice,
    final_advice,
    has_stalled,
)
from ...core.named.names import name_index
from ...engine.calibration import Range, share_range
from ...table.display import shorten
from .model.model import UNKNOWN
from .outlook import ClassOutlook
from .snapshot import ClassSnapshot
from .suspects import slips

MAX_PAIRS = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassProgress:
    """Past 20,000 rows the counts are estimates from a sample."""

    answers: int
    """How many rows have been answered."""
    accuracy: float | None
    """The share of rows expected to have the right class. None until two classes have an answer."""
    accuracy_range: Range | None
    """A 90% range for it."""
    in_doubt: int
    """Rows whose likeliest class has a probability under 0.9."""
    by_class: pd.DataFrame = field(repr=False)
    """For each class: its "answers", predicted "rows", those "in_doubt", and "expected_f".

    The 90% ranges of "f", "precision", "recall" and its true "rows" are in columns such as "f_low" and "f_high".
    They are NaN while the class has no answer.
    """
    confused: list[tuple[Any, Any, int]] = field(repr=False)
    """The ten worst pairs of classes, with the rows expected to be taken for one while they are the other."""
    state: State
    """It is "learning", "exact", or "limited" when more answers help little."""
    done: bool
    """Whether you can stop."""
    advice: str
    """What to do next, in a sentence."""


def assess_classes(snapshot: ClassSnapshot) -> ClassProgress:
    outlook = ClassOutlook.of(snapshot)
    counts = snapshot.fit.answers.counts
    names = snapshot.names
    informed = np.count_nonzero(counts) > 1 or 0 < len(snapshot.labeled) == len(snapshot.table.inside)
    state, advice = _advise(snapshot, outlook)
    ranges = outlook.draws.by_label(informed & (counts > 0))
    columns = {"answers": counts, "rows": outlook.rows, "in_doubt": outlook.in_doubt, **ranges}
    return ClassProgress(
        answers=len(snapshot.answered),
        accuracy=float(np.median(outlook.accuracy)) if informed else None,
        accuracy_range=share_range(outlook.accuracy) if informed else None,
        in_doubt=int(outlook.in_doubt.sum()) if informed else len(snapshot.table.inside) - len(snapshot.labeled),
        by_class=pd.DataFrame(columns, name_index(names).rename("class")),
        confused=[(names[a], names[b], rows) for a, b, rows in outlook.confused(MAX_PAIRS if informed else 0)],
        state=state,
        done=state == "exact",
        advice=advice,
    )


def _advise(snapshot: ClassSnapshot, outlook: ClassOutlook) -> tuple[State, str]:
    counts = snapshot.fit.answers.counts
    answers = int(counts.sum())
    names = [f'"{shorten(str(name), 24)}"' for name in snapshot.names]
    if len(snapshot.labeled) == len(snapshot.table.inside):
        return "exact", "Every row is labeled." if answers else "The table has no rows."
    if snapshot.has_budget:
        return "learning", budget_advice(snapshot.training, len(snapshot.table.inside))
    if not counts.any():
        adding = " Add a class whenever none fits." if snapshot.training.grows else ""
        return "learning", f"Say which class each row is.{adding}"
    if np.count_nonzero(counts) < 2:
        return "learning", f"Every row so far is {names[counts.argmax()]}: still looking for a second class."
    if not counts.all() and answers < PATIENCE:
        unmet = np.flatnonzero(counts == 0)
        wanted = names[unmet[0]] + (f" and {len(unmet) - 1} more" if len(unmet) > 1 else "")
        return "learning", f"Still looking for {wanted}. If you know such a row, open it under Find."
    if snapshot.training.grows and answers < 2 * _last_discovery(snapshot):
        return "learning", "Keep going: new classes have turned up lately, so there may be more."
    pair = " and ".join(names[number] for first, second, _ in outlook.confused(1) for number in (first, second))
    f_scores = np.where(counts > 0, np.median(outlook.draws.f, axis=0), 1)
    weakest = int(f_scores.argmin())
    is_accurate = share_range(outlook.accuracy)[0] >= EXACT_SCORE
    if not is_accurate or f_scores[weakest] < SETTLED_F:
        if answers >= PATIENCE and has_stalled(snapshot.past.curve(), len(snapshot.answered)):
            return "limited", f"More answers help little now: the columns hardly tell {pair or 'some classes'} apart."
        if pair and not is_accurate:
            return "learning", f"Keep going: {pair} are confused most."
        return "learning", f"Keep going: {names[weakest]} is not yet pinned down."
    is_thin = answers < LEAST_ANSWERS or ((counts > 0) & (counts < LEAST_EXAMPLES) & (outlook.rows > counts)).any()
    unchecked = "the small classes and places not yet seen" if is_thin else ""
    return final_advice(snapshot.training, slips(snapshot.fit, snapshot.training), unchecked)


def _last_discovery(snapshot: ClassSnapshot) -> int:
    """How many labels it took to meet every class that has been met."""
    labels = snapshot.fit.answers.labels
    return int(np.unique(labels[labels != UNKNOWN], return_index=True)[1].max()) + 1
