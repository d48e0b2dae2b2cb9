"""A rule for each class, and all of them as one CASE."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints
from ...handover.rules.conditions import ALWAYS, Condition
from ...handover.rules.fitting import condition_for
from ...handover.rules.rule import NamedRules, Rule, readable
from ...handover.rules.writing.sql_dialect import Dialect
from ...table.frames import as_frame
from ...table.progress import progress
from .predictor import named
from .snapshot import ClassSnapshot

FITTED_ROWS = 20_000  # every class is tidied on these; a class of 1% has 200 among them
SHAPED_CLASSES = 10  # with more, sums and ratios in every rule would be slow to find and to read


class ClassRules(NamedRules):
    """Maps each class to its `Rule`. `Session.rule` makes these.

    Together they sort rows: the most precise rule that a row meets gives its class, or else it gets `otherwise`.
    """

    __module__ = "vswidget"  # the only name that a pickle holds
    _noun = "class"
    agreement: float
    """The share of rows, from 0 to 1, that get the same class as from `Session.predict()`."""
    otherwise: Any
    """The class of a row that meets no rule."""

    def __init__(self, snapshot: ClassSnapshot) -> None:
        if not len(snapshot.labeled):
            raise ValueError("No row has a class yet, so there are no rules.")
        table = snapshot.table
        predictions = snapshot.predictions
        stand_in = snapshot.questions.columns[0]
        self._rules = {
            name: Rule(table, condition, predictions == number, stand_in)
            for number, (name, condition) in enumerate(zip(snapshot.names, _fitted(snapshot), strict=True))
        }
        selected = [rule.predict(table.frame).to_numpy() for rule in self._rules.values()]
        precision = {n: np.mean(predictions[rows] == n) for n, rows in enumerate(selected) if rows.any()}
        self._order = sorted(precision, key=lambda number: -precision[number])
        sorted_rows = _first_met({number: selected[number] for number in self._order}, len(table))[table.inside]
        predictions = predictions[table.inside]
        rest = sorted_rows < 0
        commonest = int(np.bincount(predictions[rest] if rest.any() else predictions).argmax())
        self.otherwise = snapshot.names[commonest]
        self.agreement = float(np.mean(np.where(rest, commonest, sorted_rows) == predictions))
        self._inside = Rule(table, ALWAYS, table.admits, stand_in) if table.limits else None

    def __str__(self) -> str:
        lines = [f"{name}: {readable(rule)}  # F = {rule.agreement:.2f}" for name, rule in self._cases]
        return "\n".join(
            [*lines, f"otherwise: {self.otherwise}", f"# {self._verdict} on {self.agreement:.0%} of the rows."]
        )

    @property
    def comparisons(self) -> int:
        """How many tests the rules have in all."""
        return sum(rule.comparisons for _, rule in self._cases)

    def predict(self, table: Any) -> pd.Series:
        """Each row's class, as `to_sql` gives it."""
        frame, names = as_frame(table), list(self)
        numbers = _first_met({n: self[names[n]].predict(frame).to_numpy() for n in self._order}, len(frame))
        inside = self._inside.predict(frame).to_numpy() if self._inside else True
        numbers[(numbers < 0) & inside] = names.index(self.otherwise)
        return pd.Series(named(names, numbers), frame.index, name="class")

    def to_sql(self, dialect: str | None = None) -> str:
        """A CASE expression that gives the class, or NULL outside the limits. Dialects are those of `Rule.to_sql`."""
        literal = Dialect(dialect).literal
        mixed = len({isinstance(name, str) for name in self}) > 1  # all the branches must have one type
        value = {name: literal(str(name) if mixed else name) for name in self}
        cases = [*self._cases, *([(self.otherwise, self._inside)] if self._inside else [])]
        lines = [f"WHEN {rule.to_sql(dialect)} THEN {value[name]}" for name, rule in cases]
        lines = lines or [f"WHEN 1 = 1 THEN {value[self.otherwise]}"]
        return "\n  ".join(["CASE", *lines, f"ELSE {'NULL' if self._inside else value[self.otherwise]}"]) + "\nEND"

    @property
    def _cases(self) -> list[tuple[Any, Rule]]:
        items = list(self._rules.items())
        return [items[number] for number in self._order]


def _fitted(snapshot: ClassSnapshot) -> Iterator[Condition]:
    """Each class against the rest. A row counts by the lead of its class over the next."""
    table = snapshot.table
    rows = np.union1d(table.sample(FITTED_ROWS), snapshot.labeled)
    chances = snapshot.chances(rows)
    second, first = np.sort(np.pad(chances, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    plain = len(snapshot.names) > SHAPED_CLASSES
    for own in progress("Writing rules", chances.T, unit="class"):
        rivals = np.where(own == first, second, first)
        yield condition_for(table, snapshot.questions.columns, rows, own, rivals, plain)


def _first_met(selected: Mapping[int, Bools], rows: int) -> Ints:
    numbers = np.full(rows, -1)
    for number in reversed(list(selected)):
        numbers[selected[number]] = number
    return numbers
