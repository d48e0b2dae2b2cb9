"""The task of reading every match. Its labels are those of `match`, so a job can change between the two."""

from typing import Any, ClassVar

from ...core.settings import Settings
from ...core.view import Measure, Overview, count, share
from ...handover.outcome import Outcome
from ...plots.plot import Plot
from ..match.methods.method import Method
from ..match.task import Match
from ..match.view import MatchView
from .method import Finding
from .plot import matches_found
from .progress import FindProgress, SearchOutcome, assess_search


class FindView(MatchView):
    title = "Find and read every match"
    reasons: ClassVar = {"likely": "The likeliest match that is still unread"}
    states: ClassVar = {"learning": "Searching", "exact": "Done"}

    def measures(self, progress: Any) -> list[Measure]:
        return [
            count("found", (progress.found, progress.found), "The matches that have been read."),
            count("unread", (progress.unread, progress.unread), "The rows that nobody has read."),
        ]

    def overview(self, snapshot: Any, threshold: float | None) -> Overview:
        overview, progress = super().overview(snapshot, threshold), assess_search(snapshot)
        help = "Recall, from a random sample of the unread rows. It is in this range with 95% confidence."
        overview["measures"] = [share("Matches that have been read", (progress.recall_at_least, 1), help)]
        overview["groups"].sort(key=lambda group: group["id"] != "read")
        return overview


class Find(Match):
    goal = "find"
    view = FindView()

    def method_type(self, settings: Settings) -> type[Method]:
        if settings.method != "auto":
            raise ValueError(f'method="{settings.method}" chooses rows in its own way. With goal="find", use "auto".')
        return Finding

    def outcome(self, snapshot: Any, threshold: float | None, usual: Outcome) -> SearchOutcome:
        return SearchOutcome(**vars(usual))

    def progress(self, snapshot: Any) -> FindProgress:
        return assess_search(snapshot)

    def progress_plot(self, snapshot: Any, position: int | None) -> Plot:
        return matches_found(snapshot)
