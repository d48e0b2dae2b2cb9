"""What a journal's events add up to. Nothing here needs the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..table.identity import Fingerprint
from . import format as events
from .format import JournalError, Line
from .storage import FileStorage, MemoryStorage

Said = Mapping[str, bool | None]


@dataclass(frozen=True)
class Answer:
    """What the user says about one row: an answer to each question, and the label if it is known."""

    answers: Said
    label: bool | None = None


Step = dict[int, Answer | None]
"""By row. None is a skip."""


@dataclass(frozen=True)
class RowHistory:
    answers: Said | None = None
    label: bool | None = None
    """A label given outright. It holds only while every question in `asked` is still there."""
    asked: tuple[str, ...] = ()
    confirmed: frozenset[str] = frozenset()
    corrections: int = 0
    visits: int = 0
    skipped: bool = False

    def after(self, answer: Answer | None) -> "RowHistory":
        if answer is None:
            return replace(self, skipped=True)
        old = {**(self.answers or {}), "label": self.label}
        new = {**answer.answers, "label": answer.label}
        twice = [name for name, value in new.items() if value is not None and old.get(name) is not None]
        same = {name for name in twice if old[name] == new[name]}
        return RowHistory(
            answers={**(self.answers or {}), **answer.answers},  # answers to questions now removed are kept
            label=answer.label,
            asked=tuple(answer.answers),
            confirmed=(self.confirmed - new.keys()) | same,
            corrections=self.corrections + (len(same) < len(twice)),
            visits=self.visits + 1,
        )


@dataclass(frozen=True)
class Shown:
    """The row that followed a step, and that step's point on the shrinkage curve."""

    row: int | None
    reason: str
    bits: Mapping[str, float]
    doubt: float


@dataclass
class State:
    columns: Line | None = None
    questions: Line | None = None
    rows: dict[int, Fingerprint] = field(default_factory=dict)
    steps: dict[int, Step] = field(default_factory=dict)
    active: list[int] = field(default_factory=list)
    redoable: list[int] = field(default_factory=list)
    shown: dict[int, Shown] = field(default_factory=dict)
    """By the last active step at the time; 0 before any."""
    renamed: dict[str, str] = field(default_factory=dict)
    returned: int | None = None
    """The row that an undo has just brought back."""
    _histories: dict[int, RowHistory] | None = None

    @property
    def head(self) -> int:
        return self.active[-1] if self.active else 0

    @property
    def histories(self) -> dict[int, RowHistory]:
        """By row, in the order first seen."""
        if self._histories is None:
            self._histories = self.histories_after(len(self.active))
        return self._histories

    def histories_after(self, steps: int) -> dict[int, RowHistory]:
        histories: dict[int, RowHistory] = {}
        for step in self.active[:steps]:
            _advance(histories, self.steps[step])
        return histories

    def apply(self, event: Line) -> None:
        match event["op"]:
            case "columns":
                self.columns = event
            case "questions":
                self.questions = event
            case "row":
                self._add_row(event)
            case "answer":
                self._add_step(event, {e["row"]: Answer(e["answers"], e["label"]) for e in event["rows"]})
            case "skip":
                self._add_step(event, {event["row"]: None})
            case "undo":
                self._move(event["step"], self.active, self.redoable)
                self.returned = next(iter(self.steps[event["step"]])) if len(self.steps[event["step"]]) == 1 else None
            case "redo":
                self._move(event["step"], self.redoable, self.active)
                self.active.sort()
                self.returned = None
            case "rename":
                self._rename(event["old"], event["new"])
            case "shown":
                self.shown[self.head] = Shown(event["row"], event["reason"], event["bits"], event["doubt"])
                self.returned = None

    def _add_row(self, event: Line) -> None:
        if self.columns is None or len(event["cells"]) != len(self.columns["names"]) or event["id"] in self.rows:
            raise ValueError("its row does not fit the lines before it")
        cells = dict(zip(self.columns["names"], event["cells"], strict=True))
        self.rows[event["id"]] = Fingerprint(cells, event["position"], event["index"])

    def _add_step(self, event: Line, answers: Step) -> None:
        if event["step"] != len(self.steps) + 1 or any(row not in self.rows for row in answers):
            raise ValueError("a line before it is missing or repeated")
        _advance(self.histories, answers)
        self.steps[event["step"]] = answers
        self.active.append(event["step"])
        self.redoable, self.returned = [], None

    def _move(self, step: int, source: list[int], target: list[int]) -> None:
        if step not in source:
            raise ValueError(f"step {step} is not there to be undone or redone")
        source.remove(step)
        target.append(step)
        self._histories = None

    def _rename(self, old: str, new: str) -> None:
        for step, answers in self.steps.items():
            self.steps[step] = {
                row: e and replace(e, answers=_rekeyed(e.answers, old, new)) for row, e in answers.items()
            }
        self.shown = {step: replace(shown, bits=_rekeyed(shown.bits, old, new)) for step, shown in self.shown.items()}
        self.renamed = {a: new if b == old else b for a, b in self.renamed.items() if a != new} | {old: new}
        self._histories = None


def catch_up(state: State, journal: FileStorage | MemoryStorage) -> tuple[State, list[Line]]:
    """The state with the journal's unread events applied (a new one if the file was replaced), and those events."""
    from_top, lines = journal.read()
    if from_top and (state.columns or state.rows or state.renamed):
        state = State()
    applied = []
    for number, line in lines:
        try:
            applied.append(events.decode(line))
            state.apply(applied[-1])
        except ValueError as error:
            journal.rewind()
            raise JournalError(
                f"Line {number} of {journal.path} is damaged: {error}. Repair that line or restore the file."
            ) from None
    return state, applied


def read_state(path: Path) -> State:
    return catch_up(State(), FileStorage(path))[0]


def _advance(histories: dict[int, RowHistory], answers: Step) -> None:
    for row, answer in answers.items():
        histories[row] = histories.get(row, RowHistory()).after(answer)


def _rekeyed(mapping: Mapping[str, object], old: str, new: str) -> dict:
    kept = {name: value for name, value in mapping.items() if name != old}
    return kept | {new: mapping[old]} if old in mapping else kept
