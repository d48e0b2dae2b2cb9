"""Two tables, or one, made ready to be searched and compared."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...table import consent
from ...table.embedding.embedder import text_digest
from ...table.embedding.scaling import unit
from ...table.encoders.encoder import Encoder
from ...table.names import unknown
from ...table.reading import Reading
from ...table.table import Table
from .comparing import Comparer, Measures, Quantities, Whole, Words
from .lining_up import OVERALL, Comparison
from .records import Records
from .search import Advance, Reach, best_partners, nearest_in_meaning, partners

WIDEST = 2  # the last search that is made for all records
WIDER = 3  # times as many partners in each search as in the one before
SHARES = (0.3, 0.15, 0.0, 0.0)
LOOKS = 4_000, 40_000_000  # for a record at least, and for all of a smaller table's together
PAIRS = {False: (30_000, 3, 20), True: (130_000, 6, 100)}
"""For two tables and for one: the pairs that a table's records may bring in all, and a record's fewest and most."""
MAX_PAIRS = 400_000  # that a table's records may bring for each level of a wider search
SCOUTS = 300  # records for which the next wider search is made, as a sample of what this one misses
SKETCHED = 20_000  # records by which a column is known again, for consent


class Found(NamedTuple):
    """Records go by their number among those of both tables, and `left` is the lower."""

    left: Ints
    right: Ints

    @classmethod
    def of(cls, codes: Ints) -> "Found":
        return cls(*np.divmod(codes, 2**32))

    @property
    def codes(self) -> Ints:
        return np.minimum(*self).astype(np.int64) * 2**32 + np.maximum(*self)


class Compared:
    def __init__(
        self, left: Records, right: Records, comparisons: Sequence[Comparison], readers: Mapping[str, Encoder]
    ) -> None:
        """`readers` has, by the name of a comparison, the encoder whose pretrained model gives its texts' meaning."""
        self.left, self.right, self.is_one_table = left, right, left is right
        self.comparisons, self.readers = comparisons, readers
        self.first_right = 0 if self.is_one_table else len(left)
        self.count = self.first_right + len(right)
        comparers = {it.name: self._comparer(it) for it in comparisons}
        words = [comparer.words for comparer in comparers.values() if comparer.words]
        self._whole = Whole(words or [Words(it.texts, "code") for it in comparers.values()])
        lined_up = {it.name: comparers[it.name] for it in comparisons if it.left and it.right}
        self._comparers: dict[str, Comparer] = {**lined_up, OVERALL: self._whole}

    def candidates(self, level: int, advance: Advance) -> Ints:
        """The codes of the pairs that a search of this width finds, from each side."""
        sides = [(self._lefts, self._rights), (self._rights, self._lefts)][: 2 - self.is_one_table]
        return np.unique(np.concatenate([self._search(*side, len(side[0]), level, advance) for side in sides]))

    def scouted(self, level: int) -> tuple[Ints, float]:
        """Those that the next search finds for a random few records, and how many pairs each stands for."""
        seekers, others = sorted([self._lefts, self._rights], key=len)
        codes = self._search(
            seekers[:SCOUTS], others, len(seekers), level + 1, lambda count: None
        )  # they are in the order of a hash
        return codes, max(len(seekers) / SCOUTS / (1 + self.is_one_table), 1)

    def measures(self, found: Found, advance: Advance) -> dict[str, Measures]:
        measures = {}
        for name, comparer in self._comparers.items():
            measures[name] = comparer(*found)
            advance(self.count / len(self._comparers))
        return measures

    def sides(self, comparison: Comparison) -> list[tuple[Records, tuple[str, ...]]]:
        return [(self.left, comparison.left), (self.right, comparison.right)][: 2 - self.is_one_table]

    def shown(self, comparison: Comparison, record: int, is_left: bool) -> str:
        if is_left:
            return self.left.shown(comparison.left, record)
        return self.right.shown(comparison.right, record - self.first_right)

    @property
    def _lefts(self) -> Ints:
        return np.arange(len(self.left))

    @property
    def _rights(self) -> Ints:
        return np.arange(self.first_right, self.count)

    def _search(self, seekers: Ints, others: Ints, among: int, level: int, advance: Advance) -> Ints:
        """`among` is the number of records that the seekers stand for."""
        pairs, fewest, most = PAIRS[self.is_one_table]
        first, looks = int(np.clip(pairs / among, fewest, most)), max(LOOKS[0], LOOKS[1] // among)
        count = max(min(first * WIDER**level, MAX_PAIRS * level // among), first)
        directions, fields = self._whole.directions, [it.words for it in self._comparers.values() if it.words]
        found = [partners(directions, seekers, others, Reach(count, looks * (1 + level), SHARES[level]), advance)]
        if level and fields:  # by each field alone, for the records that are alike in nothing else
            alone = Reach(level, looks * level // 8, 0)
            left, right = np.hstack([partners(it.directions, seekers, others, alone, lambda _: None) for it in fields])
            new = Found.of(np.setdiff1d(left * 2**32 + right, found[0][0] * 2**32 + found[0][1]))
            found.append(best_partners(*new, directions, Reach(max(count // WIDER, 1), 0, 0)))
        embedded = [it.meanings for it in fields if it.meanings is not None]
        found += [nearest_in_meaning(vectors, seekers, others, fewest * (1 + level)) for vectors in embedded]
        return np.unique(np.concatenate([Found(*pair).codes for pair in found]))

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


def readers_for(
    left: Records, comparisons: Sequence[Comparison], embed: Any, granted: Collection[str]
) -> tuple[dict[str, Encoder], list[consent.Wish]]:
    """By comparison, an encoder with the model that `embed=` gives it and that someone here has agreed to."""
    lined_up = [it for it in comparisons if it.left and it.right]
    if isinstance(embed, Mapping):
        for name in embed.keys() - {name for it in lined_up for name in (*it.left, *it.right)}:
            raise ValueError(unknown("compared column", name, [name for it in lined_up for name in it.left]))
        models = {it.name: embed[name] for it in lined_up for name in (*it.left, *it.right) if embed.get(name)}
    else:
        models = {it.name: embed for it in lined_up if embed and it.kind in ("prose", "name")}
    if not models:
        return {}, []
    texts = {it.name: left.written(it.left)[:SKETCHED].array for it in lined_up if it.name in models}
    table, reading = Table(pd.DataFrame(texts), copy=False), Reading(dict.fromkeys(models, "text"), models)
    consent.grant(table, reading, granted)
    reading, withheld = consent.allowed(table, reading)
    readers = filter(None, map(table.reread(reading).recognised, table.fields))
    return {it.name: it.with_embedder(it.embedder.pinned()) for it in readers if it.embedder}, withheld


def meanings(reader: Encoder, sides: Sequence[tuple[Records, Sequence[str]]]) -> Floats:
    """A direction for each record, from the middle of them all. A missing text has none."""
    assert reader.embedder is not None
    codes, texts = pd.factorize(pd.concat([records.written(names) for records, names in sides]).replace("", None))
    vectors = reader.embedder(list(map(text_digest, texts)), texts.__getitem__, reader.name)
    if not vectors.size:
        return np.zeros((len(codes), 1), np.float32)
    return np.vstack([unit(vectors - vectors.mean(axis=0)), np.zeros(vectors.shape[1], vectors.dtype)])[codes]
