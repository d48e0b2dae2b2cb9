"""A row put to the user."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import pandas as pd

from ..engine.caching import cached_property
from ..table.identity import Finder
from ..table.questions import REST_WORDING
from ..table.table import Table
from ..tasks.match.snapshot import Snapshot


@dataclass(frozen=True, repr=False)
class Query:
    """A row to answer. `Session.ask` and `Session.row` make these."""

    _at: int
    reason: str = field(compare=False)
    """Why this row, such as "opening", "informative" or "second look". docs/api.md lists them."""
    _table: Table
    _snapshot: Snapshot | None = field(compare=False)

    @property
    def position(self) -> int:
        return self._at

    @property
    def index(self) -> Hashable:
        label: Hashable = self._table.frame.index[self._at : self._at + 1].tolist()[0]
        return label

    @cached_property
    def row(self) -> pd.Series:
        # Read column by column: iloc would round large integers in a frame that also has floats.
        cells = [series.array[self._at] for series in self._table.series.values()]
        return pd.Series(cells, index=self._table.frame.columns, name=self.index, dtype=object)

    @cached_property
    def guesses(self) -> dict[Hashable, float]:
        """The model's probability of yes for each question, or of each class. Empty where the row is asked blind."""
        guesses = {} if self._snapshot is None or self.reason == "overlap" else self._snapshot.guesses(self._at)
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
        position = table.position(row)
    elif row._table.frame is table.frame:
        position = row._at
    else:  # a query from an earlier session on the same table, as after re-running a cell
        position = Finder(table).locate({0: Finder(row._table).fingerprint(row.position)}).get(0, -1)
        if position < 0:
            raise ValueError(f"{row!r} comes from another session, and its row is not in this table.")
    return position
