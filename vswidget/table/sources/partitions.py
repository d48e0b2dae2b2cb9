"""A Dask DataFrame, a partition at a time."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..encoders.encoder import Encoder
from ..frames import is_from
from ..identity import Fingerprint
from ..identity.hashes import row_ids
from .sampled_rows import positions_in
from .scanned import Scanned, nested_sample, numbered
from .source import WORKERS, Batch, Needs, Score, in_order

ID = "__vswidget_id__"


def is_dask(table: Any) -> bool:
    return is_from(table, "dask.dataframe", "DataFrame")


class DaskSource(Scanned):
    """The sample keeps the DataFrame's own index.

    After a shuffle or a merge each computation gives the rows in another order, and numbers them afresh. Partitions are
    always computed whole: Dask regroups them when columns are selected.
    """

    def __init__(self, table: Any) -> None:
        self._dask = sys.modules["dask"]
        self._partitions = table.to_delayed()
        self._labels = list(table.columns)
        self.columns = [str(label) for label in self._labels]
        self._lengths = self._dask.compute(*map(self._dask.delayed(len), self._partitions))
        self._counted = sum(self._lengths)

    def _parts(self, labels: list[Hashable]) -> Iterator[pd.DataFrame]:
        return (frame for _, (frame,) in in_order(self._dask.compute, self._partitions, WORKERS))

    def _cells(self, part: pd.DataFrame, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        return part[labels]

    def _ids(self, part: pd.DataFrame, labels: list[Hashable], numbers: Ints) -> np.ndarray:
        """Of every column, as a partition is at hand whole."""
        return part[ID].to_numpy() if ID in part else row_ids(part)

    def _candidates(
        self, labels: list[Hashable], key: list[Hashable], marks: list[Fingerprint]
    ) -> Iterator[tuple[Any, Ints]]:
        return numbered(_taken(part, np.arange(len(part)), labels) for part in self._parts(labels))

    def _drawn(self, labels: list[Hashable], needs: Needs) -> tuple[list[Any], Ints]:
        """Each partition is sampled where it lies."""
        wanted = nested_sample(self.rows, needs.size)
        self.is_sampled = len(wanted) < self.rows
        tasks = [
            self._dask.delayed(_taken)(partition, np.flatnonzero(positions_in(wanted, numbers) >= 0), labels)
            for partition, (_, numbers) in zip(self._partitions, numbered(map(range, self._lengths)), strict=True)
        ]
        return list(self._dask.compute(*tasks)), wanted

    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        return (batch for batch, _ in self._computed(None, WORKERS))

    def scored(self, encoders: Sequence[Encoder], score: Score, workers: int) -> Iterator[tuple[Batch, Any]]:
        """Dask scores each partition where it computes it."""
        for batch, scores in self._computed(score if self.is_sampled else None, workers):
            yield batch, score(batch.frame) if scores is None and (batch.loaded < 0).any() else scores

    def _computed(self, score: Score | None, workers: int) -> Iterator[tuple[Batch, Any]]:
        lazy = self._dask.delayed(score, pure=False)
        search = self._search(None)
        start = 0
        results = in_order(lambda part: self._dask.compute(part, score and lazy(part)), self._partitions, workers)
        for _, (frame, scores) in results:
            numbers = np.arange(start, start := start + len(frame))
            loaded = search.locate(frame, numbers) if search else np.full(len(frame), -1)
            # Every batch must have the same columns, also one whose index happens to count its rows.
            whole = frame.rename_axis(frame.index.name or "index") if frame.index.nlevels == 1 else frame
            yield Batch(whole, frame, loaded), scores


def _taken(partition: pd.DataFrame, rows: Ints, labels: list[Hashable]) -> pd.DataFrame:
    taken = partition.take(rows)
    return taken[labels].assign(**{ID: row_ids(taken)})
