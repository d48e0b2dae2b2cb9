"""Fit the answers about classes, and choose the next row."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.advice import LEAST_EXAMPLES
from ...core.hints.hint import Hint
from ...core.method import Pick, leftover, second_look
from ...core.named.cues import NameCues
from ...core.named.method import NamedMethod, NamedRound, different, informative, typical
from ...core.training import TrainingSet
from ...engine.arrays import Bools, Floats
from ...engine.caching import cached_property
from .model.cues import ClassCues, HintCue
from .model.fitting import ClassAnswers, ClassFit, fit_classes
from .model.model import SURE, UNKNOWN, chances_of
from .snapshot import ClassSnapshot
from .suspects import slips

STEEPNESS = 6.0  # doubt falls by e for each sixth of the lead
NEARLY_SORTED = 0.05  # the share of rows in doubt below which a small class matters more than the borders
REMOTE = 1 / 3  # the share of the turns that then look for a class that has not been met


class ClassRound(NamedRound):
    fit: ClassFit

    @cached_property
    def scores(self) -> Floats:
        return self.fit.model.scores(self.points.take(self.pool))

    def slips(self) -> Floats:
        return slips(self.fit, self.training)

    def doubtful(self) -> float:
        return float(np.mean(chances_of(self.scores, self.fit.model.sharpness).max(axis=1, initial=0) < SURE))

    def doubts(self) -> Floats:
        """Greatest between two classes."""
        second, first = np.partition(self.scores, -2, axis=1)[:, -2:].T
        return np.asarray(1 / (1 + np.exp(STEEPNESS * (first - second))))


def opening(round: ClassRound) -> Pick | None:
    """A typical row and then remote ones, until there is a border to settle."""
    if np.count_nonzero(round.fit.answers.counts) > 1:
        return None
    return (different(round)[0], "opening") if len(round.training.seen) else typical(round)


def check(round: ClassRound) -> Pick | None:
    """Once most rows are sorted: one of a class that has had too few answers, or at times a remote one.

    It adds nothing to the F of common classes, but "exact" needs it. A tiny class that lies behind a large one is
    never in doubt, and one with too few answers holds the advice up.
    """
    if round.doubtful() >= NEARLY_SORTED:
        return None
    counts = round.fit.answers.counts
    if (is_thin := (counts > 0) & (counts < LEAST_EXAMPLES)).any():
        outskirts = round.training.unbarred(round.method.outskirts)
        scores = np.vstack([round.scores, round.fit.model.scores(round.points.take(outskirts))])
        for row in np.append(round.pool, outskirts)[is_thin[scores.argmax(axis=1)]]:
            return row, "check"
    return different(round) if round.rng.random() < REMOTE else None


def likeliest(round: ClassRound) -> Pick | None:
    """The likeliest row of the class that has had the fewest answers."""
    if not (counts := round.fit.answers.counts).any():
        return None
    return round.pool[round.scores[:, np.where(counts > 0, counts, np.inf).argmin()].argmax()], "likely"


class ClassMethod(NamedMethod):
    round_type, snapshot_type = ClassRound, ClassSnapshot
    default = (second_look, leftover, opening, check, informative)
    likely = (leftover, likeliest, different)

    def cues(self, names: NameCues, hints: Sequence[Hint]) -> ClassCues:
        return ClassCues(names, [HintCue.of(hint, self.points, len(names.centres)) for hint in hints])

    def fit(self, training: TrainingSet, earlier: None) -> ClassFit:
        answers = _answers(training, self.counted(training))
        fit = fit_classes(self.points, answers, self.settings.seed, self.latest, self.cues_in(training))
        self.latest = fit
        return fit


def _answers(training: TrainingSet, counted: Bools) -> ClassAnswers:
    """Without the rows that are only unsure, which say nothing of any class."""
    labels = np.nan_to_num(training.labels, nan=UNKNOWN).astype(int)
    answers = training.answers
    parts: list[Any] = [answers.positions, labels, training.excluded, answers.confirmed.all(axis=0), training.trust]
    kept = (labels != UNKNOWN) | training.excluded.any(axis=1)
    return ClassAnswers(*(part[kept] for part in [*parts, counted]))
