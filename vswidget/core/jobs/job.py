"""One job at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...engine.caching import cached_property
from ...journal.ids import person_id, random_id
from ...journal.lines import Answer, Answers, Edit, Entry, now
from ...journal.questions import QuestionSet
from ...journal.state import JobState, State
from ...table.questions import Questions
from ...table.table import Table
from ..hints.hint import Hint
from ..labels import LabelType
from ..method import Method
from ..settings import Settings
from ..task import Task
from ..training import CurvePoint, TrainingSet
from .consensus import Consensus
from .loading import PreparedTable
from .tally import Tally

UNNAMED = "(unnamed)"


@dataclass(frozen=True, eq=False)
class Job:
    """What the journal says of it, as one person sees that on one table. It never changes, so it needs no lock."""

    state: State
    saved: JobState
    settings: Settings
    task: Task[Any]
    prepared: PreparedTable
    labels: LabelType
    positions: Mapping[str, int]
    """By the journal's id of each row."""
    tally: Tally
    revision: int
    """Grows with every change to the answers or the set-up."""
    edition: int
    """Grows with every change to the set-up."""

    @property
    def id(self) -> str:
        return self.saved.id

    @property
    def who(self) -> str:
        """This person's id."""
        return person_id(self.settings.who)

    @property
    def table(self) -> Table:
        return self.prepared.table

    @property
    def asked(self) -> QuestionSet:
        """With the questions that have grown from reasons."""
        return self.labels.questions

    @property
    def questions(self) -> Questions:
        """The same, with their encoders."""
        return self.prepared.questions

    @property
    def method(self) -> Method:
        return self.prepared.method

    @property
    def answered(self) -> dict[int, Consensus]:
        return self.tally.answered

    @property
    def training(self) -> TrainingSet:
        return self.tally.training

    @property
    def hints(self) -> tuple[Hint, ...]:
        """Also those that say nothing on this table."""
        return self.tally.reader.hints

    @property
    def descriptions(self) -> Mapping[str, str]:
        """By the id of a class or a tag."""
        return self.tally.reader.descriptions

    def name_of(self, who: str) -> str:
        return self.state.people.get(who) or UNNAMED

    def own_answer(self, position: int) -> Answer | None:
        consensus = self.answered.get(position)
        return consensus.opinions.get(self.who) if consensus else None

    def training_after(self, steps: int) -> TrainingSet:
        return self.tally.after(self.saved.until(steps).histories, self.positions).training

    def training_if(self, position: int, row: str, answer: Answer) -> TrainingSet | None:
        """None if the answer would change the questions or the classes."""
        if self.asked.grown(answer.because) != self.asked or answer.names.keys() - self.labels.classes.keys():
            return None
        own: dict[str, Any] = {"job": self.id, "by": self.settings.who, "at": now(), "after": self.state.last_step}
        state = self.state.after([Answers(id=random_id(), entries=(Entry(row, answer),), **own)])
        return self.tally.after(state.jobs[self.id].histories, {**self.positions, row: position}).training

    @cached_property
    def curve_ids(self) -> list[str]:
        """What each of a snapshot's `bits` is about."""
        return list(self.labels.classes) or (["label"] if self.method.joined else list(self.labels.parts))

    def curve(self, steps: int | None = None) -> list[CurvePoint]:
        """How the doubt has fallen, from what was noted whenever a row was shown."""
        points = [CurvePoint(0, 0, [0.0] * len(self.curve_ids), 0)]
        rows: set[str] = set()
        count = 0
        for taken in [None, *self.saved.active]:
            count += bool(taken and not isinstance(taken.step, Edit))
            if steps is not None and count > steps:
                break
            if taken and isinstance(taken.step, Answers):
                rows.update(entry.row for entry in taken.step.entries if entry.answer and entry.row in self.positions)
            if shown := self.saved.curve.get(taken.step.id if taken else None):
                point = CurvePoint(count, len(rows), [shown.bits.get(id) for id in self.curve_ids], shown.doubt)
                points = [*points, point] if rows else [point._replace(bits=[bits or 0.0 for bits in point.bits])]
        return points
