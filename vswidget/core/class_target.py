"""The results of a job whose labels are classes."""

import numpy as np
import pandas as pd

from ..handover.limited import limited
from ..handover.outcome import Outcome
from ..table.sources.source import Source
from ..tasks.classes.judge import ClassJudge
from ..tasks.classes.predictor import NO_QUESTIONS, class_index, named
from ..tasks.classes.progress import ClassProgress, assess_classes
from ..tasks.classes.rules import ClassRules
from ..tasks.classes.snapshot import ClassSnapshot
from ..tasks.classes.suspects import class_suspects_frame
from .class_audit import ClassAudit, last_class_audit, start_class_audit
from .job import Job
from .predictor import Predictor


class ClassTarget:
    def predict(self, snapshot: ClassSnapshot, threshold: float | None) -> pd.Series:
        _refuse(threshold)
        table = snapshot.table
        return pd.Series(named(snapshot.classes, snapshot.predictions), table.frame.index, name="class")

    def predict_proba(self, snapshot: ClassSnapshot, by_question: bool) -> pd.DataFrame:
        if by_question:
            raise ValueError(NO_QUESTIONS)
        table = snapshot.table
        chances = table.masked(snapshot.chances(np.arange(len(table))), 0.0)
        return pd.DataFrame(chances, table.frame.index, class_index(snapshot.classes))

    def progress(self, snapshot: ClassSnapshot) -> ClassProgress:
        return assess_classes(snapshot)

    def suspects(self, snapshot: ClassSnapshot) -> pd.DataFrame:
        return class_suspects_frame(snapshot)

    def audit(self, job: Job, snapshot: ClassSnapshot, count: int) -> ClassAudit:
        return start_class_audit(job, snapshot, count)

    def saved_audit(self, job: Job) -> ClassAudit | None:
        return last_class_audit(job)

    def rule(self, snapshot: ClassSnapshot) -> ClassRules:
        return ClassRules(snapshot)

    def judge(self, snapshot: ClassSnapshot, threshold: float | None) -> ClassJudge:
        _refuse(threshold)
        return ClassJudge(snapshot)

    def predictor(self, snapshot: ClassSnapshot, threshold: float | None) -> Predictor:
        _refuse(threshold)
        if not len(snapshot.labeled):
            raise ValueError("No row has a class yet, so there is no model to take away.")
        return snapshot.predictor()

    def outcome(self, source: Source, snapshot: ClassSnapshot, threshold: float | None) -> Outcome:
        predictor = self.predictor(snapshot, threshold)
        return Outcome(
            source,
            limited(predictor, snapshot.table.limits),
            snapshot.scored().reset_index(drop=True),
            snapshot.labeled,
        )


def _refuse(threshold: float | None) -> None:
    if threshold is not None:
        raise ValueError(
            "threshold= is for yes or no. Each row gets its likeliest class; predict_proba() has the rest."
        )
