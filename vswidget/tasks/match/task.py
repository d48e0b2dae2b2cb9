"""The task of learning which rows match."""

from typing import Any

import pandas as pd

from ...core.settings import Options, Settings
from ...core.task import Task
from ...core.view import PlotOptions
from ...handover.explanation import Explanation, explain
from ...handover.predictor import Predictor
from ...handover.rules.conditions import Condition
from ...handover.rules.rule import Rule
from ...plots.plot import Plot
from ...table.questions import Questions
from ...table.table import Table
from .audit import MatchAudit
from .dictated import RuledSnapshot, RulePredictor
from .judge import MatchJudge
from .labels import MatchLabels
from .methods.auto import Auto
from .methods.da2 import DA2
from .methods.factvs import FactVS
from .methods.method import Method
from .methods.optvs import OptVS
from .oracle import MatchOracle
from .plots.hypotheses import hypotheses
from .plots.shrinkage import shrinkage
from .predictor import MatchPredictor
from .progress import Progress, assess
from .rules import match_rule
from .snapshot import Snapshot
from .suspects import suspects_frame
from .view import MatchView, RuledView

METHODS: dict[str, type[Method]] = {"auto": Auto, "factvs": FactVS, "optvs": OptVS, "da2": DA2}


class Match(Task[Snapshot]):
    kind = "match"
    has_threshold = True
    label_type = MatchLabels
    audit_type = MatchAudit
    oracle_type = MatchOracle
    view = MatchView()

    def method(self, table: Table, questions: Questions, settings: Settings) -> Method:
        method = self.method_type(settings)
        if settings.options != Options() and not method.has_options:
            raise ValueError(f'method="{settings.method}" has no settings. options= is for "optvs" and "factvs".')
        if settings.hints and method.has_options:
            raise ValueError(f'method="{settings.method}" is as it was published, and takes no hints. Use "auto".')
        return method(table, questions, settings)

    def method_type(self, settings: Settings) -> type[Method]:
        return METHODS[settings.method]

    def predict(self, snapshot: Snapshot, threshold: float | None) -> pd.Series:
        predictions = snapshot.predictions if threshold is None else snapshot.predictions_at(threshold)
        return pd.Series(predictions, snapshot.table.frame.index, name="match", copy=True)

    def scored(self, snapshot: Snapshot, threshold: float | None) -> pd.DataFrame:
        return pd.DataFrame(
            {"match": self.predict(snapshot, threshold).to_numpy(), "probability": snapshot.probabilities}
        )

    def probabilities(self, snapshot: Snapshot, by_question: bool) -> pd.Series | pd.DataFrame:
        table = snapshot.table
        if by_question:
            return pd.DataFrame(table.masked(snapshot.chances().T), table.frame.index, snapshot.questions.wordings)
        return pd.Series(snapshot.probabilities, table.frame.index, name="probability", copy=True)

    def predictor(self, snapshot: Snapshot, threshold: float | None) -> Predictor:
        return MatchPredictor.of(snapshot, threshold)

    def progress(self, snapshot: Snapshot) -> Progress:
        return assess(snapshot)

    def suspects(self, snapshot: Snapshot) -> pd.DataFrame:
        return suspects_frame(snapshot)

    def rule(self, snapshot: Snapshot) -> Rule:
        return match_rule(snapshot)

    def explain(self, snapshot: Snapshot, position: int, threshold: float | None) -> Explanation:
        return explain(MatchJudge(snapshot, threshold), snapshot.table, snapshot.training, position)

    def ruled(self, snapshot: Snapshot, condition: Condition) -> tuple["Ruled", RuledSnapshot]:
        return Ruled(), RuledSnapshot.of(snapshot, condition)

    def model_plot(self, snapshot: Snapshot, options: PlotOptions, then: Snapshot | None = None) -> Plot:
        position, question, x, y, view, whole = options
        return hypotheses(then or snapshot, question, position, x, y, whole, view, axes_of=snapshot)

    def progress_plot(self, snapshot: Snapshot, position: int | None) -> Plot:
        return shrinkage(snapshot)


class Ruled(Match):
    """Gives the results while the user's own rule stands in for the model."""

    has_threshold = False
    view = RuledView()

    def predictor(self, snapshot: Any, threshold: float | None) -> Predictor:
        return RulePredictor(snapshot.condition, snapshot.questions.columns[0], snapshot.questions.table_columns)

    def rule(self, snapshot: Any) -> Rule:
        return Rule(snapshot.table, snapshot.condition, snapshot.predictions, snapshot.questions.columns[0])

    def explain(self, snapshot: Any, position: int, threshold: float | None) -> Explanation:
        explanation: Explanation = snapshot.explanation(position)
        return explanation
