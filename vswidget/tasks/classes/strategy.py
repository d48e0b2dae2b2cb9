"""One choice of a row: when to look for a new class, and when to settle a border between known ones."""

import numpy as np

from ...core.choosing import Pick, Want
from ...core.situation import Situation
from ...engine.arrays import Floats, Ints, Rng, sample_of
from ...engine.caching import cached_property
from ...engine.data.points import Points
from .model.choosing import most_remote, most_telling, most_typical
from .model.fitting import ClassFit
from .model.model import SURE, chances_of

POOL = 1_500  # fresh rows each round; a class of 1% has fifteen among them
TYPICAL_POOL = 500  # every pair of them is compared
OPENING = 10  # answers before any border is worth settling
SECOND_LOOK = 0.5  # the chance of being wrong from which an answer is worth one more question
LEAST_EXAMPLES = 3  # of a class; with fewer, no answer has been checked against two others
NEARLY_SORTED = 0.05  # the share of rows in doubt below which a small class matters more than the borders


class ClassRound:
    def __init__(
        self, points: Points, inside: Ints, outskirts: Ints, situation: Situation, fit: ClassFit, rng: Rng
    ) -> None:
        self.points, self.situation, self.fit, self.rng = points, situation, fit, rng
        self._unseen = len(inside) - int(np.isin(situation.barred, inside).sum())
        pool = np.setdiff1d(sample_of(inside, POOL + len(situation.barred), rng), situation.barred)
        self._pool, self._outskirts = rng.permutation(pool)[:POOL], np.setdiff1d(outskirts, situation.barred)

    @property
    def in_doubt(self) -> float:
        """In the whole table, as far as the pool tells."""
        if not self._scores.size:
            return 0.0
        doubtful = chances_of(self._scores, self.fit.model.sharpness).max(axis=1) < SURE
        return float(doubtful.mean() * self._unseen)

    def by_turn(self) -> Pick:
        turn, counts = len(self.situation.seen), self.fit.answers.counts
        if not len(self._pool):
            return None, "informative"
        if turn < OPENING or np.count_nonzero(counts) < 2:
            return self._remote() if turn % 2 else self._typical(), "opening"
        if turn % (5 if turn < 5 * OPENING else 10) == 0:
            return self._remote(), "different"
        if self.in_doubt < NEARLY_SORTED * self._unseen and (row := self._of_a_thin_class()) is not None:
            return row, "check"
        seen, pool = self.situation.seen, self.points.take(self._pool)
        passed = self.points.take(seen[~np.isin(seen, self.fit.answers.positions)])
        return self._pool[most_telling(pool, self._scores, self.fit, passed)], "informative"

    def wanted(self, want: Want) -> Pick:
        """A "likely" row is the likeliest of the class that has had the fewest answers."""
        counts = self.fit.answers.counts
        if not len(self._pool):
            return None, want
        if want == "different" or not counts.any():
            return self._remote(), "different"
        return self._pool[self._scores[:, np.where(counts > 0, counts, np.inf).argmin()].argmax()], want

    def second_look(self) -> Pick | None:
        """Looks that find nothing make the next one wait longer."""
        situation, positions = self.situation, self.fit.answers.positions
        if situation.revisits >= 3 * situation.answers.corrections + np.log2(len(positions) / 20 + 1e-9):
            return None
        slips = np.where(np.isin(positions, situation.answers.positions[situation.settled]), 0, self.fit.slips)
        return (positions[slips.argmax()], "second look") if slips.max(initial=0) > SECOND_LOOK else None

    def _of_a_thin_class(self) -> int | None:
        """A row predicted to be of a class that has had too few answers to be trusted."""
        counts, rows = self.fit.answers.counts, np.concatenate([self._pool, self._outskirts])
        if not (thin := (counts > 0) & (counts < LEAST_EXAMPLES)).any():
            return None
        scores = np.vstack([self._scores, self.fit.model.scores(self.points.take(self._outskirts))])
        return next(iter(rows[thin[scores.argmax(axis=1)]].tolist()), None)

    def _typical(self) -> int:
        pool = self._pool[:TYPICAL_POOL]
        return int(pool[most_typical(self.points.take(pool), self.points.take(self.situation.seen))])

    def _remote(self) -> int:
        if not len(self.situation.seen):
            return int(self._pool[0])
        pool, visited = np.union1d(self._pool, self._outskirts), self.points.take(self.situation.seen)
        return int(pool[most_remote(self.points.take(pool), visited, self.fit.model.kernel)])

    @cached_property
    def _scores(self) -> Floats:
        return self.fit.model.scores(self.points.take(self._pool))
