"""Scoring a file that the model has never seen, with an eye on drift."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.predictor import Predictor
from ..table.sources.delimited import csv_batches
from ..table.sources.parallel import WORKERS, in_order
from ..table.sources.parquet import ParquetSource
from ..table.sources.source import Batch, progress_bar
from .drift import Drift
from .limited import parts_of

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def workers_for(predictor: Predictor) -> int:
    """A pretrained model or a user's function may not be safe on two threads."""
    return 1 if any(column.is_rich for column in predictor.encoders) else WORKERS


def for_matches(predictor: Predictor) -> Predictor:
    if predictor.label_name != "match":
        raise ValueError("This model sorts rows into classes, so it has no matches. Take all rows, and filter them.")
    return predictor.for_labels()


class InputFile:
    """Parquet, or text if it has a separator: the one given, or the one that its name implies."""

    def __init__(
        self, path: Path, predictor: Predictor, separator: str | None = None, encoding: str = "utf-8-sig"
    ) -> None:
        self.separator = separator or SEPARATORS.get(path.suffix.lower())
        self.drift = Drift(predictor)
        self._path, self._predictor, self._encoding = path, predictor, encoding

    def scored(self, score: Callable[[pd.DataFrame], Any], *, whole: bool) -> Iterator[tuple[Batch, Any]]:
        """Without `whole` a batch may have only the model's columns."""
        batches, rows = self._batches(whole)
        with progress_bar(rows, "Scoring") as bar:
            for batch, scores in in_order(lambda batch: score(batch.frame), batches, workers_for(self._predictor)):
                self.drift.watch(batch.frame)
                yield batch, scores
                bar.update(len(batch.frame))

    def _batches(self, whole: bool) -> tuple[Iterable[Batch], int | None]:
        if self.separator:
            inner, limits = parts_of(self._predictor)
            encoders = {column.field: column for column in [*(limit.column for limit in limits), *inner.encoders]}
            return csv_batches(self._path, list(encoders.values()), self.separator, self._encoding), None
        source = ParquetSource(self._path)
        return source.batches(self._predictor.columns, whole=whole), source.rows
