"""goal="find": the default model, asked always for the likeliest row that is still unread."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.choosing import Choice, Want
from ...core.situation import CurvePoint, Situation
from ...engine.arrays import Ints, largest, sample_of
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.factvs import take
from ...engine.learning import Fit
from ...engine.recall import Trail
from ...engine.selection.pool import KEPT, SLICE, Pool, in_doubt
from ...engine.spaces.families import default_space
from ...engine.spaces.linear.families import for_ranking
from ...engine.spaces.protocol import VersionSpace
from ..match.methods.auto import Auto
from ..match.snapshot import EXACT_ROWS, Snapshot

DRAWN = ("likely", "hunt", "opening")
"""Why a row may have been shown, for it to count as evidence about the unread ones."""


@dataclass(frozen=True, eq=False)
class Search(Snapshot):
    recall: float
    """The share of the matches that the user wants to have read."""

    @cached_property
    def threshold(self) -> float:
        """A search sees few non-matches at first, so its low probabilities are too high to choose a cut from."""
        return 0.5

    @cached_property
    def trail(self) -> Trail:
        """A row that was skipped or left unsure is neither read nor unread. A twin follows the row that it equals."""
        situation, known = self.situation, ~np.isnan(self.labels) & self.table.admits[self.answered]
        copies = np.array([1 + len(situation.twins.get(row, ())) for row in self.answered[known].tolist()], int)
        drawn = np.zeros(copies.sum(), bool)
        drawn[np.cumsum(copies) - copies] = np.isin(situation.reasons, DRAWN)[known]
        return Trail(np.repeat(self.labels[known] == 1, copies), drawn, situation.unseen(self.table.admits))


class Finding(Auto):
    def space(self, points: Points, seed: int) -> VersionSpace:
        return for_ranking(default_space(points, seed))

    def choose(self, situation: Situation, fit: Fit, pool: Pool | None, want: Want | None) -> Choice:
        led = situation.has_match or any(points.has_lead for points in self.rows)
        if want == "different" or not led:
            return super().choose(situation, fit, None, want)
        rng = np.random.default_rng([self.settings.seed, len(situation.seen)])
        rows = rng.permutation(self._candidates(situation, pool, rng))  # so that equal chances are read in random order
        if not len(rows):
            return Choice(None, "likely")
        chances = fit.model.probability(take(self.rows, rows), floor=0)
        best, kept = int(chances.argmax()), rows[largest(chances, KEPT)]
        doubt = float(in_doubt(chances).sum())
        return Choice(int(rows[best]), "likely", Pool(kept, np.ones(len(kept))), doubt, float(chances[best]))

    def snapshot(self, situation: Situation, fit: Fit, steps: int, curve: Callable[[], list[CurvePoint]]) -> Search:
        return Search(self.table, self.questions, self.rows, fit, situation, steps, curve, self.settings.recall)

    def _candidates(self, situation: Situation, pool: Pool | None, rng: np.random.Generator) -> Ints:
        """All the unread rows; of a large table, a fresh slice and the likeliest of the earlier ones."""
        count = (SLICE if pool else EXACT_ROWS) + len(situation.barred)
        rows = sample_of(self.table.inside, count, rng)
        return np.setdiff1d(np.append(rows, pool.positions) if pool else rows, situation.barred)
