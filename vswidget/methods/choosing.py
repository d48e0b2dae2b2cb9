"""The ways to choose a row, from which each method makes its own."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ..engine.arrays import Bools, Ints, Rng, sample_rows
from ..engine.data.points import Points
from ..engine.factvs import Loss, Rows, take
from ..engine.learning import Fit
from ..engine.selection import doubt
from ..engine.selection.checks import Known, noise_check, spot_check, wide_check
from ..engine.selection.da2 import represent, spread_out
from ..engine.selection.pool import Pool, Survey
from .checking import is_wide
from .situation import Situation

Why = Literal[
    "opening",
    "hunt",
    "informative",
    "check",
    "different",
    "likely",
    "second look",
    "chosen",
    "audit",
    "review",
    "overlap",
]
Want = Literal["different", "likely"]
Pick: TypeAlias = tuple[Any, Why]
"""A position, or None when no row is left."""

OPENING_ROWS = 3  # typical rows seldom hold a rare match, so the hunt soon takes over
OPENING_SAMPLE = 400  # halving is cubic, and the first row must come at once
FIRST_BISECTION = 10  # by then the region is roughed out


@dataclass(frozen=True, eq=False)
class Choice:
    position: int | None
    why: Why
    pool: Pool | None = None
    doubt: float = 0.0
    """The rows in doubt, as far as this round's sample tells."""
    chance: float | None = None
    """The model's probability that the row is a match."""


class Representatives:
    """DA²'s rows, in order."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._plans: dict[int, Ints] = {}

    def next(self, seen: Ints, budget: int, exact: bool) -> int | None:
        """A row seen outside the plan, as under a smaller budget, stands in for its nearest."""
        points, budget = self._points, min(budget, len(self._points))
        if budget not in self._plans:
            self._plans[budget] = spread_out(represent(points, budget, quick_rows=None if exact else OPENING_SAMPLE))
        plan = self._plans[budget]
        left = plan[~np.isin(plan, seen)]
        for position in seen[~np.isin(seen, plan)][: len(left), None]:
            left = np.delete(left, points.take(position).squared_distances(points.take(left), "even").argmin())
        return int(left[0]) if len(left) else None


class Round:
    """One choice, over a fresh sample of the table and the rows that mattered in earlier rounds."""

    def __init__(
        self,
        rows: Rows,
        representatives: Representatives,
        situation: Situation,
        fit: Fit,
        pool: Pool | None,
        loss: Loss,
        rng: Rng,
        glance: bool,
    ) -> None:
        self.rows, self.representatives, self.situation, self.fit, self.rng = rows, representatives, situation, fit, rng
        self.survey = Survey.of(fit.model, rows, pool, loss, rng, glance)
        self.allowed = ~np.isin(self.survey.pool.positions, situation.barred)

    def choice(self, pick: Pick) -> Choice:
        (position, why), survey = pick, self.survey
        in_doubt = float(survey.pool.weights @ (self.allowed & survey.in_doubt))
        if position is None:
            return Choice(None, why, survey.kept(self.rng), in_doubt)
        return Choice(int(position), why, survey.kept(self.rng), in_doubt, self._chance(position))

    def by_doubt(self, want: Want | None = None) -> Pick:
        """Opening rows, then the hunt for a first match, then the most informative row."""
        seen = self.situation.seen
        if not self.allowed.any():
            return next(iter(self.unseen(1)), None), "informative"
        if not want and len(seen) < OPENING_ROWS and not self._leads().any():
            return self.representatives.next(seen, OPENING_ROWS, exact=False), "opening"
        member, why = self._member(want)
        return self.survey.pool.positions[member], why

    def unseen(self, count: int) -> Ints:
        seen = self.situation.barred
        rows = sample_rows(len(self.rows[0]), count + len(seen), self.rng)
        rows = rows[~np.isin(rows, seen)]
        return rows[sample_rows(len(rows), count, self.rng)]

    def spot_check(self) -> Pick:
        situation, answered = self.situation, take(self.rows, self.fit.answers.positions)
        matches = take(self.rows, situation.answers.positions[situation.labels == 1])
        known = Known(take(self.rows, situation.seen), answered, self.fit.beliefs, matches)
        check = wide_check if is_wide(self.rows, self.fit) else spot_check
        member = check(self.survey, self.allowed, known, int(situation.checked.sum()), self.rng)
        return self.survey.pool.positions[member], "check"

    def noise_check(self) -> Pick:
        member = noise_check(self.survey, self.allowed, int(self.situation.checked.sum()), self.rng)
        return self.by_doubt() if member is None else (self.survey.pool.positions[member], "check")

    def _chance(self, position: int) -> float:
        known = self.survey.match[self.survey.pool.positions == position]
        return float((known if len(known) else self.fit.model.probability(take(self.rows, np.array([position]))))[0])

    def _member(self, want: Want | None) -> Pick:
        survey, allowed, situation, rng = self.survey, self.allowed, self.situation, self.rng
        visited, answers = take(self.rows, situation.seen), situation.answers
        if want == "different":
            return doubt.most_different(survey, allowed, visited, rng), want
        if not situation.has_match:
            return doubt.best_lead(survey, allowed, visited, self._leads(), rng), want or "hunt"
        if want == "likely":
            return np.where(allowed, survey.match + 1e-6 * rng.random(len(allowed)), -1).argmax(), want
        unsure = [
            points.take(np.concatenate([answers.positions[~said & np.isnan(situation.labels)], situation.skipped]))
            for points, said in zip(self.rows, answers.informative, strict=True)
        ]
        habits = doubt.Habits(visited, unsure, answers.bare_share)
        # Each rule covers the other's blind spot, so they take turns.
        bisect = len(situation.seen) % 2 and len(situation.seen) > FIRST_BISECTION
        member = doubt.most_bisecting(survey, allowed, habits, rng) if bisect else None
        return doubt.most_informative(survey, allowed, habits, rng) if member is None else member, "informative"

    def _leads(self) -> Bools:
        """For each question, whether it has had the answer that a match needs, or a description of one."""
        needed, values = dict(self.fit.model.logic.required), self.situation.answers.values
        return np.array([self.rows[k].has_lead or (said == needed.get(k, True)).any() for k, said in enumerate(values)])
