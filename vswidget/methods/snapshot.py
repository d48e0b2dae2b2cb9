"""A fitted model with its table, read-only. Results and plots see this, never the session."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Bools, Floats, Ints
from ..engine.factvs import Factored, Rows
from ..engine.learning import Fit
from ..table.questions import Questions
from ..table.table import Table


class CurvePoint(NamedTuple):
    steps: int
    answers: int
    bits: Sequence[float | None]
    doubt: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    table: Table
    questions: Questions
    rows: Rows
    fit: Fit
    labels: Floats
    """The label of each answered row; NaN where the answers leave it open."""
    settled: Bools
    steps: int
    recorded_curve: Callable[[], list[CurvePoint]]

    @property
    def model(self) -> Factored:
        return self.fit.model

    @property
    def answered(self) -> Ints:
        return self.fit.answers.positions

    @cached_property
    def labeled(self) -> Ints:
        return self.answered[~np.isnan(self.labels)]

    @property
    def has_match(self) -> bool:
        return bool((self.labels == 1).any())

    @property
    def bits(self) -> list[float]:
        return [float(space.log_volume / np.log(2)) for space in self.model.spaces]

    @cached_property
    def predictions(self) -> Bools:
        """For the whole table, with the user's own label wherever there is one."""
        predictions = self.model.predict(self.rows)
        predictions[self.labeled] = self.labels[~np.isnan(self.labels)] == 1
        return predictions

    @cached_property
    def probabilities(self) -> Floats:
        probabilities = self.model.probability(self.rows)
        probabilities[self.labeled] = self.labels[~np.isnan(self.labels)]
        return probabilities

    def chances(self) -> Floats:
        """Questions by rows, with the user's own answer wherever there is one."""
        chances, said = self.model.chances(self.rows), self.fit.answers.values
        chances[:, self.answered] = np.where(np.isnan(said), chances[:, self.answered], said)
        return chances

    def matches(self, threshold: float = 0.5) -> Ints:
        """Surest first."""
        found = np.flatnonzero(self.predictions if threshold == 0.5 else self.probabilities > threshold)
        return found[np.argsort(-self.probabilities[found], kind="stable")]
