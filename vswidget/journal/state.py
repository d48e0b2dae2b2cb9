"""What a journal's lines add up to. A state never changes: more lines give a new one."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from ..engine.caching import cached_property
from ..table.identity import Fingerprint, TableLayout
from .histories import Histories, TakenStep
from .ids import person_id
from .lines import (
    Answers,
    AuditPlan,
    AuditSize,
    Batch,
    Columns,
    Dismiss,
    Edit,
    JobLine,
    Line,
    NewJob,
    Redo,
    Row,
    Shown,
    StartOver,
    Step,
    Undo,
)
from .questions import NO_SET_UP, QuestionSet, SavedQuestion
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Setup:
    """What a job's edits add up to."""

    options: Mapping[str, Any] = field(default_factory=dict)
    authors: Mapping[tuple[str, str], str | None] = field(default_factory=dict)
    """Whose call last set each entry of an option that is a mapping. One that was added as a step has none."""
    question_sets: tuple[QuestionSet, ...] = ()
    """All that it has had, the latest last."""

    def after(self, step: Step) -> "Setup":
        if not isinstance(step, Edit):
            return self
        options = {**self.options, **step.options}
        authors = dict(self.authors)
        for option, entries in step.entries.items():
            merged = (options.get(option) or {}) | entries
            options[option] = {key: value for key, value in merged.items() if value is not None}
            authors |= {(option, key): None if step.undoable else person_id(step.by) for key in entries}
        return Setup(options, authors, (*self.question_sets, *filter(None, [step.questions])))


class SavedAudit(NamedTuple):
    plan: AuditPlan
    size: int
    began: int
    """How many steps the job had then."""


class _Totals(NamedTuple):
    """Of the first so many steps that are in force."""

    setup: Setup
    vocabulary: Vocabulary
    histories: Histories

    def after(self, steps: list[TakenStep]) -> "_Totals":
        lines = [taken.step for taken in steps]
        setup = reduce(Setup.after, lines, self.setup)
        vocabulary = self.vocabulary
        for number, line in enumerate(lines, self.histories.steps + 1):
            vocabulary = vocabulary.after(line, number)
        return _Totals(setup, vocabulary, self.histories.after(steps))


_NOTHING = _Totals(Setup(), Vocabulary(), Histories())


class JobState:
    """One job. Nothing here needs the table. Where a mapping is by person, its keys are their ids."""

    def __init__(self, id: str, kind: str) -> None:
        self.id, self.kind = id, kind
        self.steps: dict[str, TakenStep] = {}
        self.active: list[TakenStep] = []
        """The steps in force, in the order of time."""
        self.redoable: dict[str, tuple[str, ...]] = {}
        self.started_over: dict[str, StartOver] = {}
        """By id, those that can still be taken back."""
        self.on_screen: dict[str, Shown] = {}
        """By person. Colleagues leave these rows alone."""
        self.returned: set[str] = set()
        """The people whose row on screen an undo has just brought back."""
        self.curve: dict[str | None, Shown] = {}
        """By the last step in force at the time."""
        self.dismissed: set[tuple[str, str]] = set()
        """Each a person and a notice."""
        self.audits: dict[str, SavedAudit] = {}
        self.handed_out: set[str] = set()
        """The rows of batches."""
        self.is_begun = False
        """Someone has answered in it, though they may have taken that back."""
        self._undone: set[str] = set()
        self._totals = _NOTHING

    @property
    def setup(self) -> Setup:
        return self._added_up().setup

    @property
    def vocabulary(self) -> Vocabulary:
        return self._added_up().vocabulary

    @property
    def histories(self) -> Histories:
        return self._added_up().histories

    @property
    def questions(self) -> QuestionSet:
        """The latest, before any have grown from reasons."""
        return (NO_SET_UP, *self.setup.question_sets)[-1]

    @property
    def grown_questions(self) -> QuestionSet:
        return self.questions.grown(self.histories.reasons)

    @property
    def every_question(self) -> list[SavedQuestion]:
        """Under every wording that it has had, the present ones last."""
        sets = (*self.setup.question_sets, self.grown_questions)
        return [question for questions in sets for question in questions.questions]

    def is_active(self, step: str) -> bool:
        return step not in self._undone and not any(step in line.steps for line in self.started_over.values())

    def last_step(self, who: str) -> Step | None:
        """The one that this person's undo takes back."""
        steps = (taken.step for taken in reversed(self.active))
        return next((step for step in steps if person_id(step.by) == who and is_undoable(step)), None)

    @property
    def answering(self) -> list[TakenStep]:
        """The steps in force that are no change to the set-up."""
        return [taken for taken in self.active if not isinstance(taken.step, Edit)]

    def until(self, count: int) -> "JobState":
        """With only the first so many of `answering`, under today's set-up."""
        state = self._copy()
        later = {taken.step.id for taken in self.answering[count:]}
        state.active = [taken for taken in self.active if taken.step.id not in later]
        state._totals = _NOTHING
        return state

    def _added_up(self) -> _Totals:
        """Worked out when first needed, from where the state before this one had got to."""
        totals = self._totals
        if totals.histories.steps < len(self.active):
            self._totals = totals = totals.after(self.active[totals.histories.steps :])
        return totals

    def _copy(self) -> "JobState":
        state = copy(self)
        vars(state).update({name: copy(part) for name, part in vars(self).items() if type(part) in (dict, list, set)})
        return state

    def _apply(self, line: JobLine, time: str) -> None:
        who = person_id(line.by)
        self.is_begun |= isinstance(line, Answers)
        match line:
            case Step():
                shown = self.on_screen.get(who)
                self._add(TakenStep(line, time, shown, self._asked(line, shown)), who)
            case Redo():
                self._undone.discard(line.step)
                self.redoable[who] = tuple(step for step in self.redoable.get(who, ()) if step != line.step)
                self._show(who, None)
                self._reorder()
            case Undo():
                self._undo(line.step, who)
            case StartOver():
                self.started_over[line.id], self.redoable[who] = line, ()
                self._show(who, None)
                self._reorder()
            case AuditPlan():
                self.audits[line.id] = SavedAudit(line, line.count, len(self.steps))
            case AuditSize():
                self.audits[line.audit] = self.audits[line.audit]._replace(size=line.count)
            case Batch():
                self.handed_out.update(line.rows)
            case Dismiss():
                self.dismissed.update((who, notice) for notice in line.notices)
            case Shown():
                self.curve[self.active[-1].step.id if self.active else None] = line
                self._show(who, line)

    def _asked(self, step: Step, shown: Shown | None) -> dict[str, Shown]:
        rows = [entry.row for entry in step.entries] if isinstance(step, Answers) else []
        whys = dict.fromkeys(self.handed_out.intersection(rows), "batch")
        if len(rows) == 1 and any(rows[0] in audit.plan.rows for audit in self.audits.values()):
            whys[rows[0]] = "audit"
        asked = {row: Shown(id=step.id, job=self.id, by=step.by, row=row, why=why) for row, why in whys.items()}
        return asked | {shown.row: shown} if shown and shown.row else asked

    def _add(self, taken: TakenStep, who: str) -> None:
        self.steps[taken.step.id] = taken
        if self.active and taken.time < self.active[-1].time:  # it comes from another copy of the journal
            place = next(n for n, other in enumerate(self.active) if other.time > taken.time)
            self.active.insert(place, taken)
            self._totals = _NOTHING
        else:
            self.active.append(taken)
        if is_undoable(taken.step):
            self.redoable[who] = ()
        if not isinstance(taken.step, Edit):
            self._show(who, None)

    def _undo(self, id: str, who: str) -> None:
        if self.started_over.pop(id, None) is None and id in self.steps:
            step, _, shown, _ = self.steps[id]
            self._undone.add(id)
            self.redoable[who] = (*self.redoable.get(who, ()), id)
            rows = [entry.row for entry in step.entries] if isinstance(step, Answers) else []
            if len(rows) == 1 and (shown is None or shown.row != rows[0]):
                shown = Shown(id=id, job=self.id, by=step.by, row=rows[0], why="chosen")
            self._show(who, shown)
            self.returned.add(who)
        self._reorder()

    def _show(self, who: str, shown: Shown | None) -> None:
        self.returned.discard(who)
        self.on_screen.pop(who, None)
        if shown:
            self.on_screen[who] = shown

    def _reorder(self) -> None:
        off = self._undone.union(*(line.steps for line in self.started_over.values()))
        in_force = (taken for id, taken in self.steps.items() if id not in off)
        self.active, self._totals = sorted(in_force, key=lambda taken: taken.time), _NOTHING


