"""Fit the answers about pairs, and choose the next pair."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ...core.choosing import Choice, Purpose
from ...core.hints import Hint
from ...core.options import Settings
from ...core.situation import CurvePoint, Situation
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

    def fit(self, situation: Situation, earlier: Any) -> PairFit:
        keys = [hint.key for hint in situation.hints]
        if self._hinted is None or self._hinted[0] != keys:
            self._hinted = keys, self._evidence(situation.hints)
        return self._fitted(situation, self._hinted[1])

    def choose(self, situation: Situation, fit: PairFit, pool: Any, want: Purpose) -> Choice:
        rng = np.random.default_rng([self.settings.seed, len(situation.seen), situation.revisits])
        round = strategy.PairRound(self.pairs, self.table.admits, situation, fit, rng)
        return round.choose(strategy.WANTED.get(want or "", strategy.DEFAULT))

    def snapshot(
        self, situation: Situation, fit: PairFit, steps: int, curve: Callable[[], list[CurvePoint]]
    ) -> PairSnapshot:
        portable = partial(self._portable, situation, fit)
        return PairSnapshot(self.table, self.questions, self.pairs, self.design, fit, situation, steps, curve, portable)

    def _portable(self, situation: Situation, fit: PairFit) -> PairFit:
        rules = [hint for hint in situation.hints if hint.rule is not None]
        return fit if len(rules) == len(situation.hints) else self._fitted(situation, self._evidence(rules))

    def _evidence(self, hints: Sequence[Hint]) -> Evidence:
        return evidence_of(self.pairs, self.design, self._matrix, [hint.says for hint in hints])

    def _fitted(self, situation: Situation, evidence: Evidence) -> PairFit:
        known, hints = ~np.isnan(situation.labels), evidence.matrix.shape[1] - len(self.design.terms)
        answers = [answer for answer, has_label in zip(situation.said.values(), known, strict=True) if has_label]
        reasons = [
            (n, np.pad(self.design.about(reason), (0, hints))) for n, it in enumerate(answers) for reason in it.because
        ]
        reasons = [(number, terms) for number, terms in reasons if terms.any()]
        return fit_pairs(evidence, situation.answers.positions[known], situation.labels[known] == 1, reasons)
