"""The default: a union of families for each question, and a user who may slip."""

import numpy as np

from ....core.choosing import Pick
from ....engine.data.points import Points
from ....engine.learning import SLIP_RATES
from ....engine.selection.checks import rarer_side
from ....engine.selection.margin import goes_by_margin, near_boundary
from ....engine.selection.pool import SURE
from ....engine.slips import worth_a_second_look
from ....engine.spaces.families import default_space
from ....engine.spaces.protocol import VersionSpace
from ..checking import MOST_CHECKS, WIDE_CHECKS, is_wide, makes_checks, record
from ..strategy import Round
from .method import Method

NEARLY_SETTLED = 0.975  # the expected F from which every other row is a check
SETTLED = 0.985  # and from which every row is
ROUGHED_OUT = 52  # answers; before that, checks of the noise cost about a point of F
NOISE_TURN = 4  # one row in so many then takes a quarter off the error of the expected F


class Auto(Method):
    slip_rate = float(SLIP_RATES[0])

    def space(self, points: Points, seed: int) -> VersionSpace:
        return default_space(points, seed)

    def pick(self, round: Round) -> Pick:
        situation = round.situation
        asked = sum(reason not in ("", "second look") for reason in situation.reasons)
        row = worth_a_second_look(round.fit, situation.settled, situation.revisits, asked)
        if row is not None:
            return situation.answers.positions[row], "second look"
        if situation.has_match and goes_by_margin(round.fit.model, len(situation.seen)):
            return near_boundary(round.fit.model, round.rows, situation.barred, round.rng), "informative"
        if situation.has_match and not makes_checks(round.fit.model):
            seen = len(situation.seen)
            return round.noise_check() if seen > ROUGHED_OUT and seen % NOISE_TURN == 0 else round.by_doubt()
        return round.spot_check() if _due_a_check(round) else round.by_doubt()


def _due_a_check(round: Round) -> bool:
    situation, survey = round.situation, round.survey
    if not situation.has_match or not round.allowed.any():
        return False
    if record(situation, round.fit) >= (WIDE_CHECKS if is_wide(round.rows, round.fit) else MOST_CHECKS):
        return False
    match, weights = survey.match, survey.pool.weights
    errors = (weights * round.allowed) @ (np.minimum(match, 1 - match) * (match > SURE))
    expected_f = 1 - errors / max(2 * rarer_side(np.sum(weights * match * (match > SURE)), weights.sum()), 1)
    return bool(expected_f >= (NEARLY_SETTLED if len(situation.seen) % 2 == 0 else SETTLED))
