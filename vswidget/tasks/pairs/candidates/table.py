"""The pairs that a session holds, as arrays and as a table."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ....engine.arrays import Floats, Ints
from ....engine.caching import cached_property
from ....table.table import PAIR_IDS, Table
from .compared import ComparedTables, RecordPairs
from .lining_up import Comparison
from .meaning import meanings, readers_for
from .measures import Measures

SEARCH = "vswidget_search"
"""For a pair that is no candidate, the level of the search that it calls for. The journal keeps it with the pair."""
RECORDS = ("left record", "right record")


@dataclass(frozen=True, eq=False)
class Candidates:
    """With them, a sample of the pairs beyond, and any others that were answered or named."""

    compared: ComparedTables
    records: RecordPairs
    measures: dict[str, Measures]
    """By the name of a comparison."""
    beyond: Ints
    """0 for a candidate, and otherwise the level of the next search."""
    stands_for: Floats
    """How many pairs: more than 1 in the sample."""
    level: int
    """Of the search."""
    shown = RECORDS

    def __len__(self) -> int:
        return len(self.beyond)

    @cached_property
    def table(self) -> Table:
        """A row for each pair: its records' index labels and summaries, how alike they are, and their ids."""
        left, right = self.compared.left, self.compared.right
        at_left = self.as_shown.left
        at_right = self.as_shown.right - self.compared.first_right
        ids = left.ids if self.compared.is_one_table else np.concatenate([left.ids, right.ids])
        columns = {
            "left": left.labels[at_left].array,
            "right": right.labels[at_right].array,
            RECORDS[0]: left.summaries.take(at_left),
            RECORDS[1]: right.summaries.take(at_right),
            **{name: next(iter(own.values())).astype(float).round(3) for name, own in self.measures.items()},
            PAIR_IDS[0]: ids[self.records.left],
            PAIR_IDS[1]: ids[self.records.right],
            SEARCH: self.beyond,
        }
        frame = pd.DataFrame(columns, self.index_of(self.records))
        return Table(frame, copy=False, aside=("left", "right", *RECORDS, SEARCH), origin=self)

    def including(self, codes: Ints) -> "Candidates":
        """With those of these pairs that it lacks, after its own."""
        codes = np.unique(codes[self.positions(codes) < 0])
        if not len(codes):
            return self
        added = self.compared.measures(RecordPairs.of(codes))
        measures = {
            name: {measure: np.append(values, added[name][measure]) for measure, values in own.items()}
            for name, own in self.measures.items()
        }
        return replace(
            self,
            records=RecordPairs.of(np.append(self.records.codes, codes)),
            measures=measures,
            beyond=np.append(self.beyond, np.full(len(codes), self.level + 1, np.int8)),
            stands_for=np.append(self.stands_for, np.ones(len(codes))),
        )

    def values(self, comparison: Comparison, position: int) -> tuple[str, str]:
        """Of one pair's two records, as they were written."""
        return self.compared.shown(comparison, self.as_shown.left[position], self.as_shown.right[position])

    @cached_property
    def as_shown(self) -> RecordPairs:
        return self._oriented(self.records)

    def _oriented(self, found: RecordPairs) -> RecordPairs:
        """In one table, the record that comes first is the left one."""
        if not self.compared.is_one_table:
            return found
        order = self.compared.left.order
        in_order = order[found.left] < order[found.right]
        return RecordPairs(np.where(in_order, *found), np.where(in_order, *found[::-1]))

    def index_of(self, found: RecordPairs) -> pd.MultiIndex:
        compared = self.compared
        left, right = self._oriented(found)
        codes: Any = [left, right - compared.first_right]
        levels: Any = [records.labels.rename(None) for records in (compared.left, compared.right)]
        return pd.MultiIndex(levels, codes, verify_integrity=False)

    def position(self, label: Hashable) -> int | None:
        """Of a pair of index labels, which in one table may come in either order."""
        code = self.compared.code_of(label)
        position = -1 if code is None else int(self.positions(np.array([code]))[0])
        return position if position >= 0 else None

    def embed(self, embed: Any) -> None:
        compared = self.compared
        readers = readers_for(compared.left, compared.comparisons, embed, ["embed"])[0]
        for comparison in (it for it in compared.comparisons if it.name in readers):
            meanings(readers[comparison.name], compared.sides(comparison))

    def positions(self, codes: Ints) -> Ints:
        """-1 for a pair that is not here."""
        return self._codes.get_indexer(pd.Index(codes))

    @cached_property
    def _codes(self) -> pd.Index:
        return pd.Index(self.records.codes)


def candidates_of(table: Table) -> Candidates:
    if not isinstance(table.origin, Candidates):
        raise ValueError("This job is about pairs of rows. Open it with vs.pairs(...) in the table's place.")
    return table.origin
