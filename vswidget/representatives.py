"""DA² on its own, with no session."""

from typing import Any

import numpy as np
import pandas as pd

from .engine.da2 import represent, spread_out
from .table import capacity
from .table.names import whole_number
from .table.progress import progress
from .table.sources import DEFAULT_SAMPLE, open_source


def da2(table: Any, k: int, *, columns: Any = None) -> Any:
    """`k` distinct, representative rows, chosen without labels: the most central first, then ever farther apart.

    The result is the same kind of table as `table`; for Parquet or Dask it is a pandas DataFrame. `columns` are
    those that count, by default all but names, ids and constants. Past 2,500 rows both steps run on a uniform
    sample of that size, and each centre then takes the nearest row of the whole table.
    """
    capacity.check(whole_number("k", k, 0), capacity.MAX_REPRESENTATIVES, "representative rows", "Ask for fewer.")
    source = open_source(table)
    loaded = source.table(None, [], DEFAULT_SAMPLE, copy=False)
    if k > len(loaded):
        raise ValueError(f"k is {k:,}, but the table has only {len(loaded):,} rows.")
    points = loaded.points(loaded.questions(columns, "all"))
    chosen = np.zeros(0, int)
    if k:
        with progress("DA²", total=100, unit="%") as bar:
            chosen = spread_out(represent(points, k, tick=lambda done: bar.update(round(100 * done) - bar.n)))
    if source.streamed or isinstance(table, pd.DataFrame):
        return loaded.frame.iloc[chosen].copy()
    return table.take(chosen) if hasattr(table, "schema") and hasattr(table, "take") else table[chosen]
