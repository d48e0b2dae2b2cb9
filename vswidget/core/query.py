"""A row put to the user."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import pandas as pd

from ..engine.caching import cached_property
from ..table.identity import Finder
from ..table.questions import REST_WORDING
from ..table.table import Table
from .task import Snapshot

BLIND = ("audit", "check", "sample", "overlap")
"""Why a row may be asked that tests the model or a person, which a guess on screen would flatter."""


@dataclass(frozen=True, repr=False)
class Query:
    """A row to answer. `Session.ask` and `Session.row` make these."""

    position: int
    """Counted from the top of the table."""
    reason: str = field(compare=False)
    """Why the row is asked, such as "opening", "hunt", "informative", "check", "second look", "review" or "audit".

    Later releases may add words.
    """
    _table: Table
    _snapshot: Snapshot | None = field(compare=False)

    @property
    def index(self) -> Hashable:
        """Its index label."""
        return self._table.label(self.position)

    @cached_property
    def row(self) -> pd.Series:
        """Its cells."""
        # Read column by column: iloc would round large integers in a frame that also has floats.
        cells = [series.array[self.position] for series in self._table.series.values()]
        return pd.Series(cells, index=self._table.frame.columns, name=self.index, dtype=object)

    @cached_property
    def guesses(self) -> dict[Hashable, float]:
        """The model's probability of yes for each question, or of each class. Empty in an audit or an overlap."""
        guesses = {} if self._snapshot is None or self.reason == "overlap" else self._snapshot.guesses(self.position)
        return {name: chance for name, chance in guesses.items() if name != REST_WORDING}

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
    if row._table.frame is table.frame:
        return row.position
    # It comes from an earlier session on the same table, as after re-running a cell.
    found = Finder(table, table.own_key).locate({0: Finder(row._table).fingerprint(row.position)})
    if not found:
        raise ValueError(f"{row!r} comes from another session, and its row is not in this table.")
    return found[0]
