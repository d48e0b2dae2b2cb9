"""What a change of mind does to one person's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ..engine.data.points import Points
from ..engine.factvs import Rows
from ..engine.selection.revisiting import review
from ..journal.answers import Answer, Histories, RowHistory, Who
from ..journal.reading import Reader


@dataclass
class Revisits:
    amended: dict[tuple[Who, str], Answer] = field(default_factory=dict)
    outdated: dict[tuple[Who, str], list[str]] = field(default_factory=dict)
    """By person and row, the questions whose answer is set aside."""
    queues: dict[Who, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, histories: Histories, reader: Reader, rows: Rows, positions: Mapping[str, int]) -> "Revisits":
        """`rows` are the table's, for each of the reader's questions."""
        revisits = cls()
        for who, name in histories.revisited:
            own = {row: h for row, h in histories.people.get(who, {}).items() if row in positions and name in h.before}
            for wording, points in zip(reader.wordings, rows, strict=True):
                if reader.names[wording] == name:
                    revisits._add(who, own, wording, reader, points, positions)
        return revisits

    def _add(
        self,
        who: Who,
        own: Mapping[str, RowHistory],
        wording: str,
        reader: Reader,
        points: Points,
        positions: Mapping[str, int],
    ) -> None:
        name = reader.names[wording]
        old = {row: said for row, h in own.items() if (said := _said(h.before[name], wording, reader)) is not None}
        if not (ids := list(old)):
            return
        aside, queue = review(
            points.take(np.array([positions[row] for row in ids])),
            np.array(list(old.values()), float),
            np.array([_said(own[row], wording, reader) for row in ids], float),
            np.array([own[row].latest > own[row].before[name].latest for row in ids]),
        )
        self.queues.setdefault(who, []).extend(ids[n] for n in queue if not own[ids[n]].skipped)
        for row in compress(ids, aside):
            self.amended[who, row] = reader.without(self.amended.get((who, row)) or reader.read(own[row]), wording)
            self.outdated.setdefault((who, row), []).append(name)


def _said(history: RowHistory, wording: str, reader: Reader) -> bool | None:
    """A label without a reason may have rested on this question."""
    answer = reader.read(history)
    if answer.answers[wording] is None and answer.label is not None and reader.explained(answer) is None:
        return reader.deciding(wording, answer.label)
    return answer.answers[wording]
