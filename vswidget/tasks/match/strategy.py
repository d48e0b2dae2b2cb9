"""The ways to choose a row, from which each method makes its own."""

import numpy as np

from ...core.choosing import Choice, Pick, Representatives, Want
from ...core.situation import Situation
from ...engine.arrays import Bools, Ints, Rng, sample_of
from ...engine.factvs import Loss, Rows, take
from ...engine.learning import Fit
from ...engine.selection import doubt
from ...engine.selection.checks import Known, noise_check, spot_check, wide_check
from ...engine.selection.pool import Pool, Survey
from .checking import is_wide

OPENING_ROWS = 3  # typical rows seldom hold a rare match, so the hunt soon takes over
FIRST_BISECTION = 10  # by then the region is roughed out


class Round:
    """One choice, over a fresh sample of the table and the rows that mattered in earlier rounds."""

    def __init__(
        self,
        rows: Rows,
        inside: Ints,
        representatives: Representatives,
        situation: Situation,
        fit: Fit,
        pool: Pool | None,
        loss: Loss,
        rng: Rng,
        glance: bool,
    ) -> None:
        self.rows, self.representatives, self.situation, self.fit, self.rng = rows, representatives, situation, fit, rng
        self.inside = inside
        self.survey = Survey.of(fit.model, rows, inside, pool, loss, rng, glance)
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
        rows = sample_of(self.inside, count + len(seen), self.rng)
        rows = rows[~np.isin(rows, seen)]
        return sample_of(rows, count, self.rng)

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
