"""Tables that are in memory, as one batch."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..encoders.encoder import Encoder
from ..frames import as_frame, fields
from .source import Batch, Needs, Source


class FrameSource(Source):
    """Also a small file that was read whole, whose export then needs nothing more of it."""

    def __init__(self, table: Any, path: Path | None = None, aside: Collection[str] = ()) -> None:
        self.frame = as_frame(table)
        self.path = path
        self.aside = aside
        self.columns = [field.name for field in fields(self.frame)]

    @property
    def rows(self) -> int:
        return len(self.frame)

    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame:
        if self._complete is None:
            self.frame = self._complete = self.frame.copy() if copy else self.frame
        return self.frame

    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        yield Batch(self._original(), self.frame, np.arange(self.rows))

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        return self.frame.take(kept)

    def _original(self) -> Any:
        return self.frame


class ArrowSource(FrameSource):
    """Polars or Arrow. An export takes the original, because pandas cannot hold all of their types and values."""

    def __init__(self, table: Any, arrow: Any) -> None:
        super().__init__(table)
        self._arrow = arrow

    def _original(self) -> Any:
        return self._arrow
