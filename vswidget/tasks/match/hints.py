"""Hints as further families of a question's hypotheses, so that the answers weigh them as they do any other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.hints.hint import Hint
from ...engine.arrays import Floats, sample_rows
from ...engine.data.points import Points
from ...engine.factvs import Factored
from ...engine.hints.space import RULE_ODDS, HintedSpace, Opinion
from ...engine.process.kernel import Features
from ...engine.spaces.protocol import VersionSpace
from ...engine.spaces.rules.prior import SAMPLE
from ...engine.spaces.union import Member, UnionSpace
from ...handover.rules.conditions import Condition, Junction, columns_in, join
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder
from ...table.questions import Questions
from .near_rule import NearRule

NEAR_RULE, LABELS, RULES_AS_LABELS, REVERSED = 2.0, 4.0, 0.2, 0.1
"""Prior weights, where all the usual families together have 1."""
SPLIT = 0.1  # of that for labels, in one question of several: a hint speaks only of what they come to together


@dataclass(frozen=True, eq=False)
class RuleOdds:
    """A rule that can be read from a question's own columns, so that a saved model applies it exactly."""

    rule: Condition
    columns: Sequence[Encoder]
    odds: Floats
    """Where it fails, and where it holds."""

    def __call__(self, points: Points) -> Floats:
        return self.odds[1 * self.rule.holds(dict(zip(self.columns, points.columns, strict=True))), None]


def with_hints(
    space: UnionSpace, hints: Sequence[Hint], questions: Questions, number: int, table: Points, seed: int
) -> UnionSpace:
    columns, sample = (
        questions.items[number].columns,
        table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0))),
    )
    rules = (_part_for(hint.rule, questions, number) for hint in hints if hint.rule and not hint.is_one_sided)
    families: list[tuple[float, VersionSpace]] = [
        (NEAR_RULE, NearRule.of(rule, columns, sample, seed)) for rule in rules if rule is not None
    ]
    weight = RULES_AS_LABELS if len(families) == len(hints) else LABELS
    if len(questions.items) == 1 or questions.combine.spec(questions.wordings) in ("all", "any"):
        opinions = [_opinion(hint, columns, table) for hint in hints]
        hinted = HintedSpace(opinions, Features.of(sample), len(hints) ** -0.5)
        weight *= SPLIT if len(questions.items) > 1 else 1
        families += [(weight, hinted), (REVERSED * weight, replace(hinted, trust=-hinted.trust))]
    members = [*space.members, *(Member(float(np.log(weight)), family) for weight, family in families)]
    log_total = np.log1p(sum(weight for weight, _ in families))
    return UnionSpace(tuple(replace(member, log_prior=member.log_prior - log_total) for member in members))


def believes_hints(model: Factored) -> bool:
    """Some question's leading family rests on one."""
    unions = (space for space in model.spaces if isinstance(space, UnionSpace))
    return any(isinstance(union.shares[0][1], HintedSpace | NearRule) for union in unions)


def _opinion(hint: Hint, columns: Sequence[Encoder], table: Points) -> Opinion:
    if hint.rule is None or not set(columns_in(hint.rule)) <= set(columns):
        return Opinion.of(table, hint.says, hint.rule is not None)
    odds = [0, 2 * hint.says[hint.speaks][0] - 1] if hint.is_one_sided else [-1, 1]
    return Opinion(RuleOdds(hint.rule, columns, RULE_ODDS * np.array(odds)), (0, 1))


def _part_for(rule: Condition, questions: Questions, number: int) -> Condition | None:
    """Those of its conditions that are about this question's columns alone."""
    word = {"all": "and", "any": "or"}.get(str(questions.combine.spec(questions.wordings)))
    if len(questions.items) == 1:
        word = rule.word if isinstance(rule, Junction) else "and"
    parts = rule.parts if isinstance(rule, Junction) and rule.word == word else [rule]
    own = [part for part in parts if set(columns_in(part)) <= set(questions.items[number].columns) and columns_in(part)]
    return join("and" if word == "and" else "or", own) if own and word else None


form("rule odds", RuleOdds, "rule columns odds")
