"""The one interface that every set of hypotheses implements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints, Rng
from ..caching import cached_property
from ..data.points import Points

INSISTENT = 13.0  # log odds that only an answer given twice reaches


@dataclass(frozen=True, eq=False)
class Evidence:
    """Answers to one question, each as its likelihood if the truth is yes and if it is no.

    A sure yes is (1, 0), a yes that may be a slip (0.99, 0.01), and a hint from a "no without a reason" (0.4, 1).
    """

    points: Points
    if_yes: Floats
    if_no: Floats

    def __len__(self) -> int:
        return len(self.if_yes)

    def take(self, rows: Ints | slice) -> "Evidence":
        return Evidence(self.points.take(rows), self.if_yes[rows], self.if_no[rows])

    def join(self, later: "Evidence") -> "Evidence":
        if_yes, if_no = np.append(self.if_yes, later.if_yes), np.append(self.if_no, later.if_no)
        return Evidence(self.points.join(later.points), if_yes, if_no)

    @cached_property
    def logs(self) -> tuple[Floats, Floats]:
        """Both log likelihoods, floored so that a contradiction is very unlikely rather than undefined."""
        return np.log(np.maximum(self.if_yes, 1e-12)), np.log(np.maximum(self.if_no, 1e-12))

    @cached_property
    def log_odds(self) -> Floats:
        return self.logs[0] - self.logs[1]

    @cached_property
    def merged(self) -> tuple["Evidence", float]:
        """One entry per distinct point, and the log of the factor taken out of the likelihoods."""
        first, group = self.points.groups
        yes, no = (np.bincount(group, log, len(first)) for log in self.logs)
        top = np.maximum(yes, no)
        return Evidence(self.points.take(first), np.exp(yes - top), np.exp(no - top)), float(top.sum())


class JointScores(NamedTuple):
    """A Gaussian process's posterior at some points. The variances are without the noise, which is `fuzz`."""

    means: Floats
    variances: Floats
    covariances: Callable[[slice], Floats]
    """Of some of the points with all."""
    fuzz: float

    @property
    def deviations(self) -> Floats:
        return np.sqrt(self.variances + self.fuzz)


class VersionSpace(Protocol):
    """A prior over yes/no hypotheses, restricted by evidence. Values are immutable."""

    @property
    def shape(self) -> str:
        """In plain words, the kind of boundary that these hypotheses have."""

    @property
    def fuzzy(self) -> bool:
        """Whether these hypotheses leave part of each answer to chance."""

    @property
    def log_volume(self) -> float:
        """The natural log of the share of the prior that agrees with the evidence."""

    @property
    def beliefs(self) -> Floats:
        """For each answer, the probability that the truth there is yes, given all the evidence."""

    def narrow(self, evidence: Evidence) -> "VersionSpace":
        """The space under `evidence`, which starts with the points already given; their likelihoods may differ."""

    def probability(self, points: Points) -> Floats:
        """The share of hypotheses that say yes to each point."""

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        """`count` hypotheses by `len(points)` values. A row is one function, positive where it says yes."""
