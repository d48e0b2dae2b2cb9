"""What the model expects of its own predictions, class by class."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...engine.arrays import Floats, Ints
from ...engine.calibration import DRAWS, LOGITS, draw_corrections, levels_of, with_odds
from ...engine.outlook import Outlook
from .model.model import SURE, UNKNOWN
from .snapshot import ClassSnapshot

STEEPER = 0.3  # the prior mean of the correction's log slope; with less, the truth often lay above its range
TAKING = 1.5  # how much less sure it is to which class an error goes
OWN_ERROR, FEW_ANSWERS = 0.6, 1.0  # a class's log odds of error deviate by the first, plus the second over √answers
FAINT = 0.02  # of the likeliest class's chance; a softmax gives that much to any class, so there its size decides


@dataclass(frozen=True, eq=False)
class ClassOutlook:
    rows: Ints
    """By predicted class, as is the next."""
    in_doubt: Ints
    confusion: Floats
    """Predicted class by true class: the expected number of rows."""
    draws: Outlook

    @classmethod
    def of(cls, snapshot: ClassSnapshot) -> "ClassOutlook":
        count = len(snapshot.names)
        positions, chances, weights = snapshot.sample
        if not count:
            positions, chances, weights = positions[:0], chances[:0], weights[:0]
        labeled = np.isin(positions, snapshot.labeled)
        predicted = chances.argmax(axis=1) if count else np.zeros(0, int)
        confusion = np.zeros((count, count))
        np.add.at(confusion, predicted, chances * weights[:, None])
        doubtful = np.bincount(predicted, weights * (chances.max(axis=1, initial=0) < SURE), count)
        known = np.bincount(predicted[labeled], minlength=count)
        fit = snapshot.fit
        held_out, said = fit.held_out[fit.answers.counted], fit.answers.labels[fit.answers.counted]
        draws = draw_errors(chances[~labeled], weights.max(initial=1), known, held_out, said)
        if snapshot.training.grows:
            draws = with_unmet(draws, known, np.bincount(said[said != UNKNOWN]))
        return cls(confusion.sum(axis=1).round().astype(int), doubtful.round().astype(int), confusion, draws)

    @property
    def accuracy(self) -> Floats:
        """A draw each."""
        return self.draws.overall.precision[:, 0]

    def confused(self, most: int) -> list[tuple[int, int, int]]:
        """Pairs of classes, with the rows expected to be taken for one while they are the other. The worst first."""
        mixed = np.triu(self.confusion + self.confusion.T, 1)
        pairs = zip(*np.unravel_index(np.argsort(-mixed, axis=None, kind="stable")[:most], mixed.shape), strict=True)
        return [(int(first), int(second), rows) for first, second in pairs if (rows := round(mixed[first, second]))]


def draw_errors(chances: Floats, weight: float, known: Ints, held_out: Floats, said: Ints) -> Outlook:
    """`chances` are those of unlabeled rows that each stand for `weight`, and `known` counts the labeled by class.

    The answers, each `held_out` in turn, correct the chance that a prediction is right. Each class then errs in its own
    way, and more so with few answers. Its errors go to the other classes as the model expects, give or take.
    """
    rng = np.random.default_rng(0)
    count = len(known)
    if not chances.size:
        return Outlook(known.astype(float), np.tile(known.astype(float), (DRAWS, 1)), np.zeros((DRAWS, count)))
    held_out, said = held_out[said != UNKNOWN], said[said != UNKNOWN]
    shifts, slopes = draw_corrections(held_out.max(axis=1), held_out.argmax(axis=1) == said, rng, STEEPER)
    predicted = chances.argmax(axis=1)
    levels = levels_of(chances.max(axis=1))
    rows = weight * np.bincount(predicted * len(LOGITS) + levels, minlength=count * len(LOGITS)).reshape(count, -1)
    wrong = expit(-shifts - slopes * LOGITS) @ rows.T

    spread = OWN_ERROR + FEW_ANSWERS / np.sqrt(1 + np.bincount(said, minlength=count))
    sending, taking = np.exp(spread * rng.standard_normal((2, DRAWS, count)))
    spurious = with_odds(wrong, rows.sum(axis=1), sending)
    others = np.zeros((count, count))
    sizes = known + rows.sum(axis=1)
    is_faint = chances < FAINT * chances.max(axis=1, keepdims=True)
    np.add.at(others, predicted, chances * np.where(is_faint, sizes / sizes.sum(), 1))
    np.fill_diagonal(others, 0)
    taking **= TAKING
    missed = (spurious / np.maximum(taking @ others.T, 1e-300)) @ others * taking
    return Outlook(sizes, sizes - spurious, missed)


def with_unmet(draws: Outlook, known: Ints, answers: Ints) -> Outlook:
    """Rows of classes that nobody has named yet are all predicted wrongly.

    Among random answers their share is that of the answers whose class has no other (Good, 1953). The rows that are
    asked are the novel ones, so it may be anything up to that.
    """
    rng = np.random.default_rng(1)
    singles = int(np.sum(answers == 1))
    if not singles:
        return draws
    unmet = rng.beta(singles, answers.sum() - singles + 1, (DRAWS, 1)) * rng.random((DRAWS, 1))
    return Outlook(draws.predicted, draws.found - unmet * (draws.found - known), (1 - unmet) * draws.missed)
