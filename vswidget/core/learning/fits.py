"""One method's fits. The same journal gives the same fit, whether it was answered just now or reopened."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.answers import BLOCK, LONG, Answers
from ...engine.learning import Fit
from ...table.progress import progress
from ..method import Method
from ..training import TrainingSet

REMEMBERED = 16  # the answers that are tried ahead for one row, and a few steps to undo
STRIDE = 8  # one answer in eight costs eight, and reopening replays at most seven fits for each power of eight
SHORT = 128  # answers, up to which every eighth fit is a milestone that stays, for the advice to rest on


class Fits:
    """A fit is narrowed from the fit of its first rows, and which those are depends only on the answers."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self._fits: dict[bytes, tuple[Fit, bytes | None]] = {}
        """Each with the key of the one that it was narrowed from. The latest used come last."""

    def fit(self, training: TrainingSet) -> Fit:
        key = training.answers_key
        missing: list[TrainingSet] = []
        base: TrainingSet | None = training
        while base is not None and base.answers_key not in self._fits:
            missing.append(base)
            base = _narrowed_from(base) if self.method.incremental else None
        missing.reverse()
        is_slow = len(missing) > 2 and len(training.said) > LONG
        for link in progress("Learning", missing, unit="fit") if is_slow else missing:
            earlier = self._fits[base.answers_key][0] if base else self.method.start
            self._fits[link.answers_key] = self.method.fit(link, earlier), base.answers_key if base else None
            base = link
        self._fits[key] = self._fits.pop(key)
        self._forget(key)
        return self._fits[key][0]

    def milestones(self, training: TrainingSet) -> tuple[Fit, ...]:
        """Of this training set's fit and those that it was narrowed from, the ones that later fits will rest on too."""
        fits = (self._fits[key][0] for key in self._chain(training.answers_key))
        return tuple(fit for fit in fits if len(fit.answers) % STRIDE == 0)

    def _chain(self, key: bytes | None) -> Iterator[bytes]:
        while key is not None and key in self._fits:
            yield key
            key = self._fits[key][1]

    def _forget(self, latest: bytes) -> None:
        chain = set(self._chain(latest))
        for key in [key for key in self._fits if key not in chain][:-REMEMBERED]:
            del self._fits[key]


def _narrowed_from(training: TrainingSet) -> TrainingSet | None:
    if training.unrevised is not None:
        return replace(training, answers=training.unrevised, unrevised=None)
    first = training.first(_first_rows(training.answers))
    # The rows that stand against examples come first in the evidence, so other examples need another start.
    return first if len(first.answers) and first.examples.surplus == training.examples.surplus else None


def _first_rows(answers: Answers) -> int:
    count, grown = len(answers), answers.grown_at
    if count == grown:  # a new question restarts every fit, so earlier ones would be made in vain
        return 0
    if count > LONG:  # few links, each without the count's lowest binary digit
        return max(count & (count - 1) or count // 2, grown)
    # Colleagues' rows do not arrive in order, so short links would seldom be used again.
    return max(_base(count, 1 if answers.ballots is None else BLOCK), grown)


def _base(count: int, step: int) -> int:
    if count % step:
        return count - count % step
    while count % (step * STRIDE) == 0 and step * STRIDE < count and (step == 1 or count > SHORT):
        step *= STRIDE
    return max(count - step, 0)
