"""The task of sorting rows into classes."""

import numpy as np
import pandas as pd

from ...core.hints.hint import Hint
from ...core.named.names import name_index
from ...core.settings import Settings
from ...core.task import Task
from ...core.view import PlotOptions
from ...engine.arrays import Floats
from ...handover.explanation import Explanation, explain
from ...plots.plot import Plot
from ...table.questions import Questions
from ...table.table import Table
from .audit import ClassAudit
from .judge import ClassJudge
from .labels import ClassLabels
from .method import ClassMethod
from .oracle import ClassOracle
from .plots.regions import class_regions
from .plots.scene import class_doubt
from .predictor import NO_QUESTIONS, ClassPredictor, scored
from .progress import ClassProgress, assess_classes
from .rules import ClassRules
from .snapshot import ClassSnapshot
from .suspects import class_suspects_frame
from .view import ClassView


class Classes(Task[ClassSnapshot]):
    kind = "class"
    option = "classes"
    label_type = ClassLabels
    audit_type = ClassAudit
    oracle_type = ClassOracle
    view = ClassView()

    def method(self, table: Table, questions: Questions, settings: Settings) -> ClassMethod:
        return ClassMethod(table, questions, settings)

    def scored(self, snapshot: ClassSnapshot, threshold: float | None) -> pd.DataFrame:
        return scored(snapshot.names, snapshot.predictions, snapshot.confidences)

    def probabilities(self, snapshot: ClassSnapshot, by_question: bool) -> pd.DataFrame:
        if by_question:
            raise ValueError(NO_QUESTIONS)
        table = snapshot.table
        chances = table.masked(snapshot.chances(np.arange(len(table))))
        return pd.DataFrame(chances, table.frame.index, name_index(snapshot.names))

    def knows_something(self, snapshot: ClassSnapshot) -> bool:
        return snapshot.fit.knows_something

    def predictor(self, snapshot: ClassSnapshot, threshold: float | None) -> ClassPredictor:
        return ClassPredictor(snapshot.questions, list(snapshot.names), snapshot.fit.model)

    def progress(self, snapshot: ClassSnapshot) -> ClassProgress:
        return assess_classes(snapshot)

    def suspects(self, snapshot: ClassSnapshot) -> pd.DataFrame:
        return class_suspects_frame(snapshot)

    def rule(self, snapshot: ClassSnapshot) -> ClassRules:
        return ClassRules(snapshot)

    def explain(self, snapshot: ClassSnapshot, position: int, threshold: float | None) -> Explanation:
        return explain(ClassJudge(snapshot), snapshot.table, snapshot.training, position)

    def hint_errors(self, snapshot: ClassSnapshot, hint: Hint) -> Floats:
        chances = self.probabilities(snapshot, False).to_numpy()
        return np.asarray(1 - chances[np.arange(len(chances)), np.nan_to_num(hint.says).astype(int)])

    def model_plot(self, snapshot: ClassSnapshot, options: PlotOptions, then: ClassSnapshot | None = None) -> Plot:
        return class_regions(then or snapshot, options, axes_of=snapshot)

    def progress_plot(self, snapshot: ClassSnapshot, position: int | None) -> Plot:
        return class_doubt(snapshot, position)
