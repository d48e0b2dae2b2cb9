"""The results of a job whose labels are classes."""

import numpy as np
import pandas as pd

from ..methods.classes.predictor import NO_QUESTIONS, class_index, named
from ..methods.classes.snapshot import ClassSnapshot
from ..methods.predictor import Predictor
from ..results.classes.progress import ClassProgress, assess_classes
from ..results.classes.suspects import class_suspects_frame
from ..results.outcome import Outcome
from ..rules.classes import ClassRules
from ..table.sources.source import Source
from .class_audit import ClassAudit, last_class_audit, start_class_audit
from .job import Job


class ClassTarget:
    def predict(self, snapshot: ClassSnapshot, threshold: float | None) -> pd.Series:
        _refuse(threshold)
        table = snapshot.table
        return pd.Series(
            named(snapshot.classes, table.spread(snapshot.predictions, -1)), table.whole.frame.index, name="class"
        )

    def predict_proba(self, snapshot: ClassSnapshot, by_question: bool) -> pd.DataFrame:
        if by_question:
            raise ValueError(NO_QUESTIONS)
        table = snapshot.table
        chances = table.spread(snapshot.chances(np.arange(len(table))), 0.0)
        return pd.DataFrame(chances, table.whole.frame.index, class_index(snapshot.classes))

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

    def predictor(self, snapshot: ClassSnapshot, threshold: float | None) -> Predictor:
        _refuse(threshold)
        if not len(snapshot.labeled):
            raise ValueError("No row has a class yet, so there is no model to take away.")
        return snapshot.predictor()

    def outcome(self, source: Source, snapshot: ClassSnapshot, threshold: float | None) -> Outcome:
        predictor = self.predictor(snapshot, threshold)
        return Outcome.over(source, snapshot.table, predictor, snapshot.scored(), snapshot.labeled)


def _refuse(threshold: float | None) -> None:
    if threshold is not None:
        raise ValueError(
            "threshold= is for yes or no. Each row gets its likeliest class; predict_proba() has the rest."
        )
