"""A question's sampled hypotheses, as rules that people can read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...engine.data.axes import CategoryAxis, NumberAxis
from ...engine.spaces.derived import DerivedSpace
from ...engine.spaces.linear.families import PlainColumns
from ...engine.spaces.protocol import VersionSpace
from ...engine.spaces.ranges.boxes import PARTICLES, RATES, Boxes
from ...engine.spaces.ranges.space import RangeSpace
from ...engine.spaces.rules.rules import ALTERNATIVE, EMPTY, FIRM, WAIVABLE, Rules
from ...engine.spaces.rules.space import RuleSpace
from ...engine.spaces.union import UnionSpace
from ...handover.rules.conditions import Among, Compare, Condition, Junction, Missing, Sign, join
from ...handover.rules.writing import in_words
from ...table.encoders.encoder import Encoder
from .near_rule import NearRule
from .snapshot import Snapshot

PLAUSIBLE = 0.2  # the least weight of a family whose hypotheses are shown
ROWS = 5_000  # on which a rule is tidied
ROUNDING = 0.005  # the share of a rule's rows that rounding one of its numbers may move
TRIED = 24  # hypotheses, among which the shortest are shown


def sampled_rules(snapshot: Snapshot, question: int, count: int = 3) -> list[str]:
    """Different rules that each fit the answers, shortest first. None while the best fit is a curve or a noisy sum."""
    reader = _Reader(snapshot, question)
    texts = (in_words(reader.pruned(rule)) for rule in reader.rules(snapshot.model.spaces[question]))
    return sorted(dict.fromkeys(texts), key=len)[:count]


@dataclass(frozen=True)
class _Reader:
    snapshot: Snapshot
    question: int

    def rules(self, space: VersionSpace) -> Iterator[Condition]:
        for share, member in space.shares if isinstance(space, UnionSpace) else ():
            is_wrapped = isinstance(member, DerivedSpace) and isinstance(member.view, PlainColumns)
            family = member.inner if isinstance(member, DerivedSpace) and is_wrapped else member
            if share >= PLAUSIBLE and isinstance(family, RuleSpace) and family.rules is not None:
                yield from (self._rule(family.rules, n) for n in _spread(len(family.rules)))
            if share >= PLAUSIBLE and isinstance(family, NearRule):
                yield from islice(family.rules(), TRIED)
            if share >= PLAUSIBLE and isinstance(family, RangeSpace) and family.regions and not family.inverted:
                yield from (join("or", (self._box(boxes, n) for boxes in family.regions)) for n in _spread(PARTICLES))

    def pruned(self, rule: Condition) -> Condition:
        """Without the conditions that rule out no row which the others leave."""
        parts = list(rule.parts) if isinstance(rule, Junction) and rule.word == "and" else [rule]
        held = [part.holds(self._values) for part in parts]
        for number in reversed(range(len(parts))):
            if held[number][np.all([*held[:number], *held[number + 1 :], held[number] | True], axis=0)].all():
                del parts[number], held[number]
        return join("and", parts)

    def _rule(self, rules: Rules, number: int) -> Condition:
        parts: dict[int, list[Condition]] = {FIRM: [], WAIVABLE: [], ALTERNATIVE: []}
        for slot in np.argsort(rules.forms[number]):
            if (form := int(rules.forms[number, slot])) == EMPTY:
                continue
            column, negated = divmod(form, 2)
            if column < len(self._numbers):
                test = self._cut(self._numbers[column], float(rules.bounds[number, slot]), bool(negated))
            else:
                values = rules.values[column - len(self._numbers)]
                listed = values[rules.listed[number, slot, : len(values)]]
                test = self._set(column - len(self._numbers), listed, bool(negated))
            parts[int(rules.parts[number, slot])].append(test)
        either = [join("and", parts[WAIVABLE])] + [join("and", parts[ALTERNATIVE])] * bool(parts[ALTERNATIVE])
        return join("and", [*parts[FIRM], join("or", either)])

    def _box(self, boxes: Boxes, number: int) -> Condition:
        """A box keeps the missing values of a column that it cuts, unless their flag rules them out."""
        tests: list[Condition] = []
        anchor = boxes.anchor.codes + boxes.anchor.missing
        takes_gaps = {}
        for column, (values, admitted) in enumerate(zip(boxes.values, boxes.admitted, strict=True)):
            admits = admitted[number] | (values == anchor[column][0])
            is_open = bool(RATES[boxes.rate[number, column]] > 0.5)
            tests.append(test := self._set(column, values[admits != is_open], is_open))
            takes_gaps[self._categories[column]] = test != Missing(self._categories[column].quantity, True)  # type: ignore[arg-type]
        for column, low, high in boxes.in_own_units(boxes.reach[number]):
            encoder = self._numbers[column]
            bounds = [(bound, below) for bound, below in ((low, False), (high, True)) if np.isfinite(bound)]
            within = join("and", (self._cut(encoder, float(bound), below) for bound, below in bounds))
            gap = self._set(self._categories.index(encoder), np.ones(1), False) if takes_gaps.get(encoder) else None
            tests.append(within if gap is None else join("or", [within, gap]))
        return join("and", tests)

    def _cut(self, column: Encoder, bound: float, below: bool) -> Condition:
        """With the roundest number that moves no answered row and hardly any other."""
        values = self._values[column]
        passing = values < bound if below else values > bound
        if column.categorical:
            return Among(column.categorical, tuple(np.unique(values[passing]).astype(int).tolist()), False)
        assert column.quantity
        signs: tuple[Sign, Sign] = ("<=", "<") if below else (">=", ">")
        rounded = [float(f"{bound:.{digits}g}") for digits in range(1, 8) if column.quantity.noun == "number"]
        last = float((np.max if below else np.min)(values[passing])) if passing.any() else bound
        tests = (Compare.on(column.quantity, sign, at) for at in [*rounded, last] for sign in signs)
        return next((test for test in tests if self._is_like(test.holds(self._values), passing)), join("or", []))

    def _set(self, number: int, listed: Floats, negated: bool) -> Condition:
        column = self._categories[number]
        if isinstance(column.axis, CategoryAxis):
            assert column.categorical
            return Among(column.categorical, tuple(sorted(listed.astype(int).tolist())), negated)
        present, missing = ((flag in listed) != negated for flag in (0, 1))
        if present == missing:
            return join("and" if present else "or", [])
        return Missing(column.quantity, present) if column.quantity else Among(column.categorical, (-1,), present)  # type: ignore[arg-type]

    def _is_like(self, held: Bools, passing: Bools) -> bool:
        moved = held != passing
        answered = len(self.snapshot.answered)
        return not moved[:answered].any() and bool(moved.sum() <= ROUNDING * min(passing.sum(), (~passing).sum()))

    @cached_property
    def _columns(self) -> tuple[Encoder, ...]:
        return self.snapshot.questions.items[self.question].columns

    @cached_property
    def _numbers(self) -> list[Encoder]:
        return [column for column in self._columns if isinstance(column.axis, NumberAxis)]

    @cached_property
    def _categories(self) -> list[Encoder]:
        """And then the numbers that have gaps, as the engine lists them."""
        plain = [column for column in self._columns if isinstance(column.axis, CategoryAxis)]
        return plain + [c for c in self._numbers if isinstance(c.axis, NumberAxis) and c.axis.has_missing]

    @cached_property
    def _values(self) -> dict[Encoder, Floats]:
        """Of the answered rows, and then of a sample."""
        rows = np.concatenate([self.snapshot.answered, self.snapshot.table.sample(ROWS)])
        return {column: self.snapshot.table.values(column)[rows] for column in (*self._numbers, *self._categories)}


def _spread(count: int) -> Ints:
    return np.linspace(0, count - 1, TRIED).astype(int)
