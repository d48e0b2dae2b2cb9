"""Fit the answers, choose the next row, and predict tags."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from ...core.choosing import Choice, Pick, Purpose, Representatives
from ...core.cues import SAMPLE, NameCues
from ...core.settings import Settings
from ...core.training import CurvePoint, TrainingSet
from ...engine.arrays import Bools
from ...engine.caching import cached_property
from ...table import limits
from ...table.questions import Questions
from ...table.table import Table
from . import strategy
from .hints import TagRows, cue_for, said_by
from .model import Cues, TagFit, fit_tags
from .snapshot import TagSnapshot
from .strategy import Part, TagRound

SCREEN = 8  # tags; an answer about so many speaks of all that the user saw, and not of one that they had in mind


class TagMethod:
    """For one table. The questions only name the columns. Results depend on nothing but the arguments."""

    has_budget: ClassVar[bool] = False
    incremental: ClassVar[bool] = False
    joined: ClassVar[bool] = False
    max_answers: ClassVar[int] = limits.MAX_ANSWERS

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.table, self.settings, self.questions = table, settings, questions.joined()
        self.points = table.points(self.questions)
        self._known: tuple[Any, TagRows, Cues] | None = None
        rows, cues = TagRows(self.points), Cues(NameCues.of(self.questions.columns, [], self.points.take(slice(0))), [])
        self.start = self._latest = fit_tags(rows, np.zeros(0, int), np.zeros((0, 0)), np.zeros((0, 0), bool), cues)

    def fit(self, training: TrainingSet, earlier: TagFit) -> TagFit:
        answers, (rows, cues) = training.answers, self._evidence(training)
        self._latest = fit_tags(rows, answers.positions, answers.values.T, _passed_over(training), cues, self._latest)
        return self._latest

    def parts(self) -> Sequence[Part]:
        return strategy.DEFAULT

    def choose(self, training: TrainingSet, fit: TagFit, pool: Any, want: Purpose) -> Choice:
        if not len(self.table):
            return Choice(None, "opening")
        rng = np.random.default_rng([self.settings.seed, len(training.seen), training.revisits])
        round = TagRound(self._evidence(training)[0], self.table.inside, training, fit, rng)
        return round.choose(strategy.WANTED.get(want or "") or self.parts())

    def snapshot(
        self, training: TrainingSet, fit: TagFit, steps: int, curve: Callable[[], list[CurvePoint]]
    ) -> TagSnapshot:
        rows = self._evidence(training)[0]
        return TagSnapshot(self.table, self.questions, rows, fit, training, steps, curve, self.has_budget)

    def _evidence(self, training: TrainingSet) -> tuple[TagRows, Cues]:
        """What the names, descriptions and hints say, which is the same from answer to answer."""
        texts = [f"{name} {text}" for name, text in zip(training.classes, training.descriptions, strict=True)]
        inputs = texts, [hint.key for hint in training.hints]
        if self._known is None or self._known[0] != inputs:
            names = NameCues.of(self.questions.columns, texts, self.points.take(self.table.sample(SAMPLE)))
            cues = Cues(names, [cue_for(hint, self.points) for hint in training.hints])
            self._known = inputs, TagRows(self.points, list(map(said_by, training.hints))), cues
        return self._known[1:]


class TagDA2(TagMethod):
    """A budget of representative rows, chosen without the answers."""

    has_budget = True

    def parts(self) -> Sequence[Part]:
        return (self._representative,)

    def _representative(self, round: TagRound) -> Pick:
        return self._representatives.next(round.training.seen, round.training.budget, exact=True), "opening"

    @cached_property
    def _representatives(self) -> Representatives:
        return Representatives(self.points, self.table.inside)


def _passed_over(training: TrainingSet) -> Bools:
    """Rows by tags: the row was put to someone who could have given the tag, and said nothing of it."""
    unknown = np.isnan(training.answers.values.T)
    on_a_card = np.array(list(map(bool, training.reasons)), bool) & ((~unknown).sum(axis=1) >= SCREEN)
    return unknown & ~training.unasked & on_a_card[:, None]
