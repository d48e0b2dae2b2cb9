"""The task of giving each row its tags."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.hints.hint import Hint
from ...core.named.names import name_index
from ...core.settings import Settings
from ...core.task import Task
from ...core.view import PlotOptions
from ...engine.arrays import Floats
from ...handover.explanation import Explanation
from ...plots.plot import Plot
from ...table.questions import Questions
from ...table.table import Table
from .audit import TagAudit
from .explaining import explain_tags
from .hints import said_by
from .labels import TagLabels
from .method import TagMethod
from .oracle import TagOracle
from .plots import tag_doubt, tag_strips
from .predictor import TagPredictor, scored
from .progress import TagProgress, assess_tags
from .rules import TagRules
from .snapshot import TagSnapshot
from .suspects import tag_suspects
from .view import TagView


class Tags(Task[TagSnapshot]):
    kind = "tags"
    option = "tags"
    has_threshold = True
    label_type = TagLabels
    audit_type = TagAudit
    oracle_type = TagOracle
    view = TagView()

    def method(self, table: Table, questions: Questions, settings: Settings) -> TagMethod:
        return TagMethod(table, questions, settings)

    def scored(self, snapshot: TagSnapshot, threshold: Any) -> pd.DataFrame:
        return scored(snapshot.names, snapshot.predictions(threshold), snapshot.probabilities, snapshot.table.admits)

    def predict(self, snapshot: TagSnapshot, threshold: Any) -> pd.DataFrame:
        return pd.DataFrame(snapshot.predictions(threshold), snapshot.table.frame.index, name_index(snapshot.names))

    def probabilities(self, snapshot: TagSnapshot, by_question: bool) -> pd.DataFrame:
        return pd.DataFrame(
            snapshot.probabilities.astype(float), snapshot.table.frame.index, name_index(snapshot.names)
        )

    def knows_something(self, snapshot: TagSnapshot) -> bool:
        has_lead = snapshot.fit.has_lead(np.arange(len(snapshot.names)))
        return bool(snapshot.names) and (has_lead or super().knows_something(snapshot))

    def predictor(self, snapshot: TagSnapshot, threshold: Any) -> TagPredictor:
        thresholds = snapshot.thresholds(threshold)
        return TagPredictor(snapshot.questions, list(snapshot.names), snapshot.fit.model, thresholds)

    def progress(self, snapshot: TagSnapshot) -> TagProgress:
        return assess_tags(snapshot)

    def suspects(self, snapshot: TagSnapshot) -> pd.DataFrame:
        return tag_suspects(snapshot)

    def rule(self, snapshot: TagSnapshot) -> TagRules:
        return TagRules(snapshot)

    def explain(self, snapshot: TagSnapshot, position: int, threshold: Any) -> Explanation:
        return explain_tags(snapshot, position, threshold)

    def hint_errors(self, snapshot: TagSnapshot, hint: Hint) -> Floats:
        """The chance that it is wrong about any tag of which it speaks."""
        says = said_by(hint)
        chances = snapshot.probabilities
        return np.asarray(1 - np.where(np.isnan(says), 1, np.where(says == 1, chances, 1 - chances)).prod(axis=1))

    def model_plot(self, snapshot: TagSnapshot, options: PlotOptions, then: TagSnapshot | None = None) -> Plot:
        return tag_strips(then or snapshot, options.position, axes_of=snapshot)

    def progress_plot(self, snapshot: TagSnapshot, position: int | None) -> Plot:
        return tag_doubt(snapshot, position)
