"""A model with its strategy. A strategy is a list of parts, and the first that offers a row has its way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

from ..engine.arrays import Floats, Ints, Rng
from ..engine.da2 import represent, spread_out
from ..engine.data.points import Points
from ..engine.selection.pool import Pool
from ..engine.slips import may_look_again
from ..table import capacity
from ..table.questions import Questions
from ..table.table import Table
from .settings import Settings
from .training import Past, TrainingSet

Why = Literal[
    "opening",
    "hunt",
    "informative",
    "check",
    "sample",
    "different",
    "likely",
    "second look",
    "chosen",
    "audit",
    "review",
    "overlap",
]
Want = Literal["different", "likely"]
Purpose: TypeAlias = Want | Literal["batch", "afresh"] | None
Pick: TypeAlias = tuple[Any, Why]
"""A position, or None when no row is left."""

OPENING_SAMPLE = 400  # halving is cubic, and the first row must come at once
SECOND_LOOK = 0.5  # the chance of being wrong from which an answer is worth one more question


@dataclass(frozen=True, eq=False)
class Choice:
    position: int | None
    why: Why
    pool: Pool | None = None
    doubt: float = 0.0
    """The rows in doubt, as far as this round's sample tells."""
    chance: float | None = None
    """The model's probability that the row is a match."""
    notes: Mapping[str, float] = field(default_factory=dict)
    """What the method will want to know of this choice once the row is answered. The journal keeps it."""


class Representatives:
    """DA²'s rows, in order."""

    def __init__(self, points: Points, among: Ints) -> None:
        self._points, self._among = points, among
        self._plans: dict[int, Ints] = {}

    def next(self, seen: Ints, budget: int, exact: bool) -> int | None:
        """A row seen outside the plan, as under a smaller budget, stands in for its nearest."""
        points = self._points
        budget = min(budget, len(self._among))
        if budget not in self._plans:
            inside = points if len(self._among) == len(points) else points.take(self._among)
            chosen = spread_out(represent(inside, budget, quick_rows=None if exact else OPENING_SAMPLE))
            self._plans[budget] = self._among[chosen]
        plan = self._plans[budget]
        left = plan[~np.isin(plan, seen)]
        for position in seen[~np.isin(seen, plan)][: len(left), None]:
            left = np.delete(left, points.take(position).squared_distances(points.take(left), "even").argmin())
        return int(left[0]) if len(left) else None


class Method(ABC):
    """For one table. Results depend on nothing but the arguments, so they can be cached."""

    start: Any = None
    """The fit before any answer."""
    joined: bool = True
    """It learns from the label alone, not from the answer to each question."""
    has_budget: bool = False
    """It asks a fixed number of rows, as DA² does."""
    incremental: ClassVar[bool] = False
    """Whether `fit` gains from the fit of earlier answers."""
    may_lag: ClassVar[bool] = True
    """In a long job it can choose rows without the last few answers."""
    max_answers: ClassVar[int] = capacity.MAX_ANSWERS

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.table = table
        self.settings = settings
        self.questions = self.modelled(questions)

    def modelled(self, questions: Questions) -> Questions:
        """The questions that get a model of their own."""
        return questions.joined()

    @abstractmethod
    def fit(self, training: TrainingSet, earlier: Any) -> Any: ...

    @abstractmethod
    def choose(self, training: TrainingSet, fit: Any, pool: Any, want: Purpose) -> Choice: ...

    @abstractmethod
    def snapshot(self, training: TrainingSet, fit: Any, past: Past) -> Any: ...

    def rng(self, training: TrainingSet) -> Rng:
        """For one choice. The same answers lead to the same row."""
        return np.random.default_rng([self.settings.seed, len(training.seen), training.revisits])


class Round(ABC):
    """What one choice may look at."""

    training: TrainingSet
    rng: Rng
    pool: Ints
    """The rows that may be asked, or a sample of them."""

    @abstractmethod
    def slips(self) -> Floats:
        """For each answered row, the probability that it is wrong."""

    @abstractmethod
    def doubt(self) -> float:
        """How many rows are in doubt."""

    def choose(self, parts: Sequence[Callable[[Self], Pick | None]]) -> Choice:
        position, why = next(pick for part in parts if (pick := part(self)) is not None)
        return Choice(None if position is None else int(position), why, doubt=self.doubt())


def likeliest_slip(training: TrainingSet, slips: Floats) -> int | None:
    """The row whose answer the others speak against most, if a second look at it is worth asking for."""
    slips = np.where(training.settled, 0, slips)
    return int(training.answers.positions[slips.argmax()]) if slips.max(initial=0) > SECOND_LOOK else None


def second_look(round: Round) -> Pick | None:
    """An answer that the others speak against."""
    training = round.training
    if not may_look_again(training.revisits, len(training.said), training.answers.corrections):
        return None
    position = likeliest_slip(training, round.slips())
    return None if position is None else (position, "second look")


def leftover(round: Round) -> Pick | None:
    """No row, if none is left. The parts after this one can count on there being some."""
    return None if len(round.pool) else (None, "informative")
