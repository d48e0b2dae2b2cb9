"""How the answers to several questions make one label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np

from ..engine.arrays import Floats
from ..engine.caching import cached_property
from ..engine.factvs import given
from . import capacity
from .names import one_of, unknown

Tree: TypeAlias = int | tuple[str, tuple["Tree", ...]]
"""A question's number, or an operator and its operands."""


@dataclass(frozen=True)
class Combine:
    tree: Tree
    questions: int

    @classmethod
    def parse(cls, spec: Any, wordings: Sequence[str]) -> "Combine":
        if isinstance(spec, str) and (spec in ("all", "any") or spec not in wordings):
            spec = (one_of("combine option", spec, ("all", "any")), *wordings)
        combine = cls(_parse(spec, wordings), len(wordings))
        if unused := [wording for number, wording in enumerate(wordings) if number not in combine._uses]:
            raise ValueError(f"combine= leaves out the question {unused[0]!r}. Add it there, or remove the question.")
        capacity.check(
            len(combine._repeated), capacity.MAX_REPEATED_QUESTIONS, "questions named twice", "Simplify combine=."
        )
        return combine

    def spec(self, wordings: Sequence[str]) -> Any:
        """The shortest form that `parse` reads back."""
        if isinstance(self.tree, tuple) and self.tree[0] != "not" and self.tree[1] == tuple(range(self.questions)):
            return self.tree[0]
        return _spec(self.tree, wordings)

    @cached_property
    def required(self) -> list[tuple[int, bool]]:
        return [(k, bool(answer)) for k, answer in enumerate(self.implied(True)) if answer is not None]

    def probability(self, chances: Floats) -> Floats:
        return self._conditioned(list(chances), self._repeated)

    def label(self, answers: Sequence[bool | None]) -> bool | None:
        """The label, if these answers settle it."""
        chance = self.probability(self._chances(answers))[0]
        return bool(chance) if chance in (0, 1) else None

    def implied(self, label: bool) -> list[bool | None]:
        """The answers that every row with this label must have."""
        chances = self._chances([None] * self.questions)
        outcomes = (given(self, chances, question) for question in range(self.questions))
        return [True if no[0] == (not label) else False if yes[0] == (not label) else None for yes, no in outcomes]

    def _chances(self, answers: Sequence[bool | None]) -> Floats:
        return np.array([[0.5 if answer is None else float(answer)] for answer in answers])

    @cached_property
    def _uses(self) -> Counter[int]:
        return Counter(_leaves(self.tree))

    @cached_property
    def _repeated(self) -> list[int]:
        return [question for question, uses in self._uses.items() if uses > 1]

    def _conditioned(self, chances: list[Floats], repeated: list[int]) -> Floats:
        """Branches that share a question are not independent, so each shared one is set to yes and to no."""
        if not repeated:
            return _evaluate(self.tree, chances)
        k, *rest = repeated
        yes, no = (self._conditioned([*chances[:k], 0 * chances[k] + v, *chances[k + 1 :]], rest) for v in (1, 0))
        return no + chances[k] * (yes - no)


def _parse(spec: Any, wordings: Sequence[str], depth: int = 0) -> Tree:
    capacity.check(depth, capacity.MAX_NESTING, "levels in combine=", "Simplify it.")
    if isinstance(spec, str):
        if spec not in wordings:
            raise ValueError(unknown("question", spec, wordings))
        return wordings.index(spec)
    if not isinstance(spec, tuple | list) or len(spec) < 2:
        raise ValueError(
            f'combine= takes "all", "any" or tuples such as ("any", "A", ("not", "B")), not {brief(spec)}.'
        )
    if one_of("operator", spec[0], ("all", "any", "not")) == "not" and len(spec) != 2:
        raise ValueError(f'"not" takes one operand, but {brief(spec)} has {len(spec) - 1}.')
    return spec[0], tuple(_parse(operand, wordings, depth + 1) for operand in spec[1:])


def _spec(tree: Tree, wordings: Sequence[str]) -> Any:
    return wordings[tree] if isinstance(tree, int) else (tree[0], *(_spec(operand, wordings) for operand in tree[1]))


def _leaves(tree: Tree) -> list[int]:
    return [tree] if isinstance(tree, int) else [leaf for operand in tree[1] for leaf in _leaves(operand)]


def _evaluate(tree: Tree, chances: list[Floats]) -> Floats:
    if isinstance(tree, int):
        return chances[tree]
    operands = [_evaluate(operand, chances) for operand in tree[1]]
    if tree[0] == "all":
        return reduce(np.multiply, operands)
    none: Floats = reduce(np.multiply, [1 - operand for operand in operands])
    return none if tree[0] == "not" else 1 - none
