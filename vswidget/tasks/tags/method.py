"""Fit the answers about tags, and choose the next row for all of them at once."""

from collections.abc import Sequence

import numpy as np

from ...core.hints.hint import Hint
from ...core.method import Pick, leftover, second_look
from ...core.named.cues import NameCues
from ...core.named.method import NamedMethod, NamedRound, different, informative, typical
from ...core.training import TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...engine.examples import MOST_ROWS, surplus_of
from ...engine.selection.pool import in_doubt
from .hints import TagRows, cue_for, said_by
from .model import Cues, Said, TagFit, fit_tags
from .snapshot import TagSnapshot, wanted_tags
from .suspects import slips

SCREEN = 8  # tags; an answer about so many speaks of all that the user saw, and not of one that they had in mind
OPENING = 6  # answers before any border is worth settling
ASKED_AGAIN = 3  # noes that end the asking of old rows about a new tag, with one more for every three yeses
PROBABLE = 0.5  # a row with this chance of the new tag is asked all the same
NOES_FOR_EACH = 3  # presumed for each example; they count in full, so they are fewer than for yes or no
ENOUGH = 10  # answers about a tag beside its examples; from there on presumed noes gain nothing


class TagRound(NamedRound):
    fit: TagFit

    @cached_property
    def wanted(self) -> Ints:
        return wanted_tags(self.training)

    @cached_property
    def chances(self) -> Floats:
        """Of the pool, by the wanted tags."""
        return self.fit.probabilities(self.pool)[:, self.wanted]

    def slips(self) -> Floats:
        return np.asarray(slips(self.fit, self.training)[:, self.wanted].max(axis=1, initial=0))

    def doubtful(self) -> float:
        return float(in_doubt(self.chances).any(axis=1).mean())

    def doubts(self) -> Floats:
        """Doubt about a tag counts more the rarer that is."""
        return np.asarray((self.chances * (1 - self.chances)) @ (self.fit.yeses[self.wanted] + 1.0) ** -0.5)


def added_tag(round: TagRound) -> Pick | None:
    """A row that was answered before some tag was added, and is among the likeliest to have it."""
    training = round.training
    fit = round.fit
    best = (0.0, -1)
    if len(fit.values):
        for tag in round.wanted[training.unasked[:, round.wanted].any(axis=0)]:
            waiting = training.unasked[:, tag] & np.isnan(fit.values[:, tag]) & ~training.settled
            chances = np.where(waiting, fit.held_out[:, tag], 0)
            # Rows that were asked again come before the last that was not.
            earlier = fit.values[: np.flatnonzero(training.unasked[:, tag])[-1], tag]
            in_vain = np.sum(earlier == 0) - np.sum(earlier == 1) / ASKED_AGAIN
            if fit.has_lead(tag) and (chances.max() > PROBABLE or in_vain < ASKED_AGAIN):
                best = max(best, (float(chances.max()), int(chances.argmax())))
    return (fit.positions[best[1]], "review") if best[0] else None


def opening(round: TagRound) -> Pick | None:
    """Typical rows, and remote ones in turn if those have shown no tag."""
    seen = len(round.training.seen)
    if round.fit.model.cues.knows(round.wanted) or (seen >= OPENING and round.fit.has_lead(round.wanted)):
        return None
    return (different(round)[0], "opening") if seen >= OPENING and seen % 2 else typical(round)


def likeliest(round: TagRound) -> Pick | None:
    """The likeliest row of a tag with few examples. Chance decides which, so that none holds up the rest."""
    if not len(round.wanted):
        return None
    odds = round.chances.max(axis=0).astype(float) / (round.fit.yeses[round.wanted] + 0.5) ** 2 + 1e-12
    tag = round.rng.choice(len(odds), p=odds / odds.sum())
    return (round.pool[round.chances[:, tag].argmax()], "likely") if round.fit.has_lead(round.wanted[tag]) else None


class TagMethod(NamedMethod):
    joined = False
    round_type, snapshot_type = TagRound, TagSnapshot
    default = (added_tag, second_look, leftover, opening, informative)
    likely = (leftover, likeliest, different)

    def cues(self, names: NameCues, hints: Sequence[Hint]) -> tuple[TagRows, Cues]:
        rows = TagRows(self.points, list(map(said_by, hints)))
        return rows, Cues(names, [cue_for(hint, self.points) for hint in hints])

    def fit(self, training: TrainingSet, earlier: None) -> TagFit:
        answers = training.answers
        rows, cues = self.cues_in(training)
        values, brought = answers.values.T, training.brought
        examples = surplus_of(values[brought])
        picked = (brought[:, None] & (examples > 0)) | ~self.counted(training)[:, None]
        said = Said(answers.positions, values, (~np.isnan(values) & ~picked) | _passed_over(training))
        fit = fit_tags(rows, said, self._presumed(said, examples), cues, self.latest)
        self.latest = fit
        return fit

    def _presumed(self, said: Said, examples: Ints) -> Said:
        """Random rows stand in for the noes that a tag's examples lack, until enough rows have been asked."""
        lacking = NOES_FOR_EACH * examples * (said.counted.sum(axis=0) < ENOUGH)
        order = np.random.default_rng(0).permutation(self.table.sample(MOST_ROWS))
        positions = order[~np.isin(order, said.positions)][: lacking.max(initial=0)]
        noes = np.arange(len(positions))[:, None] < lacking
        return Said(positions, np.where(noes, 0.0, np.nan), np.zeros_like(noes))


def _passed_over(training: TrainingSet) -> Bools:
    """Rows by tags: the row was put to someone who could have given the tag, and said nothing of it.

    A card shows the likely tags, and the user adds any other that applies. So among the rest only the yeses are known,
    and unlikely tags would be taken for common ones if these did not count as noes.
    """
    unknown = np.isnan(training.answers.values.T)
    on_a_card = ~training.brought & ((~unknown).sum(axis=1) >= SCREEN)
    return unknown & ~training.unasked & on_a_card[:, None]
