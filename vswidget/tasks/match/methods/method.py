"""What every method does: fit the answers, choose the next row, and predict."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from ....core import method
from ....core.hints.hint import Hint
from ....core.method import Choice, Purpose, Representatives
from ....core.settings import Settings
from ....core.training import Past, TrainingSet
from ....engine.data.points import Points
from ....engine.factvs import Factored, take
from ....engine.learning import Fit, learn
from ....engine.selection.pool import Pool
from ....engine.spaces.protocol import VersionSpace
from ....engine.spaces.union import UnionSpace, or_idle
from ....table.questions import REST_WORDING, Questions
from ....table.table import Table
from ..hints import with_hints
from ..snapshot import Snapshot
from ..strategy import EVIDENCE, WANTED, Part, Round

NAMED_IN_VAIN = 0.3  # this and the next are the prior chances of no objection: benchmarks/reasons.py
NOTHING_ELSE = 0.5


class Method(method.Method):
    """For one table and one set of questions. Its results depend only on their arguments, so they can be cached."""

    slip_rate: ClassVar[float]
    by_vote: ClassVar[bool] = False
    has_options: ClassVar[bool] = False
    incremental: ClassVar[bool] = True

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        super().__init__(table, questions, settings)
        self.joined = self.questions is not questions
        self.rows = [points.placed() for points in self.questions.rows(table.values)]
        self.representatives = Representatives(table.points(questions), table.inside)
        self.start = self._start(())
        self._hinted: tuple[list[bytes], Fit] = [], self.start

    def modelled(self, questions: Questions) -> Questions:
        """The questions that get a version space."""
        return questions

    @abstractmethod
    def space(self, points: Points, seed: int) -> VersionSpace:
        """A question's version space before any answer."""

    @abstractmethod
    def parts(self) -> Sequence[Part]:
        """What chooses the row when the user wants nothing in particular."""

    def glances(self, training: TrainingSet) -> bool:
        """Whether the parts score their own candidates, so that the round's sample can be small."""
        return False

    def fit(self, training: TrainingSet, earlier: Fit) -> Fit:
        if (keys := [hint.key for hint in training.hints]) != self._hinted[0]:
            self._hinted = keys, self._start(training.hints)
        start, rows = self._hinted[1], take(self.rows, training.answers.positions)
        earlier = start if earlier is self.start else earlier
        if training.examples.rows and self.slip_rate:  # the published methods take no soft evidence
            random_rows = take(self.rows, self.table.sample(training.examples.rows))
            earlier = replace(earlier, presumed=training.examples.presumed_noes(earlier.model, random_rows))
        return learn(start.model, earlier, training.answers, rows)

    def choose(self, training: TrainingSet, fit: Fit, pool: Pool | None, want: Purpose) -> Choice:
        if not len(self.table):
            return Choice(None, "opening")
        rng = self.rng(training)
        glance = self.glances(training) and want in (None, "batch")
        round = Round(
            self.rows, self.table.inside, self.representatives, training, fit, pool, self.settings.loss, rng, glance
        )
        if want == "batch":
            return round.choose([part for part in self.parts() if part not in EVIDENCE])
        return round.choose(WANTED[want] if want else self.parts())

    def snapshot(self, training: TrainingSet, fit: Fit, past: Past) -> Snapshot:
        """What predicts."""
        return Snapshot(self.table, self.questions, self.rows, fit, training, past, has_budget=self.has_budget)

    def _start(self, hints: Sequence[Hint]) -> Fit:
        spaces = []
        for number, points in enumerate(self.rows):
            space = self.space(points, seed := self.settings.seed * 1000 + number)
            if hints and isinstance(space, UnionSpace):
                space = with_hints(space, hints, self.questions, number, points, seed)
            spaces.append(space)
        if self.slip_rate and self.questions.wordings[-1] == REST_WORDING:
            spaces = [*(or_idle(space, NAMED_IN_VAIN) for space in spaces[:-1]), or_idle(spaces[-1], NOTHING_ELSE)]
        return Fit.start(Factored(tuple(spaces), self.questions.combine, self.by_vote), self.slip_rate)
