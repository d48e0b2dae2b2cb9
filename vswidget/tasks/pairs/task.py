"""The task of finding the pairs of rows that are the same thing."""

from dataclasses import replace

import pandas as pd

from ...core.hints.hint import Hint
from ...core.settings import Settings
from ...core.task import Task
from ...core.view import PlotOptions
from ...handover.explanation import Explanation
from ...handover.outcome import Outcome
from ...handover.rules.conditions import Condition
from ...handover.rules.fitting import condition_for
from ...handover.rules.rule import Rule
from ...plots.plot import Plot
from ...table.questions import DEFAULT_WORDING, Questions
from ...table.table import Table
from .audit import PairAudit
from .explaining import explain_pair
from .exporting import PairOutcome
from .labels import PairLabels
from .method import PairMethod
from .oracle import PairOracle
from .plots import doubt_plot, likeness_plot
from .predictor import PairPredictor
from .progress import PairProgress, assess_pairs
from .snapshot import PairSnapshot
from .suspects import pair_suspects
from .view import PairView

RULED_PAIRS = 30_000  # that a rule is fitted to


class PairsTask(Task[PairSnapshot]):
    kind = "pairs"
    source_kind = "pairs"
    has_threshold = True
    label_type = PairLabels
    audit_type = PairAudit
    oracle_type = PairOracle
    view = PairView()

    def method(self, table: Table, questions: Questions, settings: Settings) -> PairMethod:
        return PairMethod(table, questions, settings)

    def scored(self, snapshot: PairSnapshot, threshold: float | None) -> pd.DataFrame:
        return pd.DataFrame({"match": snapshot.links(threshold).predictions, "probability": snapshot.probabilities})

    def knows_something(self, snapshot: PairSnapshot) -> bool:
        """Alike records are likely to match, which takes no answer to know."""
        return True

    def outcome(self, snapshot: PairSnapshot, threshold: float | None, usual: Outcome) -> Outcome:
        return PairOutcome(**vars(usual), links=snapshot.links(threshold))

    def probabilities(self, snapshot: PairSnapshot, by_question: bool) -> pd.Series | pd.DataFrame:
        chances = pd.Series(snapshot.probabilities.astype(float), snapshot.table.frame.index, name="probability")
        return chances.to_frame(DEFAULT_WORDING) if by_question else chances

    def predictor(self, snapshot: PairSnapshot, threshold: float | None) -> PairPredictor:
        compared = snapshot.pairs.compared
        hints = snapshot.training.hints
        fit = snapshot.portable_fit()
        return PairPredictor(
            list(compared.comparisons),
            dict(compared.readers),
            compared.is_one_table,
            snapshot.pairs.level,
            snapshot.design,
            [(hint.rule, *_sides(hint)) for hint in hints if hint.rule is not None],
            fit.weights,
            fit.steepness,
            snapshot.links(threshold).threshold,
            snapshot.rule,
        )

    def progress(self, snapshot: PairSnapshot) -> PairProgress:
        return assess_pairs(snapshot)

    def suspects(self, snapshot: PairSnapshot) -> pd.DataFrame:
        return pair_suspects(snapshot.fit, snapshot.training, snapshot.table.frame.index)

    def rule(self, snapshot: PairSnapshot) -> Rule:
        """With plain bounds only. Products and distances of likenesses mean nothing to a reader, and fit no better."""
        table, columns = snapshot.table, snapshot.questions.columns
        rows = table.sample(RULED_PAIRS)
        condition = snapshot.rule or condition_for(table, columns, rows, snapshot.probabilities[rows], 0.5, plain=True)
        return Rule(table, condition, snapshot.predictions, columns[0])

    def ruled(self, snapshot: PairSnapshot, condition: Condition) -> tuple["PairsTask", PairSnapshot]:
        return self, replace(snapshot, rule=condition)

    def explain(self, snapshot: PairSnapshot, position: int, threshold: float | None) -> Explanation:
        return explain_pair(snapshot, position, threshold)

    def model_plot(self, snapshot: PairSnapshot, options: PlotOptions, then: PairSnapshot | None = None) -> Plot:
        return likeness_plot(then or snapshot, options.position, options.x, options.y, axes_of=snapshot)

    def progress_plot(self, snapshot: PairSnapshot, position: int | None) -> Plot:
        return doubt_plot(snapshot)


def _sides(hint: Hint) -> tuple[float, float]:
    """What a rule says where it holds, and where it does not. A half says nothing."""
    return (float(hint.says[hint.speaks][0]), 0.5) if hint.is_one_sided else (1.0, 0.0)
