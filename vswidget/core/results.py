"""What a session hands over: its predictions, a saved model, or the table with its labels."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..handover.classifier import Classifier, classifier_of
from ..handover.explanation import Explanation
from ..handover.limited import limited
from ..handover.outcome import Outcome
from ..handover.predictor import Predictor
from ..table.sources.source import Source
from .jobs.colleagues import notes_on
from .jobs.job import Job
from .query import position_of

ONLY_GUESSES = "No row has a label yet, so every prediction is a blind guess. Answer some rows, or give a hint."


class Results:
    """Of one job at one moment, under one threshold."""

    def __init__(self, job: Job, snapshot: Any, threshold: Any) -> None:
        self._job, self._snapshot = job, snapshot
        self._threshold = None if threshold is None else _checked(job, threshold)

    def predict(self) -> pd.Series | pd.DataFrame:
        return self._job.task.predict(self._snapshot, self._threshold)

    def explain(self, row: Any) -> Explanation:
        position = position_of(row, self._job.table)
        if self.rest_on_nothing and self._job.table.admits[position]:
            raise ValueError("There is nothing to explain before the first answer.")
        return self._job.task.explain(self._snapshot, position, self._threshold)

    def classifier(self) -> Classifier:
        return classifier_of(self._predictor())

    @property
    def rest_on_nothing(self) -> bool:
        """Such labels would look like any others, once they are in a file."""
        return not (self._job.settings.rule or self._job.task.knows_something(self._snapshot))

    def outcome(self, source: Source) -> Outcome:
        job, snapshot = self._job, self._snapshot
        scored = job.task.scored(snapshot, self._threshold)
        provenance = _provenance(job, snapshot.labeled)
        if not job.settings.rule:
            provenance = _with_hinted(job, provenance, scored.iloc[:, 0])
        otherwise = "rule" if job.settings.rule else "model"
        usual = Outcome(source, self._predictor(), scored, snapshot.labeled, provenance, otherwise)
        return job.task.outcome(snapshot, self._threshold, usual)

    def _predictor(self) -> Predictor:
        return limited(self._job.task.predictor(self._snapshot, self._threshold), self._job.table.limits)


def _checked(job: Job, threshold: Any) -> Any:
    if job.settings.rule:
        raise ValueError("threshold= is for the model, and the result is your own rule. See use_rule(None).")
    if not job.task.has_threshold:
        raise ValueError(
            "threshold= is for yes or no. Each row gets its likeliest label; predict_proba() has the rest."
        )
    if isinstance(threshold, Mapping | pd.Series) and job.task.option:
        return {tag: _probability(own) for tag, own in threshold.items()}
    return _probability(threshold)


def _probability(threshold: Any) -> float:
    if not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise ValueError(f"threshold is a probability between 0 and 1, not {threshold!r}.")
    return float(threshold)


def _provenance(job: Job, labeled: Ints) -> pd.DataFrame:
    """By position, for the rows that people have answered or that equal one: whose label an export gives them."""
    rows = {
        duplicate: job.answered[position]
        for position, duplicates in job.training.duplicates.items()
        if position in job.answered
        for duplicate in duplicates.tolist()
    }
    rows |= job.answered
    has_label = set(labeled.tolist())

    def labeled_by(position: int) -> str:
        if rows[position].disputed:
            return "disputed"
        if position in has_label:
            return "user"
        return "unsure" if job.table.admits[position] else "model"

    columns = {"labeled_by": list(map(labeled_by, rows))}
    if any(job.tally.people):
        columns["answered_by"] = [", ".join(map(job.name_of, row.opinions)) for row in rows.values()]
    if any(notes := [notes_on(job, row) for row in rows.values()]):
        columns["note"] = notes
    return pd.DataFrame(columns, list(rows), dtype=object)


def _with_hinted(job: Job, provenance: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """Adds the other rows whose label is the one that they were given in a hint, such as last year's."""
    kept = np.zeros(len(labels), bool)
    for hint in job.hints:
        if hint.rule is None and hint.says.ndim == 1:
            rows = np.flatnonzero(hint.speaks & job.table.admits)
            kept[rows] |= np.asarray(job.labels.unhinted(hint.says[rows]) == labels.array[rows], bool)
    kept[provenance.index.to_numpy(int)] = False
    hinted = pd.DataFrame("", np.flatnonzero(kept), provenance.columns, object).assign(labeled_by="hint")
    return pd.concat([provenance, hinted]) if len(hinted) else provenance
