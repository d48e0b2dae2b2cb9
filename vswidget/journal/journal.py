"""A journal tied to one table: it reads and writes by row position."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..table.frames import Field
from ..table.identity import Finder, fingerprint
from ..table.table import Table
from . import format as events
from .format import Line
from .state import Answer, RowHistory, Shown, State, catch_up
from .storage import FileStorage, MemoryStorage


class Journal:
    """Every change is written first and read back after, so a failed write changes nothing."""

    def __init__(self, table: Table, key: list[Field], path: Path | None) -> None:
        self.table, self.key = table, key
        self.storage = MemoryStorage() if path is None else FileStorage(path)
        self.state = State()
        self.revision = 0
        """Grows whenever the answers change."""
        self.positions: dict[int, int] = {}
        self._ids: dict[int, int] = {}
        self._sought = 0
        self._own_steps: set[int] = set()
        self.sync()

    def sync(self) -> None:
        """Take in whatever has been written since, by this session or another."""
        state, applied = catch_up(self.state, self.storage)
        if state is not self.state:
            self.state, self.positions, self._ids, self._sought, self._own_steps = state, {}, {}, 0, set()
            self.revision += 1
        if len(state.rows) > self._sought:
            new = {row: state.rows[row] for row in list(state.rows)[self._sought :]}
            # Rows that were only shown come last, so that they take no place from an answer.
            finder = Finder(self.table, self.key)
            used = new.keys() & state.histories.keys()
            for group in (used, new.keys() - used):
                self._place(finder.locate({row: new[row] for row in new if row in group}, set(self._ids)))
            self._sought = len(state.rows)
        self.revision += any(event["op"] in ("answer", "skip", "undo", "redo", "rename") for event in applied)

    def histories(self, steps: int | None = None) -> dict[int, RowHistory]:
        """By position, for the rows that are in the table; after the first `steps` steps if given."""
        histories = self.state.histories if steps is None else self.state.histories_after(steps)
        return {self.positions[row]: state for row, state in histories.items() if row in self.positions}

    def answer(self, answers: Mapping[int, Answer], questions: Line) -> None:
        """One step."""
        with self._writing() as batch:
            batch.describe(questions)
            rows = [{"row": batch.row(row), "answers": e.answers, "label": e.label} for row, e in answers.items()]
            batch.step("answer", rows=rows)

    def skip(self, position: int, questions: Line) -> None:
        with self._writing() as batch:
            batch.describe(questions)
            batch.step("skip", row=batch.row(position))

    def undoable(self) -> int | None:
        """This session's own last step if it has one, so that two people do not undo each other's answers."""
        steps = self.state.steps
        visible = (s for s in reversed(self.state.active) if not self.positions.keys().isdisjoint(steps[s]))
        own = self._own_steps.intersection(self.state.active)
        return max(own) if own else next(visible, None)

    def undo(self) -> bool:
        with self._writing() as batch:
            if step := self.undoable():
                batch.events.append({"op": "undo", "step": step})
        return bool(step)

    def redo(self) -> bool:
        with self._writing() as batch:
            if step := next(reversed(self.state.redoable), None):
                batch.events.append({"op": "redo", "step": step})
        return bool(step)

    def set_questions(self, questions: Line, renames: Mapping[str, str]) -> None:
        with self._writing() as batch:
            batch.events += [{"op": "rename", "old": old, "new": new} for old, new in renames.items()]
            batch.describe(questions)

    def show(self, shown: Shown) -> None:
        """Note the row on screen, by position. It is no answer, so it is not flushed and may fail quietly."""
        if self.storage.path and not self.state.steps:
            return
        revision = self.revision
        with suppress(OSError), self._writing(durable=False) as batch:
            if self.revision == revision:
                row = None if shown.row is None else batch.row(shown.row)
                batch.events.append({"op": "shown", **vars(replace(shown, row=row))})

    def start_over(self) -> Path | None:
        with self.storage.locked():
            kept = self.storage.archive()
        self.sync()
        return kept

    @contextmanager
    def _writing(self, durable: bool = True) -> Iterator["Batch"]:
        with self.storage.locked():
            self.sync()
            batch = Batch(self.table, self.key, self.state, self._ids)
            yield batch
            if batch.events:
                self.storage.append(batch.events, durable)
                self.sync()
                self._own_steps |= {event["step"] for event in batch.events if "step" in event}

    def _place(self, positions: Mapping[int, int]) -> None:
        self.positions |= positions
        self._ids |= {position: row for row, position in positions.items()}


class Batch:
    """Events to be written together, with whatever the journal must first be told to make sense of them."""

    def __init__(self, table: Table, key: Sequence[Field], state: State, ids: Mapping[int, int]) -> None:
        self.events: list[Line] = []
        self._table, self._state, self._ids = table, state, ids
        self._last_id = max(state.rows, default=0)
        columns = {"op": "columns", "names": [f.name for f in table.fields], "key": [f.name for f in key]}
        self._untold = [] if columns == state.columns else [columns]

    def describe(self, questions: Line) -> None:
        if events.decode(events.encode(questions)) != self._state.questions:
            self._add(questions)

    def row(self, position: int) -> int:
        """The journal's id for a position."""
        if position in self._ids:
            return self._ids[position]
        self._last_id += 1
        mark = fingerprint(self._table, position)
        cells = [mark.cells[field.name] for field in self._table.fields]
        self._add({"op": "row", "id": self._last_id, "position": position, "index": mark.index, "cells": cells})
        return self._last_id

    def step(self, op: str, **fields: object) -> None:
        self._add({"op": op, "step": len(self._state.steps) + 1, "at": events.now(), **fields})

    def _add(self, event: Line) -> None:
        self.events += [*self._untold, event]
        self._untold = []
