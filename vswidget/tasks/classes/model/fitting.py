"""From answers to a model. The same answers always give the same one."""

from dataclasses import dataclass

import numpy as np
import scipy

from ....engine.arrays import Bools, Floats, Ints
from ....engine.caching import cached_property
from ....engine.data.points import Points
from ....engine.examples import surplus_of
from ....engine.interruption import checkpoint
from ....engine.process.kernel import NOISE, RowKernel, noisy_inverse
from ....engine.process.thinning import MAX_TRAINED, round_number, thinned
from .cues import ClassCues
from .forest import Forest, held_out_votes
from .model import UNKNOWN, ClassModel, blended, chances_of

MAX_ANCHORS = 1_200  # the process is cubic in them
MAX_GROWN = 4_000  # rows for the forest, which is about linear
RULED_OUT_NOISE = 0.05  # "not this class" leaves the rest of the row's target a guess
PICKED_NOISE = 10.0  # from 3 to 20 gives the same
SHARPNESS = 6.0  # typical of the benchmark's tables; the answers move it from there
SLIP_RATE = 0.03
FLATTERY = 12  # answers at which the sharpness is halved, because those held out chose the columns' weights too


@dataclass(frozen=True, eq=False)
class ClassAnswers:
    positions: Ints
    labels: Ints
    """A class's number, or UNKNOWN where classes were only ruled out."""
    ruled_out: Bools
    """Rows by classes."""
    confirmed: Bools
    trust: Floats
    """From 0 to 1: how reliable whoever answered has proved."""
    counted: Bools
    """It shows how good the model is, which most of a search's results do not."""

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.labels[self.labels != UNKNOWN], minlength=self.ruled_out.shape[1])

    @cached_property
    def picked(self) -> Bools:
        """Where rows were brought for being of one class, those by which it outnumbers the next."""
        picked, counts = np.zeros(len(self), bool), self.counts
        uncounted = (self.labels[:, None] == np.arange(len(counts)))[~self.counted]
        for label in np.flatnonzero(surplus_of(uncounted)):
            excess = counts[label] - np.delete(counts, label).max(initial=0)
            picked[np.flatnonzero(~self.counted & (self.labels == label))[::-1][: max(excess, 0)]] = True
        return picked


@dataclass(frozen=True, eq=False)
class ClassFit:
    answers: ClassAnswers
    model: ClassModel
    inverse: Floats
    """Of the anchors' kernel matrix, with their noise."""
    held_out: Floats
    """Answered rows by classes: the probabilities that the other answers give."""
    trained_on: bytes

    @property
    def positions(self) -> Ints:
        return self.answers.positions

    @property
    def knows_something(self) -> bool:
        """Some row has a class, or names or hints point to one."""
        return bool(self.answers.counts.any()) or self.model.cues is not None

    @property
    def is_informed(self) -> bool:
        """It can tell some classes apart."""
        return bool(np.count_nonzero(self.answers.counts) > 1) or self.model.cues is not None

    @property
    def slips(self) -> Floats:
        """For each answer, the probability that it is wrong, if a slip is any other class with equal chance."""
        slipped = SLIP_RATE * (1 - self.chances) / max(self.model.classes - 1, 1)
        return np.asarray(slipped / (slipped + (1 - SLIP_RATE) * self.chances))

    @cached_property
    def chances(self) -> Floats:
        """Of each answer, given the others. A class's first two rows have nothing to be checked against."""
        labels = self.answers.labels
        counts = np.append(self.answers.counts, 0)
        checked = np.flatnonzero((counts[labels] > 2) & ~self.answers.confirmed)
        chances = np.ones(len(labels))
        chances[checked] = self.held_out[checked, labels[checked]]
        return chances


