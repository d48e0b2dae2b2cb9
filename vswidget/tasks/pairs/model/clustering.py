"""Groups of records that are one thing.

Two groups are joined while the mean probability of all the pairs between them is above the threshold, the best first.
So one strong link does not chain two groups that are otherwise unlike. A yes always joins, and a no always parts.
"""

import heapq

import numpy as np

from ....engine.arrays import Floats, Ints
from ..candidates.compared import RecordPairs
from ..candidates.table import Candidates

FAINT = 0.02  # a pair with less counts as one that is no candidate
LEAST_CROWD = 6  # a record that has this many likely partners may have had more than the search keeps


def clusters_of(pairs: Candidates, chances: Floats, threshold: float, same: Ints, different: Ints) -> Ints:
    """For each record, the number of a record in its group. `same` and `different` are positions of pairs.

    A yes that would join two records which a no keeps apart is passed over.
    """
    groups = _Groups(pairs, chances, np.flatnonzero(chances > min(FAINT, threshold)))
    for left, right in zip(*(ends[different].tolist() for ends in pairs.records), strict=True):
        groups.apart.setdefault(left, set()).add(right)
        groups.apart.setdefault(right, set()).add(left)
    for left, right in zip(*(ends[same].tolist() for ends in pairs.records), strict=True):
        groups.join(groups.root(left), groups.root(right))
    queue = [
        (-mean, a, b)
        for a, own in groups.links.items()
        for b in own
        if a < b and (mean := groups.mean(a, b)) > threshold
    ]
    heapq.heapify(queue)
    while queue:
        worth, a, b = heapq.heappop(queue)
        if b in groups.links.get(a, ()) and groups.mean(a, b) == -worth and (kept := groups.join(a, b)) is not None:
            for other in groups.links[kept]:
                if (mean := groups.mean(kept, other)) > threshold:
                    heapq.heappush(queue, (-mean, kept, other))
    return np.array([groups.root(record) for record in range(pairs.compared.count)])


def pairs_within(groups: Ints) -> RecordPairs:
    order = np.argsort(groups, kind="stable")
    later = np.searchsorted(groups[order], groups[order], "right") - np.arange(len(groups)) - 1
    firsts = np.repeat(np.arange(len(groups)), later)
    seconds = firsts + 1 + np.arange(len(firsts)) - np.repeat(np.cumsum(later) - later, later)
    return RecordPairs(order[firsts], order[seconds])


class _Groups:
    def __init__(self, pairs: Candidates, chances: Floats, likely: Ints) -> None:
        compared = pairs.compared
        self.parents = list(range(compared.count))
        self.is_one_table = compared.is_one_table
        self.sizes = [(1, 0) if record < len(compared.left) else (0, 1) for record in self.parents]
        self.apart: dict[int, set[int]] = {}
        self.links: dict[int, dict[int, tuple[float, int]]] = {}
        """Between two groups, the sum of the likely pairs' chances and their number."""
        for left, right, chance in zip(*(part[likely].tolist() for part in (*pairs.records, chances)), strict=True):
            self.links.setdefault(left, {})[right] = self.links.setdefault(right, {})[left] = chance, 1
        ends = np.concatenate(pairs.records)
        own = np.tile(pairs.beyond == 0, 2)
        held, strong = (np.bincount(ends, part, compared.count) for part in (own, np.tile(chances > 0.5, 2)))
        self.views = np.where((strong >= LEAST_CROWD) & (strong > 0.9 * held), 1, compared.count).tolist()
        """Of the pairs that a group has with another, how many the search was sure to keep.

        That is few if its records' lists of candidates are full of matches, and pairs left out then say nothing.
        """

    def root(self, record: int) -> int:
        while self.parents[record] != record:
            self.parents[record] = self.parents[self.parents[record]]
            record = self.parents[record]
        return record

    def mean(self, a: int, b: int) -> float:
        total, seen = self.links[a][b]
        mine, theirs = (self.sizes[a], self.sizes[b])
        possible = mine[0] * theirs[0] if self.is_one_table else mine[0] * theirs[1] + mine[1] * theirs[0]
        return total / max(min(possible, self.views[a], self.views[b]), seen)

    def join(self, a: int, b: int) -> int | None:
        """The group that they become, unless a no keeps them apart."""
        if a == b or b in self.apart.get(a, ()):
            return None
        kept, gone = (a, b) if len(self.links.get(a, ())) >= len(self.links.get(b, ())) else (b, a)
        self.parents[gone], self.views[kept] = kept, self.views[a] + self.views[b]
        self.sizes[kept] = self.sizes[a][0] + self.sizes[b][0], self.sizes[a][1] + self.sizes[b][1]
        for other in self.apart.pop(gone, ()):
            self.apart[other].add(kept)
            self.apart[other].discard(gone)
            self.apart.setdefault(kept, set()).add(other)
        links = self.links.setdefault(kept, {})
        for other, (total, seen) in self.links.pop(gone, {}).items():
            del self.links[other][gone]
            if other != kept:
                before = links.get(other, (0.0, 0))
                links[other] = self.links[other][kept] = before[0] + total, before[1] + seen
        return kept
