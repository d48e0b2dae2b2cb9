"""The hypothesis that a question does not matter."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Rng
from ..data.points import Points
from .protocol import Evidence, VersionSpace
from .union import Member, UnionSpace


@dataclass(frozen=True, eq=False)
class IdleSpace:
    """Yes to every row."""

    shape = "no objection"
    fuzzy = False
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))

    def narrow(self, evidence: Evidence) -> "IdleSpace":
        return IdleSpace(float(evidence.logs[0].sum()), np.ones(len(evidence)))

    def probability(self, points: Points) -> Floats:
        return np.ones(len(points))

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        return np.ones((count, len(points)), np.float32)


def or_idle(space: VersionSpace, chance: float) -> UnionSpace:
    """For a question that nobody set up, and that may have grown from a wrong reason or from none."""
    members = space.members if isinstance(space, UnionSpace) else (Member(0.0, space),)
    scaled = (replace(member, log_prior=member.log_prior + np.log1p(-chance)) for member in members)
    return UnionSpace((*scaled, Member(np.log(chance), IdleSpace())))
