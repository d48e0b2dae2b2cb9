"""The search for candidates. Its level starts at 0, and rises when a match is found beyond them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....engine.arrays import Ints
from ....table.progress import progress
from .compared import ComparedTables, RecordPairs
from .partners import Reach, best_partners, nearest_in_meaning, partners
from .table import Candidates


class Allowance(NamedTuple):
    """At level 0: the pairs that a table's records may bring in all, and one record's fewest and most."""

    pairs: int
    fewest: int
    most: int


LINKING = Allowance(30_000, 3, 20)
DEDUPLICATING = Allowance(130_000, 6, 100)
WIDEST = 2  # the last level that is searched for all records
WIDER = 3  # times as many partners at each level as at the one before
MAX_PAIRS = 400_000  # that a table's records may bring for each level above 0
SHARES = (0.3, 0.15, 0.0, 0.0)  # `Reach.share`, by level
LEAST_LOOKS, LOOKS_IN_ALL = 4_000, 40_000_000  # for one record, and for all of a smaller table's together
SCOUTS = 300  # records for which the next level is searched, as a sample of what this one misses


def search(compared: ComparedTables, level: int, scouting: bool = True) -> Candidates:
    sides = [(compared.lefts, compared.rights)]
    if not compared.is_one_table:
        sides.append((compared.rights, compared.lefts))
    passes = 1 + len(compared.searchable) if level else 1
    with progress("Finding pairs", total=passes * compared.count) as bar:
        found = [_codes(compared, seekers, others, len(seekers), level, bar.update) for seekers, others in sides]
    codes = np.unique(np.concatenate(found))
    scouted, weight = _scouted(compared, level + 1) if scouting else (codes[:0], 1.0)
    records = RecordPairs.of(np.append(codes, np.setdiff1d(scouted, codes)))
    is_beyond = np.arange(len(records.left)) >= len(codes)
    beyond = is_beyond * np.int8(level + 1)
    stands_for = np.where(is_beyond, weight, 1)
    return Candidates(compared, records, compared.measures(records), beyond, stands_for, level)


def _scouted(compared: ComparedTables, level: int) -> tuple[Ints, float]:
    """The pairs that this level finds for a random few records, and how many pairs each stands for."""
    seekers, others = sorted([compared.lefts, compared.rights], key=len)
    scouts = seekers[:SCOUTS]  # records are in the order of a hash
    codes = _codes(compared, scouts, others, len(seekers), level, lambda done: None)
    return codes, max(len(seekers) / SCOUTS / (2 if compared.is_one_table else 1), 1)


def _codes(
    compared: ComparedTables, seekers: Ints, others: Ints, among: int, level: int, advance: Callable[[int], object]
) -> Ints:
    """Of the seekers' likeliest pairs. `among` is the number of records that the seekers stand for."""
    allowance = DEDUPLICATING if compared.is_one_table else LINKING
    at_first = int(np.clip(allowance.pairs / among, allowance.fewest, allowance.most))
    count = max(min(at_first * WIDER**level, MAX_PAIRS * level // among), at_first)
    looks = max(LEAST_LOOKS, LOOKS_IN_ALL // among)
    whole, fields = compared.whole.directions, compared.searchable

    left, right = partners(whole, seekers, others, Reach(count, looks * (1 + level), SHARES[level]), advance)
    found = [(left, right)]
    if level and fields:  # by each field alone, for the records that are alike in nothing else
        alone = Reach(level, looks * level // 8, 0)
        by_field = np.hstack([partners(field.directions, seekers, others, alone, advance) for field in fields])
        new = RecordPairs.of(np.setdiff1d(by_field[0] * 2**32 + by_field[1], left * 2**32 + right))
        found.append(best_partners(*new, whole, Reach(max(count // WIDER, 1), 0, 0)))
    for field in fields:
        if field.meanings is not None:
            found.append(nearest_in_meaning(field.meanings, seekers, others, allowance.fewest * (1 + level)))
    return np.unique(np.concatenate([RecordPairs(*pairs).codes for pairs in found]))
