"""What a search for every match may claim, and its results with the read matches apart from the predicted."""

from dataclasses import dataclass
from math import floor

import numpy as np

from ..engine.recall import may_miss
from ..methods.finding import Search
from ..table.display import plural
from .progress import Progress, assess


@dataclass(frozen=True, kw_only=True)
class FindProgress(Progress):
    """Under goal="find". `matches` counts the predicted ones too, and `done` is a statistical test."""

    found: int
    """The matches that were read."""
    unread: int
    recall_at_least: float
    """With 95% confidence, this share of all the matches is found."""


def assess_search(search: Search) -> FindProgress:
    trail = search.trail
    found, missed = int(trail.matched.sum()), trail.most_missed()
    done = missed <= may_miss(found, search.recall)
    recall = found / (found + missed) if missed else 1.0
    fields = vars(assess(search)) | {"done": done, "advice": _advice(search, found, recall, done)}
    return FindProgress(**fields, found=found, unread=trail.unread, recall_at_least=recall)


def _advice(search: Search, found: int, recall: float, done: bool) -> str:
    trail = search.trail
    aside = len(search.table) - trail.unread - len(trail.matched)
    apart = f" That leaves out {plural(aside, 'row')} that you skipped or were unsure of." * bool(aside)
    if not trail.unread:
        return f"No row is left to read, so every match is found.{apart}"
    if not found:
        return "Still looking for a first match: give an example, or describe one with about=."
    claim = f"with 95% confidence, you have found at least {floor(100 * recall + 1e-9)}% of the matches"
    if done:
        return f"You can stop: {claim}.{apart}"
    if not np.any(trail.drawn):
        return "Keep reading: only rows that the session asks for show how many matches are left."
    return f"Keep reading: {claim}, and you want {100 * search.recall:g}%."
