"""The seam between what all jobs share and one kind of label. docs/architecture.md shows how to add a task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np
import pandas as pd
import scipy

from ..engine.arrays import Floats, Ints
from ..engine.strata import TAIL, Estimate
from ..handover.explanation import Explanation
from ..handover.outcome import Outcome
from ..handover.predictor import Predictor
from ..handover.rules.conditions import Condition
from ..plots.plot import Plot
from ..table.names import unknown
from ..table.questions import Questions
from ..table.table import Table
from .hints.hint import Hint
from .labels import LabelType
from .method import Method
from .settings import Settings
from .training import Past, TrainingSet

if TYPE_CHECKING:
    from .audit import BaseAudit
    from .oracle import Oracle
    from .view import PlotOptions, TaskView


class Snapshot(Protocol):
    """A fitted model with its table. It never changes, so predicting and plotting need no lock."""

    @property
    def table(self) -> Table: ...

    @property
    def questions(self) -> Questions:
        """Those that the model has, which may be the job's joined into one."""

    @property
    def training(self) -> TrainingSet: ...

    @property
    def fit(self) -> Any: ...

    @property
    def past(self) -> Past: ...

    @property
    def labeled(self) -> Ints:
        """The rows inside the limits that have a label, or equal one that has."""

    @property
    def bits(self) -> list[float]:
        """This step's point on the curve of progress."""

    def guesses(self, position: int) -> dict[Any, float]: ...


Fitted = TypeVar("Fitted", bound=Snapshot)


class Task(ABC, Generic[Fitted]):
    """All that differs between kinds of label. A `threshold` is None unless the task `has_threshold`."""

    kind: ClassVar[str]
    """What the journal calls its labels. Tasks of one kind can take over each other's jobs."""
    goal: ClassVar[str] = "learn"
    source_kind: ClassVar[str] = "rows"
    option: ClassVar[str | None] = None
    """The option of `Session` that lists its classes or tags, and so asks for it."""
    has_threshold: ClassVar[bool] = False
    label_type: ClassVar[type[LabelType]]
    audit_type: ClassVar[type["BaseAudit"]]
    oracle_type: ClassVar[type["Oracle"]]
    view: ClassVar["TaskView[Any]"]

    @abstractmethod
    def method(self, table: Table, questions: Questions, settings: Settings) -> Method:
        """Options that make no sense with this task are named here."""

    @abstractmethod
    def scored(self, snapshot: Fitted, threshold: float | None) -> pd.DataFrame:
        """The columns that an export adds to the session's own rows, the label first. A labeled row keeps its own."""

    def predict(self, snapshot: Fitted, threshold: float | None) -> pd.Series | pd.DataFrame:
        return self.scored(snapshot, threshold).iloc[:, 0].set_axis(snapshot.table.frame.index)

    @abstractmethod
    def probabilities(self, snapshot: Fitted, by_question: bool) -> pd.Series | pd.DataFrame: ...

    @abstractmethod
    def predictor(self, snapshot: Fitted, threshold: float | None) -> Predictor:
        """The model alone, for rows that the session has never seen."""

    def knows_something(self, snapshot: Fitted) -> bool:
        """Whether its predictions rest on anything. If not, the page exports none, and a program is warned."""
        return bool(snapshot.training.answers.informative.any() or snapshot.training.hints)

    def outcome(self, snapshot: Fitted, threshold: float | None, usual: Outcome) -> Outcome:
        """For a task that lists its matches, or exports them, in a way of its own."""
        return usual

    @abstractmethod
    def progress(self, snapshot: Fitted) -> Any:
        """With at least `answers`, `state`, `done` and `advice`."""

    @abstractmethod
    def suspects(self, snapshot: Fitted) -> pd.DataFrame:
        """With at least the columns "position" and "wrong", worst first."""

    @abstractmethod
    def rule(self, snapshot: Fitted) -> Any: ...

    @abstractmethod
    def explain(self, snapshot: Fitted, position: int, threshold: float | None) -> Explanation:
        """Where a row has one label, `handover.explanation.explain` does it for any model, given a `Judge`."""

    def ruled(self, snapshot: Fitted, condition: Condition) -> tuple["Task[Any]", Any]:
        """The task and the snapshot that give results when the user's own rule stands in for the model."""
        raise NotImplementedError

    def hint_errors(self, snapshot: Fitted, hint: Hint) -> Floats:
        """For each row on which the hint speaks, the chance that it is wrong. By default labels are yes or no."""
        chances = self.probabilities(snapshot, False).to_numpy()
        return np.where(hint.says > 0.5, 1 - chances, chances)

    def hint_accuracy(self, snapshot: Fitted, hint: Hint) -> Estimate:
        """The share of the rows on which it speaks where it is right.

        The answered rows are the hardest ones, so the value is the model's. The range is as wide as a random sample
        of that many answers would give.
        """
        answers = int(hint.speaks[snapshot.labeled].sum())
        if not answers:
            return Estimate(np.nan, 0.0, 1.0)
        right = 1 - float(self.hint_errors(snapshot, hint)[hint.speaks & snapshot.table.admits].mean())
        low, high = scipy.stats.beta.interval(1 - 2 * TAIL, answers * right + 0.5, answers * (1 - right) + 0.5)
        return Estimate(right, min(float(low), right), max(float(high), right))

    @abstractmethod
    def model_plot(self, snapshot: Fitted, options: "PlotOptions", then: Fitted | None = None) -> Plot:
        """What the model believes; with `then`, what it believed earlier, through the same row and on the same axes."""

    @abstractmethod
    def progress_plot(self, snapshot: Fitted, position: int | None) -> Plot: ...


def task_for(tasks: Sequence[Task[Any]], kind: str, goal: str) -> Task[Any]:
    of_kind = [task for task in tasks if task.kind == kind]
    if not of_kind:
        raise ValueError(f"This job's labels are of the kind {kind!r}, which needs a newer release of vswidget.")
    if goal not in (goals := dict.fromkeys(task.goal for task in tasks)):
        raise ValueError(unknown("goal", goal, goals))
    if fitting := [task for task in of_kind if task.goal == goal]:
        return fitting[0]
    other = f"{of_kind[0].option}=" if of_kind[0].option else f"labels of the kind {kind!r}"
    raise ValueError(f'goal="{goal}" does not go with {other}.')
