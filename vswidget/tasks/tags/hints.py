"""Hints as cues. A hint that gives labels is also learned, so that it helps on rows of which it says nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from ...core.hints.hint import Hint
from ...engine.arrays import Floats, Ints, sample_of
from ...engine.data.points import Points
from ...engine.hints.teachers import Smoother, fit_smoother
from ...handover.rules.conditions import Condition, columns_in, selected
from ...table.encoders.encoder import Encoder

ANCHORS = 1_000  # hinted rows that are learned from; the process is cubic in them


@dataclass(frozen=True, eq=False)
class TagRows:
    """Rows with what each hint says of them: rows by tags, and NaN where it is silent."""

    points: Points
    says: Sequence[Floats] = ()

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Ints | slice) -> "TagRows":
        return TagRows(self.points.take(rows), [says[rows] for says in self.says])

    def varied(self, points: Points) -> "TagRows":
        """Variants of this one row, of which the hints say the same."""
        return TagRows(points, [np.repeat(says, len(points), axis=0) for says in self.says])


@dataclass(frozen=True, eq=False)
class RuleCue:
    priors: ClassVar = ((0.6, 0.5, 0.5),)
    """For the weight of each of its cues: the mean, its variance, and each tag's variance about it."""
    rule: Condition
    suggested: Floats
    """For each tag, 1 if the rule suggests it and otherwise NaN."""

    @property
    def columns(self) -> list[Encoder]:
        return columns_in(self.rule)

    def knows(self, tags: Ints | int) -> bool:
        return bool((self.suggested[tags] == 1).any())

    def says(self, frame: pd.DataFrame) -> Floats:
        return np.where(selected(self.rule, frame)[:, None], self.suggested, np.nan)

    def __call__(self, points: Points, says: Floats) -> list[Floats]:
        return [np.nan_to_num(says)]


@dataclass(frozen=True, eq=False)
class LabelCue:
    """What the hint says of a row, and what it says of rows like it. Where it is silent, the second stands for both."""

    priors: ClassVar = ((0.5, 0.5, 0.05), (0.3, 0.5, 0.05))
    smoother: Smoother

    @property
    def columns(self) -> list[Encoder]:
        return []

    def knows(self, tags: Ints | int) -> bool:
        return bool((self.smoother.means[tags] > 0).any())

    def says(self, frame: pd.DataFrame) -> Floats:
        return np.full((len(frame), len(self.smoother.means)), np.nan)

    def __call__(self, points: Points, says: Floats) -> list[Floats]:
        learned = self.smoother(points)
        return [np.where(np.isnan(says), learned, says), learned]


def said_by(hint: Hint) -> Floats:
    """A rule speaks only of the tags that it suggests."""
    return np.where(hint.says == 1, 1, np.nan) if hint.is_one_sided else hint.says


def cue_for(hint: Hint, table: Points) -> RuleCue | LabelCue:
    rows = sample_of(np.flatnonzero(hint.speaks), ANCHORS, np.random.default_rng(0))
    says = said_by(hint)[rows]
    return RuleCue(hint.rule, says[0]) if hint.rule is not None else LabelCue(fit_smoother(table.take(rows), says)[0])
