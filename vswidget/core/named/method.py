"""The method and the parts of a strategy that need only the process, whether it predicts classes or tags."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from ...engine.arrays import Bools, Floats, Ints, sample_of
from ...engine.caching import Latest, cached_property
from ...engine.data.points import Points
from ...engine.process.choosing import most_remote, most_telling, most_typical, outskirts
from ...engine.scores import bits_per_member
from ...table.questions import Questions
from ...table.table import Table
from ..hints.hint import Hint
from ..method import Choice, Method, Pick, Purpose, Representatives, Round, leftover
from ..settings import Options, Settings
from ..training import Past, TrainingSet
from .cues import SAMPLE, NameCues

POOL = 1_500  # fresh rows each round; a label on 1% of the rows has fifteen among them
TYPICAL_POOL = 500  # every pair of them is compared
PROBED_ROWS = 400  # for the curve of doubt, which is noted at every answer
SAMPLED_ROWS = 20_000  # for thresholds and ranges; past this, scoring every row would delay the header

Fit = TypeVar("Fit")


@dataclass(frozen=True, eq=False)
class NamedSnapshot(ABC, Generic[Fit]):
    """Classes or tags go by their number in `names`."""

    table: Table
    questions: Questions
    points: Points
    fit: Fit
    training: TrainingSet
    past: Past
    has_budget: bool

    @property
    def names(self) -> Sequence[Any]:
        return self.training.classes

    @property
    @abstractmethod
    def labeled(self) -> Ints:
        """With the rows that equal them."""

    @abstractmethod
    def modelled(self, positions: Ints) -> Floats:
        """Rows by names: the model's own probabilities."""

    @abstractmethod
    def chances(self, positions: Ints) -> Floats:
        """The same, given what the user said about these very rows. `positions` are distinct."""

    @cached_property
    def bits(self) -> list[float]:
        return bits_per_member(self.chances(self.table.sample(PROBED_ROWS)))

    @cached_property
    def sample(self) -> tuple[Ints, Floats, Floats]:
        """The labeled rows and a sample of the others, with their chances and how many rows each stands for."""
        positions = np.union1d(self.table.sample(SAMPLED_ROWS), self.labeled)
        is_labeled = np.isin(positions, self.labeled)
        weight = (len(self.table.inside) - is_labeled.sum()) / max((~is_labeled).sum(), 1)
        return positions, self.chances(positions), np.where(is_labeled, 1, weight)

    def guesses(self, position: int) -> dict[Any, float]:
        return dict(zip(self.names, self.modelled(np.array([position]))[0].tolist(), strict=True))


class NamedRound(Round):
    def __init__(self, method: "NamedMethod", training: TrainingSet, fit: Any) -> None:
        self.method = method
        self.points = method.points
        self.training = training
        self.fit = fit
        self.rng = method.rng(training)
        pool = training.unbarred(sample_of(method.table.inside, POOL + len(training.barred), self.rng))
        self.pool = self.rng.permutation(pool)[:POOL]

    @abstractmethod
    def doubtful(self) -> float:
        """The share of the pool that is in doubt."""

    @abstractmethod
    def doubts(self) -> Floats:
        """For each row of the pool, how much it matters to settle it."""

    def doubt(self) -> float:
        return self.doubtful() * self.training.unseen(self.method.table.admits) if len(self.pool) else 0.0


Part = Callable[[Any], Pick | None]


def informative(round: NamedRound) -> Pick:
    """The doubtful row whose answer says most about the others."""
    seen, fit = round.training.seen, round.fit
    pool = round.points.take(round.pool)
    passed = round.points.take(seen[~np.isin(seen, fit.positions)])
    best = most_telling(pool, round.doubts(), fit.model.kernel, fit.model.anchors, fit.inverse, passed)
    return round.pool[best], "informative"


def different(round: NamedRound) -> Pick:
    """A row like none that has been seen, which may have a label of its own."""
    if not len(round.training.seen):
        return round.pool[0], "different"
    rows = np.union1d(round.pool, round.training.unbarred(round.method.outskirts))
    visited = round.points.take(round.training.seen)
    return rows[most_remote(round.points.take(rows), visited, round.fit.model.kernel)], "different"


def typical(round: NamedRound) -> Pick:
    """The row that stands for the most others that are like none seen."""
    pool = round.pool[:TYPICAL_POOL]
    return pool[most_typical(round.points.take(pool), round.points.take(round.training.seen))], "opening"


def representative(round: NamedRound) -> Pick:
    """The DA² paper's experiment: a budget of rows, chosen without the answers."""
    return round.method.representatives.next(round.training.seen, round.training.budget, exact=True), "opening"


class NamedMethod(Method):
    """The questions only name the columns."""

    round_type: ClassVar[type[NamedRound]]
    snapshot_type: ClassVar[type[NamedSnapshot[Any]]]
    default: ClassVar[Sequence[Part]]
    """The strategy when the user wants nothing in particular."""
    likely: ClassVar[Sequence[Part]]
    """And when they want a likely row."""

    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        if settings.method not in ("auto", "da2"):
            raise ValueError(f'method="{settings.method}" learns yes or no. For classes or tags, use "auto" or "da2".')
        if settings.options != Options():
            raise ValueError(f'method="{settings.method}" has no settings. options= is for "optvs" and "factvs".')
        super().__init__(table, questions, settings)
        self.points = table.points(self.questions).placed()
        self.has_budget = settings.method == "da2"
        self.representatives = Representatives(self.points, table.inside)
        self.latest: Any = None
        """The last fit, which may save the next some time."""
        self._cues = Latest[Any]()
        self._worth = Latest[float]()

    @abstractmethod
    def cues(self, names: NameCues, hints: Sequence[Hint]) -> Any:
        """What speaks for a label besides the answers."""

    def cues_in(self, training: TrainingSet) -> Any:
        texts = [f"{name} {text}" for name, text in zip(training.classes, training.descriptions, strict=True)]

        def cues() -> Any:
            names = NameCues.of(self.questions.columns, texts, self.points.take(self.table.sample(SAMPLE)))
            return self.cues(names, training.hints)

        return self._cues.get((texts, [hint.key for hint in training.hints]), cues)

    def counted(self, training: TrainingSet) -> Bools:
        """The brought rows are compared with the table when they change, and not at every answer."""
        brought = training.answers.positions[training.brought].tobytes()
        return training.counted(self._worth.get(brought, lambda: training.worth_of_brought(self.points, self.table)))

    def choose(self, training: TrainingSet, fit: Any, pool: Any, want: Purpose) -> Choice:
        if not len(self.table):
            return Choice(None, "opening")
        wanted: dict[Purpose, Sequence[Part]] = {"different": (leftover, different), "likely": self.likely}
        usual = (representative,) if self.has_budget else self.default
        return self.round_type(self, training, fit).choose(wanted.get(want, usual))

    def snapshot(self, training: TrainingSet, fit: Any, past: Past) -> Any:
        return self.snapshot_type(self.table, self.questions, self.points, fit, training, past, self.has_budget)

    @cached_property
    def outskirts(self) -> Ints:
        return outskirts(self.points, self.table.inside)
