"""From what people have said of one row to the numbers that a method reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...engine.caching import cached_property
from ...journal.histories import RowHistory, Who
from ...journal.lines import Answer
from ..hints.hint import Hint
from ..labels import LabelType
from ..training import Origin
from .consensus import Consensus
from .loading import PreparedTable

MOST_VISITS = 3  # whoever has gone back and forth so often will not be helped by another look


class AnsweredRow(NamedTuple):
    """One answered row. Its numbers are packed once, so that the arrays of 20,000 rows take one join to make."""

    consensus: Consensus
    record: bytes
    """Of the type `RowReader.record_type`."""
    votes: bytes
    """Of the type `RowReader.vote_type`, one for each person whose vote counts."""
    reason: str
    """Why it was first shown, as the next is what the method noted then."""
    notes: Mapping[str, float]
    origin: Origin | None
    opening: "AnsweredRow | None" = None
    """What it came to after its first answer, once there is a second."""


@dataclass(frozen=True, eq=False)
class RowReader:
    """For one person, label type and method."""

    labels: LabelType
    prepared: PreparedTable
    who: str
    hints: tuple[Hint, ...] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """By the id of a class or a tag."""
    focus: str | None = None
    _voters: dict[str, int] = field(default_factory=dict)

    @cached_property
    def width(self) -> int:
        """The questions that the method models."""
        return 1 if self.prepared.method.joined else len(self.labels.parts)

    @cached_property
    def record_type(self) -> np.dtype[np.void]:
        return np.dtype([
            ("label", float),
            ("line", np.float32, (self.width + 1,)),  # the answers, and then the label if it tells the model more
            ("confirmed", bool, (self.width,)),
            ("pointed", bool, (self.width,)),
            ("excluded", bool, (len(self.labels.classes),)),
            ("corrections", int),
            ("looks", int),  # beyond each person's first
            ("foreseen", float),
            ("latest", int),  # the last step that answered it
            ("votes", int),
            ("decided", bool),  # for everyone
            ("settled", bool),  # a second look by this person would be wasted
            ("doubted", bool),  # the present questions do not explain this person's label
        ])  # fmt: skip

    @cached_property
    def vote_type(self) -> np.dtype[np.void]:
        return np.dtype([("voter", int), ("label", np.float32), ("line", np.float32, (self.width + 1,))])

    def voter(self, who: str) -> int:
        return self._voters.setdefault(who, len(self._voters))

    def read(self, histories: Mapping[Who, RowHistory]) -> AnsweredRow | None:
        """None if the row was only skipped."""
        answering = {who: history for who, history in histories.items() if history.answer}
        if not answering:
            return None
        row = self.amended(histories, {})
        if not self.prepared.method.incremental or sum(history.visits for history in answering.values()) < 2:
            return row
        openings = {who: history.opening or history for who, history in answering.items()}
        first = min(openings, key=lambda who: openings[who].latest)
        return row._replace(opening=self.amended({first: openings[first]}, {}))

    def amended(self, histories: Mapping[Who, RowHistory], answers: Mapping[Who, Answer]) -> AnsweredRow:
        return self._row(Consensus.of(histories, self.labels, answers))

    def _number(self, answer: Answer) -> float:
        return np.nan if answer.label is None else self.labels.number(answer.label)

    def _line(self, answer: Answer) -> list[float]:
        line = [self._number(answer), None] if self.prepared.method.joined else self.labels.line(answer)
        return [np.nan if said is None else said for said in line]

    def _row(self, consensus: Consensus) -> AnsweredRow:
        answer = consensus.answer
        votes = consensus.votes
        joined = self.prepared.method.joined
        histories = {who: history for who, history in consensus.histories.items() if history.answer}
        names = {"label"} if consensus.settled else {name for who in votes for name in histories[who].confirmed}
        confirmed = [part in names or "label" in names for part in self.labels.parts]
        blamed = self.labels.blamed(answer) if getattr(self.prepared.method, "slip_rate", 0) else set()
        own, own_vote = histories.get(self.who), votes.get(self.who)
        shown = [history.shown for history in histories.values() if history.shown]
        looks = sum(history.visits - 1 + history.skipped for history in histories.values())
        cast = [(self.voter(who), self._number(it), self._line(it)) for who, it in votes.items() if who is not None]
        record = {
            "label": self._number(answer),
            "line": self._line(answer),
            "confirmed": [all(confirmed) and ("label" in names or bool(confirmed))] if joined else confirmed,
            "pointed": [False] if joined else [part in blamed for part in self.labels.parts],
            "excluded": [answer.answers.get(id) is False for id in self.labels.classes],
            "corrections": sum(history.corrections for history in histories.values()) + consensus.disputed,
            "looks": looks + sum(later.why == "second look" for later in shown[1:]),
            "foreseen": shown[0].chance if shown else None,
            "latest": max(history.latest for history in consensus.histories.values()),
            "votes": len(cast),
            "decided": consensus.settled,
            # A dispute is for someone who is not part of it.
            "settled": consensus.settled or bool(own and (own.skipped or own.visits > MOST_VISITS or len(votes) > 1)),
            "doubted": bool(own and own_vote and not own.skipped and self.labels.in_doubt(own_vote)),
        }
        packed = np.array(tuple(record.values()), self.record_type).tobytes(), np.array(cast, self.vote_type).tobytes()
        reason, notes = (shown[0].why, shown[0].notes) if shown else ("", {})
        return AnsweredRow(consensus, *packed, reason, notes, self._origin(consensus))

    def _origin(self, consensus: Consensus) -> Origin | None:
        if consensus.disputed:
            return "disputed"
        if (own := consensus.votes.get(self.who)) is not None and own.label == consensus.answer.label:
            return None
        return "settled" if consensus.settled else "colleague"
