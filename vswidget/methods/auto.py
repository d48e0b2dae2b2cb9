"""The default: a union of families for each question, and a user who may slip."""

from ..engine.data.points import Points
from ..engine.learning import SLIP_RATES
from ..engine.slips import worth_a_second_look
from ..engine.spaces.families import default_space
from ..engine.spaces.protocol import VersionSpace
from .choosing import Pick, Round
from .method import Method


class Auto(Method):
    slip_rate = float(SLIP_RATES[0])

    def space(self, points: Points, seed: int) -> VersionSpace:
        return default_space(points, seed)

    def pick(self, round: Round) -> Pick:
        situation = round.situation
        row = worth_a_second_look(round.fit, situation.settled, situation.revisits)
        return round.by_doubt() if row is None else (situation.answers.positions[row], "second look")
