"""Putting several people's answers together, without regard to who came first."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from .answers import Answer, Histories, RowHistory, Who
from .reading import Reader

Amended: TypeAlias = Mapping[tuple[Who, str], Answer]
"""By person and row, what is left of an answer that a change of mind has outdated."""


class Standing(NamedTuple):
    """What holds for one row."""

    answer: Answer
    votes: Mapping[Who, Answer]
    """Those that count: everyone's, or only the one that settled the row."""
    histories: Mapping[Who, RowHistory]

    @property
    def disputed(self) -> bool:
        return len(self.votes) > 1 and len({answer.label for answer in self.votes.values()} - {None}) > 1


def standings(histories: Histories, reader: Reader) -> dict[str, Standing]:
    return {row: standing_of(row, people, reader, {}) for row, people in histories.answered.items()}


def standing_of(row: str, people: Mapping[Who, RowHistory], reader: Reader, amended: Amended) -> Standing:
    counted = [None] if settled(people) else [who for who in people if who is not None]
    votes = {who: amended.get((who, row)) or reader.read(people[who]) for who in counted}
    return Standing(combined(list(votes.values())), votes, people)


def settled(histories: Mapping[Who, RowHistory]) -> bool:
    """A row stays settled until someone answers it again."""
    return None in histories and histories[None].latest >= max(history.latest for history in histories.values())


def combined(answers: Sequence[Answer]) -> Answer:
    """By majority. A tie is unsure."""
    if len(answers) == 1:
        return answers[0]
    label = majority(answer.label for answer in answers)
    agreeing = [answer for answer in answers if label is None or answer.label in (None, label)]
    said = {wording: majority(answer.answers[wording] for answer in agreeing) for wording in answers[0].answers}
    because = tuple(sorted({reason for answer in agreeing for reason in answer.because}))
    excluded = tuple(sorted({name for answer in answers for name in answer.excluded} - {label}, key=str))
    return Answer(said, label, label is None or all(answer.outright for answer in agreeing), because, excluded)


def majority(votes: Iterable[Any]) -> Any:
    leading = Counter(vote for vote in votes if vote is not None).most_common(2)
    return leading[0][0] if leading and (len(leading) == 1 or leading[0][1] > leading[1][1]) else None


def krippendorff_alpha(rows: Iterable[Sequence[Hashable]]) -> float:
    """1 − observed / expected disagreement, over the pairs of labels given to one row. NaN if there are none."""
    counts = [Counter(labels) for labels in rows if len(labels) > 1]
    if not counts:
        return float("nan")
    totals = sum(counts, Counter[Hashable]())
    n = totals.total()
    observed = sum((row.total() ** 2 - sum(k * k for k in row.values())) / (row.total() - 1) for row in counts)
    expected = (n * n - sum(k * k for k in totals.values())) / (n - 1)
    return 1 - observed / expected if expected else 1.0
