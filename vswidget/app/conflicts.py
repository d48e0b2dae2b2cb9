"""Answers that do not fit with the others, in words."""

import numpy as np

from ..table.display import plural, shorten
from ..table.questions import REST_WORDING
from ..tasks.match.suspects import Suspect, contradictions, describe, find_suspects
from .cells import row_name, text_of
from .controller import Controller

SUSPECTS = 20  # a row further down the list is not worth a warning


def conflicts(controller: Controller, position: int) -> list[str]:
    suspects = [
        suspect for suspect in find_suspects(controller.port.snapshot(), SUSPECTS) if suspect.position == position
    ]
    return [line for suspect in suspects[:1] for line in _against(controller, suspect)]


def _against(controller: Controller, suspect: Suspect) -> list[str]:
    table, questions = controller.port.table, controller.port.snapshot().questions
    question = None if suspect.question is None else questions.items[suspect.question]
    columns = [c for c in (question or questions).columns if c.prose or not c.is_rich][:5]
    said, opposite = ("yes", "no") if suspect.answer else ("no", "yes")
    about = f'to "{shorten(question.wording, 80)}"' if question in controller.toggles and question else "overall"
    lines = [
        f"You said {said} {about} here"
        + (f", but {opposite} for:" if len(suspect.conflicts) else ", which is unexpected.")
    ]
    for other in suspect.conflicts.tolist():
        cells = (f"{shorten(c.name, 30)} {text_of(table, c.field, other, 30) or 'missing'}" for c in columns)
        lines.append(f"{row_name(table, other)}: {', '.join(cells)}".removesuffix(": "))
    return lines


def contradiction(controller: Controller) -> list[str]:
    """Opposite answers to identical rows, when the last step was one of them."""
    if controller.port.status.target != "match" or controller.choosing:
        return []
    snapshot = controller.port.snapshot()
    for row in np.flatnonzero(np.isin(snapshot.answered, controller.port.recent()[:1])):
        for question, rows in enumerate(contradictions(snapshot)):
            answered = not np.isnan(snapshot.fit.answers.values[question, row])
            hidden = snapshot.questions.wordings[question] == REST_WORDING
            if (
                len(rows)
                and answered
                and not hidden
                and (suspect := describe(snapshot, question, int(row), 0)).identical
            ):
                item = snapshot.questions.items[question]
                pair = " and ".join(
                    row_name(controller.port.table, p) for p in (suspect.position, int(suspect.conflicts[0]))
                )
                return [
                    f'Opposite answers to "{shorten(item.wording, 80)}" for {pair}, which are the same in its '
                    f"{plural(len(item.columns), 'column')}. If both are right, the question may need another column."
                ]
    return []
