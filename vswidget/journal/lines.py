"""The lines of a journal. docs/journal.md describes them."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from secrets import token_hex
from typing import Any, TypeAlias, cast

import msgspec
from msgspec import Struct, field

from ..table.cells import Cell, Storage
from .questions import QuestionSet, Reason

FORMAT = "vswidget-journal"
VERSION = 3

Name: TypeAlias = bool | int | float | str
"""What a class or a tag is called."""


class JournalError(ValueError):
    """A file cannot be read as a journal. It has been left as it was."""

    __module__ = "vswidget"


class Answer(Struct, frozen=True, omit_defaults=True):
    """What one person says about one row."""

    answers: dict[str, bool | None] = field(default_factory=dict)
    """Yes, no or unsure, by the id of a question, a class or a tag."""
    label: Name | None = None
    outright: bool = False
    """The label does not rest on the answers, so it holds whatever becomes of the questions."""
    because: tuple[Reason, ...] = ()
    names: dict[str, Name] = field(default_factory=dict)
    """The classes or tags that it uses, by id. Those that the job lacks are added."""
    complete: bool = False
    """None of the person's earlier answers to this row carries over."""
    note: str = ""


class Entry(Struct, frozen=True, omit_defaults=True):
    row: str
    answer: Answer | None = None
    """None is a skip."""
    who: str | None = None
    """Whose answer it is, if not the author's."""
    settles: bool = False


class NameChange(Struct, frozen=True, omit_defaults=True):
    """A class or a tag is added or renamed, merged `into` another, or with neither removed."""

    id: str
    name: Name | None = None
    into: str | None = None


Needs: TypeAlias = Iterator[tuple[str, type["Line"]]]


class Line(Struct, tag_field="op", frozen=True, kw_only=True, omit_defaults=True):
    id: str

    def needs(self) -> Needs:
        """The lines that must have come before it."""
        yield from ()


class Columns(Line, tag="columns", frozen=True, kw_only=True):
    names: list[str]
    storage: list[Storage]
    key: list[str]
    rows: int | None


class Row(Line, tag="row", frozen=True, kw_only=True):
    columns: str
    position: int
    index: Any
    cells: list[Cell]
    pictures: dict[str, str] = field(default_factory=dict)

    def needs(self) -> Needs:
        yield self.columns, Columns


class NewJob(Line, tag="job", frozen=True, kw_only=True):
    kind: str


class JobLine(Line, frozen=True, kw_only=True):
    job: str
    by: str

    def needs(self) -> Needs:
        yield self.job, NewJob


class Step(JobLine, frozen=True, kw_only=True):
    """What one undo takes back."""

    at: str
    after: str | None
    """The journal's step before it, so that a missing line is noticed."""

    def needs(self) -> Needs:
        yield from super().needs()
        if self.after is not None:
            yield self.after, Step


class Answers(Step, tag="answer", frozen=True, kw_only=True):
    entries: tuple[Entry, ...]

    def needs(self) -> Needs:
        yield from super().needs()
        yield from ((entry.row, Row) for entry in self.entries)


class Revisit(Step, tag="revisit", frozen=True, kw_only=True):
    question: str
    outdated: dict[str, list[str]]
    """By row, the questions whose answer an earlier change of mind had set aside, now for good."""


class Edit(Step, tag="edit", frozen=True, kw_only=True):
    """A change to the set-up."""

    options: dict[str, Any] = field(default_factory=dict)
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For options that are mappings, such as the limits: the entries that change. None removes one."""
    questions: QuestionSet | None = None
    by_hand: bool = False
    """The user has seen the questions that grew from reasons, so earlier reasons grow no more."""
    declared: dict[str, Name] | None = None
    """The classes or tags that a call listed, by id."""
    names: tuple[NameChange, ...] = ()
    undoable: bool = False
    claims: tuple[str, ...] = ()
    """The ids of lines that were written without a name, and count as its author's."""


class StartOver(JobLine, tag="clear", frozen=True, kw_only=True):
    steps: list[str]
    """Listed, so that those of another copy of the journal stay when the two are merged."""


class Undo(JobLine, tag="undo", frozen=True, kw_only=True):
    step: str

    def needs(self) -> Needs:
        yield from super().needs()
        yield self.step, JobLine


class Redo(Undo, tag="redo", frozen=True, kw_only=True):
    pass


class AuditPlan(JobLine, tag="audit", frozen=True, kw_only=True):
    at: str
    answers: int
    """How many rows the model that it measures had learned from."""
    count: int
    rows: list[str]
    """The ids that its rows will have once they are answered. Until then their cells are not in the journal."""
    positions: list[int]
    design: dict[str, Any]
    among: str = ""
    """Tells the slices of the table apart. Empty is all of it."""


class AuditSize(JobLine, tag="extend", frozen=True, kw_only=True):
    audit: str
    count: int

    def needs(self) -> Needs:
        yield from super().needs()
        yield self.audit, AuditPlan


class Batch(JobLine, tag="batch", frozen=True, kw_only=True):
    rows: list[str]

    def needs(self) -> Needs:
        yield from super().needs()
        yield from ((row, Row) for row in self.rows)


class Dismiss(JobLine, tag="dismiss", frozen=True, kw_only=True):
    notices: list[str]


class Shown(JobLine, tag="shown", frozen=True, kw_only=True):
    """The row on someone's screen, and a point of the curve of progress."""

    row: str | None
    why: str
    chance: float | None = None
    notes: dict[str, float] = field(default_factory=dict)
    bits: dict[str, float] = field(default_factory=dict)
    doubt: float = 0


_AnyStep: TypeAlias = Answers | Revisit | Edit
_AnyJobLine: TypeAlias = _AnyStep | StartOver | Undo | Redo | AuditPlan | AuditSize | Batch | Dismiss | Shown
_LINE = Columns | Row | NewJob | _AnyJobLine


def as_line(fields: dict[str, Any]) -> Line:
    """With every field checked."""
    try:
        return cast(Line, msgspec.convert(fields, _LINE))
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None


def encode(line: Line | dict[str, Any]) -> bytes:
    """Python's own JSON keeps the lone surrogates that real cells hold."""
    return json.dumps(msgspec.to_builtins(line), allow_nan=False).encode() + b"\n"


def encode_all(lines: Iterable[Line], with_header: bool = True) -> bytes:
    header = [{"format": FORMAT, "version": VERSION, "id": token_hex(16)}] if with_header else []
    return b"".join([*map(encode, header), *map(encode, lines)])


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
