"""One version space made of several families, each weighted by the volume that it has left."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Rng, log_sum_exp, resample
from ..caching import cached_property
from ..data.points import Points
from ..interruption import checkpoint
from .protocol import Evidence, VersionSpace

LOG_NEGLIGIBLE = np.log(2e-3)
"""A family this far below the leader is not brought up to date."""
STEP = 12  # answers, at the least, by which a family that is behind catches up at once
MIN_SCORED = 0.03  # a lighter family moves no probability by more than this
NOISE_BORNE = 0.6  # of what a noisy leader pays for each answer, that a family left behind is expected to pay too
FARTHEST_BEHIND = 3  # but not once it has seen less than a third of the answers
TEMPER = 0.7
"""The truth is seldom exactly in any family, so weights are raised to this power to keep rivals in play longer."""


@dataclass(frozen=True, eq=False)
class Member:
    log_prior: float
    space: VersionSpace
    seen: int = 0

    @property
    def log_weight(self) -> float:
        return self.log_prior + self.space.log_volume


@dataclass(frozen=True, eq=False)
class UnionSpace:
    """Answers only shrink a volume, so a family that has seen some of them bounds its own weight from above.

    Narrowing therefore always advances the family with the highest bound, and leaves the hopeless ones behind
    until the leader has shrunk to their level. Noise shrinks them all, so a noisy leader lowers the bounds.
    """

    members: tuple[Member, ...]
    answers: int = 0

    def narrow(self, evidence: Evidence) -> "UnionSpace":
        members = list(self.members)
        behind = set(range(len(members)))
        prefixes = {len(evidence): evidence}
        leader, first = -np.inf, max(members, key=lambda member: (member.seen, member.log_weight))
        toll = NOISE_BORNE * first.space.log_volume / first.seen if first.space.fuzzy and first.seen > STEP else 0

        def bound(member: Member) -> float:
            unseen = self.answers - member.seen if FARTHEST_BEHIND * member.seen > self.answers else 0
            return member.log_weight + toll * max(unseen, 0)

        while behind:
            checkpoint()
            number = max(behind, key=lambda n: bound(members[n]))
            member = members[number]
            if bound(member) < leader + LOG_NEGLIGIBLE:
                break
            seen = min(len(evidence), max(member.seen * 3 // 2, member.seen + STEP))
            if seen not in prefixes:
                prefixes[seen] = evidence.take(slice(seen))
            members[number] = member = replace(member, space=member.space.narrow(prefixes[seen]), seen=seen)
            if seen == len(evidence):
                behind.remove(number)
                leader = max(leader, member.log_weight)
        return UnionSpace(tuple(members), len(evidence))

    @cached_property
    def log_volume(self) -> float:
        return log_sum_exp(np.array([m.log_weight for m in self.members if m.seen == self.answers]))

    @cached_property
    def shares(self) -> list[tuple[float, VersionSpace]]:
        """The families that are up to date with their weights, heaviest first."""
        current = [member for member in self.members if member.seen == self.answers]
        weights = np.exp(TEMPER * (np.array([member.log_weight for member in current]) - self.log_volume))
        return [(float(weights[i] / weights.sum()), current[i].space) for i in np.argsort(-weights, kind="stable")]

    @property
    def shape(self) -> str:
        totals: dict[str, float] = {}
        for weight, space in self.shares:
            totals[space.shape] = totals.get(space.shape, 0) + weight
        return max(totals, key=totals.__getitem__)

    @cached_property
    def fuzzy(self) -> bool:
        return noisy_share(self) > 0.5

    def leading(self) -> "UnionSpace":
        """Only the noisy families, or only the sharp ones, whichever weigh more."""
        return replace(self, members=tuple(m for m in self.members if m.space.fuzzy == self.fuzzy))

    @cached_property
    def beliefs(self) -> Floats:
        return np.asarray(sum(weight * space.beliefs for weight, space in self.shares))

    def probability(self, points: Points) -> Floats:
        checkpoint()
        scored = [(weight, space) for weight, space in self.shares if weight >= MIN_SCORED]
        total = sum(weight for weight, _ in scored)
        return np.minimum(sum(weight / total * space.probability(points) for weight, space in scored), 1.0)

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        families = rng.permutation(resample(np.array([weight for weight, _ in self.shares]), count, rng))
        draws = np.empty((count, len(points)), np.float32)
        for family in np.unique(families):
            checkpoint()
            chosen = families == family
            draws[chosen] = self.shares[family][1].draw(points, int(chosen.sum()), rng)
        return draws


def shares_of(space: VersionSpace) -> list[tuple[float, VersionSpace]]:
    """Its families with their weights, heaviest first. A space that is no union is its own one family."""
    return space.shares if isinstance(space, UnionSpace) else [(1.0, space)]


def noisy_share(space: VersionSpace) -> float:
    """The weight of the families that leave part of each answer to chance."""
    return sum(weight for weight, family in shares_of(space) if family.fuzzy)


@dataclass(frozen=True, eq=False)
class IdleSpace:
    """The hypothesis that a question does not matter: yes to every row."""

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
