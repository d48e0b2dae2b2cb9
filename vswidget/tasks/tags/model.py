"""From answers to each tag's probability: a process for each tag, and one logistic curve that all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ...core.named.cues import NameCues
from ...engine.arrays import Bools, Floats, Ints
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.interruption import checkpoint
from ...engine.logistic import fit_logistic
from ...engine.process.kernel import RowKernel, noisy_inverse
from ...engine.process.thinning import MAX_TRAINED, round_number, thinned
from .hints import LabelCue, RuleCue, TagRows
from .regression import Prior, regress

CHUNK = 2_048  # rows at a time, so that their kernel stays in the cache
MAX_ANCHORS = 1_000  # the process is cubic in them
NOISES = (0.5, 0.05)  # of an answer, for a kernel of text and for one of numbers
LEVEL = (0.1, 1.0, 0.3)  # the tags' common level, its variance, and each tag's variance about it
NAME = (0.03, 0.01, 0.004)  # the same for the weight of a name's likeness
EVEN = 0.35  # the score at which a tag is about as likely as not
CURVE = np.array([-0.7, 6, 0, 0, 0]), np.array([1.5, 3, 3, 0.3, 2])
"""The prior means and deviations of the weights of `_evidence`."""
BORROWED = 3  # answers' worth of the common rate in each tag's own


@dataclass(frozen=True, eq=False)
class Cues:
    """What speaks for a tag on a row, besides the answers."""

    names: NameCues
    hints: Sequence[RuleCue | LabelCue]

    def basis(self, rows: TagRows) -> Floats:
        """Rows by tags by 1, the names' cues and the hints'."""
        named = self.names(rows.points)
        hinted = [cue for hint, says in zip(self.hints, rows.says, strict=True) for cue in hint(rows.points, says)]
        return np.dstack([np.ones(named.shape[:2], named.dtype), named, *hinted])

    @property
    def prior(self) -> Prior:
        hints = [prior for hint in self.hints for prior in hint.priors]
        return Prior(*np.array([LEVEL, *[NAME] * self.names.centres.shape[1], *hints]).T)

    def knows(self, tags: Ints | int) -> bool:
        """Whether they point to rows for any of these tags."""
        return self.names.knows(tags) or any(hint.knows(tags) for hint in self.hints)


@dataclass(frozen=True, eq=False)
class TagModel:
    kernel: RowKernel
    anchors: Points
    dual: Floats
    """Anchors by tags."""
    cues: Cues
    slopes: Floats
    """Tags by 1 and the cues."""
    commonness: Floats
    """Each tag's log odds among the answers, less those of all tags."""
    curve: Floats

    def scores(self, rows: TagRows) -> Floats:
        """Rows by tags: about 1 where a row has the tag and 0 where it has not."""
        scores = np.einsum("rti,ti->rt", self.cues.basis(rows), self.slopes)
        return np.asarray(scores + self.kernel(rows.points, self.anchors) @ self.dual if len(self.anchors) else scores)

    def probabilities(self, rows: TagRows) -> Floats:
        chances = np.zeros((len(rows), len(self.slopes)), np.float32)
        for start in range(0, len(rows) if chances.size else 0, CHUNK):
            checkpoint()
            scores = self.scores(rows.take(slice(start, start + CHUNK)))
            chances[start : start + CHUNK] = expit(_evidence(scores, self.commonness) @ self.curve)
        return chances


class Said(NamedTuple):
    positions: Ints
    values: Floats
    """Rows by tags: 1, 0, or NaN for unknown."""
    counted: Bools
    """The entries that say how common a tag is. One that is unknown counts as a no."""

    def join(self, later: "Said") -> "Said":
        return Said._make(map(np.concatenate, zip(self, later, strict=True)))


