"""What a job's labels are: yes or no from its questions, or one of several classes."""

from typing import Any, Protocol

import pandas as pd

from ..handover.limited import limited
from ..handover.outcome import Outcome
from ..handover.rules.rule import Rule
from ..table.sources.source import Source
from ..tasks.find.method import Search
from ..tasks.find.progress import SearchOutcome, assess_search
from ..tasks.match.judge import MatchJudge
from ..tasks.match.predictor import MatchPredictor
from ..tasks.match.progress import Progress, assess
from ..tasks.match.rules import match_rule
from ..tasks.match.snapshot import Snapshot
from ..tasks.match.suspects import suspects_frame
from .audit import Audit, last_audit, start_audit
from .class_target import ClassTarget
from .job import Job
from .predictor import Predictor


class Target(Protocol):
    """The results of one kind of snapshot. Series and frames cover the user's whole table."""

    def predict(self, snapshot: Any, threshold: float | None) -> pd.Series: ...

    def predict_proba(self, snapshot: Any, by_question: bool) -> pd.Series | pd.DataFrame: ...

    def progress(self, snapshot: Any) -> Any: ...

    def suspects(self, snapshot: Any) -> pd.DataFrame: ...

    def audit(self, job: "Job", snapshot: Any, count: int) -> Any: ...

    def saved_audit(self, job: Job) -> Any: ...

    def rule(self, snapshot: Any) -> Any: ...

    def judge(self, snapshot: Any, threshold: float | None) -> Any: ...

    def predictor(self, snapshot: Any, threshold: float | None) -> Predictor: ...

    def outcome(self, source: Source, snapshot: Any, threshold: float | None) -> Outcome: ...


class MatchTarget:
    def predict(self, snapshot: Snapshot, threshold: float | None) -> pd.Series:
        table = snapshot.table
        predictions = snapshot.predictions if threshold is None else snapshot.predictions_at(threshold)
        return pd.Series(predictions, table.frame.index, name="match", copy=True)

    def predict_proba(self, snapshot: Snapshot, by_question: bool) -> pd.Series | pd.DataFrame:
        table, index = snapshot.table, snapshot.table.frame.index
        if by_question:
            return pd.DataFrame(table.masked(snapshot.chances().T), index, snapshot.questions.wordings)
        return pd.Series(snapshot.probabilities, index, name="probability", copy=True)

    def progress(self, snapshot: Snapshot) -> Progress:
        return assess_search(snapshot) if isinstance(snapshot, Search) else assess(snapshot)

    def suspects(self, snapshot: Snapshot) -> pd.DataFrame:
        return suspects_frame(snapshot)

    def audit(self, job: "Job", snapshot: Snapshot, count: int) -> Audit:
        return start_audit(job, snapshot, count)

    def saved_audit(self, job: Job) -> Audit | None:
        return last_audit(job)

    def rule(self, snapshot: Snapshot) -> Rule:
        return match_rule(snapshot)

    def judge(self, snapshot: Snapshot, threshold: float | None) -> MatchJudge:
        return MatchJudge(snapshot, threshold)

    def predictor(self, snapshot: Snapshot, threshold: float | None) -> Predictor:
        return MatchPredictor.of(snapshot, threshold)

    def outcome(self, source: Source, snapshot: Snapshot, threshold: float | None) -> Outcome:
        match = snapshot.predictions if threshold is None else snapshot.predictions_at(threshold)
        scored = pd.DataFrame({"match": match, "probability": snapshot.probabilities})
        predictor = limited(MatchPredictor.of(snapshot, threshold), snapshot.table.limits)
        return (SearchOutcome if isinstance(snapshot, Search) else Outcome)(source, predictor, scored, snapshot.labeled)


TARGETS: dict[str, Target] = {"match": MatchTarget(), "class": ClassTarget()}