def fit_classes(
    table: Points, answers: ClassAnswers, seed: int, earlier: ClassFit | None = None, cues: ClassCues | None = None
) -> ClassFit:
    """`earlier` only saves time."""
    labels = answers.labels
    classes = answers.ruled_out.shape[1]
    kernel, trained_on = _kernel(table, answers, earlier)
    kept = _thinned(labels, MAX_ANCHORS)
    points = table.take(answers.positions)
    anchors = points.take(kept)
    known = labels[kept] != UNKNOWN
    gram = kernel(anchors, anchors).astype(float)
    targets = (labels[kept, None] == np.arange(classes)).astype(float)
    noise = np.where(known, NOISE, RULED_OUT_NOISE) + 1 / answers.trust[kept] - 1 + PICKED_NOISE * answers.picked[kept]
    if not known.all():
        guess = gram[np.ix_(~known, known)] @ noisy_inverse(gram[np.ix_(known, known)], noise[known]) @ targets[known]
        open_chances = chances_of(guess, SHARPNESS) * ~answers.ruled_out[kept[~known]]
        targets[~known] = open_chances / np.maximum(open_chances.sum(axis=1, keepdims=True), 1e-12)
    checkpoint()
    inverse = noisy_inverse(gram, noise)
    scores: Floats = np.zeros((len(labels), classes))
    if cues:
        cues = cues.weighing_hints(anchors, targets, inverse)
        scores += cues.by_hints(points)
    dual = inverse @ (targets - scores[kept])
    scores[kept] = targets - dual / inverse.diagonal()[:, None]  # leave-one-out, in closed form
    if len(others := np.setdiff1d(np.arange(len(labels)), kept)):
        scores[others] += kernel(points.take(others), anchors) @ dual
    guessed = np.where(answers.picked, UNKNOWN, labels)
    # A tree takes whole labels, so it gets a guess only where little else is left.
    for row in np.flatnonzero(~known & (targets.max(axis=1, initial=0) > 0.5)):
        guessed[kept[row]] = targets[row].argmax()
    forest, scores = _with_forest(kernel, points, guessed, scores, seed, cues)
    if cues:
        sure = kept[known]
        cues = cues.weighing_names(points.take(sure), labels[sure], scores[sure], SHARPNESS)
        scores = scores + cues.by_names(points)
    heard = ~answers.picked
    humility = 1 - kernel.share * FLATTERY / (heard.sum() + FLATTERY + 1)
    sharpness = humility * _sharpness(scores[heard], labels[heard], answers.counts)
    model = ClassModel(kernel, anchors, dual.astype(np.float32), forest, sharpness, cues or None)
    return ClassFit(answers, model, inverse, chances_of(scores, sharpness), trained_on)


def _kernel(table: Points, answers: ClassAnswers, earlier: ClassFit | None) -> tuple[RowKernel, bytes]:
    """With a key that is equal for equal kernels."""
    known = np.flatnonzero(answers.labels != UNKNOWN)
    known = known[: round_number(len(known))]
    positions, labels = answers.positions[known], answers.labels[known]
    trained_on = positions.tobytes() + labels.tobytes()
    if earlier and earlier.trained_on == trained_on:
        return earlier.model.kernel, trained_on
    kept = _thinned(labels, MAX_TRAINED)
    targets = (labels[kept, None] == np.unique(labels)).astype(float)
    kernel = RowKernel.untrained(table.take(positions))
    classes = max(targets.shape[1], 1)
    return kernel.trained(table.take(positions[kept]), targets - 1 / classes, classes - 1), trained_on


def _with_forest(
    kernel: RowKernel, points: Points, labels: Ints, scores: Floats, seed: int, cues: ClassCues | None
) -> tuple[Forest | None, Floats]:
    """Also the held-out scores with its say. The process alone misses every sharp cut, and would doubt all rows."""
    known = np.flatnonzero(labels != UNKNOWN)
    rows = known[_thinned(labels[known], MAX_GROWN)]
    columns = kernel.features.columns(points)
    if not len(rows) or not len(columns):
        return None, scores
    x = kernel.features(points)
    chances = kernel.weights / np.sqrt(np.bincount(columns)[columns])
    rng = np.random.default_rng(seed)
    others = np.setdiff1d(np.arange(len(labels)), rows)
    forest = Forest.grow(x[rows], labels[rows], chances, rng)
    votes = np.empty_like(scores)
    checkpoint()
    votes[rows] = held_out_votes(x[rows], labels[rows], scores.shape[1], chances, rng)
    votes[others] = forest.votes(x[others], scores.shape[1])
    return forest, blended(scores, votes, kernel, cues)


def _thinned(labels: Ints, most: int) -> Ints:
    order = np.argsort(labels, kind="stable")
    turns = np.empty(len(labels), int)
    turns[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return thinned(turns, most, latest=most // 4)


def _sharpness(scores: Floats, labels: Ints, counts: Ints) -> float:
    """The factor on the scores under which the held-out answers are likeliest."""
    rows = np.flatnonzero(np.append(counts, 0)[labels] > 1)[-MAX_ANCHORS:]
    if np.count_nonzero(counts) < 2 or not len(rows):
        return SHARPNESS
    scores = scores[rows] - scores[rows].max(axis=1, keepdims=True)
    given = scores[np.arange(len(rows)), labels[rows]]

    def surprise(log: float) -> float:
        factor = SHARPNESS * np.exp(log)
        chances = np.exp(factor * given) / np.exp(factor * scores).sum(axis=1)
        return float(2 * log**2 - np.log((1 - SLIP_RATE) * chances + SLIP_RATE / len(counts)).sum())

    best = scipy.optimize.minimize_scalar(surprise, bounds=(-3, 2), options={"xatol": 0.02})
    # A class's only row was a surprise that cannot be scored, so the others alone would flatter the model.
    checked = 1 - np.sum(counts == 1) / counts.sum()
    return float(SHARPNESS * np.exp(min(best.x, checked * best.x)))
