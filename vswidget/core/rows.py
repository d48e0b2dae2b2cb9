"""What one row's histories come to. An answer changes one row, so the others are remembered."""

from collections.abc import Mapping
from typing import NamedTuple

from ..journal.answers import Answer, RowHistory, Who
from ..journal.people import Amended, Standing, standing_of
from ..journal.reading import Reader
from ..tasks.match.methods.method import Method

MOST_VISITS = 3  # whoever has gone back and forth so often will not be helped by another look


class Row(NamedTuple):
    """The lists have an entry for each question that the method models."""

    standing: Standing
    line: list[float]
    """The answers, and then the label if it tells the model more than they do. NaN is not said."""
    confirmed: list[bool]
    pointed: list[bool]
    corrections: int
    looks: int
    """Beyond each person's first."""
    settled: bool
    """A second look by this person would be wasted."""
    doubted: bool
    """The present questions do not explain this person's label."""
    opening: "Row | None" = None
    """What it came to before anyone answered it again."""


class Rows:
    """For one person, one set of questions and one method."""

    def __init__(self, reader: Reader, method: Method, by: str) -> None:
        self._reader, self._method, self._joined, self._by = reader, method, method.joined, by
        self.width = 1 if method.joined else len(reader.wordings)
        self._known: dict[str, Row] = {}

    def of(self, answered: Mapping[str, Mapping[Who, RowHistory]], amended: Amended) -> dict[str, Row]:
        known, changed, rows = self._known, {row for _, row in amended}, {}
        for id, histories in answered.items():
            if (row := known.get(id)) is None or row.standing.histories != histories or id in changed:
                row = self._row(standing_of(id, histories, self._reader, amended))
                if not (id in changed or self._reader.sorts) and any(h.opening for h in histories.values()):
                    openings = {who: history.opening or history for who, history in histories.items()}
                    row = row._replace(opening=self._row(standing_of(id, openings, self._reader, amended)))
                known |= {} if id in changed else {id: row}
            rows[id] = row
        return rows

    def line(self, answer: Answer | None) -> list[float]:
        reader, said = self._reader, list[bool | None]([None] * (self.width + 1))
        if answer and self._joined:
            said[0] = None if reader.sorts else answer.label
        elif answer and not reader.sorts:
            # A no that rested on a question since removed says nothing about the others.
            telling = reader.explained(answer) is None and (answer.outright or answer.label)
            said = [*answer.answers.values(), answer.label if telling else None]
        return [float("nan" if value is None else value) for value in said]

    def _row(self, standing: Standing) -> Row:
        (answer, votes, histories), reader = standing, self._reader
        names = {"label"} if None in votes else {name for who in votes for name in histories[who].confirmed}
        each = [name in names or "label" in names for name in reader.names.values()]
        blames = answer.because and answer.label is False and self._method.slip_rate and not self._joined
        holders = set(map(reader.outline.holder, answer.because if blames else ()))
        own, disputed = histories.get(self._by), len({vote.label for vote in votes.values()} - {None}) > 1
        return Row(
            standing,
            self.line(answer),
            confirmed=[all(each) and ("label" in names or bool(each))] if self._joined else each,
            pointed=[False] if self._joined else [wording in holders for wording in reader.wordings],
            corrections=sum(history.corrections for history in histories.values()) + disputed,
            looks=sum(history.visits - 1 + history.skipped for history in histories.values()),
            # A dispute is for someone who is not part of it.
            settled=None in votes or bool(own and (own.skipped or own.visits > MOST_VISITS or len(votes) > 1)),
            doubted=bool(own and not own.skipped and self._by in votes and reader.in_doubt(votes[self._by])),
        )
