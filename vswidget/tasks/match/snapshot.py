"""A fitted model with its table, read-only. Results and plots see this, never the session."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...core.training import Past, TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.bands import FAINT
from ...engine.caching import cached_property
from ...engine.factvs import Factored, Rows, take
from ...engine.learning import Fit
from ...engine.threshold import best_threshold
from ...table.questions import Questions
from ...table.table import Table
from .record import Record

EXACT_ROWS = 120_000  # past this, scoring every row would delay the header
SAMPLES = (20_000, 300_000)  # the larger only if the smaller holds too few matches
ENOUGH_MATCHES = 100  # counts them to about a tenth


class Prospects(NamedTuple):
    """Unlabeled rows that may match, from a sample if the table is large. Each stands for `weight` rows."""

    positions: Ints
    probabilities: Floats
    weight: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    table: Table
    questions: Questions
    rows: Rows
    fit: Fit
    training: TrainingSet
    past: Past
    has_budget: bool = field(default=False, kw_only=True)

    @property
    def model(self) -> Factored:
        return self.fit.model

    @property
    def answered(self) -> Ints:
        return self.fit.answers.positions

    @cached_property
    def answered_rows(self) -> Rows:
        return take(self.rows, self.answered)

    @cached_property
    def labels(self) -> Floats:
        """The label of each answered row; NaN where the answers leave it open."""
        return self.training.labels if self.fit.rates is None else self.fit.weighed_labels(self.training.labels)

    @property
    def settled(self) -> Bools:
        return self.training.settled

    @property
    def labeled(self) -> Ints:
        """The rows inside the limits that have a label, or whose duplicate has."""
        return self._known[0]

    @property
    def labeled_as(self) -> Floats:
        return self._known[1]

    @cached_property
    def _known(self) -> tuple[Ints, Floats]:
        return self.training.with_duplicates(self.labels, self.table.admits)

    def guesses(self, position: int) -> dict[Hashable, float]:
        chances = self.model.chances(take(self.rows, np.array([position])))
        return dict(zip(self.questions.wordings, chances[:, 0].tolist(), strict=True))

    @property
    def has_match(self) -> bool:
        return bool((self.labels == 1).any())

    @property
    def bits(self) -> list[float]:
        return [float(log_volume / np.log(2)) for log_volume in self.fit.log_volumes]

    @cached_property
    def prospects(self) -> Prospects:
        total = len(self.table.inside)
        for size in SAMPLES if total > EXACT_ROWS else [total]:
            positions = self.table.sample(size)
            match = (
                self.probabilities[positions]
                if size == total
                else self.model.probability(take(self.rows, positions), FAINT)
            )
            if np.count_nonzero(match > 0.1) >= ENOUGH_MATCHES:
                break
        kept = (match > FAINT) & ~np.isin(positions, self.labeled)
        return Prospects(positions[kept], match[kept], total / max(len(positions), 1))

    @cached_property
    def threshold(self) -> float:
        """The one with the best expected F. Until there is a match, the probabilities are mostly the prior's."""
        if self.model.by_vote or not self.has_match:
            return 0.5
        return best_threshold(self.model, self.rows, *self.prospects, int(np.sum(self.labeled_as == 1)))

    @cached_property
    def record(self) -> Record:
        return Record.of(self.training, self.fit, self.rows)

    def model_at(self, threshold: float | None = None) -> Factored:
        """The model whose `predict` cuts there. A published method votes, unless another cut than a half is given."""
        threshold = self.threshold if threshold is None else threshold
        return replace(self.model, threshold=threshold, by_vote=self.model.by_vote and threshold == 0.5)

    @cached_property
    def predictions(self) -> Bools:
        return self.predictions_at(None)

    def predictions_at(self, threshold: float | None) -> Bools:
        """For the whole table, with the user's own label wherever there is one."""
        model = self.model_at(threshold)
        # In a large table it pays to drop each row as soon as one question rules it out.
        anew = model.by_vote or (threshold is None and len(self.table) > EXACT_ROWS)
        predictions = self._inside(model.predict) if anew else self.probabilities > model.threshold
        predictions[self.labeled] = self.labeled_as == 1
        return predictions

    @cached_property
    def probabilities(self) -> Floats:
        probabilities = self._inside(self.model.probability)
        probabilities[self.labeled] = self.labeled_as
        return probabilities

    def chances(self) -> Floats:
        """Questions by rows, with the user's own answer wherever there is one."""
        chances, said = self.model.chances(self.rows), self.fit.answers.values
        chances[:, self.answered] = np.where(np.isnan(said), chances[:, self.answered], said)
        return chances

    def matches(self, threshold: float | None = None) -> Ints:
        """Surest first."""
        found = np.flatnonzero(self.predictions if threshold is None else self.predictions_at(threshold))
        return found[np.argsort(-self.probabilities[found], kind="stable")]

    def _inside(self, score: Callable[[Rows], np.ndarray]) -> np.ndarray:
        """A score for each row of the table, which is zero outside the limits."""
        if not self.table.limits:
            return score(self.rows)
        inside = score(take(self.rows, self.table.inside))
        scores = np.zeros(len(self.table), inside.dtype)
        scores[self.table.inside] = inside
        return scores
