"""Answers that do not fit with the others, in words."""

import numpy as np

from ...table.display import format_value, plural, shorten
from ...table.questions import DEFAULT_WORDING, REST_WORDING
from .snapshot import Snapshot
from .suspects import Suspect, contradictions, describe, find_suspects

SUSPECTS = 20  # a row further down the list is not worth a warning


def conflicts(snapshot: Snapshot, position: int) -> list[str]:
    """The rows that speak against this one's answer."""
    suspects = (suspect for suspect in find_suspects(snapshot, SUSPECTS) if suspect.position == position)
    return next((_against(snapshot, suspect) for suspect in suspects), [])


def contradiction(snapshot: Snapshot, position: int) -> str:
    """If a row that is the same in a question's columns has the opposite answer."""
    for row in np.flatnonzero(snapshot.answered == position).tolist():
        for number, (question, rows) in enumerate(zip(snapshot.questions.items, contradictions(snapshot), strict=True)):
            if not len(rows) or question.wording == REST_WORDING or np.isnan(snapshot.fit.answers.values[number, row]):
                continue
            if (suspect := describe(snapshot, number, row, 0)).identical:
                pair = " and ".join(_name(snapshot, other) for other in (position, int(suspect.conflicts[0])))
                return (
                    f"Opposite answers to “{shorten(question.wording, 80)}” for {pair}, which are the same in its "
                    f"{plural(len(question.columns), 'column')}. If both are right, it may need another column."
                )
    return ""


def _against(snapshot: Snapshot, suspect: Suspect) -> list[str]:
    question = None if suspect.question is None else snapshot.questions.items[suspect.question]
    columns = [column for column in (question or snapshot.questions).columns if column.prose or not column.is_rich][:5]
    said, opposite = ("yes", "no") if suspect.answer else ("no", "yes")
    is_named = question and question.wording not in (DEFAULT_WORDING, REST_WORDING)
    about = f" to “{shorten(question.wording, 80)}”" if question and is_named else ""
    lines = [
        f"You said {said}{about} here, "
        + (f"but {opposite} for:" if len(suspect.conflicts) else "which is unexpected.")
    ]
    for other in suspect.conflicts.tolist():
        values = (format_value(snapshot.table.series[column.field].array[other]) or "missing" for column in columns)
        cells = (
            f"{shorten(column.name, 30)} {shorten(value, 30)}" for column, value in zip(columns, values, strict=True)
        )
        lines.append(f"{_name(snapshot, other)}: {', '.join(cells)}".removesuffix(": "))
    return lines


def _name(snapshot: Snapshot, position: int) -> str:
    return f"row {shorten(str(snapshot.table.label(position)), 40)}"
