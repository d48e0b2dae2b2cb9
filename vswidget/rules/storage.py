"""How a column is stored in the user's table, which pandas and SQL see but the model does not."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..table.encoders.categories import MISSING, CategoryEncoder
from ..table.encoders.encoder import Encoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.frames import Field
from ..table.table import Table


@dataclass(frozen=True)
class Storage:
    dtype: str
    kind: str
    has_namesake: bool
    spellings: dict[int, list[Any]]
    """The stored values by category code. Under the missing code are the blanks, such as "" or "N/A"."""
    replacements: tuple[tuple[str, str], ...] = ()
    """What turns a number stored as text into one that a cast can read."""

    @classmethod
    def of(cls, table: Table, column: Encoder) -> "Storage":
        series = table.series[column.field]
        stored_as = partial(cls, str(series.dtype), series.dtype.kind, Field(column.field.label, 1) in table.series)
        text = column.text if isinstance(column, QuantityEncoder) else None
        if not isinstance(column, CategoryEncoder) and not text:
            return stored_as({})
        first = ~series.duplicated().to_numpy() & series.notna().to_numpy()
        stored, codes = series[first].tolist(), table.values(column)[first]
        spellings: dict[int, list[Any]] = {}
        for value, code in zip(stored, codes, strict=True):
            if np.isnan(code) or not text:
                spellings.setdefault(int(np.nan_to_num(code, nan=MISSING)), []).append(value)
        if not text or text.kind != "number":
            return stored_as(spellings)
        used = set("".join(map(str, pd.Series(stored)[~np.isnan(codes)])))
        junk = sorted(used - set("0123456789+-eEiInf−" + text.pattern))
        swaps = [(old, new) for old, new in (("−", "-"), (",", ".")) if old in used and old not in junk]
        return stored_as(spellings, (*((mark, "") for mark in junk), *swaps))

    @property
    def blanks(self) -> list[Any]:
        return self.spellings.get(int(MISSING), [])

    def is_double(self) -> bool:
        return self.dtype.lower() in ("float64", "double[pyarrow]")