@dataclass(frozen=True, eq=False)
class TagFit:
    table: TagRows
    positions: Ints
    values: Floats
    """Answered rows by tags: 1, 0, or NaN for unknown."""
    model: TagModel
    held_out: Floats
    """The probabilities that the other rows give them."""
    presumes: Bools
    """For each tag, whether some of its noes are only presumed."""
    trained_on: bytes

    def probabilities(self, positions: Ints) -> Floats:
        return self.model.probabilities(self.table.take(positions))

    def has_lead(self, tags: Ints | int) -> bool:
        """An answer, a name or a hint points to rows for some of these tags."""
        return bool(self.yeses[tags].any()) or self.model.cues.knows(tags)

    @cached_property
    def yeses(self) -> Ints:
        return np.asarray((self.values == 1).sum(axis=0))

    @property
    def is_ranged(self) -> bool:
        """There is evidence for a range over all tags."""
        return bool(self.yeses.any() and not self.presumes.any())

    @cached_property
    def inverse(self) -> Floats:
        """Of the anchors' kernel matrix, with their noise."""
        kernel, anchors = self.model.kernel, self.model.anchors
        return noisy_inverse(kernel(anchors, anchors).astype(float), np.full(len(anchors), _noise(kernel)))


def fit_tags(table: TagRows, said: Said, presumed: Said, cues: Cues, earlier: TagFit | None = None) -> TagFit:
    """`earlier` only saves time."""
    kernel, trained_on = _kernel(table.points, said.positions, said.values, earlier)
    positions, values, known = said.join(presumed)  # last, where thinning spares them
    kept = _thinned(values, MAX_ANCHORS)
    points = table.points.take(positions)
    anchors = points.take(kept)
    basis = cues.basis(table.take(positions))
    prior = cues.prior
    regression = regress(kernel(anchors, anchors).astype(float), _noise(kernel), values[kept], basis[kept], prior)
    scores = np.einsum("rti,ti->rt", basis, regression.slopes)
    if len(kept) < len(points):
        scores += kernel(points, anchors) @ regression.dual
    scores[kept] = regression.held_out

    yes = (values == 1) & known
    rate = (yes.sum() + 1) / (known.sum() + 4)

    def commonness(yeses: Ints, answers: Ints) -> Floats:
        return np.asarray(logit((yeses + BORROWED * rate) / (answers + BORROWED)) - logit(rate))

    evidence = _evidence(scores, commonness(yes.sum(axis=0) - yes, known.sum(axis=0) - known))
    curve = fit_logistic(evidence[kept][known[kept]], yes[kept][known[kept]].astype(float), *CURVE)[0]
    dual = regression.dual.astype(np.float32)
    common = commonness(yes.sum(axis=0), known.sum(axis=0))
    model = TagModel(kernel, anchors, dual, cues, regression.slopes, common, curve)
    held_out = expit(evidence[: len(said.positions)] @ curve)
    return TagFit(table, said.positions, said.values, model, held_out, (presumed.values == 0).any(axis=0), trained_on)


def _evidence(scores: Floats, commonness: Floats) -> Floats:
    """Rows by tags by what the curve weighs. The last is the best rival's score: tags may crowd each other out."""
    second, first = np.partition(np.pad(scores, ((0, 0), (2, 0))), -2, axis=1)[:, -2:, None].transpose(1, 0, 2)
    rival = np.where(scores >= first, second, first)
    bent = np.sqrt(np.maximum(scores, 0) + 0.01) - np.sqrt(EVEN)
    return np.stack(np.broadcast_arrays(1.0, scores - EVEN, bent, commonness, rival - EVEN), axis=2)


def _noise(kernel: RowKernel) -> float:
    return float(np.interp(kernel.share, [0, 1], NOISES))


def _kernel(table: Points, positions: Ints, values: Floats, earlier: TagFit | None) -> tuple[RowKernel, bytes]:
    """With a key that is equal for equal kernels."""
    count = round_number(len(values))
    positions, values = positions[:count], values[:count]
    trained_on = positions.tobytes() + values.tobytes()
    if earlier and earlier.trained_on == trained_on:
        return earlier.model.kernel, trained_on
    kept = _thinned(values, MAX_TRAINED)
    varied = values[kept][:, (values[kept] == 1).any(axis=0) & (values[kept] == 0).any(axis=0)]
    targets = np.nan_to_num(varied - np.nanmean(varied, axis=0)) if varied.size else varied
    kernel = RowKernel.untrained(table.take(positions))
    return kernel.trained(table.take(positions[kept]), targets, targets.shape[1]), trained_on


def _thinned(values: Floats, most: int) -> Ints:
    """A row goes by the rarest of its tags so far."""
    turns = np.where(values == 1, np.cumsum(values == 1, axis=0), len(values)).min(axis=1, initial=len(values))
    return thinned(turns, most, latest=most // 2)
