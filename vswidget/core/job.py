"""One labeling task: which of the journal's jobs it is, its questions, and what has been said about them."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol
from weakref import WeakSet

from ..journal.answers import Answer, Entry, Step, Who
from ..journal.classes import Name
from ..journal.format import Line, new_line, now
from ..journal.journal import Journal
from ..journal.places import Places
from ..journal.reading import Reader, reader_for
from ..journal.reasons import NO_SET_UP, Outline
from ..journal.saved_job import SavedJob
from ..table import limits
from ..table.identity import Finder
from ..table.questions import Questions
from ..table.table import Table
from ..tasks.match.methods.method import Method
from .options import Settings
from .rows import Rows
from .setup import Setup
from .situation import Situation
from .stage import Loaded, Stage
from .tally import Tally

Ids = Callable[[Collection[int]], Mapping[int, str]]
"""Gives the journal's ids for positions in the whole table."""


class Watcher(Protocol):
    def session_changed(self) -> None: ...


@dataclass(frozen=True)
class Brief:
    """What this session has been told of its job."""

    id: str
    target: str
    setup: Setup
    """As given. The stage has the journal's options as well."""
    outline: Outline | None
    """None follows the journal's latest questions."""


class Job:
    """Hold `open()` around any use."""

    def __init__(self, loaded: Loaded, journal: Journal, brief: Brief) -> None:
        self.loaded, self.journal = loaded, journal
        self.lock = threading.RLock()
        self.watchers: WeakSet[Watcher] = WeakSet()
        self.revision = 0
        """Grows with every change."""
        self.edition = 0
        """Grows whenever the questions, the classes or the options change."""
        self.own_steps: set[str] = set()
        self._places: Places | None = None
        self._stage: Stage | None = None
        self._tally: Tally | None = None
        self.classes: tuple[Name, ...] = ()
        """As the journal names them."""
        self.take_up(brief)

    @contextmanager
    def open(self) -> Iterator[None]:
        """Takes in what other kernels have added to the journal first, and tells the watchers of any change after."""
        with self.lock:
            before = self.revision
            self.journal.sync()
            self._follow()
            yield
            changed = self.revision != before
        for watcher in list(self.watchers) if changed else ():
            watcher.session_changed()

    @property
    def stage(self) -> Stage:
        assert self._stage is not None
        return self._stage

    @property
    def table(self) -> Table:
        return self.stage.table

    @property
    def questions(self) -> Questions:
        return self.stage.questions

    @property
    def method(self) -> Method:
        return self.stage.method

    @property
    def settings(self) -> Settings:
        return self.method.settings

    @property
    def by(self) -> str:
        return self.brief.setup.by

    @property
    def saved(self) -> SavedJob:
        return self._saved(self.brief)

    @property
    def base(self) -> Outline:
        """The questions before any that reasons have grown."""
        return self.brief.outline or self.saved.outline

    @property
    def budget(self) -> int:
        return max(self.brief.setup.budget, int(self.saved.options.get("extended") or 0))

    @property
    def tally(self) -> Tally:
        with self.lock:
            if self._tally is None:
                self._tally = self._tallied(self.saved.histories, self.places.positions)
            return self._tally

    @property
    def situation(self) -> Situation:
        return self.tally.situation

    @property
    def places(self) -> Places:
        assert self._places is not None
        return self._places

    def position(self, row: str | None) -> int | None:
        """Where a row of the journal is in `table`."""
        return None if row is None else self.tally.positions.get(row)

    def situation_after(self, steps: int) -> Situation:
        return self._tallied(self.saved.histories_after(steps), self.places.positions).situation

    def situation_if(self, position: int, answer: Answer) -> Situation | None:
        """None if the answer would change the questions or the classes."""
        saved, row = self.saved, self.places.id_at(position) or "unsaved"
        step = Step({"op": "answer"}, len(saved.steps) + 1, (Entry(self.by, row, self.reader.stored(answer)),))
        histories = saved.histories.after([step])
        if self.stage.outline.grown(answer.because) != self.stage.outline:
            return None
        asked = saved.asked_if(self.by, row)
        positions = {**self.places.positions, row: position}
        situation = self._tallied(histories, positions, asked).situation
        return situation if situation.classes == self.situation.classes else None

    def answer(self, answers: Mapping[int, Answer]) -> None:
        """One step, for rows of `table`."""
        self.record({self.by: answers})

    def record(self, answers: Mapping[Who, Mapping[int, Answer]]) -> None:
        """One step, by person and position in the whole table."""
        positions = {position for own in answers.values() for position in own}
        self.check_count(len(positions | self.tally.standings.keys()))
        with self.writing() as (lines, ids):
            rows = ids(sorted(positions))
            entries = [
                {"row": rows[position], **self.reader.stored(answer).entry()} | ({"who": who} if who != self.by else {})
                for who, own in answers.items()
                for position, answer in own.items()
            ]
            lines.append(self.step("answer", rows=entries))

    def check_count(self, answers: int) -> None:
        most = self.method.max_answers == limits.MAX_ANSWERS
        remedy = "With that many labels, train an ordinary classifier." if most else 'method="auto" takes more.'
        limits.check(answers, self.method.max_answers, "answered rows", remedy)

    def line(self, op: str, **fields: Any) -> Line:
        return new_line(op, job=self.brief.id, by=self.by, **fields)

    def step(self, op: str, **fields: Any) -> Line:
        """A line that undo takes back."""
        line = self.line(op, at=now(), after=self.journal.state.last_step, **fields)
        self.own_steps.add(line["id"])
        return line

    @contextmanager
    def writing(self, durable: bool = True, introduce: bool = False) -> Iterator[tuple[list[Line], Ids]]:
        """Gives a list for lines that are written together. No other kernel writes meanwhile."""
        with self.journal.writing(durable) as lines:
            self._follow()
            own: list[Line] = []
            state = self.journal.state
            self.places.columns(state, lines)
            yield own, lambda positions: self.places.ids(positions, state, lines)
            lines[:] = [*lines, *self._introduction(own), *own] if own or introduce else []
        self._follow()

    def take_up(self, brief: Brief, relocate: bool = False) -> None:
        """Work on this job from now on. If its options or questions do not fit the table, nothing changes."""
        self._places = None if relocate else self._places
        self._derive(brief, brief.setup.over(self._saved(brief).options))

    def _saved(self, brief: Brief) -> SavedJob:
        return self.journal.state.jobs.get(brief.id) or SavedJob(brief.id, brief.target)

    def _follow(self) -> None:
        state = self.journal.state
        if self._followed != (state, state.changes):
            self._derive(self.brief, self.stage.setup)
        elif self.places.is_behind(state):
            self._locate(self.stage.outline)

    def _derive(self, brief: Brief, setup: Setup) -> None:
        saved, stage, loaded = self._saved(brief), self._stage, self.loaded
        base = brief.outline or saved.outline
        key = loaded.find(setup.key)
        self._locate(base, key)
        reasons = [reason for reason in saved.histories.reasons(saved.edited_at) if all(map(loaded.has, reason))]
        outline = (brief.outline or loaded.usable(base)).grown(reasons)
        if stage is None or stage.setup is not setup or not stage.outline.is_exactly(outline):
            stage = Stage.of(loaded, setup, outline, brief.target, stage)
            self._locate(base, key)
        reader, classes = reader_for(saved, outline), saved.classes(setup.classes or ())
        if stage is not self._stage or reader.names != self.reader.names or classes != self.classes:
            self.reader: Reader = reader
            self._rows = Rows(reader, stage.method, brief.setup.by)
            self.edition += 1
        self.brief, self._stage, self.classes = brief, stage, classes
        self._tally = None
        self._followed, self.revision = (self.journal.state, self.journal.state.changes), self.revision + 1

    def _locate(self, outline: Outline, key: Any = None) -> None:
        table, state = self.loaded.table, self.journal.state
        finder = self._places.finder if self._places else None
        key = self.stage.key if key is None else key
        if finder is None or finder.table.frame is not table.frame or finder.key != [field.name for field in key]:
            self._places = Places(Finder(table, key))
        self.places.follow(state, {name for names in outline.named.values() for name in names})
        self.loaded.renamed = self.places.finder.renamed

    def _tallied(self, histories: Any, positions: Mapping[str, int], asked: Any = None) -> Tally:
        asked, declared = asked or self.saved.asked, self.stage.setup.classes
        return Tally(histories, positions, asked, self.reader, self._rows, self.stage, self.by, self.budget, declared)

    def _introduction(self, lines: list[Line]) -> Iterator[Line]:
        """What the journal must know of this job before these lines."""
        saved, brief = self.saved, self.brief
        if brief.id not in self.journal.state.jobs:
            yield {"op": "job", "id": brief.id, "target": brief.target}
        outline, editing = brief.outline or NO_SET_UP, any(line["op"] == "questions" for line in lines)
        if not saved.outlines or (brief.outline and outline != saved.outline and not editing):
            yield self.line("questions", **outline._asdict())
        if options := {name: value for name, value in brief.setup.kept().items() if saved.options.get(name) != value}:
            yield self.line("options", values=options)
