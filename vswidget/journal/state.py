"""What a journal's events add up to. Nothing here needs the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..table.identity import Fingerprint
from . import format as events
from .format import Event, JournalError
from .storage import FileJournal, MemoryJournal

Said = Mapping[str, bool | None]


@dataclass(frozen=True)
class Entry:
    """What the user did to one row in one step. A skip has no `answers`."""

    row: int
    answers: Said | None
    label: bool | None = None
    at: str = ""


@dataclass(frozen=True)
class RowState:
    answers: Said | None = None
    label: bool | None = None
    """A label given outright. It holds only while every question in `asked` is still there."""
    asked: tuple[str, ...] = ()
    confirmed: frozenset[str] = frozenset()
    corrections: int = 0
    visits: int = 0
    skipped: bool = False
    at: str = ""

    def after(self, entry: Entry) -> "RowState":
        if entry.answers is None:
            return replace(self, skipped=True, at=self.at or entry.at)
        old = {**(self.answers or {}), "label": self.label}
        new = {**entry.answers, "label": entry.label}
        twice = [name for name, value in new.items() if value is not None and old.get(name) is not None]
        same = {name for name in twice if old[name] == new[name]}
        return RowState(
            answers={**(self.answers or {}), **entry.answers},  # answers to questions now removed are kept
            label=entry.label,
            asked=tuple(entry.answers),
            confirmed=(self.confirmed - new.keys()) | same,
            corrections=self.corrections + (len(same) < len(twice)),
            visits=self.visits + 1,
            at=entry.at,
        )


@dataclass(frozen=True)
class Shown:
    """The row that followed a step, and that step's point on the shrinkage curve."""

    row: int | None
    reason: str
    bits: Mapping[str, float]
    doubt: float


@dataclass
class Ledger:
    columns: Event | None = None
    questions: Event | None = None
    rows: dict[int, Fingerprint] = field(default_factory=dict)
    steps: dict[int, list[Entry]] = field(default_factory=dict)
    active: list[int] = field(default_factory=list)
    redoable: list[int] = field(default_factory=list)
    shown: dict[int, Shown] = field(default_factory=dict)
    """By the last active step at the time; 0 before any."""
    renamed: dict[str, str] = field(default_factory=dict)
    returned: int | None = None
    """The row that an undo has just brought back."""
    _states: dict[int, RowState] | None = None

    @property
    def head(self) -> int:
        return self.active[-1] if self.active else 0

    @property
    def states(self) -> dict[int, RowState]:
        """By row, in the order first seen."""
        if self._states is None:
            self._states = self.states_after(len(self.active))
        return self._states

    def states_after(self, steps: int) -> dict[int, RowState]:
        states: dict[int, RowState] = {}
        for step in self.active[:steps]:
            _advance(states, self.steps[step])
        return states

    def apply(self, event: Event) -> None:
        match event["op"]:
            case "columns":
                self.columns = event
            case "questions":
                self.questions = event
            case "row":
                self._add_row(event)
            case "answer":
                self._add_step(event, [Entry(e["row"], e["answers"], e["label"], event["at"]) for e in event["rows"]])
            case "skip":
                self._add_step(event, [Entry(event["row"], None, at=event["at"])])
            case "undo":
                self._move(event["step"], self.active, self.redoable)
                self.returned = self.steps[event["step"]][0].row if len(self.steps[event["step"]]) == 1 else None
            case "redo":
                self._move(event["step"], self.redoable, self.active)
                self.active.sort()
                self.returned = None
            case "rename":
                self._rename(event["old"], event["new"])
            case "shown":
                self.shown[self.head] = Shown(event["row"], event["reason"], event["bits"], event["doubt"])
                self.returned = None

    def _add_row(self, event: Event) -> None:
        if self.columns is None or len(event["cells"]) != len(self.columns["names"]) or event["id"] in self.rows:
            raise ValueError("its row does not fit the lines before it")
        cells = dict(zip(self.columns["names"], event["cells"], strict=True))
        self.rows[event["id"]] = Fingerprint(cells, event["position"], event["index"])

    def _add_step(self, event: Event, entries: list[Entry]) -> None:
        if event["step"] != len(self.steps) + 1 or any(entry.row not in self.rows for entry in entries):
            raise ValueError("a line before it is missing or repeated")
        _advance(self.states, entries)
        self.steps[event["step"]] = entries
        self.active.append(event["step"])
        self.redoable, self.returned = [], None

    def _move(self, step: int, source: list[int], target: list[int]) -> None:
        if step not in source:
            raise ValueError(f"step {step} is not there to be undone or redone")
        source.remove(step)
        target.append(step)
        self._states = None

    def _rename(self, old: str, new: str) -> None:
        for step, entries in self.steps.items():
            self.steps[step] = [replace(e, answers=e.answers and _rekeyed(e.answers, old, new)) for e in entries]
        self.shown = {step: replace(shown, bits=_rekeyed(shown.bits, old, new)) for step, shown in self.shown.items()}
        self.renamed = {a: new if b == old else b for a, b in self.renamed.items() if a != new} | {old: new}
        self._states = None


def catch_up(ledger: Ledger, journal: FileJournal | MemoryJournal) -> tuple[Ledger, list[Event]]:
    """The ledger with the journal's unread events applied (a new one if the file was replaced), and those events."""
    from_top, lines = journal.read()
    if from_top and (ledger.columns or ledger.rows or ledger.renamed):
        ledger = Ledger()
    applied = []
    for number, line in lines:
        try:
            applied.append(events.decode(line))
            ledger.apply(applied[-1])
        except ValueError as error:
            journal.rewind()
            raise JournalError(
                f"Line {number} of {journal.path} is damaged: {error}. Repair that line or restore the file."
            ) from None
    return ledger, applied


def read_ledger(path: Path) -> Ledger:
    return catch_up(Ledger(), FileJournal(path))[0]


def _advance(states: dict[int, RowState], entries: list[Entry]) -> None:
    for entry in entries:
        states[entry.row] = states.get(entry.row, RowState()).after(entry)


def _rekeyed(mapping: Mapping[str, object], old: str, new: str) -> dict:
    kept = {name: value for name, value in mapping.items() if name != old}
    return kept | {new: mapping[old]} if old in mapping else kept
