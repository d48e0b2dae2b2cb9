"""What the user knew before the first answer. A hint is evidence: the answers decide how far it is believed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...engine.caching import cached_property
from ...handover.rules.conditions import Condition, selected
from ...handover.rules.parsing import parse_rule
from ...handover.rules.parsing.syntax import Syntax
from ...table import capacity
from ...table.frames import find_fields
from ...table.table import Table
from ..labels import LabelType
from .saved import SavedHint, aligned, cells_of, distinct


@dataclass(frozen=True, eq=False)
class Hint:
    name: str
    says: Floats
    """For each row of the table, what `LabelType.hinted` makes of its suggestion; NaN where it has none."""
    rule: Condition | None = None
    """Only a rule can speak of rows that the session has never seen."""
    is_one_sided: bool = False
    """The rule suggests a label where it holds, and says nothing elsewhere."""
    problem: str = ""
    """Why it says nothing, or less than it might."""

    @cached_property
    def speaks(self) -> Bools:
        return np.asarray(~np.isnan(self.says.reshape(len(self.says), -1)).all(axis=1))

    @cached_property
    def key(self) -> bytes:
        """Equal for equal evidence."""
        return blake2b(self.says.tobytes() + b"%d" % hash(self.rule), digest_size=8).digest()


class HintReader:
    """Reads saved hints on a table. What does not depend on the classes is kept from one reading to the next."""

    def __init__(self) -> None:
        self.functions: dict[str, Callable[[pd.DataFrame], Any]] = {}
        """By the hint's name, those that this session was given."""
        self._known: dict[str, tuple[Any, tuple[pd.Series, Condition | None]]] = {}

    def read_all(self, saved: Mapping[str, SavedHint], table: Table, labels: LabelType) -> tuple[Hint, ...]:
        capacity.check(len(saved), capacity.MAX_HINTS, "hints", "Join related rules with or.")
        self._known = {name: known for name, known in self._known.items() if name in saved}
        return tuple(self.read(name, hint, table, labels) for name, hint in saved.items())

    def read(self, name: str, saved: SavedHint, table: Table, labels: LabelType) -> Hint:
        """One that does not fit this table says nothing, and has a `problem`."""
        try:
            inputs = saved, table, self.functions.get(name)
            if name not in self._known or self._known[name][0] != inputs:
                self._known[name] = inputs, self._cells(name, saved, table)
            cells, rule = self._known[name][1]
            if "rule" in saved and "label" not in saved and not labels.is_yes_or_no:
                raise ValueError('Say which label the rule suggests, as in ("price > 100", "dear").')
            hint = _in_numbers(name, cells, labels)
        except (ValueError, TypeError) as error:
            return Hint(name, np.full(len(table), np.nan), problem=str(error))
        return replace(hint, rule=rule, is_one_sided="label" in saved)

    def _cells(self, name: str, saved: SavedHint, table: Table) -> tuple[pd.Series, Condition | None]:
        if "rule" in saved:
            holds = pd.Series(selected(rule := parse_rule(saved["rule"], table), table.frame))
            return (holds.map({True: saved["label"]}) if "label" in saved else holds), rule
        if "column" in saved:
            return table.series[find_fields(table.frame, [saved["column"]])[0]], None
        if "function" in saved:
            if name not in self.functions:
                raise ValueError("It is a function, which a journal cannot keep. Give it again in hints=.")
            return aligned(self.functions[name](table.frame.copy()), table), None
        cells = cells_of(saved, table, find_fields(table.frame, saved["by"]))
        if saved["rows"] and cells.isna().all():
            raise ValueError("None of the rows that it was given for is in this table, unchanged. Give it again.")
        return cells, None


def columns_named(hints: Mapping[str, SavedHint], rule: str) -> Iterator[str]:
    """What must be loaded to read them."""
    for hint in [*hints.values(), SavedHint(rule=rule)]:
        yield from hint.get("by", [hint["column"]] if "column" in hint else [])
        with suppress(ValueError):  # it is reported when the hint is read
            yield from Syntax(hint["rule"]).columns if hint.get("rule") else ()


@contextmanager
def about_hint(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise type(error)(f"The hint {name!r}: {error}") from None


def check_hint(hint: Hint) -> None:
    if hint.problem:
        raise ValueError(f"The hint {hint.name!r}: {hint.problem}")


def _in_numbers(name: str, cells: pd.Series, labels: LabelType) -> Hint:
    if (chances := labels.hinted_chances(cells)) is not None:
        return Hint(name, chances)
    codes, values = distinct(cells)
    numbers, problem = [], ""
    for value in values:
        try:
            numbers.append(labels.hinted(value))
        except ValueError as error:
            numbers.append(labels.hinted(None))
            problem = problem or str(error)
    return Hint(name, np.array([*numbers, labels.hinted(None)], float)[codes], problem=problem)
