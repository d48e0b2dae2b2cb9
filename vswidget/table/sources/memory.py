"""Tables that are in memory, as one batch."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..frames import Field, as_frame, fields
from .source import Batch, Source


class FrameSource(Source):
    def __init__(self, table: Any) -> None:
        self._frame = as_frame(table)
        self.columns, self.rows = [field.name for field in fields(self._frame)], len(self._frame)

    def load(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True) -> pd.DataFrame:
        self._frame = self._complete = self._frame.copy() if copy else self._frame
        return self._frame

    def batches(self, fields: Sequence[Field]) -> Iterator[Batch]:
        yield Batch(self._frame, self._frame, np.arange(self.rows))

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        return self._frame.take(kept)


class ArrowSource(FrameSource):
    """Polars or Arrow. An export takes the original, because pandas cannot hold all of their types and values."""

    def __init__(self, table: Any, arrow: Any) -> None:
        super().__init__(table)
        self._arrow = arrow

    def batches(self, fields: Sequence[Field]) -> Iterator[Batch]:
        yield Batch(self._arrow, self._frame, np.arange(self.rows))
