"""goal="find": the likeliest unread row while the ranking pays, and then random rows, which show what is left."""

from dataclasses import dataclass

import numpy as np

from ...core.method import Choice, Purpose
from ...core.training import Past, TrainingSet
from ...engine.arrays import Floats, Ints, largest, sample_of
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.factvs import take
from ...engine.learning import Fit
from ...engine.recall import Trail
from ...engine.selection.pool import KEPT, SLICE, Pool, in_doubt
from ...engine.spaces.families import default_space
from ...engine.spaces.linear.ranking import for_ranking
from ...engine.spaces.protocol import VersionSpace
from ...table.table import Table
from ..match.hints import believes_hints
from ..match.methods.auto import Auto
from ..match.snapshot import EXACT_ROWS, Snapshot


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
        return _trail(self.table, self.training, self.labels)


class Finding(Auto):
    may_lag = False  # the stop's guarantee rests on which rows are drawn at random

    def space(self, points: Points, seed: int) -> VersionSpace:
        worded = [column.axis for column in self.questions.columns if column.prose and not column.embedder]
        return for_ranking(default_space(points, seed), points, worded)

    def choose(self, training: TrainingSet, fit: Fit, pool: Pool | None, want: Purpose) -> Choice:
        led = training.has_match or believes_hints(fit.model) or any(points.has_lead for points in self.rows)
        if want == "different" or not led:
            return super().choose(training, fit, None, want)
        rng = np.random.default_rng([self.settings.seed, len(training.seen)])
        if not want and _trail(self.table, training, training.labels).is_due_a_sample(self.settings.recall):
            row = int(rng.choice(np.setdiff1d(self.table.inside, training.barred)))
            return Choice(row, "sample", pool, notes={"population": len(self.table.inside)})
        rows = rng.permutation(self._candidates(training, pool, rng))  # so that equal chances are read in random order
        if not len(rows):
            return Choice(None, "likely")
        chances = fit.model.probability(take(self.rows, rows), floor=0)
        best, kept = int(chances.argmax()), rows[largest(chances, KEPT)]
        doubt = float(in_doubt(chances).sum())
        return Choice(int(rows[best]), "likely", Pool(kept, np.ones(len(kept))), doubt, float(chances[best]))

    def snapshot(self, training: TrainingSet, fit: Fit, past: Past) -> Search:
        return Search(self.table, self.questions, self.rows, fit, training, past, self.settings.recall)

    def _candidates(self, training: TrainingSet, pool: Pool | None, rng: np.random.Generator) -> Ints:
        """All the unread rows; of a large table, a fresh slice and the likeliest of the earlier ones."""
        count = (SLICE if pool else EXACT_ROWS) + len(training.barred)
        rows = sample_of(self.table.inside, count, rng)
        return np.setdiff1d(np.append(rows, pool.positions) if pool else rows, training.barred)


def _trail(table: Table, training: TrainingSet, labels: Floats) -> Trail:
    """A row that was skipped or left unsure is neither read nor unread. A duplicate follows the row that it equals."""
    answered = training.answers.positions
    known = ~np.isnan(labels) & table.admits[answered]
    copies = np.array([1 + len(training.duplicates.get(row, ())) for row in answered[known].tolist()], int)
    # A row drawn under other limits is no sample of the rows inside these.
    drawn = np.array([notes.get("population") == len(table.inside) for notes in training.notes], bool)
    sampled = np.zeros(copies.sum(), bool)
    sampled[np.cumsum(copies) - copies] = drawn[known]
    return Trail(np.repeat(labels[known] == 1, copies), sampled, training.unseen(table.admits))
