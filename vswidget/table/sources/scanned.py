"""Sources that are read a part at a time, of which a session holds a sample.

A file or a database can change between two passes, so a sampled row is found again by its id: a hash of its cells.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints
from ..cells import literal
from ..encoders.encoder import Encoder
from ..frames import arrow_frame, extra
from ..identity import SOURCE_INDEX, Finder, Fingerprint
from ..progress import progress
from ..table import Table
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
        version, labels = self._version(), self._needed(needs)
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
        wanted, parts, numbers = nested_sample(self.rows, needs.size), [], []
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
        for part, numbers in self._named_candidates(labels, named) if named else ():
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


class Sample(NamedTuple):
    """What it takes to know the sampled rows again."""

    labels: list[Hashable]
    numbers: Ints
    ids: np.ndarray
    version: Any


class Search:
    """One pass over a source, in which each sampled row is found at most once."""

    def __init__(self, sample: Sample, version: Any, has_every_column: bool, ids: Callable[..., np.ndarray]) -> None:
        self.sample, self._ids_of = sample, ids
        self._unchanged = version == sample.version
        self._groups, distinct = pd.factorize(sample.ids)
        self._distinct = pd.Index(distinct)
        self._free: Bools = np.ones(len(sample.ids), bool)
        if not self._unchanged and not has_every_column:  # rows that look alike may differ elsewhere
            self._free = np.bincount(self._groups)[self._groups] == 1

    def locate(self, part: Any, numbers: Ints) -> Ints:
        """Each row's position in the sample, or -1.

        Where a row was is only a first guess, which keeps identical rows apart. In a source that seems unchanged,
        it also saves hashing the rows that were not sampled.
        """
        positions = positions_in(self.sample.numbers, numbers)
        rows = np.flatnonzero(positions >= 0)
        expected = positions[rows]
        testable = len(rows) > 0 or self.sample.version is not None
        settled = self._unchanged and testable and self._free[expected].all()
        if not (settled and np.array_equal(self._ids(part.take(rows), numbers[rows]), self.sample.ids[expected])):
            positions = self._by_id(self._ids(part, numbers), positions)
        self._free[positions[positions >= 0]] = False
        return positions

    def _ids(self, part: Any, numbers: Ints) -> np.ndarray:
        return self._ids_of(part, self.sample.labels, numbers)

    def _by_id(self, ids: np.ndarray, guesses: Ints) -> Ints:
        right = guesses >= 0
        right[right] = self._free[guesses[right]] & (self.sample.ids[guesses[right]] == ids[right])
        self._free[guesses[right]] = False
        positions = np.where(right, guesses, -1)
        groups = self._distinct.get_indexer(pd.Index(ids))
        rows = np.flatnonzero((groups >= 0) & ~right)
        present = np.zeros(len(self._distinct), bool)
        present[groups[rows]] = True
        free = np.flatnonzero(self._free & present[self._groups])
        positions[rows] = np.append(free, -1)[_counted(self._groups[free]).get_indexer(_counted(groups[rows]))]
        return positions


def row_ids(frame: pd.DataFrame) -> np.ndarray:
    """The same whatever rows are beside a row, though those decide its dtypes. A named index counts as columns."""
    columns = [cells for _, cells in frame.items()]
    for level, name in enumerate(frame.index.names):
        if name not in (None, SOURCE_INDEX):
            columns.append(pd.Series(frame.index.get_level_values(level)))
    ids: np.ndarray = np.zeros(len(frame), np.uint64)
    for cells in columns:
        ids = ids * np.uint64(1_000_003) ^ np.where(cells.isna().to_numpy(), np.uint64(0), _hashes(cells))
    return ids


def _hashes(cells: pd.Series) -> np.ndarray:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return np.append(_hashes(pd.Series(cells.cat.categories)), np.uint64(0))[cells.cat.codes]
    if getattr(cells.dtype, "storage", None) == "pyarrow" and pd.api.types.is_string_dtype(cells):
        codes, distinct = cells.factorize()  # so that few of them become Python's strings
        return np.append(_hashes(pd.Series(distinct, dtype=object)), np.uint64(0))[codes]
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy({"i": np.int64, "u": np.uint64, "f": float}[cells.dtype.kind], na_value=0)
        return ~pd.util.hash_array(values)  # or zero would have the hash of a gap
    if cells.dtype.kind in "mM":
        return pd.util.hash_pandas_object(cells, index=False).to_numpy()
    if pd.api.types.infer_dtype(cells) == "string":
        with suppress(UnicodeError):
            return pd.util.hash_array(cells.to_numpy(object, na_value=""), categorize=False)
    return pd.util.hash_array(np.array([_as_bytes(cell) for cell in cells.tolist()], object), categorize=False)


def _as_bytes(cell: Any) -> bytes:
    if isinstance(cell, np.ndarray) and cell.dtype != object:
        return sha256(cell.tobytes()).digest()
    if isinstance(cell, bytes):
        return cell
    return (cell if isinstance(cell, str) else str(literal(cell))).encode(errors="surrogatepass")


def _counted(groups: Ints) -> pd.Index:
    """Each group's number with the count of equal ones before it, so that identical rows pair off."""
    return pd.Index((groups.astype(np.int64) << 32) + pd.Series(groups).groupby(groups).cumcount().to_numpy())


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
    rng, drawn = np.random.default_rng(0), np.zeros(0, int)
    while len(drawn) < size:
        blocks = [rng.integers(rows, size=BATCH) for _ in range(size // BATCH + 1)]
        drawn = pd.unique(np.concatenate([drawn, *blocks]))
    return np.sort(drawn[:size])


def positions_in(sampled: Ints, numbers: Ints) -> Ints:
    """For consecutive row numbers, each one's position among the sampled ones, or -1."""
    positions = np.full(len(numbers), -1)
    if len(numbers):
        first, last = np.searchsorted(sampled, [numbers[0], numbers[-1] + 1])
        positions[sampled[first:last] - numbers[0]] = np.arange(first, last)
    return positions
