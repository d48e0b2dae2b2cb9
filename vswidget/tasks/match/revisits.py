"""What a change of mind does to one person's answers."""

from collections.abc import Mapping
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from ...core.labels import Revisits
from ...engine.factvs import Rows
from ...engine.selection.revisiting import review
from ...journal.histories import Histories, RowHistory
from ...journal.lines import Answer

if TYPE_CHECKING:
    from .labels import MatchLabels


def after_revisits(labels: "MatchLabels", histories: Histories, rows: Rows, positions: Mapping[str, int]) -> Revisits:
    revisits = Revisits()
    for who, question in sorted(histories.revisited, key=str):
        own = {row: h for row, h in histories.of(who).items() if row in positions and question in h.before}
        if question not in labels.parts:
            continue
        old = {row: _said(labels, history.before[question], question) for row, history in own.items()}
        if not (ids := [row for row in old if old[row] is not None]):
            continue
        aside, queue = review(
            rows[list(labels.parts).index(question)].take(np.array([positions[row] for row in ids])),
            np.array([old[row] for row in ids], float),
            np.array([_said(labels, own[row], question) for row in ids], float),
            np.array([own[row].latest > own[row].before[question].latest for row in ids]),
        )
        revisits.queues.setdefault(who, []).extend(ids[n] for n in queue if not own[ids[n]].skipped)
        for row in compress(ids, aside):
            answer = revisits.amended.get((who, row)) or labels.present(own[row].answer or Answer())
            revisits.amended[who, row] = labels.without(answer, question)
            revisits.outdated.setdefault((who, row), []).append(question)
    return revisits


def _said(labels: "MatchLabels", history: RowHistory, question: str) -> bool | None:
    """A label without a reason may have rested on this question."""
    answer = labels.present(history.answer or Answer())
    if answer.answers[question] is None and answer.label is not None and labels.explained(answer) is None:
        return labels.deciding(question, bool(answer.label))
    return answer.answers[question]
