"""A row put to the user."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..engine.factvs import take
from ..methods.snapshot import Snapshot
from ..table.identity import Finder, fingerprint
from ..table.table import Table


@dataclass(frozen=True, repr=False)
class Query:
    """A row to answer. `Session.ask` and `Session.row` make these."""

    position: int
    reason: str = field(compare=False)
    """Why this row: "opening", "hunt", "informative", "different", "likely", "second look", "chosen" or "audit"."""
    _table: Table
    _snapshot: Snapshot | None = field(compare=False)

    @property
    def index(self) -> Hashable:
        label: Hashable = self._table.frame.index[self.position : self.position + 1].tolist()[0]
        return label

    @cached_property
    def row(self) -> pd.Series:
        # Read column by column: iloc would round large integers in a frame that also has floats.
        cells = [series.array[self.position] for series in self._table.series.values()]
        return pd.Series(cells, index=self._table.frame.columns, name=self.index, dtype=object)

    @cached_property
    def guesses(self) -> dict[str, float]:
        """The model's probability of yes for each question. Empty in an audit, which is blind."""
        if self._snapshot is None:
            return {}
        chances = self._snapshot.model.chances(take(self._snapshot.rows, np.array([self.position])))
        return dict(zip(self._snapshot.questions.wordings, chances[:, 0].tolist(), strict=True))

    @property
    def second_look(self) -> bool:
        """The row has been answered before, and the answer looks like a slip."""
        return self.reason == "second look"

    def __repr__(self) -> str:
        return f"Query(index={self.index!r}, position={self.position}, reason={self.reason!r})"


def position_of(row: Query | Hashable, table: Table) -> int:
    if row is None:
        raise ValueError("There is no row to answer: ask() gives None once every row has been seen.")
    if not isinstance(row, Query):
        return table.position(row)
    if row._table is table:
        return row.position
    # A query from an earlier session on the same table, as after re-running a cell.
    found = Finder(table, []).locate({0: fingerprint(row._table, row.position)}, set())
    if not found:
        raise ValueError(f"{row!r} comes from another session, and its row is not in this table.")
    return found[0]
