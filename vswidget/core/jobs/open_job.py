"""A job that a session has open: it follows the journal, and everything that is saved goes through it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from msgspec import structs

from ...journal.ids import person_id, random_id
from ...journal.journal import Journal
from ...journal.lines import Edit, JobLine, Line, NewJob, Step, now
from ...journal.places import Places
from ...journal.questions import NO_SET_UP, QuestionSet, identified
from ...journal.state import JobState, State
from ..labels import LabelType
from ..named.names import check_count, described, with_ids
from ..settings import BY_ENTRY, KEPT, Settings
from ..task import Task, task_for
from .job import Job
from .loading import LoadedTable, PreparedTable
from .row_reader import RowReader
from .tally import Tally
from .which_job import WantedJob

Kind = TypeVar("Kind", bound=JobLine)


class Watcher(Protocol):
    def session_changed(self) -> None: ...


@dataclass(frozen=True, eq=False)
class Call:
    """What one session was told. The journal learns of it with the session's first write, not by being opened."""

    job: str
    request: WantedJob
    given: Mapping[str, Any]
    """The options. Once the journal has one, it is dropped here, so that everyone's edits apply."""
    questions: QuestionSet | None = None
    """This session keeps them, under its own wording, whatever colleagues do."""
    is_saved: bool = False


@dataclass
class Transaction:
    """Collects lines that are written together, or not at all."""

    job: Job
    places: Places
    lines: list[Line] = field(default_factory=list)

    def rows(self, positions: Iterable[int]) -> dict[int, str]:
        """The journal's ids of these rows."""
        ids, lines = self.places.record(positions, self.job.state)
        self.lines += lines
        return ids

    def add(self, kind: type[Kind], **fields: Any) -> Kind:
        if issubclass(kind, Step):
            steps = (line.id for line in reversed(self.lines) if isinstance(line, Step))
            fields |= {"at": now(), "after": next(steps, self.job.state.last_step)}
        line = kind(id=random_id(), job=self.job.id, by=self.job.settings.who, **fields)
        self.lines.append(line)
        return line


@dataclass(eq=False)
class Workspace:
    """What all the people who use one session's table and journal share."""

    tasks: Sequence[Task[Any]]
    loaded: LoadedTable
    journal: Journal
    lock: Any = field(default_factory=threading.RLock)
    """Held to read the journal and to write to it, never to fit."""
    watchers: WeakSet[Watcher] = field(default_factory=WeakSet)


class OpenJob:
    def __init__(self, workspace: Workspace, call: Call, find_again: Callable[[Call], Call] | None = None) -> None:
        """Until a new job is saved, `find_again` may lead to one that a colleague has just begun."""
        self.workspace = workspace
        self.journal = workspace.journal
        self.loaded = workspace.loaded
        self.own_lines: list[str] = []
        """The ids of those that this session has written."""
        self._find_again = find_again
        self._job: Job | None = None
        self._pending: list[Line] = []
        self._take_up(call)

    def now(self) -> Job:
        """The job as it stands, with whatever other kernels have added to the journal."""
        with self._locked():
            self.journal.sync()
            return self._follow()

    @contextmanager
    def writing(self, durable: bool = True, call: Call | None = None) -> Iterator[Transaction]:
        """No other kernel writes meanwhile. With `call`, that is what the session has been told from then on."""
        with self._locked():
            with self.journal.writing(durable) as lines:
                transaction = Transaction(self._follow(), self.places)
                yield transaction
                if not transaction.lines:
                    return
                call = _saved(call or self.call)
                lines.extend([transaction.places.layout, *self._pending, *transaction.lines])
                if any(isinstance(line, Edit) for line in transaction.lines):  # one that does not fit is not saved
                    self._built(transaction.job.state.after([transaction.places.layout, *transaction.lines]), call)
            self.own_lines += [line.id for line in [*self._pending, *transaction.lines]]
            self._take_up(call)

    def take_up(self, call: Call) -> None:
        """Work on this job, or with these options, from now on. If they do not fit the table, nothing changes."""
        with self._locked():
            self._take_up(call)
            self._find_again = None

    def derive_again(self) -> None:
        """Take up the table that a derived source has worked out meanwhile."""
        with self._locked():
            self._take_up(self.call)

    def include(self, labels: Iterable[Any]) -> None:
        """Load the rows that have these index labels, if the source has more rows than are loaded."""
        with self.workspace.lock:
            self.loaded.include(labels)

    @property
    def places(self) -> Places:
        assert self._job is not None
        return self.loaded.places(self.journal.state, self._job.settings.key, self._job.asked.columns)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self.workspace.lock:
            before = self._job
            yield
            changed = before and self._job and self._job.revision != before.revision
        if changed:
            for watcher in list(self.workspace.watchers):
                watcher.session_changed()

    def _follow(self) -> Job:
        # Loading again from a source that has changed may have moved every row.
        if self._followed is not self.journal.state or self._loaded_table is not self.loaded.table:
            is_new = self._find_again and self.call.job not in self.journal.state.jobs
            self._take_up(self._find_again(self.call) if is_new and self._find_again else self.call)
        assert self._job is not None
        return self._job

    def _take_up(self, call: Call) -> None:
        state = self.journal.state
        pending: list[Line] = []
        if not call.is_saved:
            saved = state.jobs.get(call.job) or JobState(call.job, call.request.kind or self.workspace.tasks[0].kind)
            if (wanted := call.request.questions) is not None:
                call = replace(call, questions=identified(wanted, call.request.combine, saved.every_question))
            noun = next((task.label_type.noun for task in self.workspace.tasks if task.kind == saved.kind), "")
            pending = _introduction(call, saved, state, noun)
        job = self._built(state.after(pending), call)
        self.call, self._job, self._pending, self._followed = call, job, pending, state
        self._loaded_table = self.loaded.table

    def _built(self, state: State, call: Call) -> Job:
        """It takes over from the job before it whatever has not changed."""
        before = self._job
        saved = state.jobs[call.job]
        if before and before.saved.setup == saved.setup and self.call.given is call.given:
            settings = before.settings
        else:
            given = {name: value for name, value in call.given.items() if name not in BY_ENTRY}
            settings = Settings.of(saved.setup.options, given)
        task = task_for(self.workspace.tasks, saved.kind, settings.goal)
        asked, prepared, positions = self._prepared(task, settings, saved, call.questions or saved.questions)

        is_set_up_alike = before and before.settings is settings and before.prepared is prepared
        if before and is_set_up_alike and before.saved.vocabulary == saved.vocabulary:
            job = replace(before, state=state, saved=saved, positions=positions)
            if before.saved.histories is saved.histories:
                return job
            return replace(job, tally=job.tally.after(saved.histories, positions), revision=job.revision + 1)

        labels = _labels(task, saved, asked, call)
        hints = self.loaded.hints.read_all(settings.hints, prepared.table, labels)
        descriptions = described(settings.descriptions, saved.vocabulary)
        reader = RowReader(labels, prepared, person_id(settings.who), hints, descriptions, labels.find(settings.focus))
        tally = Tally(saved.histories, positions, reader, settings.budget)
        revision, edition = (before.revision + 1, before.edition + 1) if before else (0, 0)
        return Job(state, saved, settings, task, prepared, labels, positions, tally, revision, edition)

    def _prepared(
        self, task: Task[Any], settings: Settings, saved: JobState, questions: QuestionSet
    ) -> tuple[QuestionSet, PreparedTable, Mapping[str, int]]:
        """The questions with those that reasons have grown, the table for them, and where the journal's rows are."""
        loaded = self.loaded
        loaded.follow(settings)
        loaded.places(self.journal.state, settings.key, questions.columns)  # that may show a column to have a new name
        reasons = [reason for reason in saved.histories.reasons if all(map(loaded.has, reason))]
        asked = loaded.usable(questions).grown(reasons)
        prepared = loaded.prepared(task, settings, asked)
        return asked, prepared, loaded.places(self.journal.state, settings.key, questions.columns).positions


