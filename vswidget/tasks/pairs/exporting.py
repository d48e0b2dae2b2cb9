"""The links as a table: the two tables joined, or the one with its groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...handover.files import Target, write_table
from ...handover.files.to_database import NewTable
from ...handover.layouts import Layout, checked_layout
from ...handover.outcome import Outcome
from ...table.frames import fields
from ...table.sources.memory import FrameSource
from .candidates.records import Records
from .model.links import Links


@dataclass(frozen=True, eq=False, kw_only=True)
class PairOutcome(Outcome):
    links: Links

    def matches(self, all_rows: bool) -> pd.DataFrame:
        return self.links.matches()

    def clusters(self) -> pd.Series:
        return self.links.clusters()

    def export(self, target: Target, only_matches: bool, layout: Layout | None) -> Any:
        checked_layout(layout, self.predictor)
        provenance = pd.DataFrame(self._provenance_of(np.arange(len(self.scored))))
        return export_links(self.links, target, provenance, only_matches)


def export_links(links: Links, target: Target, provenance: pd.DataFrame, only_matches: bool) -> Any:
    """`provenance` has, for each pair, more columns about who labeled it."""
    left, right = links.pairs.compared.left, links.pairs.compared.right
    rows, added = _grouped(links, only_matches) if left is right else _joined(links, provenance, only_matches)
    source = FrameSource(rows)
    source.separator, source.decimal = left.source.separator, left.source.decimal
    if isinstance(target, NewTable):
        return target.write([(rows, added)], source)
    if left.source.holds(target) or right.source.holds(target):
        raise ValueError(f"{target} is, or is inside, one of the tables. Export to another place.")
    return write_table([(rows, added)], target, source, keep_separator=True)


def _grouped(links: Links, only_matches: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table with each row's group, and the mean probability of that group's pairs."""
    records = links.pairs.compared.left
    clusters = links.clusters().to_numpy()
    sizes = np.bincount(clusters)[clusters]
    chances = links.group_chances[links.groups[np.argsort(records.order)]]
    added = pd.DataFrame({"cluster": clusters, "cluster_size": sizes, "probability": chances})
    kept = np.flatnonzero(sizes > 1) if only_matches else np.arange(len(sizes))
    return _whole(records).take(kept), added.take(kept)


def _joined(links: Links, provenance: pd.DataFrame, only_matches: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each left row beside each of its matches, or once beside blanks if it has none."""
    compared = links.pairs.compared
    matches, chances = links.listed
    left = compared.left.order[matches.left]
    right = compared.right.order[matches.right - compared.first_right]
    alone = left[:0] if only_matches else np.setdiff1d(np.arange(len(compared.left)), left)
    order = np.argsort(np.append(left, alone), kind="stable")

    def with_blanks(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
        rows = np.append(rows, np.full(len(alone), -1))
        return frame.reset_index(drop=True).reindex(rows[order]).reset_index(drop=True)

    lefts = _prefixed(compared.left, "left").take(np.append(left, alone)[order]).reset_index(drop=True)
    rights = _prefixed(compared.right, "right")
    if len(alone) and (whole := [str(name) for name, cells in rights.items() if cells.dtype.kind in "iub"]):
        rights[whole] = rights[whole].convert_dtypes()  # so that whole numbers stay whole beside the blanks
    added = provenance.take(links.pairs.positions(matches.codes))
    added.insert(0, "probability", chances)
    return pd.concat([lefts, with_blanks(rights, right)], axis=1), with_blanks(added, np.arange(len(added)))


def _whole(records: Records) -> pd.DataFrame:
    return records.source.whole_rows(np.arange(len(records)))


def _prefixed(records: Records, side: str) -> pd.DataFrame:
    frame = _whole(records)
    frame = frame.set_axis([f"{side}_{field.name}" for field in fields(frame)], axis=1)
    frame.insert(0, side, records.table.frame.index.to_flat_index())
    return frame
