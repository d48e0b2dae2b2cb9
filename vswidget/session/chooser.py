"""Which row to show next, and why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..engine.arrays import Bools, Ints, Rng, sample_rows
from ..engine.data.points import Points
from ..engine.factvs import Rows, take
from ..engine.learning import Fit
from ..engine.selection import doubt as selection
from ..engine.selection.bisection import split_scores
from ..engine.selection.da2 import represent, spread_out
from ..engine.selection.pool import Pool, Survey
from ..engine.slips import worth_a_second_look
from ..methods.options import Settings
from .situation import Situation

Reason = Literal["opening", "hunt", "informative", "different", "likely", "second look", "chosen", "audit"]
Want = Literal["different", "likely"]

OPENING_ROWS = 3
OPENING_SAMPLE = 400
FIRST_BISECTION = 10


@dataclass(frozen=True, eq=False)
class Choice:
    position: int | None
    reason: Reason
    pool: Pool | None = None
    doubt: float = 0.0
    """The rows in doubt, as far as this round's sample tells."""


class Chooser:
    """A choice depends only on its arguments, so one made ahead of time is the one that would be made later."""

    def __init__(self, rows: Rows, everything: Points, settings: Settings) -> None:
        self._rows, self._everything, self._settings = rows, everything, settings
        self._plans: dict[int, Ints] = {}

    def choose(self, situation: Situation, fit: Fit, pool: Pool | None, budget: int, want: Want | None) -> Choice:
        settings, size = self._settings, len(self._everything)
        if not size:
            return Choice(None, "opening")
        rng = np.random.default_rng([settings.seed, len(situation.seen), situation.revisits])
        published = settings.published and situation.has_match and not want
        survey = Survey.of(fit.model, self._rows, pool, settings.loss, rng, glance=published)
        allowed = ~np.isin(survey.pool.positions, situation.seen)
        doubt = float(survey.pool.weights @ (allowed & survey.in_doubt))

        def choice(position: int | None, reason: Reason) -> Choice:
            return Choice(None if position is None else int(position), reason, survey.kept(rng), doubt)

        if settings.method == "da2" and not want:
            return choice(self._planned(situation, budget, exact=True), "opening")
        if settings.method == "auto" and not want and (row := self._second_look(situation, fit)) is not None:
            return choice(row, "second look")
        if published:
            return choice(self._bisecting(situation, fit, rng), "informative")
        if not allowed.any():
            return choice(next(iter(self._unseen(situation, 1, rng)), None), "informative")
        if not want and len(situation.seen) < OPENING_ROWS and not self._leads(situation, fit).any():
            return choice(self._planned(situation, OPENING_ROWS, exact=False), "opening")
        member, reason = self._from_survey(survey, allowed, situation, fit, want, rng)
        return choice(survey.pool.positions[member], reason)

    def _from_survey(
        self, survey: Survey, allowed: Bools, situation: Situation, fit: Fit, want: Want | None, rng: Rng
    ) -> tuple[int, Reason]:
        visited = take(self._rows, situation.seen)
        if want == "different":
            return selection.most_different(survey, allowed, visited, rng), want
        if not situation.has_match:
            return selection.best_lead(survey, allowed, visited, self._leads(situation, fit), rng), want or "hunt"
        if want == "likely":
            return int(np.where(allowed, survey.match + 1e-6 * rng.random(len(allowed)), -1).argmax()), want
        answers = situation.answers
        unsure = [
            points.take(
                np.concatenate([answers.positions[~informative & np.isnan(situation.labels)], situation.skipped])
            )
            for points, informative in zip(self._rows, answers.informative, strict=True)
        ]
        habits = selection.Habits(visited, unsure, answers.bare_share)
        # Each rule covers the other's blind spot, so they take turns once the region has been roughed out.
        bisect = len(situation.seen) % 2 and len(situation.seen) > FIRST_BISECTION
        member = selection.most_bisecting(survey, allowed, habits, rng) if bisect else None
        return selection.most_informative(survey, allowed, habits, rng) if member is None else member, "informative"

    def _leads(self, situation: Situation, fit: Fit) -> Bools:
        """For each question, whether it has had the answer that a match needs."""
        needed = dict(fit.model.logic.required)
        return np.array([(said == needed.get(k, True)).any() for k, said in enumerate(situation.answers.values)])

    def _second_look(self, situation: Situation, fit: Fit) -> int | None:
        row = worth_a_second_look(fit, situation.settled, situation.revisits)
        return None if row is None else int(situation.answers.positions[row])

    def _bisecting(self, situation: Situation, fit: Fit, rng: Rng) -> int | None:
        candidates = rng.permutation(self._unseen(situation, self._settings.options.candidates, rng))
        if not len(candidates):
            return None
        return int(candidates[split_scores(fit.model, take(self._rows, candidates), self._settings.loss).argmax()])

    def _unseen(self, situation: Situation, count: int, rng: Rng) -> Ints:
        rows = sample_rows(len(self._everything), count + len(situation.seen), rng)
        rows = rows[~np.isin(rows, situation.seen)]
        return rows[sample_rows(len(rows), count, rng)]

    def _planned(self, situation: Situation, budget: int, exact: bool) -> int | None:
        """DA²'s next row. A row seen outside the plan, as under a smaller budget, stands in for its nearest."""
        budget = min(budget, len(self._everything))
        if budget not in self._plans:
            splitting = represent(self._everything, budget, quick_rows=None if exact else OPENING_SAMPLE)
            self._plans[budget] = spread_out(splitting)
        plan = self._plans[budget]
        open_rows = plan[~np.isin(plan, situation.seen)]
        for position in situation.seen[~np.isin(situation.seen, plan)][: len(open_rows)]:
            seen = self._everything.take(np.array([position]))
            open_rows = np.delete(open_rows, seen.squared_distances(self._everything.take(open_rows), "even").argmin())
        return int(open_rows[0]) if len(open_rows) else None
