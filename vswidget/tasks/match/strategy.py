"""The choice of a row. A strategy is a list of parts, and the first that offers a row has its way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.method import Choice, Pick, Representatives
from ...core.training import TrainingSet
from ...engine.arrays import Bools, Ints, Rng, sample_of
from ...engine.caching import cached_property
from ...engine.factvs import Loss, Rows, take
from ...engine.learning import Fit
from ...engine.selection import checks, doubt, exploring
from ...engine.selection.margin import goes_by_margin, near_boundary
from ...engine.selection.noisy import noisy_rivals
from ...engine.selection.pool import MATURE, Pool, Survey
from ...engine.slips import worth_a_second_look
from ...engine.spaces.union import UnionSpace
from .hints import believes_hints
from .record import Record

OPENING_ROWS = 3  # typical rows seldom hold a rare match, so the hunt soon takes over
SETTLED = 0.99  # the expected F from which a boundary is checked
SAMPLED = 0.2  # the share of the later rows that are random, under noise; earlier they cost a point of F


@dataclass(frozen=True, eq=False)
class Round:
    """What one choice may look at."""

    rows: Rows
    inside: Ints
    representatives: Representatives
    training: TrainingSet
    fit: Fit
    earlier: Pool | None
    loss: Loss
    rng: Rng
    glance: bool
    """The parts score their own candidates, so the survey can be small."""

    @cached_property
    def survey(self) -> Survey:
        """As the leading kind of family sees it. Rows that serve both sharp and noisy ones serve neither well."""
        spaces = tuple(space.leading() if isinstance(space, UnionSpace) else space for space in self.fit.model.spaces)
        return Survey.of(
            replace(self.fit.model, spaces=spaces),
            self.rows,
            self.inside,
            self.earlier,
            self.loss,
            self.rng,
            self.glance,
        )

    @cached_property
    def allowed(self) -> Bools:
        """The survey's members that may be asked."""
        return ~np.isin(self.survey.pool.positions, self.training.barred)

    @cached_property
    def visited(self) -> Rows:
        return take(self.rows, self.training.seen)

    @cached_property
    def leads(self) -> Bools:
        """For each question, whether it has had the answer that a match needs, or a description of one."""
        needed, values = dict(self.fit.model.logic.required), self.training.answers.values
        return np.array([self.rows[k].has_lead or (said == needed.get(k, True)).any() for k, said in enumerate(values)])

    def position(self, member: int) -> int:
        return int(self.survey.pool.positions[member])

    def unseen(self, count: int) -> Ints:
        rows = sample_of(self.inside, count + len(self.training.barred), self.rng)
        return sample_of(self.training.unbarred(rows), count, self.rng)

    def choose(self, parts: "Sequence[Part]") -> Choice:
        position, why = next(pick for part in parts if (pick := part(self)) is not None)
        in_doubt = float(self.survey.pool.weights @ (self.allowed & self.survey.in_doubt))
        kept = self.survey.kept(self.rng)
        if position is None:
            return Choice(None, why, kept, in_doubt)
        chance = self.fit.model.probability(take(self.rows, np.array([position])))
        return Choice(int(position), why, kept, in_doubt, float(chance[0]))


Part = Callable[[Round], Pick | None]


def second_look(round: Round) -> Pick | None:
    """An answer that the others speak against."""
    training = round.training
    asked = sum(reason not in ("", "second look") for reason in training.reasons)
    row = worth_a_second_look(round.fit, training.settled, training.revisits, asked)
    return None if row is None else (training.answers.positions[row], "second look")


def leftover(round: Round) -> Pick | None:
    """Any unseen row, if the survey has none. The parts after this one can count on it having some."""
    return None if round.allowed.any() else (next(iter(round.unseen(1)), None), "informative")


def hinted(round: Round) -> Pick | None:
    """While no match is known and the hints still lead, one of the rows that they make likeliest."""
    if round.training.has_match or not believes_hints(round.fit.model):
        return None
    chances = round.fit.model.probability(round.survey.rows) * round.rng.uniform(0.8, 1, len(round.allowed))
    return round.position(int(np.where(round.allowed, chances, -1).argmax())), "hunt"


def opening(round: Round) -> Pick | None:
    """DA²'s typical rows, while nothing at all is known."""
    seen = round.training.seen
    if len(seen) >= OPENING_ROWS or round.leads.any():
        return None
    return round.representatives.next(seen, OPENING_ROWS, exact=False), "opening"


def hunt(round: Round) -> Pick | None:
    """The row likeliest to be a first match."""
    if round.training.has_match:
        return None
    return round.position(
        exploring.best_lead(round.survey, round.allowed, round.visited, round.leads, round.rng)
    ), "hunt"


def check(round: Round) -> Pick | None:
    """Once a sharp boundary seems settled, a row where it would be wrong if it is wrong anywhere."""
    training, survey = round.training, round.survey
    if round.fit.model.is_noisy or Record.of(training, round.fit, round.rows).is_proven:
        return None
    if survey.expected_f(round.allowed) < SETTLED:
        return None
    known = checks.Known(round.visited, take(round.rows, round.fit.answers.positions), round.fit.beliefs)
    return round.position(checks.aimed(survey, round.allowed, known, int(training.checked.sum()), round.rng)), "check"


def sample(round: Round) -> Pick | None:
    """Under noise, now and then a random row that the model is fairly sure of, for the ranges to rest on."""
    training = round.training
    if not round.fit.model.is_noisy or len(training.seen) <= MATURE or round.rng.random() >= SAMPLED:
        return None
    member = checks.fairly_sure(round.survey, round.allowed, training.reasons.count("sample"), round.rng)
    return None if member is None else (round.position(member), "sample")


def margin(round: Round) -> Pick | None:
    """Among texts, pictures and vectors, a row near the boundary."""
    if not goes_by_margin(round.fit.model, round.rng):
        return None
    return near_boundary(round.fit.model, round.rows, round.inside, round.training.barred, round.rng), "informative"


def informative(round: Round) -> Pick:
    """The row whose answer removes the most doubt from the others."""
    rivals = noisy_rivals(round.fit.model.spaces)
    member = doubt.most_informative(round.survey, round.allowed, _habits(round), rivals, round.rng)
    return round.position(member), "informative"


def different(round: Round) -> Pick:
    return round.position(exploring.most_different(round.survey, round.allowed, round.visited, round.rng)), "different"


def likely(round: Round) -> Pick:
    if lead := hinted(round) or hunt(round):
        return lead[0], "likely"
    chances = round.survey.match + 1e-6 * round.rng.random(len(round.allowed))
    return round.position(int(np.where(round.allowed, chances, -1).argmax())), "likely"


def _habits(round: Round) -> doubt.Habits:
    training, answers = round.training, round.training.answers
    unsure = [
        points.take(np.concatenate([answers.positions[~said & np.isnan(training.labels)], training.skipped]))
        for points, said in zip(round.rows, answers.informative, strict=True)
    ]
    return doubt.Habits(round.visited, unsure, answers.bare_share)


DEFAULT: tuple[Part, ...] = (second_look, leftover, hinted, opening, hunt, check, sample, margin, informative)
EVIDENCE = (check, sample)
"""These count only if the journal says why the row was shown, which for a batch it does not."""
WANTED: dict[str, tuple[Part, ...]] = {"different": (leftover, different), "likely": (leftover, likely)}