def _labels(task: Task[Any], saved: JobState, asked: QuestionSet, call: Call) -> LabelType:
    names = call.request.names or {}
    listed = {id: names[name] for id, name in with_ids(names, saved.vocabulary, task.label_type.noun).items()}
    labels = task.label_type(saved, asked, listed)
    check_count(len(labels.classes), labels.noun)
    return labels


def option_changes(given: Mapping[str, Any], saved: JobState, every_entry: bool) -> dict[str, Any]:
    """The fields of an edit that gives the journal these options.

    Entries that a colleague set stay, unless `every_entry` is meant or none at all is given.
    """
    settings = Settings(**given)
    setup = saved.setup
    wanted = {name: value for name, value in settings.as_json().items() if name in given}
    options = {
        name: value for name, value in wanted.items() if name not in BY_ENTRY and setup.options.get(name) != value
    }
    entries = {}
    for name in wanted.keys() & BY_ENTRY:
        old = setup.options.get(name) or {}
        new = wanted[name]
        who = person_id(settings.who)
        dropped = [key for key in old if key not in new and (every_entry or not new or setup.authors[name, key] == who)]
        if changes := dict.fromkeys(dropped) | {key: value for key, value in new.items() if old.get(key) != value}:
            entries[name] = changes
    return {name: part for name, part in (("options", options), ("entries", entries)) if part}


def _introduction(call: Call, saved: JobState, state: State, noun: str) -> list[Line]:
    """What the call says and the journal does not."""
    changes = option_changes(call.given, saved, every_entry=False)
    questions = call.questions or NO_SET_UP
    if not saved.setup.question_sets or (call.questions and not questions.asks_the_same(saved.questions)):
        wordings = {question.id: question.wording for question in saved.every_question}
        reworded = [structs.replace(q, wording=wordings.get(q.id, q.wording)) for q in questions.questions]
        changes["questions"] = QuestionSet(tuple(reworded), questions.combine)
    if (ids := with_ids(call.request.names or {}, saved.vocabulary, noun)) and tuple(ids) != saved.vocabulary.declared:
        changes["declared"] = ids
    lines: list[Line] = [] if saved.id in state.jobs else [NewJob(id=saved.id, kind=saved.kind)]
    if changes:
        own = {"job": saved.id, "by": call.given.get("who", "").strip(), "at": now(), "after": state.last_step}
        lines.append(Edit(id=random_id(), **own, **changes))
    return lines


def _saved(call: Call) -> Call:
    """Once the journal has its options. A function given as embed= is one that it cannot keep."""
    if call.is_saved:
        return call
    settings = Settings(**call.given)
    unsaved = {name: it for name, it in call.given.items() if name not in KEPT}
    if "embed" in call.given and settings.as_json()["embed"] != settings.embed:
        unsaved["embed"] = call.given["embed"]
    return replace(call, given=unsaved, is_saved=True)
