"""Fit the answers about pairs, and choose the next pair."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import expit

from ...core.hints.hint import Hint
from ...core.method import Choice, Method, Pick, Purpose, Round, leftover, second_look
from ...core.settings import Options, Settings
from ...core.training import Past, TrainingSet
from ...engine.arrays import Floats, Ints, largest
from ...engine.caching import Latest
from ...table.questions import Questions
from ...table.table import Table
from .candidates.search import WIDEST
from .candidates.table import candidates_of
from .model.design import Design
from .model.fitting import Evidence, PairFit, fit_pairs
from .snapshot import PairSnapshot
from .suspects import slips_by_row

JITTER = 1.0  # log odds, within which chance chooses, so that one kind of close call does not take every turn
DOUBTFUL = 2.2  # the log odds of nine to one
SCOUTING = 8  # every eighth pair may be from beyond the candidates
SCOUTED = 3  # so many are asked in any case, and more while they are promising
PROMISING = -2.0  # log odds
VARIED = 2_000  # pairs among which a different one is sought


class PairRound(Round):
    def __init__(self, method: "PairMethod", training: TrainingSet, fit: PairFit) -> None:
        self.pairs = method.pairs
        self.training = training
        self.fit = fit
        self.rng = method.rng(training)
        is_open = method.table.admits & ~fit.implied.same & ~fit.implied.different
        is_open[training.barred] = False
        self.pool = np.flatnonzero(is_open)
        self.logits = fit.logits[self.pool]

    def slips(self) -> Floats:
        return slips_by_row(self.fit, self.training)

    def doubt(self) -> float:
        return float(np.sum(np.abs(self.logits) < DOUBTFUL))


def scouting(round: PairRound) -> Pick | None:
    """The likeliest of the pairs beyond the candidates. If it matches, the search widens for all records."""
    beyond = round.pairs.beyond[round.pool]
    rows = np.flatnonzero((beyond > 0) & (beyond <= WIDEST))
    if (len(round.training.seen) + 1) % SCOUTING or not len(rows):
        return None
    best = rows[round.logits[rows].argmax()]
    asked = np.count_nonzero(round.pairs.beyond[round.training.seen])
    return (round.pool[best], "check") if asked < SCOUTED or round.logits[best] > PROMISING else None


def informative(round: PairRound) -> Pick:
    nearness = np.abs(round.logits) + JITTER * round.fit.steepness * round.rng.random(len(round.pool), np.float32)
    return round.pool[nearness.argmin()], "informative"


def different(round: PairRound) -> Pick:
    """Of the pairs that are not clear, the one whose evidence is least like that of any answered pair."""
    rows: Ints = round.pool[largest(-np.abs(round.logits), VARIED)]
    return rows[round.fit.variances(rows).argmax()], "different"


def likely(round: PairRound) -> Pick:
    return round.pool[round.logits.argmax()], "likely"


class PairMethod(Method):
    """The questions only name the comparisons."""

    joined = False
    default = (second_look, leftover, scouting, informative)

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        if settings.method != "auto" or settings.options != Options():
            raise ValueError("Pairs have one method, so method= and options= do not apply.")
        super().__init__(table, questions, settings)
        self.pairs = candidates_of(table)
        read = {column.name for column in self.questions.columns}
        self.design = Design.of(self.pairs, read | set(table.left_out))  # a constant one may differ in another measure
        self._matrix = self.design.matrix(self.pairs)
        self._hinted = Latest[Evidence]()

    def fit(self, training: TrainingSet, earlier: Any) -> PairFit:
        keys = [hint.key for hint in training.hints]
        return self._fitted(training, self._hinted.get(keys, lambda: self._evidence(training.hints)))

    def choose(self, training: TrainingSet, fit: PairFit, pool: Any, want: Purpose) -> Choice:
        wanted: dict[Purpose, Any] = {"different": (leftover, different), "likely": (leftover, likely)}
        choice = PairRound(self, training, fit).choose(wanted.get(want, self.default))
        return choice if choice.position is None else replace(choice, chance=float(expit(fit.logits[choice.position])))

    def snapshot(self, training: TrainingSet, fit: PairFit, past: Past) -> PairSnapshot:
        portable = partial(self._portable, training, fit)
        return PairSnapshot(self.table, self.questions, self.pairs, self.design, fit, training, past, portable)

    def _portable(self, training: TrainingSet, fit: PairFit) -> PairFit:
        rules = [hint for hint in training.hints if hint.rule is not None]
        return fit if len(rules) == len(training.hints) else self._fitted(training, self._evidence(rules))

    def _evidence(self, hints: Sequence[Hint]) -> Evidence:
        return self.design.evidence(self.pairs, self._matrix, [hint.says for hint in hints])

    def _fitted(self, training: TrainingSet, evidence: Evidence) -> PairFit:
        known = ~np.isnan(training.labels)
        hints = evidence.matrix.shape[1] - len(self.design.terms)
        reasons = []
        for number, answer in enumerate(compress(training.said.values(), known)):
            for reason in answer.because:
                if (terms := self.design.about(reason)).any():
                    reasons.append((number, np.pad(terms, (0, hints))))
        return fit_pairs(evidence, training.answers.positions[known], training.labels[known] == 1, reasons)
