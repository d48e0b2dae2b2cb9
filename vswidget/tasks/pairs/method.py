"""Fit the answers about pairs, and choose the next pair."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ...core.choosing import Choice, Purpose
from ...core.hints import Hint
from ...core.settings import Settings
from ...core.training import CurvePoint, TrainingSet
from ...table import limits
from ...table.questions import Questions
from ...table.table import Table
from . import strategy
from .candidates import candidates_of
from .design import Design
from .model import Evidence, PairFit, fit_pairs
from .predictor import evidence_of
from .snapshot import PairSnapshot


class PairMethod:
    """For one table of pairs. The questions only name the comparisons. Results depend on nothing but the arguments."""

    has_budget: ClassVar[bool] = False
    incremental: ClassVar[bool] = False
    joined: ClassVar[bool] = False
    max_answers: ClassVar[int] = limits.MAX_ANSWERS
    start = None

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.table, self.settings, self.questions = table, settings, questions.joined()
        self.pairs, read = candidates_of(table), {column.name for column in self.questions.columns}
        self.design = Design.of(self.pairs, read | set(table.left_out))  # a constant one may differ in another measure
        self._matrix = self.design.matrix(self.pairs)
        self._hinted: tuple[list[bytes], Evidence] | None = None

    def fit(self, training: TrainingSet, earlier: Any) -> PairFit:
        keys = [hint.key for hint in training.hints]
        if self._hinted is None or self._hinted[0] != keys:
            self._hinted = keys, self._evidence(training.hints)
        return self._fitted(training, self._hinted[1])

    def choose(self, training: TrainingSet, fit: PairFit, pool: Any, want: Purpose) -> Choice:
        rng = np.random.default_rng([self.settings.seed, len(training.seen), training.revisits])
        round = strategy.PairRound(self.pairs, self.table.admits, training, fit, rng)
        return round.choose(strategy.WANTED.get(want or "", strategy.DEFAULT))

    def snapshot(
        self, training: TrainingSet, fit: PairFit, steps: int, curve: Callable[[], list[CurvePoint]]
    ) -> PairSnapshot:
        portable = partial(self._portable, training, fit)
        return PairSnapshot(self.table, self.questions, self.pairs, self.design, fit, training, steps, curve, portable)

    def _portable(self, training: TrainingSet, fit: PairFit) -> PairFit:
        rules = [hint for hint in training.hints if hint.rule is not None]
        return fit if len(rules) == len(training.hints) else self._fitted(training, self._evidence(rules))

    def _evidence(self, hints: Sequence[Hint]) -> Evidence:
        return evidence_of(self.pairs, self.design, self._matrix, [hint.says for hint in hints])

    def _fitted(self, training: TrainingSet, evidence: Evidence) -> PairFit:
        known, hints = ~np.isnan(training.labels), evidence.matrix.shape[1] - len(self.design.terms)
        answers = [answer for answer, has_label in zip(training.said.values(), known, strict=True) if has_label]
        reasons = [
            (n, np.pad(self.design.about(reason), (0, hints))) for n, it in enumerate(answers) for reason in it.because
        ]
        reasons = [(number, terms) for number, terms in reasons if terms.any()]
        return fit_pairs(evidence, training.answers.positions[known], training.labels[known] == 1, reasons)
