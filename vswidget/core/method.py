"""A model with its strategy. A strategy is a list of parts, and the first that offers a row has its way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ..engine.arrays import Floats, Ints, Rng
from ..table import limits
from ..table.questions import Questions
from ..table.table import Table
from .choosing import Choice, Pick, Purpose
from .settings import Settings
from .training import Past, TrainingSet

SECOND_LOOK = 0.5  # the chance of being wrong from which an answer is worth one more question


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
    max_answers: ClassVar[int] = limits.MAX_ANSWERS

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.table, self.settings, self.questions = table, settings, self.modelled(questions)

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
    """An answer that the others speak against. Looks that find nothing make the next one wait longer."""
    training = round.training
    if training.revisits >= 3 * training.answers.corrections + np.log2(len(training.said) / 20 + 1e-9):
        return None
    position = likeliest_slip(training, round.slips())
    return None if position is None else (position, "second look")


def leftover(round: Round) -> Pick | None:
    """No row, if none is left. The parts after this one can count on there being some."""
    return None if len(round.pool) else (None, "informative")
