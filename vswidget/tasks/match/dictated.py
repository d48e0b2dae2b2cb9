"""The user's own rule as the result, in place of the model."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...engine.caching import cached_property
from ...handover.explanation import Explanation
from ...handover.limited import limits_in_words
from ...handover.rules.conditions import Condition, columns_in, selected, tests_in
from ...handover.rules.writing import in_words
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder
from ...table.frames import Field
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False, kw_only=True)
class RuledSnapshot(Snapshot):
    """A labeled row keeps its own label, as it does under the model."""

    condition: Condition

    @classmethod
    def of(cls, snapshot: Snapshot, condition: Condition) -> Self:
        return cls(**{field.name: getattr(snapshot, field.name) for field in fields(Snapshot)}, condition=condition)

    @cached_property
    def by_rule(self) -> Bools:
        return selected(self.condition, self.table.frame) & self.table.admits

    def predictions_at(self, threshold: float | None) -> Bools:
        predictions = self.by_rule.copy()
        predictions[self.labeled] = self.labeled_as == 1
        return predictions

    @cached_property
    def probabilities(self) -> Floats:
        return self.predictions.astype(float)

    def explanation(self, position: int) -> Explanation:
        table, name = self.table, f"Row {self.table.label(position)}"
        verdict, by_rule = "a match" if self.predictions[position] else "not a match", self.by_rule[position]
        because = "it meets your rule" if by_rule else "it does not meet your rule"
        if not table.admits[position]:
            because = f"it is outside your limits, {limits_in_words(table.limits)}"
        elif by_rule != self.predictions[position]:
            because = f"it was labeled so, though {because}"
        row = table.frame.iloc[[position]]
        lines = [f"{'✓' if selected(test, row)[0] else '✗'} {in_words(test)}" for test in tests_in(self.condition)]
        return Explanation(f"{name} is {verdict}: {because}.", [("Your rule", lines)], pd.Series(dtype=float), [], None)


@dataclass(frozen=True, eq=False, repr=False)
class RulePredictor:
    condition: Condition
    stand_in: Encoder
    """A column to count the rows by, if the rule names none."""
    table_columns: Sequence[Field]
    classes = (False, True)
    label_name = "match"

    def __repr__(self) -> str:
        return f"rule={in_words(self.condition)!r}"

    @property
    def encoders(self) -> Sequence[Encoder]:
        return columns_in(self.condition) or [self.stand_in]

    @property
    def columns(self) -> list[Field]:
        return list(dict.fromkeys(encoder.field for encoder in self.encoders))

    def for_labels(self) -> Self:
        return self

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        match = selected(self.condition, frame)
        return pd.DataFrame({"match": match, "probability": np.asarray(match, float)}, frame.index)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series:
        if by_question:
            raise ValueError("A rule of your own has no questions. use_rule(None) returns to the model.")
        return self.score(frame)["probability"]


form("ruled matches", RulePredictor, "condition stand_in table_columns")
