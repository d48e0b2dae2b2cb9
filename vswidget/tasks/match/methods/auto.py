"""The default: a union of families for each question, and a user who may slip."""

from collections.abc import Sequence

from ....engine.data.points import Points
from ....engine.learning import SLIP_RATES
from ....engine.spaces.families import default_space
from ....engine.spaces.protocol import VersionSpace
from .. import strategy
from .method import Method


class Auto(Method):
    slip_rate = float(SLIP_RATES[0])

    def space(self, points: Points, seed: int) -> VersionSpace:
        return default_space(points, seed)

    def parts(self) -> Sequence[strategy.Part]:
        return strategy.DEFAULT
