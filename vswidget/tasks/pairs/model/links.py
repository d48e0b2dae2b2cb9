"""What the probabilities come to: the matches and the groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....engine.arrays import Bools, Floats, Ints
from ....engine.caching import cached_property
from ..candidates.compared import RecordPairs
from ..candidates.table import Candidates
from .clustering import clusters_of, pairs_within

MAX_MATCHES = 20_000_000  # a group's pairs grow with the square of its size


@dataclass(frozen=True, eq=False)
class Links:
    pairs: Candidates
    chances: Floats
    threshold: float
    same: Ints
    """The positions of the pairs that were answered yes, as is the next for no."""
    different: Ints
    admits: Bools

    @cached_property
    def groups(self) -> Ints:
        return clusters_of(self.pairs, self.chances, self.threshold, self.same, self.different)

    @cached_property
    def predictions(self) -> Bools:
        """In one table, two records match if they are in one group."""
        left, right = self.pairs.records
        is_one_table = self.pairs.compared.is_one_table
        predicted = self.groups[left] == self.groups[right] if is_one_table else self.chances > self.threshold
        predicted[self.same], predicted[self.different] = True, False
        return predicted & self.admits

    @property
    def unlisted(self) -> int:
        """The matches that follow from the groups, and are not among the session's pairs."""
        if not self.pairs.compared.is_one_table:
            return 0
        sizes = np.bincount(self.groups)
        left, right = self.pairs.records
        return int(sizes @ (sizes - 1) // 2 - np.sum(self.groups[left] == self.groups[right]))

    def matches(self) -> pd.DataFrame:
        """Surest first. One that only follows from its group has the mean probability of the group's pairs."""
        found, chances = self.listed
        index = self.pairs.index_of(found)
        columns = {"left": index.get_level_values(0), "right": index.get_level_values(1), "probability": chances}
        return pd.DataFrame(columns, index)

    def clusters(self) -> pd.Series:
        """Numbered in the order of the tables."""
        left, right = self.pairs.compared.left, self.pairs.compared.right
        groups = pd.Series(self.groups[np.argsort(left.order)], left.table.frame.index)
        if left is not right:
            theirs = pd.Series(self.groups[len(left) + np.argsort(right.order)], right.table.frame.index)
            sides = {"left": groups, "right": theirs}
            flat = {side: own.set_axis(own.index.to_flat_index()) for side, own in sides.items()}
            groups = pd.concat(flat, names=["side"])
        return pd.Series(pd.factorize(groups)[0], groups.index, name="cluster")

    @cached_property
    def listed(self) -> tuple[RecordPairs, Floats]:
        """Every match with its probability, surest first."""
        positions = np.flatnonzero(self.predictions)
        codes = self.pairs.records.codes[positions]
        chances = self.chances[positions]
        if self.unlisted > MAX_MATCHES:
            raise ValueError(f"The groups hold over {MAX_MATCHES:,} pairs, which is too many to list. Use clusters().")
        if self.unlisted:
            more = pairs_within(self.groups).codes
            more = more[self.pairs.positions(more) < 0]
            codes = np.append(codes, more)
            chances = np.append(chances, self.group_chances[self.groups[RecordPairs.of(more).left]])
        order = np.argsort(-chances, kind="stable")
        return RecordPairs.of(codes[order]), chances[order].astype(float)

    @cached_property
    def group_chances(self) -> Floats:
        """By group, the mean probability of its pairs."""
        own = self.groups[self.pairs.records.left[self.predictions]]
        count = len(self.groups)
        sizes = np.bincount(own, minlength=count)
        return np.bincount(own, self.chances[self.predictions], count) / np.where(sizes, sizes, np.nan)
