"""`vs.pairs`, and the source that it becomes in a session."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ....core.importing.placing import ROW_COLUMN
from ....core.settings import compared_columns
from ....engine.arrays import Ints
from ....table.encoders.encoder import Encoder
from ....table.identity import Fingerprint
from ....table.names import check_known
from ....table.sources.derived import Demand, Derived
from ....table.table import PAIR_IDS, Table
from .compared import ComparedTables, RecordPairs
from .lining_up import line_up
from .meaning import readers_for
from .records import Records
from .search import WIDEST, search
from .table import SEARCH, Candidates


def pairs(left: Any, right: Any = None, *, columns: Mapping[Any, Any] | None = None, key: Any = None) -> "Pairs":
    """The pairs of rows that may be the same thing, for a `Session` or for a saved model.

    Args:
        left: A table, in any form that `Session` takes. Alone, it is searched for duplicates.
        right: The table to link it to.
        columns: Corrects how the columns are lined up. It maps a left column to its right column, to a list of
            several that are read as one, or to None to leave it out. The journal keeps it, as the option `compare`.
        key: Columns that identify a row, or `{"left": ..., "right": ...}`. Without it, the row's content does, and
            its answers are lost if any cell is edited.
    """
    keys = key if isinstance(key, Mapping) else {"left": key, "right": key}
    check_known("side in key= called", keys, ("left", "right"))
    first = Records(left, "left", keys.get("left"))
    second = first if right is None else Records(right, "right", keys.get("right"))
    return Pairs(first, second, None if columns is None else compared_columns(columns))


class Pairs(Derived):
    """What `vs.pairs` returns. The search for candidates begins when a session or a model takes it."""

    kind = "pairs"

    def __init__(self, left: Records, right: Records, compare: Mapping[str, Any] | None) -> None:
        self.left = left
        self.right = right
        self.withheld = []
        self.options = {} if compare is None else {"compare": compare}
        sides = {"left": left} if left is right else {"left": left, "right": right}
        self.columns = [f"{side}.{name}" for side, records in sides.items() for name in records.fields]
        self._inputs: Any = None
        self._held: Candidates | None = None
        self._level = 0
        """Of the latest search that was begun. One that was interrupted is not begun again."""
        self._searched: Candidates | None = None
        """What that search has found, until `derive` takes it up."""
        line_up(left, right, compare or {}, {})  # so that a mistake is named at once

    def __repr__(self) -> str:
        sizes = f"{len(self.left):,}" + (f" × {len(self.right):,}" if self.left is not self.right else "")
        lined_up = line_up(self.left, self.right, self.options.get("compare", {}), {})
        lines = [
            f"  {' + '.join(it.left)} ↔ {' + '.join(it.right)} ({it.kind})" for it in lined_up if it.left and it.right
        ]
        return "\n".join([f"Pairs of {sizes} rows, compared by", *lines])

    def derive(self, demand: Demand) -> Table:
        if (inputs := (demand.reading, set(demand.granted), demand.compare)) != self._inputs:
            self._compare(demand)
            self._inputs = inputs
        level = max((int(str(mark.cells.get(SEARCH, 0))) for mark in demand.matched), default=0)
        named = [code for label in demand.named if (code := self._compared.code_of(label)) is not None]
        wanted = np.append(self._codes_of(demand.answered), np.array(named, np.int64))
        self._held = self._candidates(min(level, WIDEST)).including(wanted)
        self._complete = self._held.table.frame
        return self._held.table

    def indexed(self, labels: Any) -> Any:
        """Columns "left" and "right" become the index, unless the rows have their ids, which outlast a shuffle."""
        columns = set(labels) if isinstance(labels, pd.DataFrame) else set()
        if not {"left", "right"} <= columns or {*PAIR_IDS, ROW_COLUMN} & columns:
            return labels
        own = [name for name in self._complete if name in labels]
        return labels.set_index(["left", "right"]).rename_axis([None, None]).drop(columns=own, errors="ignore")

    def holds(self, path: Path) -> bool:
        return self.left.source.holds(path) or self.right.source.holds(path)

    def _candidates(self, level: int) -> Candidates:
        """Those of this level or, until its search has ended, those that it had before."""
        if self._held is None:
            self._level, self.postponed = level, None
            return search(self._compared, level)
        if level != self._level:
            self._level, self.postponed = level, None
            if level != self._held.level:
                self.do_or_postpone(partial(self._search_again, level))
        if (searched := self._searched) is not None:
            self._searched = None
            if searched.level == level and searched.compared is self._compared:
                self.postponed = None
                return searched
        return self._held

    def _search_again(self, level: int) -> None:
        self._searched = search(self._compared, level)

    def _compare(self, demand: Demand) -> None:
        comparisons = line_up(self.left, self.right, demand.compare, demand.reading.kinds or {})
        readers, self.withheld = readers_for(self.left, comparisons, demand.reading.embed, demand.granted)
        before = self._held.compared if self._held is not None else None
        if before is None or before.comparisons != comparisons or _models(before.readers) != _models(readers):
            self._compared: ComparedTables = ComparedTables(self.left, self.right, comparisons, readers)
            self._held = None

    def _codes_of(self, marks: Collection[Fingerprint]) -> Ints:
        ids = np.array([[mark.cells.get(name, -1) for name in PAIR_IDS] for mark in marks], np.int64).reshape(-1, 2)
        ends = []
        for records, own in zip((self.left, self.right), ids.T, strict=True):
            places = np.searchsorted(records.ids, own).clip(max=len(records) - 1)
            ends.append(np.where(records.ids[places] == own, places, -1))
        present = (ends[0] >= 0) & (ends[1] >= 0)
        return RecordPairs(ends[0][present], ends[1][present] + self._compared.first_right).codes


def _models(readers: Mapping[str, Encoder]) -> dict[str, Any]:
    return {name: reader.embedder for name, reader in readers.items()}
