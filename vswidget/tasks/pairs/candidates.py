"""The pairs that a session holds, as arrays and as a table."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ...table.table import PAIR_IDS, Table
from .compared import Compared, Found, meanings, readers_for
from .comparing import Measures

SEARCH = "vswidget_search"
"""For a pair that is no candidate, the level of the search that it calls for. The journal keeps it with the pair."""
RECORDS = ("left record", "right record")


@dataclass(frozen=True, eq=False)
class Candidates:
    """With them, a sample of the pairs beyond, and any others that were answered or named."""

    compared: Compared
    found: Found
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
        compared, (left, right) = self.compared, self.ends
        ids = np.concatenate([compared.left.ids, compared.right.ids][: 2 - compared.is_one_table])
        sides = [(compared.left, left), (compared.right, right - compared.first_right)]
        columns = {side: records.labels[at].array for side, (records, at) in zip(("left", "right"), sides, strict=True)}
        columns |= {name: records.summaries.take(at) for name, (records, at) in zip(RECORDS, sides, strict=True)}
        columns |= {name: next(iter(own.values())).astype(float).round(3) for name, own in self.measures.items()}
        columns |= {name: ids[records] for name, records in zip(PAIR_IDS, self.found, strict=True)}
        frame = pd.DataFrame(columns | {SEARCH: self.beyond}, self.index_of(self.found))
        return Table(frame, copy=False, aside=("left", "right", *RECORDS, SEARCH), origin=self)

    @cached_property
    def ends(self) -> Found:
        return self.oriented(self.found)

    def oriented(self, found: Found) -> Found:
        """In one table, the record that comes first is the left one."""
        if not self.compared.is_one_table:
            return found
        order = self.compared.left.order
        in_order = order[found.left] < order[found.right]
        return Found(np.where(in_order, *found), np.where(in_order, *found[::-1]))

    def index_of(self, found: Found) -> pd.MultiIndex:
        compared, (left, right) = self.compared, self.oriented(found)
        codes: Any = [left, right - compared.first_right]
        levels: Any = [records.labels.rename(None) for records in (compared.left, compared.right)]
        return pd.MultiIndex(levels, codes, verify_integrity=False)

    def position(self, label: Hashable) -> int | None:
        """Of a pair of index labels, which in one table may come in either order."""
        code = code_of(self.compared, label)
        return None if code is None else next(iter(self.positions(np.array([code]), missing=False).tolist()), None)

    def embed(self, embed: Any) -> None:
        compared = self.compared
        readers = readers_for(compared.left, compared.comparisons, embed, ["embed"])[0]
        for comparison in (it for it in compared.comparisons if it.name in readers):
            meanings(readers[comparison.name], compared.sides(comparison))

    def positions(self, codes: Ints, missing: bool = True) -> Ints:
        """-1 for a pair that is not here, or without `missing` nothing."""
        positions = self._codes.get_indexer(pd.Index(codes))
        return positions if missing else positions[positions >= 0]

    @cached_property
    def _codes(self) -> pd.Index:
        return pd.Index(self.found.codes)


def code_of(compared: Compared, label: Hashable) -> int | None:
    if not isinstance(label, tuple) or len(label) != 2:
        return None
    if label[0] not in compared.left.labels or label[1] not in compared.right.labels:
        return None
    left, right = compared.left.labels.get_loc(label[0]), compared.right.labels.get_loc(label[1])
    if (
        not isinstance(left, int | np.integer)
        or not isinstance(right, int | np.integer)
        or left == right + compared.first_right
    ):
        return None
    return int(Found(np.array([left]), np.array([right + compared.first_right])).codes[0])


def candidates_of(table: Table) -> Candidates:
    if not isinstance(table.origin, Candidates):
        raise ValueError("This job is about pairs of rows. Open it with vs.pairs(...) in the table's place.")
    return table.origin
