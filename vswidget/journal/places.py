"""Where a journal's rows are in one table."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Sequence
from itertools import filterfalse

from ..engine.caching import cached_property
from ..table.identity import Finder, Fingerprint
from ..table.table import INDEX_LEFTOVERS
from .ids import content_id, unused
from .lines import Columns, Line, Row
from .state import State


def row_id(mark: Fingerprint, key: Sequence[str]) -> str:
    """From the row's content, so that it has one id in every copy of a journal, however the table is sorted."""
    names = key or [name for name in mark.cells if name not in INDEX_LEFTOVERS] or list(mark.cells)
    return content_id("r", {name: mark.cells.get(name) for name in names})


class Places:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self.positions: dict[str, int] = {}
        """By the journal's id. It is replaced, never changed, so a reader may keep it."""
        self._ids: dict[int, str] = {}
        self._sought: set[str] = set()
        self._recorded: dict[str, int] = {}
        """The rows that were recorded from this very table, and so need no search."""

    def id_at(self, position: int) -> str | None:
        return self._ids.get(position)

    def follow(self, state: State, used: Collection[str]) -> None:
        """Find the rows that are new in the journal. No column in `used` may have changed."""
        if len(self._sought) >= len(state.rows):
            return
        new = {row: state.rows[row] for row in filterfalse(self._sought.__contains__, state.rows)}
        self._place({row: self._recorded[row] for row in new if row in self._recorded})
        if left := {row: mark for row, mark in new.items() if row not in self.positions}:
            answered = {row: mark for row, mark in left.items() if row in state.answered}
            only_shown = {row: mark for row, mark in left.items() if row not in answered}
            for rows in (answered, only_shown):  # in this order, so that no answer loses its place
                self._place(self.finder.locate(rows, self._ids.keys(), used))
            self._share({row: mark for row, mark in answered.items() if row not in self.positions}, state, used)
        self._sought.update(new)

    def record(self, positions: Iterable[int], state: State) -> tuple[dict[int, str], list[Line]]:
        """The journal's ids of these rows, and the lines for those that it lacks."""
        ids = {}
        lines: list[Line] = []
        layout = self.layout
        taken = ChainMap({}, state.rows)
        for position in positions:
            if (id := self._ids.get(position)) is None:
                mark = self.finder.fingerprint(position)
                id = unused(row_id(mark, self.finder.key), taken)
                cells = list(mark.cells.values())
                pictures = dict(mark.pictures)
                lines.append(
                    Row(id=id, columns=layout.id, position=position, index=mark.index, cells=cells, pictures=pictures)
                )
                self._recorded[id] = position
                taken[id] = mark
            ids[position] = id
        return ids, lines

    def content_id(self, position: int) -> str:
        """The id that a row gets when it is recorded, unless an identical one has it."""
        return row_id(self.finder.fingerprint(position, with_pictures=False), self.finder.key)

    def find(self, id: str, guess: int | None) -> int | None:
        """A row whose cells the journal may not have. It is sought first where it was."""
        if guess is not None and 0 <= guess < len(self.finder.table) and self.content_id(guess) == id:
            return guess
        return self.positions[id] if id in self.positions else self._by_content.get(id)

    @cached_property
    def layout(self) -> Columns:
        layout, key = self.finder.layout, self.finder.key
        names = list(layout.columns)
        storage = list(layout.columns.values())
        id = content_id("t", [names, storage, key, layout.rows])
        return Columns(id=id, names=names, storage=storage, key=key, rows=layout.rows)

    @cached_property
    def _by_content(self) -> dict[str, int]:
        return {self.content_id(position): position for position in reversed(range(len(self.finder.table)))}

    def _share(self, lost: dict[str, Fingerprint], state: State, used: Collection[str]) -> None:
        """Merged journals may have recorded one row twice, from tables with other columns or types."""
        for row, position in (self.finder.locate(lost, (), used) if lost else {}).items():
            holder = self._ids.get(position)
            if holder and state.rows[holder].layout.columns != lost[row].layout.columns:
                self.positions = self.positions | {row: position}

    def _place(self, found: dict[str, int]) -> None:
        if found:
            self.positions = self.positions | found
            self._ids |= {position: row for row, position in found.items()}
