"""Markov chains over rules. A move redraws one whole condition, its column included, given the rest of the rule."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from ...arrays import Bools, Floats, Ints, Rng
from .conditions import Conditions, Menu
from .rules import ALTERNATIVE, EMPTY, FIRM, WAIVABLE

MAIN, SLOTS = 7, 10  # the slots past the main ones hold the alternative, which exists if its first is filled
FILLED, UNFILLED = 3.0, 2.0  # a beta prior on the share of the main slots that are filled: about four
OR, LONGER_OR = 0.2, 0.08  # the odds of an alternative, and of each further condition in it
WAIVED = 0.35  # the chance that an alternative stands in for a given condition
RANGE = 0.35  # the odds of a cut's other side, against a condition on any other column


@dataclass(eq=False)
class Chains:
    """Arrays are chains by slots, and are moved in place."""

    forms: Ints
    levels: Floats
    listed: Bools
    waivable: Bools
    passes: Bools
    """With a last axis for the answered rows."""

    @classmethod
    def empty(cls, count: int) -> "Chains":
        shape = (count, SLOTS)
        nothing = np.zeros((*shape, 0), bool)
        return cls(np.full(shape, EMPTY), np.zeros(shape), nothing, np.zeros(shape, bool), nothing)

    def take(self, chains: Ints) -> "Chains":
        return Chains(*(array[chains] for array in vars(self).values()))

    def meeting(self, conditions: Conditions, rng: Rng) -> "Chains":
        """The same rules, put to these answered rows."""
        met = replace(self, listed=conditions.extended(self.forms, self.listed, rng))
        slots = met.forms.size
        passes = conditions.passes(met.forms.ravel(), met.levels.ravel(), met.listed.reshape(slots, -1))
        met.passes = passes.reshape(*met.forms.shape, -1)
        return met

    @property
    def has_or(self) -> Bools:
        return np.asarray(self.forms[:, MAIN] != EMPTY)

    @property
    def parts(self) -> Ints:
        main = np.where(self.waivable & self.has_or[:, None], WAIVABLE, FIRM)
        return np.where(np.arange(SLOTS) < MAIN, main, ALTERNATIVE)

    def hold(self) -> Bools:
        """Chains by answered rows."""
        return _hold(self.passes, self.waivable, self.has_or)


def sweep(chains: Chains, conditions: Conditions, odds: Floats, heard: Ints, rng: Rng) -> None:
    """`odds` is the log likelihood that a chain earns by holding a row. The rows `heard` propose conditions."""
    everyone, menu = np.arange(len(odds)), conditions.menu(heard)
    # A firm condition must pass nearly every yes, which leaves few cuts to weigh.
    firm_menu = menu.passing(odds[:, heard].min(axis=0))
    for slot in range(MAIN):
        firm = everyone[~(chains.has_or & chains.waivable[:, slot])]
        _redraw(chains, firm, np.full(len(firm), slot), firm_menu, odds, rng)
    _redraw_waivable(chains, odds, rng)
    _redraw(chains, everyone, np.full(len(everyone), MAIN), menu, odds, rng)
    with_or = everyone[chains.has_or]
    waivable = chains.waivable[with_or] & (np.arange(SLOTS) < MAIN)
    for eligible in (waivable, waivable, np.broadcast_to(np.arange(SLOTS) > MAIN, waivable.shape)):
        some = eligible.any(axis=1)
        slots = (eligible * rng.random(eligible.shape)).argmax(axis=1)
        _redraw(chains, with_or[some], slots[some], menu, odds, rng)


def _hold(passes: Bools, waivable: Bools, has_or: Bools) -> Bools:
    held: Bools = np.asarray(passes[:, :MAIN].all(axis=1))
    if has_or.any():
        passes, waivable = passes[has_or], waivable[has_or]
        firm = (passes[:, :MAIN] | waivable[:, :MAIN, None]).all(axis=1)
        held[has_or] |= firm & passes[:, MAIN:].all(axis=1)
    return held


def _redraw(chains: Chains, which: Ints, slots: Ints, menu: Menu, odds: Floats, rng: Rng) -> None:
    if not len(which):
        return
    own, passes, forms = (np.arange(len(which)), slots), chains.passes[which], chains.forms[which]
    opens_or = slots == MAIN
    waivable, has_or = chains.waivable[which], chains.has_or[which] | opens_or
    before = passes[own] & ~(opens_or & (forms[own] == EMPTY))[:, None]
    passes[own] = True
    decides = _hold(passes, waivable, has_or)
    passes[own] = False
    decides &= ~_hold(passes, waivable, has_or)
    gains = odds[which] * decides
    heard = gains[:, menu.rows]

    forms[own] = EMPTY
    is_main = slots < MAIN
    others = np.where(is_main[:, None] == (np.arange(SLOTS) < MAIN), forms, EMPTY)
    filled = (others != EMPTY).sum(axis=1)
    filling = np.where(is_main, (FILLED + filled) / (UNFILLED + MAIN - 1 - filled), np.where(opens_or, OR, LONGER_OR))
    # Without its first condition there is no alternative, so that slot fails every row when it is empty.
    log_empty = -np.log(filling) - np.where(opens_or, np.where(filled, np.inf, heard.sum(axis=1)), 0)
    form, level, listed = menu.draw(heard, _form_weights(menu.conditions, others, is_main), log_empty, rng)

    after = menu.conditions.passes(form, level, listed)
    kept = np.ones(len(which), bool)
    if len(menu.rows) < odds.shape[1]:  # the other rows accept or reject what these propose
        gains[:, menu.rows] = 0
        change = (after & ~(opens_or & (form == EMPTY))[:, None]).view(np.int8) - before.view(np.int8)
        kept = np.einsum("ij,ij->i", gains, change.astype(gains.dtype)) > -rng.exponential(size=len(which))
    at = which[kept], slots[kept]
    chains.forms[at], chains.levels[at], chains.listed[at] = form[kept], level[kept], listed[kept]
    chains.passes[at] = after[kept]


def _form_weights(conditions: Conditions, others: Ints, is_main: Bools) -> Floats:
    """Chains by forms, given the other conditions of the same conjunction."""
    weights = np.where(is_main[:, None], conditions.anchored_weights, conditions.weights)
    chains, slots = np.nonzero(others != EMPTY)
    forms = others[chains, slots]
    is_cut = forms < conditions.cut_forms
    weights[chains[is_cut], forms[is_cut] ^ 1] *= 1 + RANGE * conditions.columns
    weights[chains, forms] = 0
    return weights


def _redraw_waivable(chains: Chains, odds: Floats, rng: Rng) -> None:
    with_or = np.flatnonzero(chains.has_or)
    passes, waivable = chains.passes[with_or], chains.waivable[with_or]
    at_stake = odds[with_or] * passes[:, MAIN:].all(axis=1)
    failed = ~passes[:, :MAIN]
    for slot in range(MAIN):
        waivable[:, slot] = True
        decides = failed[:, slot] & ~(failed & ~waivable[:, :MAIN, None]).any(axis=1)
        chances = expit(np.log(WAIVED / (1 - WAIVED)) + (at_stake * decides).sum(axis=1))
        waivable[:, slot] = rng.random(len(with_or)) < chances
    chains.waivable = rng.random(chains.waivable.shape) < WAIVED
    chains.waivable[with_or] = waivable
