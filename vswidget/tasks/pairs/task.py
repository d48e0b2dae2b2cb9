"""The task of finding the pairs of rows that are the same thing, with its labels and its audit."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...core.audit import Audit
from ...core.hints.hint import Hint
from ...core.labels import YesOrNo, yes_or_no
from ...core.settings import Settings
from ...core.task import Task
from ...core.view import PlotOptions
from ...engine.arrays import Bools, Ints, Rng
from ...engine.bands import design_audit
from ...handover.explanation import Explanation
from ...handover.layouts import Layout, checked_layout
from ...handover.outcome import Outcome
from ...handover.rules.conditions import Condition
from ...handover.rules.fitting import condition_for
from ...handover.rules.rule import Rule
from ...journal.lines import Answer
from ...journal.questions import QuestionSet, Reason
from ...journal.state import JobState
from ...plots.plot import Plot
from ...table.questions import DEFAULT_WORDING, Questions
from ...table.table import Table
from .explaining import explain_pair
from .linked import Linked
from .method import PairMethod
from .oracle import PairOracle
from .plots import doubt_plot, likeness_plot
from .predictor import PairPredictor
from .progress import PairProgress, assess_pairs
from .snapshot import PairSnapshot
from .suspects import pair_suspects
from .view import PairView

RULED_PAIRS = 30_000  # that a rule is fitted to


class PairLabels(YesOrNo):
    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self.parts = ["label", *questions.ids]

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        if isinstance(given, Mapping) and given.keys() <= {"label", DEFAULT_WORDING}:
            given = next(iter(given.values()), None)
        if (label := yes_or_no(given)) is None and because:
            raise ValueError("because= says why two rows are or are not the same, so it needs a yes or a no.")
        return Answer(label=label, outright=True, because=because, complete=True)

    def translated(self, answer: Answer, theirs: Any) -> Answer:
        return answer

    def line(self, answer: Answer) -> list[Any]:
        """The reasons go beside the label, so that other reasons give another fit."""
        holders = set(map(self.questions.holder, answer.because))
        return [answer.label, *(answer.label if id in holders else None for id in self.questions.ids), None]


class PairAudit(Audit):
    """In one table it leaves out the matches that only follow from a group, which it cannot show."""

    @staticmethod
    def _plan(snapshot: PairSnapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        unlabeled, predicted, chances = among.copy(), snapshot.predictions, snapshot.probabilities
        unlabeled[snapshot.labeled] = False
        rejected = np.flatnonzero(unlabeled & ~predicted)
        rejected = rejected[np.argsort(-snapshot.fit.logits[rejected], kind="stable")]
        stands_for = snapshot.pairs.stands_for[rejected]
        ranked, sampled = rejected[stands_for == 1], rejected[stands_for > 1]
        beyond = (sampled, chances[sampled], float(stands_for.max(initial=1)))
        known = int(np.sum(predicted & among & ~unlabeled))
        rows, design = design_audit(
            known, np.flatnonzero(unlabeled & predicted), ranked, chances[ranked], 1, count, rng, beyond
        )
        return rows, asdict(design)


@dataclass(frozen=True, eq=False, kw_only=True)
class PairOutcome(Outcome):
    linked: Linked

    def matches(self, all_rows: bool = True) -> pd.DataFrame:
        return self.linked.matches()

    def clusters(self) -> pd.Series:
        return self.linked.clusters()

    def export(
        self,
        target: Any,
        only_matches: bool = False,
        table: str | None = None,
        replace: bool = False,
        layout: Layout | None = None,
    ) -> Any:
        checked_layout(layout, self.predictor)
        by = pd.DataFrame(self._provenance_of(np.arange(len(self.scored))))
        return self.linked.export(target, by, only_matches, table, replace)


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
        return pd.DataFrame({"match": snapshot.linked(threshold).predictions, "probability": snapshot.probabilities})

    def knows_something(self, snapshot: PairSnapshot) -> bool:
        """Alike records are likely to match, which takes no answer to know."""
        return True

    def outcome(self, snapshot: PairSnapshot, threshold: float | None, usual: Outcome) -> Outcome:
        return PairOutcome(**vars(usual), linked=snapshot.linked(threshold))

    def probabilities(self, snapshot: PairSnapshot, by_question: bool) -> pd.Series | pd.DataFrame:
        chances = pd.Series(snapshot.probabilities.astype(float), snapshot.table.frame.index, name="probability")
        return chances.to_frame(DEFAULT_WORDING) if by_question else chances

    def predictor(self, snapshot: PairSnapshot, threshold: float | None) -> PairPredictor:
        compared, hints, fit = snapshot.pairs.compared, snapshot.training.hints, snapshot.portable_fit()
        return PairPredictor(
            list(compared.comparisons),
            dict(compared.readers),
            compared.is_one_table,
            snapshot.pairs.level,
            snapshot.design,
            [(hint.rule, *_sides(hint)) for hint in hints if hint.rule is not None],
            fit.weights,
            fit.steepness,
            snapshot.linked(threshold).threshold,
            snapshot.rule,
        )

    def progress(self, snapshot: PairSnapshot) -> PairProgress:
        return assess_pairs(snapshot)

    def suspects(self, snapshot: PairSnapshot) -> pd.DataFrame:
        return pair_suspects(snapshot.fit, snapshot.training, snapshot.table.frame.index)

    def rule(self, snapshot: PairSnapshot) -> Rule:
        table, columns, rows = snapshot.table, snapshot.questions.columns, snapshot.table.sample(RULED_PAIRS)
        condition = snapshot.rule or condition_for(table, columns, rows, snapshot.probabilities[rows], 0.5)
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