def is_undoable(step: Step) -> bool:
    return not isinstance(step, Edit) or step.undoable


@dataclass(frozen=True, eq=False)
class State:
    layouts: Mapping[str, Columns] = field(default_factory=dict)
    rows: dict[str, Fingerprint] = field(default_factory=dict)
    jobs: Mapping[str, JobState] = field(default_factory=dict)
    """The one last worked on comes last."""
    people: Mapping[str, str] = field(default_factory=dict)
    """By id, the name as it was first spelt."""
    last_step: str | None = None
    last_time: str = ""

    @cached_property
    def answered(self) -> set[str]:
        """The rows that have an answer in any job."""
        return set().union(*(job.histories.answered for job in self.jobs.values()))

    def after(self, lines: Sequence[Line]) -> "State":
        """The lines must be new, and have what they need."""
        if not lines:
            return self
        layouts = {**self.layouts, **{line.id: line for line in lines if isinstance(line, Columns)}}
        rows = _fingerprints([line for line in lines if isinstance(line, Row)], layouts)
        touched = {line.job for line in lines if isinstance(line, JobLine)}
        jobs = {id: job._copy() if id in touched else job for id, job in self.jobs.items()}
        people = dict(self.people)
        last_step = self.last_step
        time = self.last_time
        for line in lines:
            if isinstance(line, NewJob):
                jobs[line.id] = JobState(line.id, line.kind)
            if isinstance(line, Step):
                # A clock that is set back must not reorder steps, so only a merged copy's go by their own time.
                time = max(line.at, time if line.after == last_step else "")
                last_step = line.id
                jobs[line.job] = jobs.pop(line.job)
            if isinstance(line, JobLine):
                jobs[line.job]._apply(line, time)
                for name in _names_in(line):
                    people.setdefault(person_id(name), name)
        rows = {**self.rows, **rows} if rows else self.rows
        return replace(self, layouts=layouts, rows=rows, jobs=jobs, people=people, last_step=last_step, last_time=time)


def _fingerprints(rows: list[Row], described: Mapping[str, Columns]) -> dict[str, Fingerprint]:
    used = [described[id] for id in {row.columns for row in rows}]
    layouts = {line.id: TableLayout(dict(zip(line.names, line.storage, strict=True)), line.rows) for line in used}
    marks = {}
    for row in rows:
        layout = layouts[row.columns]
        cells = dict(zip(layout.columns, row.cells, strict=True))
        marks[row.id] = Fingerprint(cells, layout, row.position, row.index, row.pictures)
    return marks


def _names_in(line: JobLine) -> Iterable[str]:
    others = (entry.who for entry in line.entries if entry.who) if isinstance(line, Answers) else ()
    return dict.fromkeys([line.by, *others])
