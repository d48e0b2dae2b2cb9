"""One job as the journal's lines have left it. Nothing here needs the table."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .answers import Answer, Entry, Histories, Step
from .classes import Name
from .format import Line
from .lineage import carried, renames_in
from .reasons import NO_SET_UP, Outline

BARELY = 1e-6  # below any share of questions in common


class Shown(NamedTuple):
    """The row that followed a step, and that step's point on the shrinkage curve."""

    row: str | None
    why: str
    bits: Mapping[str, float]
    doubt: float
    chance: float | None = None
    notes: Mapping[str, float] = {}


class SavedJob:
    def __init__(self, id: str, target: str = "match") -> None:
        self.id, self.target = id, target
        self.outlines: list[Outline] = []
        self.edited_at = 0
        """The last step before the user edited the questions. Reasons up to it grow no new ones."""
        self.renamed: dict[str, str] = {}
        self.options: dict[str, Any] = {}
        self.steps: dict[str, Step] = {}
        self.active: list[str] = []
        self.redoable: dict[str, list[str]] = {}
        """By person, as are the next four."""
        self.cleared: dict[str, list[tuple[str, list[str]]]] = {}
        self.returned: dict[str, str | None] = {}
        """The row that an undo has just brought back."""
        self.on_screen: dict[str, Shown] = {}
        """Colleagues leave these rows alone."""
        self.dismissed: dict[str, set[str]] = {}
        self.curve: dict[str | None, Shown] = {}
        """By the last active step at the time."""
        self.shown: dict[tuple[str, str | None], Shown] = {}
        """By person, and their last active step at the time."""
        self.asked: dict[str, dict[str, Shown]] = {}
        """By row and person, how the row was put to them when they first answered it."""
        self.audits: dict[str, tuple[Line, int]] = {}
        """By name, each with the number of steps before it."""
        self._counted = 0, Histories()
        """The histories after so many of the active steps."""

    @property
    def histories(self) -> Histories:
        count, histories = self._counted
        if count < len(self.active):
            self._counted = len(self.active), histories.after(self.steps[step] for step in self.active[count:])
        return self._counted[1]

    @property
    def outline(self) -> Outline:
        return self.outlines[-1] if self.outlines else NO_SET_UP

    @property
    def grown_outline(self) -> Outline:
        return self.outline.grown(self.histories.reasons(self.edited_at))

    def likeness(self, outline: Outline) -> float:
        """From 0 for nothing in common to 1. Columns alone are not enough: "Cheap?" and "Dear?" share theirs."""
        likeness = max(old.overlap(outline) for old in [*self.outlines, self.grown_outline])
        if likeness or any(old != NO_SET_UP for old in self.outlines):
            return likeness
        # A job that was never set up takes the first questions that have room for all its reasons.
        named = {column for columns in outline.named.values() for column in columns}
        return BARELY * all(named.issuperset(reason) for reason in self.histories.reasons())

    def histories_after(self, count: int) -> Histories:
        return Histories().after(self.steps[step] for step in self.active[:count])

    def classes(self, declared: Iterable[Name]) -> tuple[Name, ...]:
        return self.histories.names.with_declared(declared) if self.target == "class" else ()

    def asked_if(self, by: str, row: str) -> dict[str, dict[str, Shown]]:
        """`asked`, once this person has answered this row."""
        return self.asked | self._newly_asked(by, row)

    def last_step(self, by: str) -> str | None:
        return next((step for step in reversed(self.active) if self.steps[step].line["by"] == by), None)

    def apply(self, line: Line) -> None:
        by = line["by"]
        match line["op"]:
            case "questions":
                self._set_questions(line)
            case "options":
                self.options |= line["values"]
            case "answer":
                self._add(line, *(Entry(e.get("who", by), e["row"], Answer.of(e)) for e in line["rows"]))
            case "skip":
                self._add(line, Entry(by, line["row"], None))
            case "revisit" | "classes":
                self._add(line)
            case "clear":
                own = [step for step in self.active if self.steps[step].line["by"] == by]
                own = [step for step in own if self.steps[step].line["op"] != "classes"]
                self.cleared.setdefault(by, []).append((line["id"], own))
                self._activate(set(self.active) - set(own))
                self.redoable[by], self.returned[by], self.audits = [], None, {}
            case "undo":
                self._undo(by, line["step"])
            case "redo":
                self._activate({*self.active, self._known(line["step"])})
                self.redoable[by] = [step for step in self.redoable.get(by, ()) if step != line["step"]]
                self.returned[by] = None
            case "audit":
                self.audits[line["name"]] = line, self.audits.pop(line["name"], (line, len(self.steps)))[1]
            case "dismiss":
                self.dismissed.setdefault(by, set()).update(line["notices"])
            case "shown":
                shown = Shown(
                    line["row"], line["why"], line["bits"], line["doubt"], line.get("chance"), line.get("notes", {})
                )
                self.curve[self.active[-1] if self.active else None] = self.shown[by, self.last_step(by)] = shown
                self.on_screen[by], self.returned[by] = shown, None

    def _add(self, line: Line, *entries: Entry) -> None:
        by, self.steps[line["id"]] = line["by"], Step(line, len(self.steps) + 1, entries)
        self.active.append(line["id"])
        for entry in entries:
            self.asked |= self._newly_asked(by, entry.row) if entry.answer else {}
        self.redoable[by], self.returned[by] = [], None
        self.on_screen.pop(by, None)

    def _newly_asked(self, by: str, row: str) -> dict[str, dict[str, Shown]]:
        shown, earlier = self.on_screen.get(by), self.asked.get(row, {})
        return {row: earlier | {by: shown}} if shown and shown.row == row and by not in earlier else {}

    def _undo(self, by: str, step: str) -> None:
        if step in (cleared := dict(self.cleared.get(by, ()))):
            self._activate({*self.active, *cleared.pop(step)})
            self.cleared[by] = list(cleared.items())
            return
        entries = self.steps[self._known(step)].entries
        self._activate(set(self.active) - {step})
        self.redoable.setdefault(by, []).append(step)
        self.returned[by] = entries[0].row if len(entries) == 1 else None

    def _known(self, step: str) -> str:
        if step not in self.steps:
            raise ValueError("the step that it undoes or redoes is missing")
        return step

    def _activate(self, steps: set[str]) -> None:
        self.active, self._counted = [step for step in self.steps if step in steps], (0, Histories())

    def _set_questions(self, line: Line) -> None:
        self.outlines.append(Outline.of(line["columns"], line["combine"]))
        if "continues" not in line:
            return
        self.edited_at, renames = len(self.steps), renames_in(line["continues"])
        self.steps = {id: carried(step, line["continues"], line["combine"]) for id, step in self.steps.items()}
        self.curve = {step: _reworded(shown, renames) for step, shown in self.curve.items()}
        self.renamed = {a: renames.get(b, b) for a, b in self.renamed.items() if a not in renames.values()} | renames
        self._counted = 0, Histories()


def _reworded(shown: Shown, renames: Mapping[str, str]) -> Shown:
    return shown._replace(bits={renames.get(name, name): bits for name, bits in shown.bits.items()})
