"""The rows that a rule is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.arrays import Bools, Floats, Ints, sample_rows
from ...table.encoders.encoder import Encoder
from .conditions import Condition, Test, Values

PRICE = 0.01
"""The share of the matches that a comparison must put right."""
PER_STRATUM = 1_500  # the search sorts its rows at every try; the bounds are tidied on all rows afterwards


@dataclass(frozen=True, eq=False)
class Cases:
    """Selecting a row earns its gain, which is negative where the model says no. A plain comparison costs 1."""

    values: Values
    gains: Floats

    @property
    def attainable(self) -> float:
        return float(np.maximum(self.gains, 0).sum())

    def gain(self, condition: Condition) -> float:
        return float(self.gains @ condition.holds(self.values))

    def take(self, rows: Bools | Ints) -> "Cases":
        return Cases({column: values[rows] for column, values in self.values.items()}, self.gains[rows])

    def of_columns(self, columns: Sequence[Encoder]) -> "Cases":
        return Cases({column: self.values[column] for column in columns}, self.gains)

    def passing(self, tests: Sequence[Test]) -> "Cases":
        return self.take(np.all([test.holds(self.values) for test in tests], axis=0)) if tests else self

    def balanced(self) -> "Cases":
        """With the losses scaled down to the gains. Otherwise no first step toward a rare region would pay."""
        scale = min(1.0, self.attainable / max(-float(np.minimum(self.gains, 0).sum()), 1e-300))
        return Cases(self.values, np.where(self.gains < 0, scale * self.gains, self.gains))

    def sampled(self, strata: Ints) -> "Cases":
        """A bounded number from each stratum, weighted to stand for it."""
        rng, rows, weights = np.random.default_rng(0), [], []
        for stratum in np.flatnonzero(np.bincount(strata)):
            members = np.flatnonzero(strata == stratum)
            rows.append(members[sample_rows(len(members), PER_STRATUM, rng)])
            weights.append(np.full(len(rows[-1]), len(members) / len(rows[-1])))
        sample = self.take(np.concatenate(rows))
        return Cases(sample.values, sample.gains * np.concatenate(weights))
