"""A question's sampled hypotheses, as rules that people can read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...engine.arrays import Floats, Ints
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
from ...handover.rules.conditions import ALWAYS, NEVER, Among, Compare, Condition, Junction, Missing, join
from ...handover.rules.search import Cases
from ...handover.rules.tidying import TOLERANCE, round_bound
from ...handover.rules.writing import in_words
from ...table.encoders.categories import MISSING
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
        for share, family in space.shares if isinstance(space, UnionSpace) else ():
            if share >= PLAUSIBLE:
                yield from self._of_family(family)

    def _of_family(self, family: VersionSpace) -> Iterator[Condition]:
        match family:
            case DerivedSpace(view=PlainColumns()):
                yield from self._of_family(family.inner)
            case NearRule():
                yield from islice(family.rules(), TRIED)
            case RuleSpace() if family.rules is not None:
                yield from (self._rule(family.rules, n) for n in _spread(len(family.rules)))
            case RangeSpace() if family.regions and not family.inverted:
                yield from (join("or", (self._box(boxes, n) for boxes in family.regions)) for n in _spread(PARTICLES))

    def pruned(self, rule: Condition) -> Condition:
        """Without the conditions that rule out no row which the others leave."""
        parts = list(rule.parts) if isinstance(rule, Junction) and rule.word == "and" else [rule]
        whole = rule.holds(self._values)
        for part in parts[::-1]:
            others = [other for other in parts if other is not part]
            if np.array_equal(join("and", others).holds(self._values), whole):
                parts = others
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
        alternative = join("and", parts[ALTERNATIVE]) if parts[ALTERNATIVE] else NEVER
        return join("and", [*parts[FIRM], join("or", [join("and", parts[WAIVABLE]), alternative])])

    def _box(self, boxes: Boxes, number: int) -> Condition:
        """A box keeps the missing values of a column that it cuts, unless their flag rules them out."""
        tests: list[Condition] = []
        anchor = boxes.anchor.codes + boxes.anchor.missing
        takes_gaps = {}
        for column, (values, admitted) in enumerate(zip(boxes.values, boxes.admitted, strict=True)):
            admits = admitted[number] | (values == anchor[column][0])
            is_open = bool(RATES[boxes.rate[number, column]] > 0.5)
            tests.append(test := self._set(column, values[admits != is_open], is_open))
            takes_gaps[self._categories[column]] = test != _gap(self._categories[column], negated=True)
        for column, low, high in boxes.in_own_units(boxes.reach[number]):
            encoder = self._numbers[column]
            bounds = [(bound, below) for bound, below in ((low, False), (high, True)) if np.isfinite(bound)]
            within = join("and", (self._cut(encoder, float(bound), below) for bound, below in bounds))
            tests.append(join("or", [within, _gap(encoder, negated=False)]) if takes_gaps.get(encoder) else within)
        return join("and", tests)

    def _cut(self, column: Encoder, bound: float, below: bool) -> Condition:
        """With the roundest number that moves no answered row and hardly any other."""
        values = self._values[column]
        passing = values < bound if below else values > bound
        if column.categorical:
            return Among(column.categorical, tuple(np.unique(values[passing]).astype(int).tolist()), False)
        assert column.quantity
        weight = TOLERANCE / max(ROUNDING * min(passing.sum(), (~passing).sum()), 0.5)
        gains = np.where(passing, weight, -weight)
        gains[: len(self.snapshot.answered)] *= len(gains)
        return round_bound(Compare.on(column.quantity, "<" if below else ">", bound), Cases({column: values}, gains))

    def _set(self, number: int, listed: Floats, negated: bool) -> Condition:
        column = self._categories[number]
        if isinstance(column.axis, CategoryAxis):
            assert column.categorical
            return Among(column.categorical, tuple(sorted(listed.astype(int).tolist())), negated)
        present, missing = ((flag in listed) != negated for flag in (0, 1))
        if present == missing:
            return ALWAYS if present else NEVER
        return _gap(column, negated=present)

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


def _gap(column: Encoder, negated: bool) -> Condition:
    if column.categorical:
        return Among(column.categorical, (int(MISSING),), negated)
    assert column.quantity
    return Missing(column.quantity, negated)


def _spread(count: int) -> Ints:
    return np.linspace(0, count - 1, TRIED).astype(int)
