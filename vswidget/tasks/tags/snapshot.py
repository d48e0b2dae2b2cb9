"""A fitted model of tags with its table, read-only."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.named.method import NamedSnapshot
from ...core.named.names import id_of
from ...core.training import TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...engine.scores import Tradeoff
from .model import TagFit

OWN_CUT = 0.25  # how far a threshold goes from the best for all tags to the best for its own, which floods a weak tag


def wanted_tags(training: TrainingSet) -> Ints:
    """Those that rows are chosen for, and that the advice is about."""
    return np.arange(len(training.classes)) if training.focus is None else np.array([training.focus])


class TagSnapshot(NamedSnapshot[TagFit]):
    @property
    def labeled(self) -> Ints:
        """The rows of which some tag is known, with those that equal them."""
        return self._labeled[0]

    def said(self, positions: Ints) -> Floats:
        """Rows by tags: 1, 0, or NaN for unknown. `positions` are distinct."""
        said = np.full((len(positions), len(self.names)), np.nan, np.float32)
        _, here, there = np.intersect1d(positions, self.labeled, assume_unique=True, return_indices=True)
        said[here] = self._labeled[1][there]
        return said

    def modelled(self, positions: Ints) -> Floats:
        return self.fit.probabilities(positions)

    def chances(self, positions: Ints) -> Floats:
        """Outside the limits they are zero."""
        said = self.said(positions)
        return np.where(np.isnan(said), self.modelled(positions), said) * self.table.admits[positions, None]

    @cached_property
    def probabilities(self) -> Floats:
        """Of the whole table."""
        positions, chances, _ = self.sample
        return chances if len(positions) == len(self.table) else self.chances(np.arange(len(self.table)))

    def thresholds(self, given: float | Mapping[Any, float] | None = None) -> Floats:
        """For each tag: one for all, some by name, or else the model's own."""
        if given is not None and not isinstance(given, Mapping):
            return np.full(len(self.names), given)
        thresholds = self._thresholds.copy()
        ids = self.training.class_ids
        for name, threshold in (given or {}).items():
            thresholds[ids.index(id_of(name, dict(zip(ids, self.names, strict=True)), "tag"))] = threshold
        return thresholds

    def predictions(self, threshold: Any = None) -> Bools:
        """For the whole table, with the user's own answer wherever there is one."""
        predicted = self.probabilities > self.thresholds(threshold)
        predicted[self.labeled] |= self._labeled[1] == 1
        return predicted

    @cached_property
    def _thresholds(self) -> Floats:
        if not self.fit.yeses.any():  # the chances are only the prior's
            return np.full(len(self.names), 0.5)
        _, chances, weights = self.sample
        own = np.array([Tradeoff.of(line, weights, 0).best for line in chances.T])
        common = Tradeoff.of(chances.ravel(), np.repeat(weights, len(self.names)), 0).best
        return np.asarray(common + OWN_CUT * (own - common))

    @cached_property
    def _labeled(self) -> tuple[Ints, Floats]:
        values = self.training.answers.values.T
        numbers = np.where(np.isnan(values).all(axis=1), np.nan, np.arange(len(values)))
        positions, sources = self.training.with_duplicates(numbers, self.table.admits)
        return positions, values[sources.astype(int)]
