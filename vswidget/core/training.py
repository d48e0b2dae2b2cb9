"""The answers so far as arrays: all that the model and the choice of the next row depend on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil
from typing import Any, Literal, NamedTuple

import numpy as np

from ..engine.answers import Answers
from ..engine.arrays import Bools, Floats, Ints, sample_of
from ..engine.brought import COMPARED, worth_as_a_sample
from ..engine.caching import cached_property
from ..engine.data.points import Points
from ..engine.examples import Examples
from ..journal.lines import Answer
from ..table.table import Table
from .hints.hint import Hint

Origin = Literal["colleague", "settled", "disputed"]


class CurvePoint(NamedTuple):
    steps: int
    answers: int
    bits: Sequence[float | None]
    doubt: float


class Past(NamedTuple):
    """How a fit came about."""

    steps: int
    curve: Callable[[], list[CurvePoint]]
    """Its last point is noted after the fit, when the next row is shown."""
    milestones: Sequence[Any]
    """Fits of round numbers of the first answers, latest first, as far as the method makes them on its way."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Arrays with an entry for each answered row are in the order of `said`."""

    said: Mapping[int, Answer]
    answers: Answers
    labels: Floats
    """1 for a match and 0 for none, or the number of the class; NaN where the answers leave it open."""
    skipped: Ints
    revisits: int
    budget: int
    settled: Bools
    """The row must not be raised for a second look."""
    foreseen: Floats
    """The model's chance of a match when the row was first shown; NaN if it never was."""
    reasons: tuple[str, ...]
    """Why the row was first shown; empty if it never was."""
    notes: tuple[Mapping[str, float], ...]
    """What the method noted when it first chose the row."""
    trust: Floats
    """How likely the label is to be right, by how well its authors agree with their colleagues."""
    excluded: Bools
    """Rows by classes: the user said that the row is not of that class."""
    classes: tuple[Any, ...] = ()
    """The classes or tags, as the user gave them."""
    class_ids: tuple[str, ...] = ()
    grows: bool = False
    """There may be others, since they are named as they turn up."""
    descriptions: tuple[str, ...] = ()
    """Of each class or tag; empty where it has none."""
    hints: tuple[Hint, ...] = ()
    focus: int | None = None
    """The number of the tag that this person is working on."""
    unasked: Bools = field(default_factory=lambda: np.zeros((0, 0), bool))
    """Rows by tags: the tag was added after the row was last answered."""
    review: Ints = field(default_factory=lambda: np.zeros(0, int))
    """The rows that an edit of the questions or a change of mind has put in doubt, in the order to ask them."""
    duplicates: Mapping[int, Ints] = field(default_factory=dict)
    """For a row that was seen, the rows that equal it and were not."""
    origins: Mapping[int, Origin] = field(default_factory=dict)
    """For the rows whose label is not simply this person's own."""
    unrevised: Answers | None = None
    """The answers before the latest second looks, where fitting them all again would be slow."""

    @cached_property
    def seen(self) -> Ints:
        return np.concatenate([self.answers.positions, self.skipped])

    @cached_property
    def barred(self) -> Ints:
        """Not to be asked."""
        return np.concatenate([self.seen, *self.duplicates.values()])

    @property
    def has_match(self) -> bool:
        return bool((self.labels == 1).any())

    @cached_property
    def examples(self) -> Examples:
        """For yes or no: the matches that the user picked out."""
        return Examples.among(self.labels, self.brought, self.foreseen)

    @property
    def disputed(self) -> list[int]:
        """People gave them different labels, and nobody has settled it."""
        return [position for position, origin in self.origins.items() if origin == "disputed"]

    @property
    def checked(self) -> Bools:
        return np.array([reason == "check" for reason in self.reasons], bool)

    @cached_property
    def brought(self) -> Bools:
        """The user chose the row, and the model did not ask for it."""
        return np.array([reason in ("", "chosen") for reason in self.reasons], bool)

    def worth_of_brought(self, points: Points, table: Table) -> float:
        """The share of the brought rows that can count as a sample of the table."""
        inside = self.answers.positions[self.brought & table.admits[self.answers.positions]]
        if len(inside) <= 2:  # a first match and non-match are allowed for
            return 1.0
        rng = np.random.default_rng(0)
        ours, theirs = sample_of(inside, COMPARED, rng), table.sample(COMPARED)
        return worth_as_a_sample(points.take(ours), points.take(theirs), rng)

    def counted(self, worth: float) -> Bools:
        """The rows that show how good a model is: all that were asked, and that share of the others."""
        brought, counted = np.flatnonzero(self.brought), ~self.brought
        counted[brought[np.linspace(0, len(brought) - 1, ceil(worth * len(brought))).round().astype(int)]] = True
        return counted

    def unbarred(self, rows: Ints) -> Ints:
        return rows[~np.isin(rows, self.barred)]

    def unseen(self, admits: Bools) -> int:
        """How many of the rows inside the limits could still be asked."""
        return int(admits.sum() - admits[self.barred].sum())

    def with_duplicates(self, labels: Floats, admits: Bools) -> tuple[Ints, Floats]:
        """The rows inside the limits that have one of these labels, or whose duplicate has, and their labels."""
        known = ~np.isnan(labels)
        positions = [self.answers.positions[known]]
        values = [labels[known]]
        if self.duplicates:
            for position, label in zip(positions[0].tolist(), values[0], strict=True):
                positions.append(self.duplicates.get(position, positions[0][:0]))
                values.append(np.full(len(positions[-1]), label))
        rows = np.concatenate(positions)
        return rows[admits[rows]], np.concatenate(values)[admits[rows]]

    def first(self, count: int) -> "TrainingSet":
        """Only so many of the answered rows, for fitting."""
        names = ("labels", "settled", "foreseen", "reasons", "notes", "trust", "excluded")
        arrays = {name: getattr(self, name)[:count] for name in names}
        return replace(self, said=dict(islice(self.said.items(), count)), answers=self.answers.first(count), **arrays)

    def avoiding(self, positions: Sequence[int] | Ints) -> "TrainingSet":
        """As if these rows had been skipped, so that neither they nor their like are chosen."""
        rows = np.unique(self.unbarred(np.asarray(positions, int)))
        return replace(self, skipped=np.concatenate([self.skipped, rows])) if len(rows) else self

    @cached_property
    def answers_key(self) -> bytes:
        """Equal for equal fits."""
        by_class = (self.labels, self.excluded, self.trust) if self.classes else ()
        keys = (answers.key for answers in (self.answers, self.unrevised) if answers is not None)
        known = [repr((self.classes, self.descriptions, self.examples)).encode(), *(hint.key for hint in self.hints)]
        return b"|".join([*keys, *known, *(array.tobytes() for array in by_class)])

    @cached_property
    def key(self) -> bytes:
        """Equal for equal choices."""
        counts = repr((self.revisits, self.budget, self.focus)).encode()
        return b"|".join([self.answers_key, self.skipped.tobytes(), self.settled.tobytes(), counts])
