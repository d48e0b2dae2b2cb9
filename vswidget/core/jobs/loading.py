"""The user's table, loaded and encoded as far as a job's options and questions need it."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...engine.caching import Latest, cached_property
from ...journal.journal import Journal
from ...journal.places import Places
from ...journal.questions import NO_SET_UP, QuestionSet, Wanted
from ...journal.state import State
from ...table import consent
from ...table.duplicates import Duplicates
from ...table.frames import Field, find_fields
from ...table.identity import Finder
from ...table.identity.known_ids import ids_of, keep_ids, recall_ids
from ...table.questions import Questions, by_wording, check_wordings
from ...table.sources.derived import Demand, Derived
from ...table.sources.source import Source
from ...table.table import Table
from ...table.where import parse_limits
from ..hints.hint import HintReader, about_hint, columns_named
from ..hints.saved import SavedHint, check_names, saved_hint
from ..settings import Settings

if TYPE_CHECKING:
    from ..method import Method
    from ..task import Task


@dataclass(frozen=True, eq=False)
class PreparedTable:
    """All that follows from a job's options and questions, and stays the same from answer to answer."""

    table: Table
    key: list[Field]
    shown: list[Field]
    hinting: list[Field]
    """The columns that are hints. A saved model must do without them, and a card must not give them away."""
    questions: Questions
    method: "Method"
    withheld: list[consent.Permission]
    """What the journal's options would fetch or load, and nobody at this machine has agreed to."""
    known_ids: np.ndarray
    """Those of the table's rows as of the last answer before this session."""

    @property
    def duplicates(self) -> Duplicates:
        return self.table.duplicates(self.questions)


