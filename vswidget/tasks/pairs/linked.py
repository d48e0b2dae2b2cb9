"""What the probabilities come to: the matches, the groups, and the table to export."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...handover.files import path_of, write_table
from ...handover.files.to_database import new_table
from ...table.frames import fields
from ...table.sources.memory import FrameSource
from .candidates import Candidates
from .clustering import clusters_of, pairs_within
from .compared import Found
from .records import Records

MAX_MATCHES = 20_000_000  # a group's pairs grow with the square of its size


@dataclass(frozen=True, eq=False)
class Linked:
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
        left, right = self.pairs.found
        is_one_table = self.pairs.compared.is_one_table
        predicted = self.groups[left] == self.groups[right] if is_one_table else self.chances > self.threshold
        predicted[self.same], predicted[self.different] = True, False
        return predicted & self.admits

    @property
    def unlisted(self) -> int:
        """The matches that follow from the groups, and are not among the session's pairs."""
        if not self.pairs.compared.is_one_table:
            return 0
        sizes, (left, right) = np.bincount(self.groups), self.pairs.found
        return int(sizes @ (sizes - 1) // 2 - np.sum(self.groups[left] == self.groups[right]))

    def matches(self) -> pd.DataFrame:
        """Surest first. One that only follows from its group has the mean probability of the group's pairs."""
        found, chances = self._matches
        index = self.pairs.index_of(found)
        columns = {"left": index.get_level_values(0), "right": index.get_level_values(1), "probability": chances}
        return pd.DataFrame(columns, index)

    def clusters(self) -> pd.Series:
        """Numbered in the order of the tables."""
        compared = self.pairs.compared
        sides = {"left": (compared.left, 0), "right": (compared.right, compared.first_right)}
        parts = {
            side: pd.Series(
                self.groups[first + np.argsort(records.order)],
                records.table.frame.index if compared.is_one_table else records.table.frame.index.to_flat_index(),
            )
            for side, (records, first) in sides.items()
        }
        groups = parts["left"] if compared.is_one_table else pd.concat(parts, names=["side"])
        return pd.Series(pd.factorize(groups)[0], groups.index, name="cluster")

    def export(self, target: Any, by: pd.DataFrame, only_matches: bool, table: str | None, replace: bool) -> Any:
        """`by` says for each pair who labeled it."""
        compared = self.pairs.compared
        rows, added = self._grouped(by, only_matches) if compared.is_one_table else self._joined(by, only_matches)
        source = FrameSource(rows)
        source.separator, source.decimal = compared.left.source.separator, compared.left.source.decimal
        if (path := path_of(target, table, replace)) is None:
            return new_table(target, table, replace).write([(rows, added)], source)
        if compared.left.source.holds(path) or compared.right.source.holds(path):
            raise ValueError(f"{path} is, or is inside, one of the tables. Export to another place.")
        return write_table([(rows, added)], path, source, keep_separator=True)

    @cached_property
    def _matches(self) -> tuple[Found, Floats]:
        positions = np.flatnonzero(self.predictions)
        codes, chances = self.pairs.found.codes[positions], self.chances[positions]
        if self.unlisted > MAX_MATCHES:
            raise ValueError(f"The groups hold over {MAX_MATCHES:,} pairs, which is too many to list. Use clusters().")
        if self.unlisted:
            more = pairs_within(self.groups).codes
            more = more[self.pairs.positions(more) < 0]
            codes, chances = (
                np.append(codes, more),
                np.append(chances, self._group_chances[self.groups[Found.of(more).left]]),
            )
        order = np.argsort(-chances, kind="stable")
        return Found.of(codes[order]), chances[order].astype(float)

    @cached_property
    def _group_chances(self) -> Floats:
        own, count = self.groups[self.pairs.found.left[self.predictions]], len(self.groups)
        sizes = np.bincount(own, minlength=count)
        return np.bincount(own, self.chances[self.predictions], count) / np.where(sizes, sizes, np.nan)

    def _grouped(self, by: pd.DataFrame, only_matches: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The table with each row's group, and the mean probability of that group's pairs."""
        records, clusters = self.pairs.compared.left, self.clusters().to_numpy()
        chances = self._group_chances[self.groups[np.argsort(records.order)]]
        added = pd.DataFrame(
            {"cluster": clusters, "cluster_size": np.bincount(clusters)[clusters], "probability": chances}
        )
        kept = np.flatnonzero(added["cluster_size"] > only_matches)
        return _whole(records).take(kept), added.take(kept)

    def _joined(self, by: pd.DataFrame, only_matches: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each left row beside each of its matches, or once beside blanks if it has none."""
        compared, (found, chances) = self.pairs.compared, self._matches
        left, right = compared.left.order[found.left], compared.right.order[found.right - compared.first_right]
        alone = np.setdiff1d(np.arange(len(compared.left) * (not only_matches)), left)
        order = np.argsort(np.append(left, alone), kind="stable")

        def taken(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
            return (
                frame.reset_index(drop=True)
                .reindex(np.append(rows, np.full(len(alone), -1))[order])
                .reset_index(drop=True)
            )

        lefts, rights = (
            _prefixed(records, side) for records, side in ((compared.left, "left"), (compared.right, "right"))
        )
        lefts = lefts.take(np.append(left, alone)[order]).reset_index(drop=True)
        added = by.take(self.pairs.positions(found.codes))
        added.insert(0, "probability", chances)
        # Whole numbers stay whole beside the blanks.
        whole = [str(name) for name, cells in rights.items() if cells.dtype.kind in "iub" and len(alone)]
        rights[whole] = rights[whole].convert_dtypes() if whole else rights[whole]
        return pd.concat([lefts, taken(rights, right)], axis=1), taken(added, np.arange(len(added)))


def _whole(records: Records) -> pd.DataFrame:
    return records.source.whole_rows(np.arange(len(records)))


def _prefixed(records: Records, side: str) -> pd.DataFrame:
    frame = _whole(records)
    frame = frame.set_axis([f"{side}_{field.name}" for field in fields(frame)], axis=1)
    frame.insert(0, side, records.table.frame.index.to_flat_index())
    return frame
