"""All that follows from a job's options and questions: the rows in play, their encoders, and the method."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..engine.caching import cached_property
from ..journal.reasons import NO_SET_UP, Outline
from ..table.combine import Combine
from ..table.frames import Field, find_fields
from ..table.questions import REST_WORDING, Questions, by_wording, check_wordings
from ..table.sources.source import Source
from ..table.table import Table
from ..table.twins import Twins
from ..table.where import parse_limits
from ..tasks import method_for
from ..tasks.match.methods.method import Method
from .setup import Setup


class Loaded:
    """The user's table. Of a source that may not fit in memory, only the columns that have been asked for."""

    def __init__(self, source: Source, questions: Any, setup: Setup) -> None:
        self.source, self._sample = source, setup.sample
        self.table = source.table(questions, [setup.key, setup.show], self._sample, key=setup.key)
        self.renamed: Mapping[str, str] = {}
        """The columns that the journal knows by another name."""

    def has(self, name: str) -> bool:
        return name in self._fields or self.renamed.get(name, name) in self.source.columns

    def load(self, names: Iterable[str] | None) -> None:
        wanted = self.source.content if names is None else [*self._fields, *filter(self.has, names)]
        if self.source.streamed and (missing := set(wanted).intersection(self.source.columns) - self._fields.keys()):
            self.table = self.source.table([*self._fields, *missing], [], self._sample)
            del self._fields

    def field(self, name: str) -> Field:
        found = self._fields.get(name) or self._fields.get(self.renamed.get(name, name))
        return found or find_fields(self.table.frame, [name])[0]

    def find(self, names: Any) -> list[Field]:
        """The columns that a user means."""
        listed = names if pd.api.types.is_list_like(names) else [names]
        self.load(name for name in listed if isinstance(name, str))
        return [] if names is None else find_fields(self.table.frame, names)

    def outline(self, questions: Any, combine: Any) -> Outline:
        named = by_wording(questions)
        check_wordings(list(named))
        columns = {w: None if names is None else [f.name for f in self.find(names)] for w, names in named.items()}
        return Outline.of(columns, Combine.parse(combine, list(named)).spec(list(named)))

    def usable(self, saved: Outline) -> Outline:
        """Without the columns that this table has lost."""
        columns = {w: names and [name for name in names if self.has(name)] for w, names in saved.columns.items()}
        left = {wording: names for wording, names in columns.items() if names != []}
        if left.keys() - {REST_WORDING} and (len(left) == len(columns) or saved.combine in ("all", "any")):
            return Outline(left, saved.combine)
        return NO_SET_UP

    @cached_property
    def _fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.table.fields}


@dataclass(frozen=True, eq=False)
class Stage:
    setup: Setup
    outline: Outline
    table: Table
    """The rows inside the limits."""
    twins: Twins
    key: list[Field]
    shown: list[Field]
    questions: Questions
    method: Method

    @classmethod
    def of(cls, loaded: Loaded, setup: Setup, outline: Outline, target: str, earlier: "Stage | None") -> "Stage":
        """Whatever is wrong with the options or the questions is raised here."""
        settings, used = setup.settings, [name for names in outline.named.values() for name in names]
        method, reading = method_for(target, settings), setup.reading
        loaded.load(
            None if len(outline.named) < len(outline.columns) else [*used, *(setup.where or ()), *reading.columns]
        )
        key, shown = loaded.find(setup.key), loaded.find(setup.show)
        if earlier and earlier.table.frame is loaded.table.frame and earlier.setup.where == setup.where:
            table, twins = earlier.table.reread(reading), earlier.twins
        else:
            _check_key(loaded.table, key)
            table = _within(loaded, loaded.table.reread(reading), setup.where)
            twins = Twins(table)
        questions = _questions(loaded, table, outline, [*key, *shown])
        return cls(setup, outline, table, twins, key, shown, questions, method(table, questions, settings))


def _within(loaded: Loaded, whole: Table, where: Mapping[str, Any] | None) -> Table:
    wanted = {loaded.field(name): given for name, given in (where or {}).items()}
    if not (limits := parse_limits(wanted, whole.column)):
        return whole
    if not (table := whole.within(limits)).admits.any() and len(whole):
        rows, remedy = ("row of the sample", "Raise sample=, widen") if loaded.source.streamed else ("row", "Widen")
        raise ValueError(f"No {rows} is inside the limits {where}. {remedy} them, or lift them with where={{}}.")
    return table


def _questions(loaded: Loaded, table: Table, outline: Outline, unmodelled: list[Field]) -> Questions:
    columns = {w: None if names is None else list(map(loaded.field, names)) for w, names in outline.columns.items()}
    named = {field for fields in columns.values() for field in fields or ()}
    if REST_WORDING in columns and outline.is_open and set(table.content) - named - set(unmodelled):
        unmodelled = [*unmodelled, *named]
    return table.questions(columns, outline.combine, unmodelled)


def _check_key(table: Table, key: list[Field]) -> None:
    if key:
        ids = pd.DataFrame({field.name: table.series[field].array for field in key})
        if (repeated := ids.duplicated()).any():
            raise ValueError(f"key= must tell rows apart, but {ids[repeated].iloc[0].to_dict()} is there twice.")
