"""The choice of a pair. The first part that offers one has its way."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from ...core.choosing import Choice, Pick
from ...core.training import TrainingSet
from ...engine.arrays import Bools, Ints, Rng, largest
from .candidates import Candidates
from .compared import WIDEST
from .model import PairFit
from .suspects import SECOND_LOOK, slips

JITTER = 1.0  # log odds, within which chance chooses, so that one kind of close call does not take every turn
DOUBTFUL = 2.2  # the log odds of nine to one
SCOUTING = 8  # every eighth pair may be from beyond the candidates
SCOUTED = 3  # so many are asked in any case, and more while they are promising
PROMISING = -2.0  # log odds
VARIED = 2_000  # pairs among which a different one is sought


class PairRound:
    """What one choice may look at."""

    def __init__(self, pairs: Candidates, admits: Bools, training: TrainingSet, fit: PairFit, rng: Rng) -> None:
        self.pairs, self.training, self.fit, self.rng = pairs, training, fit, rng
        is_open = admits & ~fit.implied[0] & ~fit.implied[1]
        is_open[training.barred] = False
        self.open = np.flatnonzero(is_open)
        self.logits = fit.logits[self.open]

    def choose(self, parts: "Sequence[Part]") -> Choice:
        position, why = next(pick for part in parts if (pick := part(self)) is not None)
        if position is None:
            return Choice(None, why)
        doubt = float(np.sum(np.abs(self.logits) < DOUBTFUL))
        return Choice(int(position), why, doubt=doubt, chance=float(expit(self.fit.logits[position])))


Part = Callable[[PairRound], Pick | None]


def second_look(round: PairRound) -> Pick | None:
    """An answer that the others speak against. Looks that find nothing make the next one wait longer."""
    training, positions = round.training, round.fit.positions
    wrong = np.where(np.isin(positions, training.answers.positions[training.settled]), 0, slips(round.fit, training))
    is_due = training.revisits < 3 * training.answers.corrections + np.log2(len(positions) / 20 + 1e-9)
    return (positions[wrong.argmax()], "second look") if is_due and wrong.max(initial=0) > SECOND_LOOK else None


def leftover(round: PairRound) -> Pick | None:
    """No pair, if none is left. The parts after this one can count on there being some."""
    return None if len(round.open) else (None, "informative")


def scouting(round: PairRound) -> Pick | None:
    """The likeliest of the pairs beyond the candidates. If it matches, the search widens for all records."""
    beyond = round.pairs.beyond[round.open]
    rows = np.flatnonzero((beyond > 0) & (beyond <= WIDEST))
    if (len(round.training.seen) + 1) % SCOUTING or not len(rows):
        return None
    best, asked = rows[round.logits[rows].argmax()], np.count_nonzero(round.pairs.beyond[round.training.seen])
    return (round.open[best], "check") if asked < SCOUTED or round.logits[best] > PROMISING else None


def informative(round: PairRound) -> Pick:
    nearness = np.abs(round.logits) + JITTER * round.fit.steepness * round.rng.random(len(round.open), np.float32)
    return round.open[nearness.argmin()], "informative"


def different(round: PairRound) -> Pick:
    """Of the pairs that are not clear, the one whose evidence is least like that of any answered pair."""
    rows: Ints = round.open[largest(-np.abs(round.logits), VARIED)]
    return rows[round.fit.variances(rows).argmax()], "different"


def likely(round: PairRound) -> Pick:
    return round.open[round.logits.argmax()], "likely"


DEFAULT: tuple[Part, ...] = (second_look, leftover, scouting, informative)
WANTED: dict[str, tuple[Part, ...]] = {"different": (leftover, different), "likely": (leftover, likely)}
