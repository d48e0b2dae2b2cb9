"""The choice of a row for all tags at once. The first part that offers a row has its way."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core.choosing import Choice, Pick
from ...core.training import TrainingSet
from ...engine.arrays import Floats, Ints, Rng, sample_of
from ...engine.caching import cached_property
from ...engine.process.choosing import most_remote, most_telling, most_typical
from ...engine.selection.pool import in_doubt
from .hints import TagRows
from .model import TagFit
from .suspects import SECOND_LOOK, slips

POOL = 1_000  # fresh rows each round; a tag on 1% of the rows has ten among them
TYPICAL_POOL = 500  # every pair of them is compared
OPENING = 6  # answers before any border is worth settling
ASKED_AGAIN = 3  # noes that end the asking of old rows about a new tag, with one more for every three yeses
PROBABLE = 0.5  # a row with this chance of the new tag is asked all the same


class TagRound:
    """What one choice may look at."""

    def __init__(self, rows: TagRows, inside: Ints, training: TrainingSet, fit: TagFit, rng: Rng) -> None:
        self.rows, self.points, self.training, self.fit, self.rng = rows, rows.points, training, fit, rng
        self.unseen = len(inside) - int(np.isin(training.barred, inside).sum())
        pool = np.setdiff1d(sample_of(inside, POOL + len(training.barred), rng), training.barred)
        self.pool = rng.permutation(pool)[:POOL]
        tags = np.arange(len(training.classes))
        self.wanted = tags if training.focus is None else tags[[training.focus]]
        """The tags that the row is chosen for."""

    @cached_property
    def chances(self) -> Floats:
        """Of the pool, by the wanted tags."""
        return self.fit.model.probabilities(self.rows.take(self.pool))[:, self.wanted]

    def choose(self, parts: "Sequence[Part]") -> Choice:
        position, why = next(pick for part in parts if (pick := part(self)) is not None)
        doubtful = float(in_doubt(self.chances).any(axis=1).mean()) if len(self.pool) else 0.0
        return Choice(None if position is None else int(position), why, doubt=doubtful * self.unseen)


Part = Callable[[TagRound], Pick | None]


def added_tag(round: TagRound) -> Pick | None:
    """A row that was answered before some tag was added, and is among the likeliest to have it."""
    training, fit, best = round.training, round.fit, (0.0, -1)
    for tag in round.wanted[training.unasked[:, round.wanted].any(axis=0)] if len(fit.values) else ():
        waiting = training.unasked[:, tag] & np.isnan(fit.values[:, tag]) & ~training.settled
        chances = np.where(waiting, fit.held_out[:, tag], 0)
        # Rows that were asked again come before the last that was not.
        earlier = fit.values[: np.flatnonzero(training.unasked[:, tag])[-1], tag]
        in_vain = np.sum(earlier == 0) - np.sum(earlier == 1) / ASKED_AGAIN
        has_lead = fit.yeses[tag] > 0 or (fit.model.cues.knows(tag))
        if has_lead and (chances.max() > PROBABLE or in_vain < ASKED_AGAIN):
            best = max(best, (float(chances.max()), int(chances.argmax())))
    return (fit.positions[best[1]], "review") if best[0] else None


def second_look(round: TagRound) -> Pick | None:
    """An answer that the others speak against. Looks that find nothing make the next one wait longer."""
    training = round.training
    if training.revisits >= 3 * training.answers.corrections + np.log2(len(training.said) / 20 + 1e-9):
        return None
    wrong = np.where(training.settled, 0, slips(round.fit, training)[:, round.wanted].max(axis=1, initial=0))
    return (round.fit.positions[wrong.argmax()], "second look") if wrong.max(initial=0) > SECOND_LOOK else None


def leftover(round: TagRound) -> Pick | None:
    """No row, if none is left. The parts after this one can count on there being some."""
    return None if len(round.pool) else (None, "informative")


def opening(round: TagRound) -> Pick | None:
    """Typical rows, and remote ones in turn if those have shown no tag."""
    seen = round.training.seen
    if len(round.wanted) and (
        round.fit.model.cues.knows(round.wanted) or (len(seen) >= OPENING and round.fit.yeses[round.wanted].any())
    ):
        return None
    if len(seen) >= OPENING and len(seen) % 2:
        return different(round)[0], "opening"
    pool = round.pool[:TYPICAL_POOL]
    return pool[most_typical(round.points.take(pool), round.points.take(seen))], "opening"


def informative(round: TagRound) -> Pick:
    """The row whose answer says most about the doubtful ones. Doubt about a tag counts more the rarer that is."""
    chances, seen, fit = round.chances, round.training.seen, round.fit
    doubts = (chances * (1 - chances)) @ (fit.yeses[round.wanted] + 1.0) ** -0.5
    passed, model = round.points.take(seen[~np.isin(seen, fit.positions)]), fit.model
    best = most_telling(round.points.take(round.pool), doubts, model.kernel, model.anchors, fit.inverse, passed)
    return round.pool[best], "informative"


def different(round: TagRound) -> Pick:
    if not len(round.training.seen):
        return round.pool[0], "different"
    pool, visited = round.points.take(round.pool), round.points.take(round.training.seen)
    return round.pool[most_remote(pool, visited, round.fit.model.kernel)], "different"


def likely(round: TagRound) -> Pick | None:
    """The likeliest row of a tag with few examples. Chance decides which, so that none holds up the rest."""
    if not len(round.wanted):
        return None
    odds = round.chances.max(axis=0).astype(float) / (round.fit.yeses[round.wanted] + 0.5) ** 2 + 1e-12
    tag = round.rng.choice(len(odds), p=odds / odds.sum())
    if not (round.fit.yeses[round.wanted[tag]] or round.fit.model.cues.knows(round.wanted[tag])):
        return different(round)
    return round.pool[round.chances[:, tag].argmax()], "likely"


DEFAULT: tuple[Part, ...] = (added_tag, second_look, leftover, opening, informative)
WANTED: dict[str, tuple[Part, ...]] = {"different": (leftover, different), "likely": (leftover, likely, different)}
