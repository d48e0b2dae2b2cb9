"""Which conditions are likely before any answer.

A condition has a *form*: twice the number of its column, plus one for "below" or "not in". The columns are the numbers
and then the categories, among which a number with gaps has one for "is missing".
"""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...data.axes import NumberAxis
from ...data.points import Points

SAMPLE = 2_000  # rows; enough for ranks and shares
ROUND = {1: 0.15, 2: 0.35}  # by significant digits, the share of cuts that are round numbers
ROUNDEST = 0.05  # the most that one round number takes, as where all values are near it
TAIL = 0.1  # a cut that parts fewer of the rows from the rest is less likely, down to this factor
SELECTIVE = 0.1
"""A cut is weighted by 1 / (this + the share that passes it).

The first match is given, not met by chance, so a rule must not lose for being unlikely to hold it.
"""
LISTED = 1.3  # values in a set, on average
COMMON = 128  # values that a set may list before any answer has them
MOST_VALUES = 256
IN, NOT_IN, MISSING = 0.75, 0.25, 0.2  # the weights of these forms, where a column has 1


def categories(points: Points) -> list[Floats]:
    return points.codes + points.missing


@dataclass(frozen=True, eq=False)
class Cuts:
    """The prior of a cut in one column, for "above" and for "below".

    A value's *level* is the share of cuts that it passes, so a cut is a level drawn evenly from 0 to 1.
    """

    knots: Floats
    levels: Floats
    masses: Floats

    @classmethod
    def measure(cls, axis: NumberAxis, sample: Floats) -> "Cuts":
        known = np.sort(sample[np.isfinite(sample)])
        rounds, shares = _round_numbers(known)
        # Either sign may go with a round number, so half of its weight lies just on each side.
        hair = 1e-9 * np.maximum(np.abs(rounds), axis.spread)
        knots = np.concatenate([axis.knots, rounds - hair, rounds, rounds + hair])
        knots = np.unique(knots.clip(axis.knots[0], axis.knots[-1]))
        passed = np.append(0, np.cumsum(shares))
        at_rounds = (passed[np.searchsorted(rounds, knots)] + passed[np.searchsorted(rounds, knots, "right")]) / 2
        steps = np.diff((1 - sum(ROUND.values())) * axis.unit(knots) + at_rounds) + 1e-12
        below = np.searchsorted(known, knots[:-1] / 2 + knots[1:] / 2) / max(len(known), 1)
        steps *= np.clip(np.minimum(below, 1 - below) / TAIL, TAIL, 1)
        weights = steps / steps.sum() / 2 / (SELECTIVE + np.array([1 - below, below]))
        masses = weights.sum(axis=1)
        rising = np.pad(np.cumsum(weights, axis=1), ((0, 0), (1, 0))) / masses[:, None]
        return cls(knots, rising, masses)

    def level(self, values: Floats) -> Floats:
        """A line for each sign. A missing value passes no cut."""
        above, below = (np.interp(values, self.knots, rising) for rising in self.levels)
        return np.fmax(np.array([above, 1 - below]), 0)

    def bound(self, below: int, levels: Floats) -> Floats:
        return np.asarray(np.interp(1 - levels if below else levels, self.levels[below], self.knots))


@dataclass(frozen=True, eq=False)
class Sets:
    """The prior of a set in one column: each of `values` is listed by its own coin, and no other value is."""

    values: Floats
    chances: Floats

    @classmethod
    def measure(cls, sample: Floats, answered: Floats) -> "Sets":
        """The commonest values and then the answered ones, so that further answers only add to the end."""
        codes, counts = np.unique(sample, return_counts=True)
        rooted = dict(zip(codes.tolist(), np.sqrt(counts).tolist(), strict=True))
        commonest = codes[np.argsort(-counts, kind="stable")[:COMMON]]
        values = list(dict.fromkeys([*commonest.tolist(), *answered.tolist()]))[:MOST_VALUES]
        chances = LISTED * np.array([rooted.get(value, 1) for value in values]) / np.sqrt(counts).sum()
        return cls(np.array(values), np.minimum(chances, 0.4))

    def places(self, codes: Floats) -> Ints:
        return places_among(self.values, codes)


def places_among(values: Floats, codes: Floats) -> Ints:
    """Where each code is among the values, or -1."""
    low, high = int(values.min()) - 1, int(values.max()) + 1
    places = np.full(high - low + 1, -1)
    places[values.astype(int) - low] = np.arange(len(values))
    return places.take(codes.astype(int) - low, mode="clip")


@dataclass(frozen=True, eq=False)
class RulePrior:
    """Every column is as likely as any other. A prior that favours some rule would add weight to its forms and cuts."""

    sample: Points
    _cuts: dict[int, Cuts] = field(default_factory=dict, repr=False)

    @classmethod
    def measure(cls, table: Points) -> "RulePrior":
        rows = table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0)))
        return cls(Points(rows.axes, list(rows.columns)))

    def cuts(self, column: int) -> Cuts:
        """Measured when first needed, which in a very wide table is never for most."""
        if column not in self._cuts:
            self._cuts[column] = Cuts.measure(*self.sample.numbers[column])
        return self._cuts[column]

    def sets(self, answered: Points) -> list[Sets]:
        return [Sets.measure(*pair) for pair in zip(categories(self.sample), categories(answered), strict=True)]

    def set_weights(self, column: int) -> Floats:
        """Of "in" and "not in"."""
        return np.array([IN, NOT_IN]) * (1 if column < len(self.sample.codes) else MISSING)


def _round_numbers(known: Floats) -> tuple[Floats, Floats]:
    """Those that the values round to, in order, each with its weight."""
    power = np.floor(np.log10(np.abs(known), where=known != 0, out=np.zeros(len(known)))).clip(-300, 300)
    rounded = [_rounded(known, power + 1 - digits) for digits in ROUND]
    rounds, which = np.unique(np.concatenate(rounded), return_inverse=True)
    weights = np.repeat(list(ROUND.values()), len(known)) / max(len(known), 1)
    return rounds, np.minimum(np.bincount(which, weights, len(rounds)), ROUNDEST)


def _rounded(values: Floats, power: Floats) -> Floats:
    """To multiples of a power of ten. Dividing by a whole number gives the float that 0.3 is read as."""
    scale = 10.0 ** np.abs(power)
    with np.errstate(over="ignore"):
        return np.where(power < 0, np.round(values * scale) / scale, np.round(values / scale) * scale)
