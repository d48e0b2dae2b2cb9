"""Telling rows apart by their content, whatever their order, index or dtypes. In doubt, a row is not found."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ...engine.caching import cached_property
from ..cells import Cell, Storage, index_label
from ..encoders.contents import Contents
from ..frames import Field
from ..pictures import is_picture
from ..table import INDEX_LEFTOVERS, Table
from .lookup import Lookup
from .picture_lookup import PictureLookup

Id = TypeVar("Id", bound=Hashable)

PROBED_ROWS = 24  # enough to see which columns changed throughout
LEAST_EVIDENCE = 3  # fewer rows that differ in a column may simply have left the table
MOSTLY = 0.8  # of another table's rows, chance finds far fewer
SOURCE_INDEX = "row"  # the row numbers of a sample, which move when the source is edited


@dataclass(frozen=True, eq=False)
class TableLayout:
    """A table as it was when some of its rows were recorded."""

    columns: Mapping[str, Storage]
    rows: int | None


@dataclass(frozen=True)
class Fingerprint:
    """A row's content. Its position and index label only choose among rows that look alike."""

    cells: Mapping[str, Cell]
    layout: TableLayout
    position: int
    index: Any
    pictures: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """By column, what a picture is known by when its cell has changed."""


class Finder:
    """Finds recorded rows in a table: by `key` if there is one, otherwise by every column that they share.

    Rows that differ in a `telling` column do not stand in for each other, even if it was not recorded.
    """

    def __init__(self, table: Table, key: Sequence[Field] = (), telling: Collection[Field] = ()) -> None:
        self.table = table
        self.key = [field.name for field in key]
        self._telling = {field.name for field in telling}
        self.recomputed: set[str] = set()
        """Columns that hold other values now, and were passed over."""
        self.renamed: dict[str, str] = {}

    @cached_property
    def layout(self) -> TableLayout:
        return TableLayout({name: lookup.storage for name, lookup in self._lookups.items()}, len(self.table))

    def fingerprint(self, position: int, with_pictures: bool = True) -> Fingerprint:
        cells = {name: lookup.at(position) for name, lookup in self._lookups.items()}
        lookups = self._pictures if with_pictures else {}
        pictures = {name: mark for name, lookup in lookups.items() if (mark := lookup.at(position))}
        return Fingerprint(cells, self.layout, position, index_label(self.table.frame.index[position]), pictures)

    def locate(
        self, wanted: Mapping[Id, Fingerprint], taken: Collection[int] = (), used: Collection[str] = ()
    ) -> dict[Id, int]:
        """A distinct position outside `taken` for each row that has one. No column in `used` may have changed."""
        found = self._match(wanted, set(taken), self.recomputed)
        if self._notice_renames(wanted, found):
            found = self._match(wanted, set(taken), self.recomputed)
        rest = {row: mark for row, mark in wanted.items() if row not in found}
        if rest and not self.key and self.table.aside:  # such columns say nothing about a row, and may have changed
            found |= self._match(rest, {*taken, *found.values()}, {*self.recomputed, *self.table.aside})
        if len(found) < len(wanted) and not self.key:
            found |= self._despite_changes(wanted, found, taken, used)
        return found

    def locate_exactly(self, wanted: Mapping[Id, Fingerprint]) -> dict[Id, int]:
        """With no allowance for columns that have changed, which a part of a table cannot show."""
        return self._match(wanted, set(), set())

    def differs(self, mark: Fingerprint, position: int, names: Collection[str]) -> bool:
        shared = [name for name in self._shared(mark) if name in names]
        return not all(len(self._holding(mark, name, np.array([position]))) for name in shared)

    @cached_property
    def _lookups(self) -> dict[str, Lookup]:
        """A named index counts as a column, since it often holds the ids."""
        index = self.table.frame.index
        columns = {field.name: series for field, series in self.table.series.items()}
        for level, name in enumerate(index.names):
            if name not in (None, SOURCE_INDEX):
                columns.setdefault(str(name), pd.Series(index.get_level_values(level)))
        return {name: Lookup(series) for name, series in columns.items()}

    @cached_property
    def _pictures(self) -> dict[str, PictureLookup]:
        """Not of a key, which a row follows whatever its picture."""
        columns = {field: series for field, series in self.table.series.items() if field.name not in self.key}
        showing = (field for field, series in columns.items() if Contents(field, series).mostly(is_picture))
        return {field.name: PictureLookup(columns[field]) for field in showing}

    def _match(
        self, wanted: Mapping[Id, Fingerprint], taken: set[int], ignored: set[str], by_label: bool = False
    ) -> dict[Id, int]:
        """First the rows that have not moved, then those that kept their index label and, unless `by_label`, any."""
        found: dict[Id, int] = {}
        for row, mark in wanted.items():
            if mark.position not in taken and self._still_there(mark):
                taken.add(found.setdefault(row, mark.position))
        options = {row: self._candidates(mark, ignored) for row, mark in wanted.items() if row not in found}
        for labeled in (True,) if by_label else (True, False):
            for row in sorted((row for row in reversed(options) if row not in found), key=lambda r: len(options[r])):
                rows = self._labeled(options[row], wanted[row].index) if labeled else options[row]
                position = next((int(other) for other in rows if other not in taken), None)
                if position is not None and (labeled or self._interchangeable(wanted[row], rows, ignored)):
                    taken.add(found.setdefault(row, position))
        return found

    def _shared(self, mark: Fingerprint) -> list[str]:
        names = [name for name in mark.cells if self.renamed.get(name, name) in self._lookups]
        return [name for name in names if name not in INDEX_LEFTOVERS] or names

    def _compared(self, mark: Fingerprint, ignored: Collection[str] = ()) -> list[str]:
        if self.key and all(name in mark.cells for name in self.key):
            return self.key
        return [name for name in self._shared(mark) if name not in ignored]

    def _holding(self, mark: Fingerprint, name: str, rows: Ints | None) -> Ints:
        own = self.renamed.get(name, name)
        found = self._lookups[own].holding(mark.cells[name], mark.layout.columns[name], rows)
        if own not in self._pictures:
            return found
        if name in mark.pictures:
            return self._pictures[own].holding(mark.pictures[name], found, rows)
        return found if len(found) else self._pictures[own].holding_as_released(mark.cells[name], rows)

    def _is_whole(self, mark: Fingerprint, names: Collection[str]) -> bool:
        """These columns are all that told the row apart."""
        return names is self.key or not mark.cells.keys() - names - set(INDEX_LEFTOVERS)

    def _still_there(self, mark: Fingerprint) -> bool:
        names = self._compared(mark)
        return (
            0 <= mark.position < len(self.table)
            and bool(names)
            and self._is_whole(mark, names)
            and index_label(self.table.frame.index[mark.position]) == mark.index
            and all(self._lookups[self.renamed.get(n, n)].at(mark.position) == mark.cells[n] for n in names)
            and all(self._pictures[n].is_at(p, mark.position) for n, p in mark.pictures.items() if n in self._pictures)
        )

    def _candidates(self, mark: Fingerprint, ignored: Collection[str]) -> Ints:
        rows = None
        for name in sorted(self._compared(mark, ignored), key=lambda name: not isinstance(mark.cells[name], float)):
            if not len(rows := self._holding(mark, name, rows)):
                break
        return np.zeros(0, int) if rows is None else rows

    def _interchangeable(self, mark: Fingerprint, rows: Ints, ignored: Collection[str]) -> bool:
        """Any of these rows will do: they are copies of one row, not look-alikes by a lost column or a lost digit."""
        names = self._compared(mark, ignored)
        if len(rows) < 2 or not self._is_whole(mark, names):
            return len(rows) < 2
        lookups = [self._lookups[self.renamed.get(name, name)] for name in {*names, *self._telling}]
        return all(lookup.at(row) == lookup.at(rows[0]) for lookup in lookups for row in rows[1:PROBED_ROWS])

    def _labeled(self, rows: Ints, label: Any) -> Ints:
        labels = self.table.frame.index[rows]
        if labels.dtype.kind in "iu":
            return rows[np.asarray(labels == label)] if isinstance(label, int) else rows[:0]
        return rows[np.array([index_label(other) == label for other in labels], bool)]

    def _despite_changes(
        self, wanted: Mapping[Id, Fingerprint], found: Mapping[Id, int], taken: Collection[int], used: Collection[str]
    ) -> dict[Id, int]:
        """The rows that are found without the columns that seem to have changed, if then most of all are."""
        rest = {row: mark for row, mark in wanted.items() if row not in found}
        if not (changed := self._changed_columns(list(rest.values()), len(wanted), used)):
            return {}
        throughout = len(rest) > len(wanted) / 2
        more = self._match(rest, {*taken, *found.values()}, self.recomputed | changed, by_label=not throughout)
        if len(found) + len(more) < MOSTLY * len(wanted):
            return {}
        if throughout:
            self.recomputed |= changed
        return more

    def _notice_renames(self, wanted: Mapping[Id, Fingerprint], found: Mapping[Id, int]) -> bool:
        """A lost column has a new name if just one new column holds its values."""
        marks = list(wanted.items())[:PROBED_ROWS]
        before = len(self.renamed)
        for old in {name for _, mark in marks for name in mark.cells} - self._lookups.keys() - self.renamed.keys():
            having = [(mark, found.get(row)) for row, mark in marks if old in mark.cells]
            fitting = [
                new
                for new, lookup in self._lookups.items()
                if not any(new in mark.cells for mark, _ in having)
                and all(
                    len(lookup.holding(m.cells[old], m.layout.columns[old], None if at is None else np.array([at])))
                    for m, at in having
                )
            ]
            if len(fitting) == 1 and old not in INDEX_LEFTOVERS:
                self.renamed[old] = fitting[0]
        return len(self.renamed) > before

    def _changed_columns(self, lost: list[Fingerprint], total: int, used: Collection[str]) -> set[str]:
        """The columns in which lost rows differ from their nearest rows, unless they may just have left the table."""
        probed = lost[:: 1 + len(lost) // PROBED_ROWS]
        differing = Counter[str]()
        for mark in probed:
            names = self._shared(mark)
            agreeing = np.zeros(len(self.table) + 1, int)
            holders = {name: self._holding(mark, name, None) for name in names}
            for name, rows in holders.items():
                agreeing[rows] += len(names) if name in used else 1
            nearest = agreeing.argmax()
            differing.update(name for name, rows in holders.items() if nearest not in rows)
        same_size = all(mark.layout.rows == len(self.table) for mark in lost)
        if not same_size and (len(lost) < LEAST_EVIDENCE or len(lost) <= total / 2):
            return set()
        return {name for name, count in differing.items() if count > len(probed) / 2 and name not in used}


def fingerprints(frame: pd.DataFrame) -> dict[int, Fingerprint]:
    """Every row of a small table, to be found in another."""
    finder = Finder(Table(frame, copy=False))
    layout = TableLayout(finder.layout.columns, None)
    marks = (finder.fingerprint(position) for position in range(len(frame)))
    return {mark.position: dataclasses.replace(mark, layout=layout) for mark in marks}
