"""A fitted model of tags with its table, read-only."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.names import id_of
from ...core.training import CurvePoint, TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...engine.scores import bits_per_member
from ...engine.threshold import Tradeoff
from ...table.questions import Questions
from ...table.table import Table
from .hints import TagRows
from .model import TagFit

PROBED_ROWS = 300  # for the curve of doubt, which is noted at every answer
SAMPLED_ROWS = 10_000  # for thresholds and ranges; a tag on one row in a thousand has ten among them
OWN_CUT = 0.25  # how far a threshold goes from the best for all tags to the best for its own, which floods a weak tag


@dataclass(frozen=True, eq=False)
class TagSnapshot:
    """Tags go by their number in `tags`."""

    table: Table
    questions: Questions
    rows: TagRows
    fit: TagFit
    training: TrainingSet
    steps: int
    recorded_curve: Callable[[], list[CurvePoint]]
    has_budget: bool = False

    @property
    def tags(self) -> Sequence[Any]:
        return self.training.classes

    @property
    def labeled(self) -> Ints:
        """The rows of which some tag is known, with those that equal them."""
        return self._labeled[0]

    @cached_property
    def bits(self) -> list[float]:
        return bits_per_member(self.chances(self.table.sample(PROBED_ROWS)))

    def said(self, positions: Ints) -> Floats:
        """Rows by tags: 1, 0, or NaN for unknown. `positions` are distinct."""
        said = np.full((len(positions), len(self.tags)), np.nan, np.float32)
        _, here, there = np.intersect1d(positions, self.labeled, assume_unique=True, return_indices=True)
        said[here] = self._labeled[1][there]
        return said

    def chances(self, positions: Ints) -> Floats:
        """Rows by tags, given what the user said about these very rows. Outside the limits they are zero."""
        said, chances = self.said(positions), self.fit.model.probabilities(self.rows.take(positions))
        return np.where(np.isnan(said), chances, said) * self.table.admits[positions, None]

    def guesses(self, position: int) -> dict[Any, float]:
        """The model's probability of each tag."""
        chances = self.fit.model.probabilities(self.rows.take(np.array([position])))[0]
        return dict(zip(self.tags, chances.tolist(), strict=True))

    @cached_property
    def probabilities(self) -> Floats:
        """Of the whole table."""
        return self.chances(np.arange(len(self.table)))

    @cached_property
    def sample(self) -> tuple[Ints, Floats, Floats]:
        """The labeled rows and a sample of the others, with their chances and how many rows each stands for."""
        positions = np.union1d(self.table.sample(SAMPLED_ROWS), self.labeled)
        is_labeled = np.isin(positions, self.labeled)
        weight = (len(self.table.inside) - is_labeled.sum()) / max((~is_labeled).sum(), 1)
        chances = self.probabilities if len(positions) == len(self.table) else self.chances(positions)
        return positions, chances, np.where(is_labeled, 1, weight)

    def thresholds(self, given: float | Mapping[Any, float] | None = None) -> Floats:
        """For each tag: one for all, some by name, or else the model's own."""
        if given is not None and not isinstance(given, Mapping):
            return np.full(len(self.tags), given)
        thresholds, ids = self._thresholds.copy(), self.training.class_ids
        for name, threshold in (given or {}).items():
            thresholds[ids.index(id_of(name, dict(zip(ids, self.tags, strict=True)), "tag"))] = threshold
        return thresholds

    def predictions(self, threshold: Any = None) -> Bools:
        """For the whole table, with the user's own answer wherever there is one."""
        predicted = self.probabilities > self.thresholds(threshold)
        predicted[self.labeled] |= self._labeled[1] == 1
        return predicted

    @cached_property
    def _thresholds(self) -> Floats:
        if not self.fit.yeses.any():  # the chances are only the prior's
            return np.full(len(self.tags), 0.5)
        _, chances, weights = self.sample
        own = np.array([Tradeoff.of(line, weights, 0).best for line in chances.T])
        common = Tradeoff.of(chances.ravel(), np.repeat(weights, len(self.tags)), 0).best
        return np.asarray(common + OWN_CUT * (own - common))

    @cached_property
    def _labeled(self) -> tuple[Ints, Floats]:
        values = self.training.answers.values.T
        numbers = np.where(np.isnan(values).all(axis=1), np.nan, np.arange(len(values)))
        positions, sources = self.training.with_duplicates(numbers, self.table.admits)
        return positions, values[sources.astype(int)]
