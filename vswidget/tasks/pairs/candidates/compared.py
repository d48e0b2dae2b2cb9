"""Two tables, or one, made ready to be searched and compared."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....engine.arrays import Ints
from ....table.encoders.encoder import Encoder
from ....table.progress import progress
from .lining_up import OVERALL, Comparison
from .meaning import meanings
from .measures import Comparer, Measures, Quantities, WholeRecord, Words
from .records import Records


class RecordPairs(NamedTuple):
    """Records go by their number among those of both tables, and `left` is the lower."""

    left: Ints
    right: Ints

    @classmethod
    def of(cls, codes: Ints) -> "RecordPairs":
        return cls(*np.divmod(codes, 2**32))

    @property
    def codes(self) -> Ints:
        """One number for each pair, whichever way round it is."""
        return np.minimum(*self).astype(np.int64) * 2**32 + np.maximum(*self)


class ComparedTables:
    """In one table, `left` is `right`."""

    def __init__(
        self, left: Records, right: Records, comparisons: Sequence[Comparison], readers: Mapping[str, Encoder]
    ) -> None:
        """`readers` has, by the name of a comparison, the encoder whose pretrained model gives its texts' meaning."""
        self.left = left
        self.right = right
        self.is_one_table = left is right
        self.comparisons, self.readers = comparisons, readers
        self.first_right = 0 if self.is_one_table else len(left)
        """The number of the right table's first record."""
        self.count = self.first_right + len(right)
        comparers = {it.name: self._comparer(it) for it in comparisons}
        words = [comparer.words for comparer in comparers.values() if comparer.words]
        self.whole = WholeRecord(words or [Words(it.texts, "code") for it in comparers.values()])
        lined_up = {it.name: comparers[it.name] for it in comparisons if it.left and it.right}
        self._comparers: dict[str, Comparer] = {**lined_up, OVERALL: self.whole}

    def measures(self, pairs: RecordPairs) -> dict[str, Measures]:
        """By the name of a comparison."""
        comparers = progress("Comparing pairs", self._comparers.items(), unit="column")
        return {name: comparer(*pairs) for name, comparer in comparers}

    @property
    def searchable(self) -> list[Words]:
        """The lined-up fields that can be searched as text."""
        return [comparer.words for comparer in self._comparers.values() if comparer.words]

    def code_of(self, label: Hashable) -> int | None:
        """Of a pair of index labels. None unless they name two different records."""
        if not isinstance(label, tuple) or len(label) != 2:
            return None
        left, right = self.left.number_of(label[0]), self.right.number_of(label[1])
        if left is None or right is None or left == right + self.first_right:
            return None
        return int(RecordPairs(np.array([left]), np.array([right + self.first_right])).codes[0])

    def sides(self, comparison: Comparison) -> list[tuple[Records, tuple[str, ...]]]:
        """Each table with its columns."""
        left = self.left, comparison.left
        return [left] if self.is_one_table else [left, (self.right, comparison.right)]

    def shown(self, comparison: Comparison, left: int, right: int) -> tuple[str, str]:
        """The two records' values, as they were written."""
        return self.left.shown(comparison.left, left), self.right.shown(comparison.right, right - self.first_right)

    @property
    def lefts(self) -> Ints:
        return np.arange(len(self.left))

    @property
    def rights(self) -> Ints:
        return np.arange(self.first_right, self.count)

    def _comparer(self, comparison: Comparison) -> Comparer:
        sides = self.sides(comparison)
        if comparison.kind in ("number", "date"):
            parts = [
                records.quantities(names[0], comparison.kind)[0] if names else np.full(len(records), np.nan)
                for records, names in sides
            ]
            return Quantities(np.concatenate(parts), comparison.kind)
        texts = pd.concat([records.plain(names) for records, names in sides], ignore_index=True)
        reader = self.readers.get(comparison.name)
        return Words(texts, comparison.kind, meanings(reader, sides) if reader else None)
