"""What a search for every match may claim, and its results with the read matches apart from the predicted."""

from dataclasses import dataclass, replace
from math import floor

import numpy as np
import pandas as pd

from ...engine.recall import may_miss
from ...handover.outcome import Outcome
from ...table.display import plural
from ..match.outlook import Outlook, ranges_at
from ..match.progress import Progress
from .method import Search


@dataclass(frozen=True, kw_only=True)
class FindProgress(Progress):
    """Under goal="find". `done` and `matches_range` come from a statistical test, not from the model."""

    found: int
    """The matches that were read. `matches` adds those that are only predicted."""
    unread: int
    """The rows that are left to read."""
    recall_at_least: float
    """With 95% confidence, this share of all the matches is found."""


class SearchOutcome(Outcome):
    def matches(self, all_rows: bool = True) -> pd.DataFrame:
        """With a last column that says, as in an export, whether the user read the row. Those rows come first."""
        read = np.isin(np.arange(len(self.scored)), self.labeled) & self.scored["match"].to_numpy()
        read_first = self.scored.assign(probability=self.scored["probability"] + read)
        rows = Outcome.matches(replace(self, scored=read_first), all_rows).copy()
        by = pd.Categorical.from_codes((np.arange(len(rows)) < read.sum()).astype(int), pd.Index(["model", "user"]))
        rows.insert(rows.shape[1], "labeled_by", pd.Series(by, rows.index), allow_duplicates=True)
        return rows


def assess_search(search: Search) -> FindProgress:
    trail, predicted = search.trail, ranges_at(search).predicted
    found, missed = trail.found, trail.most_missed()
    done, recall = missed <= may_miss(found, search.recall), found / (found + missed) if missed else 1.0
    return FindProgress(
        answers=len(search.answered),
        matches=predicted,
        matches_range=(found, max(found + missed, predicted)),
        in_doubt=Outlook.of(search).in_doubt,
        most_doubt=None,
        log2_volume=min(sum(search.bits), 0.0),
        done=done,
        advice=_advice(search, found, recall, done),
        state="exact" if done else "learning",
        found=found,
        unread=trail.unread,
        recall_at_least=recall,
    )


def _advice(search: Search, found: int, recall: float, done: bool) -> str:
    trail = search.trail
    aside = len(search.table.inside) - trail.unread - len(trail.matched)
    apart = f" That leaves out {plural(aside, 'row')} that you skipped or were unsure of." * bool(aside)
    if not trail.unread:
        return f"No row is left to read, so every match is found.{apart}"
    if not found:
        has_text = any(column.prose for column in search.questions.columns)
        also = ", or describe it with about=" * (has_text and not any(points.has_lead for points in search.rows))
        return f"Still looking for a first match: if you know one, open it under Find{also}."
    least = floor(100 * recall + 1e-9)
    claim = f"with 95% confidence, you have found at least {least}% of the matches"
    if done:
        return f"You can stop: {claim}.{apart}"
    if not trail.sampled.any():
        return "Keep reading: once the matches thin out, some random rows will show how many are left."
    return f"Keep reading: {claim}, and you want {100 * search.recall:g}%."
