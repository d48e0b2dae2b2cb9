"""What a session has found, on its way out: the user's table with the added columns, or the rows that match."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..table.progress import progress
from ..table.sources.database import DatabaseSource
from ..table.sources.source import CHANGED, Batch, Source
from .files import Target, write_table
from .files.cells import Scored
from .files.to_database import NewTable
from .in_database import export_by_rule
from .layouts import Layout, checked_layout, laid_out
from .predictor import Predictor
from .scoring import for_matches, readers_of, workers_for

LABELED_BY = ["model", "user", "unsure", "disputed", "rule", "hint"]
"""Unsure and disputed rows have the model's label, though people have seen them."""


@dataclass(frozen=True, eq=False)
class Outcome:
    source: Source
    predictor: Predictor
    """Scores the rows that the session did not load."""
    scored: pd.DataFrame
    """The columns to add to the rows that it did load, with the user's own labels in place."""
    labeled: Ints
    provenance: pd.DataFrame
    """By position, more columns for the rows that people have answered: "labeled_by" at least."""
    otherwise: str = "model"
    """What labeled all the other rows."""

    def export(self, target: Target, only_matches: bool, layout: Layout | None) -> Any:
        """Returns the path, or the database's new table."""
        layout = checked_layout(layout, self.predictor)
        rows = self._exported(for_matches(self.predictor) if only_matches else self.predictor, only_matches, layout)
        if isinstance(target, NewTable):
            return target.opened() if self._exports_in_place(target, only_matches) else target.write(rows, self.source)
        if self.source.holds(target):
            raise ValueError(f"{target} is, or is inside, what this session reads. Export to another place.")
        return write_table(rows, target, self.source, keep_separator=True)

    def matches(self, all_rows: bool) -> pd.DataFrame:
        """With every column, surest first: among all rows, or among the loaded ones."""
        predictor = for_matches(self.predictor)
        if not (all_rows and self.source.is_sampled):
            found = np.flatnonzero(self.scored["match"])
            return self.source.whole_rows(found[_surest_first(self.scored["probability"].to_numpy()[found])])
        parts, chances = [], []
        for batch, added in self._batches(predictor, "Scoring"):
            found = np.flatnonzero(added["match"])
            parts.append(self.source.rows_of(batch, found))
            chances.append(added["probability"].to_numpy()[found])
        return self.source.stacked(parts).take(_surest_first(np.concatenate(chances)))

    def clusters(self) -> pd.Series:
        raise ValueError("clusters() groups the rows that are the same thing. Open the session on vs.pairs(table).")

    def _exports_in_place(self, target: NewTable, only_matches: bool) -> bool:
        if self.otherwise != "rule" or not isinstance(self.source, DatabaseSource):
            return False
        rows = np.union1d(self.labeled, self.provenance.index).astype(int)
        answered = self.scored.take(rows).set_axis(rows).assign(**self._provenance_of(rows))
        return export_by_rule(target, self.source, self.predictor, answered, only_matches)

    def _exported(self, predictor: Predictor, only_matches: bool, layout: Layout | None) -> Iterator[Scored]:
        for batch, scores in self._batches(predictor, "Exporting"):
            added = laid_out(scores, layout)
            for name, cells in self._provenance_of(batch.loaded).items():
                added[name] = cells
            yield matching(batch, added) if only_matches else (batch.whole, added)

    def _provenance_of(self, positions: Ints) -> dict[str, pd.Categorical]:
        rows = self.provenance.index.get_indexer(pd.Index(positions))
        columns = {}
        for name, cells in self.provenance.items():
            otherwise, known = (
                (self.otherwise, LABELED_BY) if name == "labeled_by" else (None, sorted(set(cells) - {""}))
            )
            kinds = pd.Index(known, dtype="str")
            columns[str(name)] = pd.Categorical.from_codes(
                kinds.get_indexer(pd.Index([*cells, otherwise]))[rows], kinds
            )
        return columns

    def _batches(self, predictor: Predictor, doing: str) -> Iterator[tuple[Batch, pd.DataFrame]]:
        found = np.zeros(len(self.scored) + 1, bool)  # the last is for the rows that were not loaded
        with progress(doing, total=self.source.known_rows) as bar:
            for batch, scores in self.source.scored(readers_of(predictor), predictor.score, workers_for(predictor)):
                yield batch, self._added(batch, scores)
                found[batch.loaded] = True
                bar.update(len(batch.loaded))
        if not found[np.union1d(self.labeled, self.provenance.index).astype(int)].all():
            raise ValueError(CHANGED)

    def _added(self, batch: Batch, scores: pd.DataFrame | None) -> pd.DataFrame:
        loaded = np.flatnonzero(batch.loaded >= 0)
        known = self.scored.take(batch.loaded[loaded]).reset_index(drop=True)
        if scores is None:
            return known
        added = scores.reset_index(drop=True)
        for place, (_, values) in enumerate(known.items()):
            added.iloc[loaded, place] = values.array
        return added


def matching(batch: Batch, added: pd.DataFrame) -> Scored:
    whole = batch.whole
    kept = np.flatnonzero(added["match"])
    if isinstance(whole, pd.DataFrame) and whole.index.names == [None]:
        # Without a name, it would be written only if some row is left out.
        whole = whole.set_axis(batch.frame.index).rename_axis("index")
    return whole.take(kept), added.take(kept)


def _surest_first(chances: np.ndarray) -> Ints:
    return np.argsort(-chances, kind="stable")
