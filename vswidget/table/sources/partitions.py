"""A Dask DataFrame, a partition at a time."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints
from ..frames import Field
from .parallel import WORKERS, in_order
from .source import Batch, Score, Source, needed_labels, nested_sample, positions_in

CHANGED = (
    "The Dask DataFrame has changed since the session opened. Open it again. "
    "If each computation gives other cells, call persist() on it first."
)


def is_dask(table: Any) -> bool:
    return "dask.dataframe" in sys.modules and isinstance(table, sys.modules["dask.dataframe"].DataFrame)


class DaskSource(Source):
    """The sample keeps the DataFrame's own index.

    After a shuffle or a merge each computation gives the rows in another order, so a sampled row is found again by a
    hash of all its cells. Partitions are always computed whole: Dask regroups them when columns are selected.
    """

    streamed = True

    def __init__(self, table: Any) -> None:
        self._dask, self._partitions = sys.modules["dask"], table.to_delayed()
        self._labels = list(table.columns)
        self._lengths = self._dask.compute(*map(self._dask.delayed(len), self._partitions))
        self._starts = np.cumsum([0, *self._lengths[:-1]])
        self.columns, self.rows = [str(label) for label in self._labels], sum(self._lengths)
        self._sampled: Ints = np.zeros(0, int)
        self._hashes = np.zeros(0, np.uint64)

    def load(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True) -> pd.DataFrame:
        labels, self._sampled = needed_labels(self._labels, questions, also), nested_sample(self.rows, size)
        tasks = [
            self._dask.delayed(_sample)(
                partition, np.flatnonzero(positions_in(self._sampled, start, rows) >= 0), labels
            )
            for partition, start, rows in zip(self._partitions, self._starts, self._lengths, strict=True)
        ]
        parts, hashes = zip(*self._dask.compute(*tasks), strict=True)
        self._hashes = np.concatenate(hashes)
        frame: pd.DataFrame = pd.concat(parts)
        self._complete = frame if labels == self._labels else None
        return frame

    def batches(self, fields: Sequence[Field]) -> Iterator[Batch]:
        return (batch for batch, _ in self._computed(None, WORKERS))

    def scored(self, fields: Sequence[Field], score: Score, workers: int) -> Iterator[tuple[Batch, Any]]:
        """Dask scores each partition where it computes it."""
        return self._computed(score if len(self._sampled) < self.rows else None, workers)

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        return batch.frame.take(kept)

    def _computed(self, score: Score | None, workers: int) -> Iterator[tuple[Batch, Any]]:
        lazy, unclaimed = self._dask.delayed(score, pure=False), np.ones(len(self._hashes), bool)
        results = in_order(lambda part: self._dask.compute(part, score and lazy(part)), self._partitions, workers)
        for (_, (frame, scores)), start, rows in zip(results, self._starts, self._lengths, strict=True):
            loaded = self._located(frame, start, unclaimed)
            if len(frame) != rows or (len(self._sampled) == self.rows and (loaded < 0).any()):
                raise ValueError(CHANGED)
            unclaimed[loaded[loaded >= 0]] = False
            # Every batch must have the same columns, also one whose index happens to count its rows.
            whole = frame.rename_axis(frame.index.name or "index") if frame.index.nlevels == 1 else frame
            yield Batch(whole, frame, loaded), scores
        if unclaimed.any():
            raise ValueError(CHANGED)

    def _located(self, frame: pd.DataFrame, start: int, unclaimed: Bools) -> Ints:
        positions = positions_in(self._sampled, start, len(frame))
        here = np.flatnonzero(positions >= 0)
        expected = positions[here]
        if (
            len(here)
            and unclaimed[expected].all()
            and np.array_equal(_hashes(frame.take(here)), self._hashes[expected])
        ):
            return positions
        hashes = _hashes(frame)
        wanted = np.flatnonzero(unclaimed & pd.Series(self._hashes).isin(hashes).to_numpy())
        return np.append(wanted, -1)[_numbered(self._hashes[wanted]).get_indexer(_numbered(hashes))]


def _sample(partition: pd.DataFrame, rows: Ints, labels: list[Hashable]) -> tuple[pd.DataFrame, np.ndarray]:
    sample = partition.take(rows)
    return sample[labels], _hashes(sample)


def _hashes(frame: pd.DataFrame) -> np.ndarray:
    """Without the index, which a merge numbers afresh. pandas cannot hash a list, so objects go by their text."""
    hashes: np.ndarray = np.zeros(len(frame), np.uint64)
    for _, cells in frame.items():
        plain = cells.dtype.kind in "biufmM" or isinstance(cells.dtype, pd.StringDtype | pd.CategoricalDtype)
        hashable = cells if plain else cells.astype(object).map(str)
        hashes = hashes * np.uint64(1_000_003) ^ pd.util.hash_pandas_object(hashable, index=False).to_numpy()
    return hashes


def _numbered(hashes: np.ndarray) -> pd.MultiIndex:
    """Each hash with the number of equal ones before it, so that identical rows pair off."""
    return pd.MultiIndex.from_arrays([hashes, pd.Series(hashes).groupby(hashes).cumcount()])
