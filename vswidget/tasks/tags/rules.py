"""A rule for each tag."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.names import name_index
from ...engine.interruption import checkpoint
from ...engine.scores import precision_recall_f
from ...handover.rules.cases import PRICE, Cases
from ...handover.rules.conditions import Condition
from ...handover.rules.covering import as_condition, cover
from ...handover.rules.rule import FAITHFUL, Rule, readable
from ...handover.rules.sql_dialect import Dialect
from ...handover.rules.tidying import tidy
from ...handover.rules.words import rule_values
from ...table.frames import as_frame
from ...table.names import unknown
from .snapshot import TagSnapshot

LEAST_GAIN = 0.05  # of a row that the model cannot decide, so that it still leans its way


class TagRules(Mapping[Any, Rule]):
    """Maps each tag to its `Rule`. `Session.rule` makes these."""

    __module__ = "vswidget"  # the only name that a pickle holds
    agreement: float
    """The F-score, from 0 to 1, of all the rules' tags against `Session.predict()`."""

    def __init__(self, snapshot: TagSnapshot) -> None:
        if not snapshot.fit.yeses.any():
            raise ValueError("No row has a tag yet, so there are no rules.")
        table, predictions = snapshot.table, snapshot.predictions()
        self._rules = {
            name: Rule(table, _fitted(snapshot, tag), predictions[:, tag], snapshot.questions.columns[0])
            for tag, name in enumerate(snapshot.tags)
        }
        self.agreement = precision_recall_f(self.predict(table.frame).to_numpy().ravel(), predictions.ravel())[2]

    def __getitem__(self, name: Any) -> Rule:
        if name not in self._rules:
            raise KeyError(unknown("tag", name, self._rules))
        return self._rules[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def __str__(self) -> str:
        lines = [f"{name}: {readable(rule)}  # F = {rule.agreement:.2f}" for name, rule in self.items()]
        verdict = "Together they agree" if self.faithful else "No short rules are faithful to the model: these agree"
        return "\n".join([*lines, f"# {verdict} at F = {self.agreement:.2f}."])

    def __repr__(self) -> str:
        return f"TagRules({list(self)}, agreement={self.agreement:.2f}{'' if self.faithful else ', not faithful'})"

    @property
    def faithful(self) -> bool:
        """Whether `agreement` is at least 0.9. If not, prefer the classifier."""
        return self.agreement >= FAITHFUL

    def predict(self, table: Any) -> pd.DataFrame:
        """A boolean column for each tag."""
        frame = as_frame(table)
        return pd.DataFrame(
            np.column_stack([rule.predict(frame) for rule in self.values()]), frame.index, name_index(list(self))
        )

    def to_sql(self, dialect: str | None = None) -> str:
        """For a SELECT list: a column of 1 or 0 for each tag. Dialects are those of `Rule.to_sql`."""
        quoted = Dialect(dialect).identifier
        return ",\n".join(
            f"CASE WHEN {rule.to_sql(dialect)} THEN 1 ELSE 0 END AS {quoted(str(name))}" for name, rule in self.items()
        )


def _fitted(snapshot: TagSnapshot, tag: int) -> Condition:
    """A row counts by how far its chance is from the threshold."""
    checkpoint()
    rows, chances, _ = snapshot.sample
    leads = chances[:, tag] - snapshot.thresholds()[tag]
    if not (inside := leads > 0).any():
        return as_condition([])
    gains = np.zeros(len(snapshot.table))
    gains[rows] = leads + np.where(inside, LEAST_GAIN, -LEAST_GAIN)
    values = rule_values(snapshot.table, snapshot.questions.columns, gains)
    cases = Cases({column: cells[rows] for column, cells in values.items()}, gains[rows] / (PRICE * inside.sum()))
    rivals = ~inside & (chances[:, tag] > snapshot.thresholds()[tag] / 3)
    return as_condition(tidy(cover(cases.sampled(inside + 2 * rivals)), cases))
