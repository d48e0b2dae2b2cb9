"""A rule for each tag."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.named.names import name_index
from ...engine.scores import precision_recall_f
from ...handover.rules.fitting import condition_for
from ...handover.rules.rule import NamedRules, Rule, readable
from ...handover.rules.writing.sql_dialect import Dialect
from ...table.frames import as_frame
from .snapshot import TagSnapshot


class TagRules(NamedRules):
    """Maps each tag to its `Rule`. `Session.rule` makes these."""

    __module__ = "vswidget"  # the only name that a pickle holds
    _noun = "tag"
    agreement: float
    """The F-score, from 0 to 1, of all the rules' tags against `Session.predict()`."""

    def __init__(self, snapshot: TagSnapshot) -> None:
        if not snapshot.fit.yeses.any():
            raise ValueError("No row has a tag yet, so there are no rules.")
        table = snapshot.table
        predictions = snapshot.predictions()
        columns = snapshot.questions.columns
        thresholds = snapshot.thresholds()
        rows, chances, _ = snapshot.sample
        self._rules = {}
        for tag, name in enumerate(snapshot.names):
            condition = condition_for(table, columns, rows, chances[:, tag], thresholds[tag])
            self._rules[name] = Rule(table, condition, predictions[:, tag], columns[0])
        self.agreement = precision_recall_f(self.predict(table.frame).to_numpy().ravel(), predictions.ravel())[2]

    def __str__(self) -> str:
        lines = [f"{name}: {readable(rule)}  # F = {rule.agreement:.2f}" for name, rule in self.items()]
        return "\n".join([*lines, f"# {self._verdict} at F = {self.agreement:.2f}."])

    def predict(self, table: Any) -> pd.DataFrame:
        """A boolean column for each tag."""
        frame = as_frame(table)
        tagged = np.column_stack([rule.predict(frame) for rule in self.values()])
        return pd.DataFrame(tagged, frame.index, name_index(list(self)))

    def to_sql(self, dialect: str | None = None) -> str:
        """For a SELECT list: a column of 1 or 0 for each tag. Dialects are those of `Rule.to_sql`."""
        quoted = Dialect(dialect).identifier
        return ",\n".join(
            f"CASE WHEN {rule.to_sql(dialect)} THEN 1 ELSE 0 END AS {quoted(str(name))}" for name, rule in self.items()
        )