class LoadedTable:
    """Of a source that may not fit in memory, only the columns that have been asked for."""

    def __init__(self, source: Source, journal: Journal, questions: Any, settings: Settings) -> None:
        self.source, self._journal, self._settings = source, journal, settings
        self._where = settings.where
        self._named: list[Hashable] = []
        self._asked_for: dict[str, Any] = {}
        self.table = self._sampled(questions, [settings.key, settings.show])
        self.hints = HintReader()
        self._known_ids = recall_ids(journal.path)
        self._answered = len(journal.state.answered)
        self._ids_kept_at: Path | None = None
        self._places: Places | None = None
        self._limited: tuple[Any, Table, list[consent.Permission]] = (None,), self.table, []
        self._prepared = Latest[PreparedTable]()

    def ask_for(self, options: Mapping[str, Any]) -> None:
        """These come from a call or a click, and not from the journal, so they may fetch URLs and load models."""
        own = {name: options[name] for name in ("kinds", "embed") if options.get(name) is not None}
        self._asked_for = self._asked_for | {name: getattr(Settings(**own), name) for name in own}

    def include(self, labels: Iterable[Any]) -> None:
        """Rows that the user names, such as those of `matches()`, join the sample."""
        if not (self.source.is_sampled or isinstance(self.source, Derived)):
            return
        if new := [it for it in labels if isinstance(it, Hashable) and not self._holds(it)]:
            self._named += new
            self._take(self._sampled(list(self._fields)))
            self._named = list(filter(self._holds, self._named))

    def follow(self, settings: Settings) -> None:
        """A source that works out its rows does so anew for other options, and for answers that call for more rows."""
        if isinstance(self.source, Derived):
            if settings.key is not None:
                raise ValueError("For pairs, key= goes to vs.pairs.")
            self._settings = settings
            self._take(self._sampled(None))
        elif settings.compare:
            raise ValueError("compare= lines up the columns of two tables. It goes with vs.pairs(left, right).")

    def key(self, given: Any) -> list[Field]:
        return self.table.own_key or self.find(given)

    def saved_hints(self, given: Any, key: Any) -> dict[str, SavedHint]:
        check_names(given)
        saved = {}
        fields = self.key(self._settings.key if key is None else key)
        for name, hint in given.items():
            with about_hint(name):
                saved[name] = saved_hint(hint, self.table, fields, self.source.columns)
        self.hints.functions |= {name: hint for name, hint in given.items() if "function" in saved[name]}
        self.load(columns_named(saved, ""))
        return saved

    def has(self, name: str) -> bool:
        return name in self._fields or self._renamed.get(name, name) in self.source.columns

    def field(self, name: str) -> Field:
        """A column that the journal names, perhaps as it was once called."""
        found = self._fields.get(name) or self._fields.get(self._renamed.get(name, name))
        return found or find_fields(self.table.frame, [name])[0]

    def find(self, names: Any) -> list[Field]:
        """The columns that a user means."""
        listed = names if pd.api.types.is_list_like(names) else [names]
        self.load(name for name in listed if isinstance(name, str))
        return [] if names is None else find_fields(self.table.frame, names)

    def wanted(self, questions: Any) -> Wanted:
        """A call's questions, checked."""
        named = by_wording(questions)
        check_wordings(list(named))
        if not named:
            raise ValueError("There must be at least one question.")
        return {w: None if names is None else [field.name for field in self.find(names)] for w, names in named.items()}

    def usable(self, saved: QuestionSet) -> QuestionSet:
        """Without the columns that this table has lost."""
        if all(map(self.has, saved.columns)):
            return saved
        trimmed = [replace(q, columns=q.columns and tuple(filter(self.has, q.columns))) for q in saved.questions]
        left = QuestionSet(tuple(question for question in trimmed if question.columns != ()), saved.combine)
        logic_holds = len(left.questions) == len(trimmed) or saved.combine in ("all", "any")
        return left if left.visible and logic_holds else NO_SET_UP

    def places(self, state: State, key: Any, used: Collection[str]) -> Places:
        """Where the journal's rows are. No column in `used` may have changed."""
        fields = self.key(key)
        finder = self._places.finder if self._places else None
        if finder is None or finder.table is not self.table or finder.key != [field.name for field in fields]:
            _check_key(self.table, fields)
            self._places = Places(Finder(self.table, fields))
        assert self._places is not None
        self._places.follow(state, used)
        self._keep_ids(state, fields)
        return self._places

    def prepared(self, task: "Task[Any]", settings: Settings, asked: QuestionSet) -> PreparedTable:
        """Whatever is wrong with the options or the questions is raised here."""
        about_all = any(question.columns is None for question in asked.questions)
        self.load(None if about_all else [*asked.columns, *settings.where, *settings.reading.columns])
        self.load(columns_named(settings.hints, settings.rule))
        self._follow_limits(settings.where)
        if settings.goal == "find" and self.source.is_sampled:
            raise ValueError(
                f'goal="find" must see every row, but this session holds a sample of {self._settings.sample:,}. '
                f"Pass sample={self.source.rows}, or a smaller table."
            )
        key = self.key(settings.key)
        shown = self.find(settings.show)
        table, withheld = self._within(settings)
        hinting = [field for field in table.fields if {"column": field.name} in settings.hints.values()]

        def prepare() -> PreparedTable:
            questions = self._questions(table, asked, [*key, *shown, *hinting])
            method = task.method(table, questions, settings)
            return PreparedTable(table, key, shown, hinting, questions, method, withheld, self._known_ids)

        return self._prepared.get((task, table, asked, key, shown, hinting, settings.of_the_model), prepare)

    def _limited_to(self, where: Mapping[str, Any], table: Table) -> Table:
        self.load(where)
        limits = parse_limits({self.field(name): given for name, given in where.items()}, table.column)
        table = table.within(limits)
        if len(table) and not table.admits.any():
            rows, remedy = ("row of the sample", "Raise sample=, widen") if self.source.is_sampled else ("row", "Widen")
            raise ValueError(f"No {rows} is inside the limits {where}. {remedy} them, or lift them with where={{}}.")
        return table

    def _within(self, settings: Settings) -> tuple[Table, list[consent.Permission]]:
        """Columns that are read as before are not encoded again."""
        inputs = self.table, settings.where, settings.reading, self._asked_for
        before, table, withheld = self._limited
        if before != inputs:
            table = table if before[0] is self.table else self.table
            if isinstance(self.source, Derived):
                withheld = self.source.withheld
            else:
                consent.grant(table, settings.reading, self._granted(settings))
                reading, withheld = consent.allowed(table, settings.reading)
                table = table.reread(reading)
            self._limited = inputs, self._limited_to(settings.where, table), withheld
        return self._limited[1:]

    def _keep_ids(self, state: State, key: list[Field]) -> None:
        """Once this session has an answer, its table's rows are no longer new."""
        if (path := self._journal.path) and path != self._ids_kept_at and len(state.answered) > self._answered:
            self._ids_kept_at = path
            if not self.source.is_sampled and not self.table.origin and (ids := ids_of(self.table, key)) is not None:
                keep_ids(path, ids)

    def _holds(self, label: Hashable) -> bool:
        table = self.table
        return table.origin.position(label) is not None if table.origin else label in table.frame.index

    def _granted(self, settings: Settings) -> list[str]:
        return [name for name, value in self._asked_for.items() if getattr(settings, name) == value]

    def _take(self, table: Table) -> None:
        if table is not self.table:
            self.table = table
            vars(self).pop("_fields", None)

    def _questions(self, table: Table, asked: QuestionSet, unmodelled: list[Field]) -> Questions:
        columns = {q.wording: q.columns and list(map(self.field, q.columns)) for q in asked.questions}
        named = set(map(self.field, asked.columns))
        if asked.is_open and set(table.content) - named - set(unmodelled):
            unmodelled = [*unmodelled, *named]
        return table.questions(columns, asked.logic.spec(list(columns)), unmodelled)

    def load(self, names: Iterable[str] | None) -> None:
        if not self.source.streamed:
            return
        wanted = self.source.content if names is None else [*self._fields, *filter(self.has, names)]
        if missing := set(wanted).intersection(self.source.columns) - self._fields.keys():
            self._take(self._sampled([*self._fields, *missing]))

    def _follow_limits(self, where: Mapping[str, Any]) -> None:
        """A database draws its sample from inside them."""
        if self.source.filters and where != self._where and self.source.rows > self._settings.sample:
            self._where = where
            self._take(self._sampled(list(self._fields)))

    def _sampled(self, questions: Any, also: Sequence[Any] = ()) -> Table:
        state, settings = self._journal.state, self._settings
        rows = state.answered
        answered = [mark for row, mark in state.rows.items() if row in rows]
        if isinstance(self.source, Derived):
            jobs = state.jobs.values()
            matched = [state.rows[row] for job in jobs for row in job.histories.matched]
            demand = Demand(settings.reading, self._granted(settings), settings.compare, answered, matched, self._named)
            return self.source.derive(demand)
        return self.source.table(
            questions, also, settings.sample, key=settings.key, where=self._where, keep=answered, named=self._named
        )

    @property
    def _renamed(self) -> Mapping[str, str]:
        return self._places.finder.renamed if self._places else {}

    @cached_property
    def _fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.table.fields}


def _check_key(table: Table, key: list[Field]) -> None:
    if key:
        ids = pd.DataFrame({field.name: table.series[field].array for field in key})
        if (repeated := ids.duplicated()).any():
            raise ValueError(f"key= must tell rows apart, but {ids[repeated].iloc[0].to_dict()} is there twice.")
