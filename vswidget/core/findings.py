"""The half of `Session` that reads the model."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import pandas as pd

from ..handover.classifier import Classifier
from ..handover.explanation import Explanation, explain
from ..handover.limited import limited
from ..handover.outcome import Outcome
from ..table.names import whole_number
from .calls import Parts, foreground
from .plotter import Plotter
from .query import Query, position_of
from .targets import TARGETS, Target
from .threads import ONE_BLAS_THREAD


class Findings(Parts):
    """A match has a probability above `threshold`. None chooses the one with the best expected F."""

    @property
    def plot(self) -> Plotter:
        return Plotter(self._job, self._learner)

    @foreground
    def predict(self, table: Any = None, *, threshold: float | None = None) -> pd.Series:
        """Each row's label: in the session's table, where a labeled row keeps its own, or in another."""
        if table is not None:
            return self.classifier(threshold).predict(table)
        return self._target.predict(self._learner.snapshot(), _checked(threshold))

    @foreground
    def predict_proba(self, table: Any = None, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, with `by_question` of a yes to each question, or of each class."""
        if table is not None:
            return self.classifier().predict_proba(table, by_question=by_question)
        return self._target.predict_proba(self._learner.snapshot(), by_question)

    @foreground
    def matches(self, threshold: float | None = None, *, all_rows: bool = True) -> pd.DataFrame:
        """The matching rows, surest first. Without `all_rows`, only those in the sample of a large table."""
        return self._outcome(threshold).matches(all_rows)

    @foreground
    def progress(self) -> Any:
        """How far the labeling has come, and whether it can stop: a `Progress`, or with classes a `ClassProgress`."""
        return self._target.progress(self._learner.snapshot())

    @foreground
    def suspects(self) -> pd.DataFrame:
        """The answers that are unlikely given all the others, worst first."""
        return self._target.suspects(self._learner.snapshot())

    @foreground
    def audit(self, n: int = 40) -> Any:
        """Measure the present predictions on `n` random rows, labeled blind: an `Audit` or a `ClassAudit`."""
        return self._target.audit(self._job, self._learner.snapshot(), whole_number("n", n, 4))

    @foreground
    def rule(self) -> Any:
        """The simplest readable condition that agrees with the model: a `Rule`, or with classes `ClassRules`."""
        return self._target.rule(self._learner.snapshot())

    @foreground
    def explain(self, index: Query | Hashable, *, threshold: float | None = None) -> Explanation:
        """Why this row is, or is not, a match."""
        snapshot = self._learner.snapshot()
        judge = self._target.judge(snapshot, _checked(threshold))
        return explain(judge, snapshot.table, snapshot.situation, position_of(index, snapshot.table))

    @foreground
    def classifier(self, threshold: float | None = None) -> Classifier:
        """The model alone, frozen, to be saved or pickled."""
        snapshot = self._learner.snapshot()
        return Classifier(limited(self._target.predictor(snapshot, _checked(threshold)), snapshot.table.limits))

    def export(
        self,
        path: Any,
        *,
        threshold: float | None = None,
        only_matches: bool = False,
        table: str | None = None,
        replace: bool = False,
    ) -> Any:
        """Write the table with its predictions to a file, or to a new `table` of a database's connection."""
        with ONE_BLAS_THREAD:
            return self._outcome(threshold).export(path, self._job.journal.path, only_matches, table, replace)

    @property
    def _target(self) -> Target:
        return TARGETS[self._job.brief.target]

    def _outcome(self, threshold: float | None) -> Outcome:
        return self._target.outcome(self._job.loaded.source, self._learner.snapshot(), _checked(threshold))


def _checked(threshold: Any) -> float | None:
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise ValueError(f"threshold is a probability between 0 and 1, not {threshold!r}.")
    return None if threshold is None else float(threshold)
