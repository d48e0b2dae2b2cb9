"""Where a journal's rows are in one table."""

from collections.abc import Collection

from ..table.identity import Finder
from .format import Line, new_line
from .state import State


class Places:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.positions: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._sought: set[str] = set()
        self._recorded: dict[str, int] = {}
        """The rows that were recorded from this very table, and so need no search."""

    def is_behind(self, state: State) -> bool:
        return len(self._sought) < len(state.rows)

    def id_at(self, position: int) -> str | None:
        return self._ids.get(position)

    def follow(self, state: State, used: Collection[str]) -> None:
        """Find the rows that are new in the journal. Those only shown come last, to take no place from an answer."""
        if self.is_behind(state):
            new = {row: mark for row, mark in state.rows.items() if row not in self._sought}
            self._place({row: self._recorded[row] for row in new if row in self._recorded})
            for first in (True, False):
                due = (row for row in new if row not in self.positions and (row in state.answered) == first)
                if group := {row: new[row] for row in due}:
                    self._place(self.finder.locate(group, self._ids.keys(), used))
            self._sought.update(new)

    def _place(self, found: dict[str, int]) -> None:
        self.positions = self.positions | found
        self._ids |= {position: row for row, position in found.items()}

    def ids(self, positions: Collection[int], state: State, lines: list[Line]) -> dict[int, str]:
        """The journal's ids of these rows. Those that it lacks are recorded in `lines`."""
        ids = {position: self._ids[position] for position in positions if position in self._ids}
        if new := [position for position in positions if position not in ids]:
            columns = self.columns(state, lines)
            for position in new:
                mark = self.finder.fingerprint(position)
                cells = list(mark.cells.values())
                lines.append(new_line("row", columns=columns, position=position, index=mark.index, cells=cells))
                ids[position], self._recorded[lines[-1]["id"]] = lines[-1]["id"], position
        return ids

    def columns(self, state: State, lines: list[Line]) -> str:
        """The id of the line that describes this table."""
        layout = self.finder.layout
        names, storage = list(layout.columns), list(layout.columns.values())
        described = {"names": names, "storage": storage, "key": self.finder.key, "rows": layout.rows}
        for line in [*map(state.lines.__getitem__, state.layouts), *lines]:
            if line["op"] == "columns" and described.items() <= line.items():
                return str(line["id"])
        lines.append(new_line("columns", **described))
        return str(lines[-1]["id"])
