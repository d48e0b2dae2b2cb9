"""Sources that are read a part at a time, of which a session holds a sample.

A file or a database can change between two passes, so a sampled row is found again by its id: a hash of its cells.
"""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..encoders.encoder import Encoder
from ..frames import arrow_frame, extra
from ..identity import SOURCE_INDEX, Finder, Fingerprint
from ..identity.hashes import row_ids
from ..progress import progress
from ..table import Table
from .sampled_rows import Sample, Search, positions_in
from .source import BATCH, Batch, Needs, Source, labels_of, named_labels, needed_labels


class Scanned(Source):
    """A part is a pandas or Arrow table of consecutive rows."""

    streamed = True
    _labels: list[Hashable]
    """Every column."""
    _sample: "Sample | None" = None
    _counted: int | None = None

    @property
    def rows(self) -> int:
        if self._counted is None:
            self._counted = self._count()
        return self._counted

    @property
    def known_rows(self) -> int | None:
        return self._counted

    def _count(self) -> int:
        """For a source that does not know it on opening."""
        return sum(map(len, self._parts([])))

    @abstractmethod
    def _parts(self, labels: list[Hashable]) -> Iterator[Any]:
        """At least one, with at least these columns."""

    @abstractmethod
    def _cells(self, part: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        """These columns of a part, whose rows have these numbers in the source."""

    def _ids(self, part: Any, labels: list[Hashable], numbers: Ints) -> np.ndarray:
        return row_ids(self._cells(part, labels, numbers))

    def _version(self) -> Any:
        """What differs once the rows may have changed. None if that cannot be told."""
        return None

    def _needed(self, needs: Needs) -> list[Hashable]:
        return needed_labels(self._labels, needs)

    def _typed(self, cells: pd.DataFrame) -> pd.DataFrame:
        """For a session."""
        return cells

    def _as_learned(self, cells: pd.DataFrame, encoders: Sequence[Encoder]) -> pd.DataFrame:
        """For a model."""
        return cells

    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame:
        version = self._version()
        labels = self._needed(needs)
        parts, numbers = self._drawn(labels, needs)
        sample = concatenated(parts)
        frame = self._typed(self._cells(sample, labels, numbers))
        key = named_labels(labels, [needs.key])
        if len(frame) < self.rows and (further := list(self._further(frame, labels, key, needs))):
            sample = concatenated([sample, *(part for part, _ in further)])
            numbers, order = np.unique(np.concatenate([numbers, *(own for _, own in further)]), return_index=True)
            sample = sample.take(order)
            frame = self._typed(self._cells(sample, labels, numbers))
        self._sample = Sample(labels, numbers, self._ids(sample, labels, numbers), version)
        self._complete = frame if list(map(str, labels)) == self.content else None
        return frame

    def _drawn(self, labels: list[Hashable], needs: Needs) -> tuple[list[Any], Ints]:
        """A uniform sample in parts, and its rows' numbers."""
        wanted = nested_sample(self.rows, needs.size)
        parts = []
        numbers = []
        self.is_sampled = len(wanted) < self.rows
        with progress("Sampling", total=self.rows) as bar:
            for part, own in numbered(self._parts(labels)):
                kept = np.flatnonzero(positions_in(wanted, own) >= 0)
                parts.append(part if len(kept) == len(part) else part.take(kept))
                numbers.append(own[kept])
                bar.update(len(part))
        return parts, np.concatenate(numbers)

    def _further(
        self, frame: pd.DataFrame, labels: list[Hashable], key: list[Hashable], needs: Needs
    ) -> Iterator[tuple[Any, Ints]]:
        """The rows that must be in the sample and were not drawn, with their numbers."""
        named = [label for label in needs.named if label not in frame.index]
        if named:
            for part, numbers in self._named_candidates(labels, named):
                cells = self._cells(part, labels, numbers)
                rows = np.flatnonzero(cells.index.isin(named))
                frame = pd.concat([frame, self._typed(cells.take(rows))]) if len(rows) else frame
                yield part.take(rows), numbers[rows]
        if lost := _not_in(frame, key, dict(enumerate(needs.keep))):
            yield from self._fetched(labels, key, lost)

    def _named_candidates(self, labels: list[Hashable], named: list[Hashable]) -> Iterator[tuple[Any, Ints]]:
        return self._candidates(labels, [], [])

    def _fetched(
        self, labels: list[Hashable], key: list[Hashable], lost: dict[int, Fingerprint]
    ) -> Iterator[tuple[Any, Ints]]:
        """The rows that have these fingerprints, with their numbers."""
        for part, numbers in self._candidates(labels, key, list(lost.values())):
            found = _finder(self._typed(self._cells(part, labels, numbers)), key).locate_exactly(lost)
            rows = np.array(sorted(found.values()), int)
            yield part.take(rows), numbers[rows]
            if not (lost := {row: mark for row, mark in lost.items() if row not in found}):
                return

    def _candidates(
        self, labels: list[Hashable], key: list[Hashable], marks: list[Fingerprint]
    ) -> Iterator[tuple[Any, Ints]]:
        return numbered(self._parts(labels))

    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        version = self._version()
        labels = labels_of(self._labels, [encoder.field for encoder in encoders])
        yield from self._located(self._parts(self._labels if whole else labels), labels, encoders, version)
        if self._version() != version:
            raise ValueError(f"{self.path} changed while it was being read. Try again.")

    def _located(
        self, parts: Iterable[Any], labels: list[Hashable], encoders: Sequence[Encoder], version: Any
    ) -> Iterator[Batch]:
        search = self._search(version)
        for part, numbers in numbered(parts):
            loaded = search.locate(part, numbers) if search else np.full(len(part), -1)
            yield Batch(part, self._as_learned(self._cells(part, labels, numbers), encoders), loaded)

    def _search(self, version: Any) -> "Search | None":
        if (sample := self._sample) is None:
            return None
        if missing := [label for label in sample.labels if label not in self._labels]:
            raise ValueError(f"The table has lost its column {missing[0]!r} since the session opened. Open it again.")
        return Search(sample, version, self._complete is not None, self._ids)

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        labels = [label for label in self._labels if str(label) in self.content]
        return self._cells(batch.whole.take(kept), labels, kept).set_axis(batch.frame.index[kept])

    def stacked(self, parts: list[pd.DataFrame]) -> pd.DataFrame:
        return self._typed(super().stacked(parts))


def _finder(frame: pd.DataFrame, key: list[Hashable]) -> Finder:
    table = Table(frame, copy=False)
    return Finder(table, [field for field in table.fields if field.label in key])


def _not_in(frame: pd.DataFrame, key: list[Hashable], marks: dict[int, Fingerprint]) -> dict[int, Fingerprint]:
    found = _finder(frame, key).locate_exactly(marks)
    return {row: mark for row, mark in marks.items() if row not in found}


def files_version(paths: Iterable[Path]) -> list[tuple[Any, ...]]:
    return [(path, (stat := path.stat()).st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path in paths]


def numbered(parts: Iterable[Any], start: int = 0) -> Iterator[tuple[Any, Ints]]:
    for part in parts:
        yield part, np.arange(start, start + len(part))
        start += len(part)


def row_index(numbers: Ints) -> pd.Index:
    return pd.Index(numbers, name=SOURCE_INDEX)


def arrow_cells(part: Any, labels: list[Hashable], index: pd.Index) -> pd.DataFrame:
    return arrow_frame(part.select(labels)).set_axis(index) if labels else pd.DataFrame(index=index)


def concatenated(parts: list[Any]) -> Any:
    if isinstance(parts[0], pd.DataFrame):
        return pd.concat([part for part in parts if len(part)] or parts[:1])
    return extra("pyarrow", "parquet").concat_tables(parts)


def nested_sample(rows: int, size: int) -> Ints:
    """Uniform row numbers, always the same. A larger sample holds every smaller one."""
    if rows <= size:
        return np.arange(rows)
    rng = np.random.default_rng(0)
    drawn = np.zeros(0, int)
    while len(drawn) < size:
        blocks = [rng.integers(rows, size=BATCH) for _ in range(size // BATCH + 1)]
        drawn = pd.unique(np.concatenate([drawn, *blocks]))
    return np.sort(drawn[:size])
