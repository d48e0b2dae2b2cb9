"""The conditions that a rule may have, as the answered rows tell them apart."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, Rng
from ...caching import cached_property
from ...data.points import Points
from .prior import SELECTIVE, RulePrior, Sets, categories
from .rules import EMPTY

FAILED_YESES = 1.5, 0.1  # a firm cut may fail so many yeses, and this share of them more


@dataclass(frozen=True, eq=False)
class Conditions:
    prior: RulePrior
    points: Points
    anchor: int
    """The first yes."""
    numbers: Ints
    """The numeric columns that may be cut."""
    earlier_sets: list[Sets]

    @property
    def columns(self) -> int:
        """Those that are weighed stand for all the others, or the rules of a wide table would be nearly empty."""
        return len(self.numbers) + len(self.points.codes)

    @property
    def cut_forms(self) -> int:
        """The forms below this are cuts, and the rest sets."""
        return 2 * len(self.numbers)

    @cached_property
    def sets(self) -> list[Sets]:
        return self.prior.sets(self.points)

    @cached_property
    def levels(self) -> Floats:
        """Forms of cut by rows."""
        lines = [self.prior.cuts(column).level(self.points.numbers[column][1]) for column in self.numbers.tolist()]
        return np.reshape(lines, (self.cut_forms, len(self.points)))

    @cached_property
    def places(self) -> Ints:
        """Categories by rows: where the row's value is in a set's list."""
        places = [sets.places(codes) for sets, codes in zip(self.sets, categories(self.points), strict=True)]
        return np.array(places, int).reshape(len(self.sets), len(self.points))

    @cached_property
    def chances(self) -> Floats:
        """Categories by places: the prior chance of being listed. The last place is never listed."""
        chances = np.zeros((len(self.sets), 1 + max((len(sets.values) for sets in self.sets), default=0)))
        for line, sets in zip(chances, self.sets, strict=True):
            line[: len(sets.chances)] = sets.chances
        return chances

    @cached_property
    def weights(self) -> Floats:
        """The prior of each form."""
        of_cuts = [self.prior.cuts(column).masses for column in self.numbers.tolist()]
        of_sets = [self.prior.set_weights(column) for column in range(len(self.sets))]
        return (np.concatenate([*of_cuts, *of_sets]) / self.columns).astype(np.float32)

    @cached_property
    def anchored_weights(self) -> Floats:
        """For the conditions that the first yes passes. A set is weighted as a cut is, by how selective it is."""
        listing = self.chances[np.arange(len(self.sets)), self.places[:, self.anchor]]
        passing = SELECTIVE + np.column_stack([listing, 1 - listing]).ravel()
        return (self.weights / np.append(np.ones(self.cut_forms), passing)).astype(np.float32)

    def passes(self, forms: Ints, levels: Floats, listed: Bools) -> Bools:
        """Conditions by rows. An empty slot passes all."""
        passes = np.ones((len(forms), len(self.points)), bool)
        cuts, sets = (
            np.flatnonzero((forms != EMPTY) & (forms < self.cut_forms)),
            np.flatnonzero(forms >= self.cut_forms),
        )
        passes[cuts] = self.levels[forms[cuts]] > levels[cuts, None]
        if len(sets):
            columns, negated = np.divmod(forms[sets] - self.cut_forms, 2)
            passes[sets] = listed[sets[:, None], self.places[columns]] != negated[:, None]
        return passes

    def extended(self, forms: Ints, listed: Bools, rng: Rng) -> Bools:
        """The same sets, with a coin tossed for each value that is newly answered."""
        wider = np.zeros((*forms.shape, self.chances.shape[1]), bool)
        wider[..., : listed.shape[-1]] = listed
        for column, (old, new) in enumerate(zip(self.earlier_sets, self.sets, strict=False)):
            if len(chances := new.chances[len(old.chances) :]):
                at = (forms - self.cut_forms) // 2 == column
                wider[at, len(old.chances) : len(new.chances)] = rng.random((at.sum(), len(chances))) < chances
        return wider

    def menu(self, rows: Ints) -> "Menu":
        levels = self.levels[:, rows]
        edges = np.pad(np.sort(levels, axis=1), ((0, 0), (1, 1)), constant_values=(0, 1))
        forms, gaps = np.nonzero(edges[:, 1:] > edges[:, :-1])
        lows, highs = edges[forms, gaps], edges[forms, gaps + 1]
        return Menu(self, rows, forms, lows, highs - lows, (levels[forms] <= lows[:, None]).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Menu:
    """Cuts between the same two of these rows are equally likely, so each such gap is weighed once."""

    conditions: Conditions
    rows: Ints
    forms: Ints
    """For each gap, in order, as are the next three."""
    lows: Floats
    widths: Floats
    fails: Floats
    """1 for each row that a cut there fails."""

    def passing(self, odds: Floats) -> "Menu":
        """Without the cuts that fail more yeses than slips could explain."""
        yeses = np.maximum(odds, 0) / max(odds.max(), 1e-9)
        kept = self.fails @ yeses < FAILED_YESES[0] + FAILED_YESES[1] * yeses.sum()
        return replace(self, **{name: getattr(self, name)[kept] for name in ("forms", "lows", "widths", "fails")})

    def draw(self, gains: Floats, weights: Floats, log_empty: Floats, rng: Rng) -> tuple[Ints, Floats, Bools]:
        """A condition for each chain: its form, the level of a cut, and what a set lists.

        Its chance is its prior times exp(-the gains of the rows that it fails). `weights` are the forms' priors.
        """
        count, cut_forms = len(gains), self.conditions.cut_forms
        by_gap = self.fails @ -gains.T
        by_gap += self._log_widths[:, None]
        top = by_gap.max(axis=0, initial=-1e9)
        by_gap -= top
        # Lower logs would give subnormal numbers, which are many times slower to add.
        np.exp(np.maximum(by_gap, -60, out=by_gap), out=by_gap)
        by_value = gains @ self._values[2]
        with np.errstate(divide="ignore"):
            logs = np.hstack([(np.log(self._owners @ by_gap) + top).T, self._log_sets(by_value, gains)])
            logs += np.log(weights)
        logs = np.column_stack([logs, log_empty.astype(np.float32)])
        forms = _choose(np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -80)), rng)
        forms[forms == weights.shape[1]] = EMPTY

        levels, listed = np.zeros(count), np.zeros((count, self.conditions.chances.shape[1]), bool)
        if len(cuts := np.flatnonzero((forms != EMPTY) & (forms < cut_forms))):
            gaps, real = (part[forms[cuts]] for part in self._gaps_by_form)
            gaps = gaps[np.arange(len(cuts)), _choose(by_gap[gaps, cuts[:, None]] * real, rng)]
            levels[cuts] = self.lows[gaps] + self.widths[gaps] * rng.uniform(1e-3, 1 - 1e-3, len(cuts))
        if len(sets := np.flatnonzero(forms >= cut_forms)):
            listed[sets] = self._draw_sets(forms[sets] - cut_forms, by_value[sets], rng)
        return forms, levels, listed

    def _log_sets(self, by_value: Floats, gains: Floats) -> Floats:
        """The values are listed independently, so all sets of a column add up to a product."""
        columns, places, _ = self._values
        chances = self.conditions.chances[columns, places].astype(np.float32)
        # log(1 - c + c·exp(±g)), without overflow
        rise, faded = np.maximum(by_value, 0), np.exp(-np.minimum(np.abs(by_value), 60))
        up, down = np.where(by_value > 0, 1, faded), np.where(by_value > 0, faded, 1)
        logs = np.empty((len(gains), len(self.conditions.sets), 2), np.float32)
        logs[..., 0] = (rise + np.log(down + chances * (up - down))) @ self._value_owners
        logs[..., 0] -= gains.sum(axis=1, keepdims=True)
        logs[..., 1] = (rise - by_value + np.log(up + chances * (down - up))) @ self._value_owners
        return logs.reshape(len(gains), -1)

    def _draw_sets(self, forms: Ints, by_value: Floats, rng: Rng) -> Bools:
        (columns, negated), (owners, places, _) = np.divmod(forms, 2), self._values
        gains = np.zeros((len(forms), self.conditions.chances.shape[1]))
        chains, values = np.nonzero(columns[:, None] == owners)
        gains[chains, places[values]] = by_value[chains, values] * (1 - 2 * negated[chains])
        chances = self.conditions.chances[columns]
        listing = chances * np.exp(gains.clip(-60, 60))
        return np.asarray(rng.random(gains.shape) * (listing + 1 - chances) < listing)

    @cached_property
    def _log_widths(self) -> Floats:
        return np.asarray(np.log(self.widths).astype(np.float32))

    @cached_property
    def _owners(self) -> csr_array:
        """Forms by gaps."""
        gaps, forms = len(self.forms), self.conditions.cut_forms
        starts = np.searchsorted(self.forms, np.arange(forms + 1))
        return csr_array((np.ones(gaps, np.float32), np.arange(gaps), starts), (forms, gaps))

    @cached_property
    def _gaps_by_form(self) -> tuple[Ints, Bools]:
        """Padded to one length, and which are not padding."""
        counts = np.bincount(self.forms, minlength=self.conditions.cut_forms)
        steps = np.arange(counts.max())
        return np.minimum((np.cumsum(counts) - counts)[:, None] + steps, len(self.forms) - 1), steps < counts[:, None]

    @cached_property
    def _values(self) -> tuple[Ints, Ints, Floats]:
        """The column and the place of each value that these rows have and a set may list, and rows by those values."""
        places, answered = self.conditions.places[:, self.rows], np.zeros(self.conditions.chances.shape, bool)
        answered[np.arange(len(places))[:, None], places] = True
        columns, found = np.nonzero(answered[:, :-1])
        return columns, found, (places[columns] == found[:, None]).T.astype(np.float32)

    @cached_property
    def _value_owners(self) -> Floats:
        return np.asarray((self._values[0][:, None] == np.arange(len(self.conditions.sets))).astype(np.float32))


def _choose(weights: Floats, rng: Rng) -> Ints:
    edges = np.cumsum(weights, axis=1)
    return np.asarray((edges >= ((1 - rng.random((len(edges), 1))) * edges[:, -1:]).astype(edges.dtype)).argmax(axis=1))
