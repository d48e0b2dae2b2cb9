"""The choice of a row. A strategy is a list of parts, and the first that offers a row has its way."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core.choosing import Choice, Pick
from ...core.training import TrainingSet
from ...engine.arrays import Floats, Ints, Rng, sample_of
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.process.choosing import most_remote, most_telling, most_typical
from .model.fitting import ClassFit
from .model.model import SURE, chances_of

POOL = 1_500  # fresh rows each round; a class of 1% has fifteen among them
TYPICAL_POOL = 500  # every pair of them is compared
STEEPNESS = 6.0  # doubt falls by e for each sixth of the lead
OPENING = 10  # answers before any border is worth settling
REMOTE = 1.6  # of n answers, this many times √n have gone to remote rows
SECOND_LOOK = 0.5  # the chance of being wrong from which an answer is worth one more question
LEAST_EXAMPLES = 3  # of a class; with fewer, no answer has been checked against two others
NEARLY_SORTED = 0.05  # the share of rows in doubt below which a small class matters more than the borders


class ClassRound:
    """What one choice may look at."""

    def __init__(
        self, points: Points, inside: Ints, outskirts: Ints, training: TrainingSet, fit: ClassFit, rng: Rng
    ) -> None:
        self.points, self.training, self.fit, self.rng = points, training, fit, rng
        self.unseen = len(inside) - int(np.isin(training.barred, inside).sum())
        pool = np.setdiff1d(sample_of(inside, POOL + len(training.barred), rng), training.barred)
        self.pool, self.outskirts = rng.permutation(pool)[:POOL], np.setdiff1d(outskirts, training.barred)

    @cached_property
    def scores(self) -> Floats:
        return self.fit.model.scores(self.points.take(self.pool))

    @property
    def doubtful_share(self) -> float:
        if not self.scores.size:
            return 0.0
        return float(np.mean(chances_of(self.scores, self.fit.model.sharpness).max(axis=1) < SURE))

    def choose(self, parts: "Sequence[Part]") -> Choice:
        position, why = next(pick for part in parts if (pick := part(self)) is not None)
        return Choice(None if position is None else int(position), why, doubt=self.doubtful_share * self.unseen)


Part = Callable[[ClassRound], Pick | None]


def second_look(round: ClassRound) -> Pick | None:
    """An answer that the others speak against. Looks that find nothing make the next one wait longer."""
    training, positions = round.training, round.fit.answers.positions
    if training.revisits >= 3 * training.answers.corrections + np.log2(len(positions) / 20 + 1e-9):
        return None
    slips = np.where(np.isin(positions, training.answers.positions[training.settled]), 0, round.fit.slips)
    return (positions[slips.argmax()], "second look") if slips.max(initial=0) > SECOND_LOOK else None


def leftover(round: ClassRound) -> Pick | None:
    """No row, if none is left. The parts after this one can count on there being some."""
    return None if len(round.pool) else (None, "informative")


def opening(round: ClassRound) -> Pick | None:
    """Typical and remote rows in turn, until there are borders to settle."""
    seen = round.training.seen
    if len(seen) >= OPENING and np.count_nonzero(round.fit.answers.counts) > 1:
        return None
    if len(seen) % 2:
        return different(round)[0], "opening"
    pool = round.pool[:TYPICAL_POOL]
    return pool[most_typical(round.points.take(pool), round.points.take(seen))], "opening"


def remote(round: ClassRound) -> Pick | None:
    """Ever more seldom, a row like no other, which may be of a new class."""
    before, after = (REMOTE * np.sqrt(len(round.training.seen) + np.arange(2))).astype(int)
    return different(round) if after > before else None


def thin_class(round: ClassRound) -> Pick | None:
    """Once most rows are sorted, one predicted to be of a class that has had too few answers to be trusted."""
    counts, rows = round.fit.answers.counts, np.concatenate([round.pool, round.outskirts])
    if round.doubtful_share >= NEARLY_SORTED or not (thin := (counts > 0) & (counts < LEAST_EXAMPLES)).any():
        return None
    scores = np.vstack([round.scores, round.fit.model.scores(round.points.take(round.outskirts))])
    return next(((row, "check") for row in rows[thin[scores.argmax(axis=1)]]), None)


def informative(round: ClassRound) -> Pick:
    """The row between two classes whose answer says most about the others."""
    seen, pool = round.training.seen, round.points.take(round.pool)
    passed = round.points.take(seen[~np.isin(seen, round.fit.answers.positions)])
    second, first = np.partition(round.scores, -2, axis=1)[:, -2:].T
    doubts, model = 1 / (1 + np.exp(STEEPNESS * (first - second))), round.fit.model
    return round.pool[most_telling(pool, doubts, model.kernel, model.anchors, round.fit.inverse, passed)], "informative"


def different(round: ClassRound) -> Pick:
    if not len(round.training.seen):
        return round.pool[0], "different"
    pool, visited = np.union1d(round.pool, round.outskirts), round.points.take(round.training.seen)
    return pool[most_remote(round.points.take(pool), visited, round.fit.model.kernel)], "different"


def likely(round: ClassRound) -> Pick | None:
    """The likeliest row of the class that has had the fewest answers."""
    if not (counts := round.fit.answers.counts).any():
        return None
    return round.pool[round.scores[:, np.where(counts > 0, counts, np.inf).argmin()].argmax()], "likely"


DEFAULT: tuple[Part, ...] = (second_look, leftover, opening, remote, thin_class, informative)
WANTED: dict[str, tuple[Part, ...]] = {"different": (leftover, different), "likely": (leftover, likely, different)}
