"""Fit the answers, choose the next row, and predict one of several classes."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from ...core.choosing import Choice, Pick, Purpose, Representatives
from ...core.cues import SAMPLE, NameCues
from ...core.settings import Settings
from ...core.training import CurvePoint, TrainingSet
from ...engine.arrays import Ints
from ...engine.caching import cached_property
from ...engine.process.choosing import outskirts
from ...table import limits
from ...table.questions import Questions
from ...table.table import Table
from . import strategy
from .model.cues import ClassCues, HintCue
from .model.fitting import ClassAnswers, ClassFit, fit_classes
from .model.model import UNKNOWN
from .snapshot import ClassSnapshot
from .strategy import ClassRound, Part


class ClassMethod:
    """For one table. The questions only name the columns. Results depend on nothing but the arguments."""

    has_budget: ClassVar[bool] = False
    incremental: ClassVar[bool] = False
    joined: ClassVar[bool] = True
    max_answers: ClassVar[int] = limits.MAX_ANSWERS

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.table, self.settings, self.questions = table, settings, questions.joined()
        self.points = table.points(self.questions).placed()
        self._cues: tuple[Any, ClassCues] | None = None
        self.start = self._latest = fit_classes(self.points, ClassAnswers.none(), settings.seed)

    def fit(self, training: TrainingSet, earlier: ClassFit) -> ClassFit:
        cues = self._cues_in(training)
        self._latest = fit_classes(self.points, _answers(training), self.settings.seed, self._latest, cues)
        return self._latest

    def parts(self) -> Sequence[Part]:
        return strategy.DEFAULT

    def choose(self, training: TrainingSet, fit: ClassFit, pool: Any, want: Purpose) -> Choice:
        if not len(self.table):
            return Choice(None, "opening")
        rng = np.random.default_rng([self.settings.seed, len(training.seen), training.revisits])
        round = ClassRound(self.points, self.table.inside, self._outskirts, training, fit, rng)
        return round.choose(strategy.WANTED.get(want or "") or self.parts())

    def snapshot(
        self, training: TrainingSet, fit: ClassFit, steps: int, curve: Callable[[], list[CurvePoint]]
    ) -> ClassSnapshot:
        return ClassSnapshot(self.table, self.questions, self.points, fit, training, steps, curve, self.has_budget)

    def _cues_in(self, training: TrainingSet) -> ClassCues:
        texts = [f"{name} {text}" for name, text in zip(training.classes, training.descriptions, strict=True)]
        inputs = texts, [hint.key for hint in training.hints]
        if self._cues is None or self._cues[0] != inputs:
            names = NameCues.of(self.questions.columns, texts, self.points.take(self.table.sample(SAMPLE)))
            self._cues = (
                inputs,
                ClassCues(names, [HintCue.of(hint, self.points, len(texts)) for hint in training.hints]),
            )
        return self._cues[1]

    @cached_property
    def _outskirts(self) -> Ints:
        return outskirts(self.points, self.table.inside)


class ClassDA2(ClassMethod):
    """The paper's experiment: a budget of representative rows, chosen without the answers."""

    has_budget = True

    def parts(self) -> Sequence[Part]:
        return (self._representative,)

    def _representative(self, round: ClassRound) -> Pick:
        return self._representatives.next(round.training.seen, round.training.budget, exact=True), "opening"

    @cached_property
    def _representatives(self) -> Representatives:
        return Representatives(self.points, self.table.inside)


def _answers(training: TrainingSet) -> ClassAnswers:
    """Without the rows that are only unsure, which say nothing of any class."""
    labels, confirmed = (
        np.nan_to_num(training.labels, nan=UNKNOWN).astype(int),
        training.answers.confirmed.all(axis=0),
    )
    parts: list[Any] = [training.answers.positions, labels, training.excluded, confirmed, training.trust]
    kept = (labels != UNKNOWN) | training.excluded.any(axis=1)
    return ClassAnswers(*(part[kept] for part in parts))
