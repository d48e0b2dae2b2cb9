"""What several people's answers to one row come to, without regard to who came first."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ...journal.histories import RowHistory, Who
from ...journal.lines import Answer
from ..labels import LabelType


class Consensus(NamedTuple):
    """What holds for one answered row."""

    answer: Answer
    votes: Mapping[Who, Answer]
    """Those that count: everyone's, or only the one that settled the row."""
    opinions: Mapping[str, Answer]
    """Each person's own, also where the row has been settled."""
    histories: Mapping[Who, RowHistory]
    disputed: bool

    @classmethod
    def of(cls, histories: Mapping[Who, RowHistory], labels: LabelType, amended: Mapping[Who, Answer]) -> "Consensus":
        said = {who: amended.get(who) or labels.present(h.answer) for who, h in histories.items() if h.answer}
        opinions = {who: said[who] for who in sorted(who for who in said if who is not None)}
        votes: Mapping[Any, Answer] = {None: said[None]} if _is_settled(histories, said, labels) else opinions
        disputed = len(votes) > 1 and labels.disagree(votes.values())
        return cls(_combined(list(votes.values())), votes, opinions, histories, disputed)

    @property
    def settled(self) -> bool:
        return None in self.votes


def _is_settled(histories: Mapping[Who, RowHistory], said: Mapping[Who, Answer], labels: LabelType) -> bool:
    """Until someone comes to another label. To keep the one that they had gives no news."""
    if None not in said:
        return False
    since = (who for who in said if histories[who].changed > histories[None].latest)
    settled = labels.statements(said[None]).items()
    return all(labels.statements(said[who]).items() <= settled for who in since)


def _combined(answers: Sequence[Answer]) -> Answer:
    """By majority. A tie is unsure."""
    if len(answers) == 1:
        return answers[0]
    label = _majority(answer.label for answer in answers)
    agreeing = [answer for answer in answers if label is None or answer.label in (None, label)]
    parts = dict.fromkeys(part for answer in answers for part in answer.answers if part != label)
    said = {part: _majority(answer.answers.get(part) for answer in agreeing) for part in parts}
    because = tuple(sorted({reason for answer in agreeing for reason in answer.because}))
    return Answer(said, label, label is None or all(answer.outright for answer in agreeing), because)


def _majority(votes: Iterable[Any]) -> Any:
    leading = Counter(vote for vote in votes if vote is not None).most_common(2)
    return leading[0][0] if leading and (len(leading) == 1 or leading[0][1] > leading[1][1]) else None
