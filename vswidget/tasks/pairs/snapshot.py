"""A fitted model of pairs with its table, read-only."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import entr, expit

from ...core.training import Past, TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...handover.rules.conditions import Condition, selected
from ...table.questions import DEFAULT_WORDING, Questions
from ...table.table import Table
from .candidates.table import Candidates
from .model.design import Design
from .model.fitting import PairFit
from .model.links import Links

THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class PairSnapshot:
    table: Table
    questions: Questions
    pairs: Candidates
    design: Design
    fit: PairFit
    training: TrainingSet
    past: Past
    portable_fit: Callable[[], PairFit]
    """Without the hints that cannot speak of other tables."""
    rule: Condition | None = None
    """The user's own, in the model's place."""
    _links: dict[float, Links] = field(default_factory=dict, init=False)

    @property
    def labeled(self) -> Ints:
        return self.fit.positions[self.table.admits[self.fit.positions]]

    @cached_property
    def probabilities(self) -> Floats:
        """With what the answers say, or imply."""
        same, different = self.fit.implied
        frame = self.table.frame
        chances = expit(self.fit.logits) if self.rule is None else selected(self.rule, frame).astype(np.float32)
        return self.table.masked(np.where(same, 1, np.where(different, 0, chances)))

    @property
    def bits(self) -> list[float]:
        """The entropy of which pairs match, for each match that is expected."""
        chances = self.probabilities[self.probabilities > 1e-4]
        return [float(np.sum(entr(chances) + entr(1 - chances)) / np.log(2) / max(chances.sum(), 1))]

    def guesses(self, position: int) -> dict[Hashable, float]:
        return {DEFAULT_WORDING: float(expit(self.fit.logits[position]))}

    def links(self, threshold: float | None = None) -> Links:
        threshold = THRESHOLD if threshold is None else threshold
        if (links := self._links.get(threshold)) is None:
            labels = self.fit.labels[self.table.admits[self.fit.positions]]
            same = self.labeled[labels]
            different = self.labeled[~labels]
            links = Links(self.pairs, self.probabilities, threshold, same, different, self.table.admits)
            self._links.clear()
            self._links[threshold] = links
        return links

    @property
    def predictions(self) -> Bools:
        return self.links().predictions
