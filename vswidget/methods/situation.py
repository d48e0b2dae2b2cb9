"""The answers so far as arrays: all that the model and the choice of the next row depend on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..engine.arrays import Bools, Floats, Ints
from ..engine.learning import Answers
from ..journal.reading import Reader
from ..journal.state import Answer, RowHistory


@dataclass(frozen=True, eq=False)
class Situation:
    said: Mapping[int, Answer]
    answers: Answers
    labels: Floats
    skipped: Ints
    revisits: int
    budget: int
    settled: Bools
    """For each answered row: it must not be raised for a second look."""

    @classmethod
    def of(cls, histories: Mapping[int, RowHistory], reader: Reader, joined: bool, budget: int) -> "Situation":
        """With `joined` there is one question, and its answer is the label."""
        said = reader.read_all(histories)
        answered = [histories[position] for position in said]
        shape = (len(said), len(reader.names))
        labels = np.array([answer.label for answer in said.values()], float)
        values = np.array([list(answer.answers.values()) for answer in said.values()], float).reshape(shape).T
        bare = np.array([reader.label(tuple(answer.answers.values())) is None for answer in said.values()], bool)
        confirmed: Bools = np.zeros(values.shape, bool)
        for row, history in enumerate(answered):
            if history.confirmed:
                confirmed[:, row] = [name in history.confirmed or "label" in history.confirmed for name in reader.names]
        verdicts = np.where(bare, labels, np.nan)
        if joined:
            values, verdicts, confirmed = labels[None], np.nan * labels, np.atleast_2d(confirmed.all(axis=0))
        corrections = sum(history.corrections for history in answered)
        return cls(
            said=said,
            answers=Answers(np.array(list(said), int), values, verdicts, confirmed, corrections),
            labels=labels,
            skipped=np.array([p for p, history in histories.items() if history.skipped and p not in said], int),
            revisits=sum(history.visits - 1 + history.skipped for history in answered),
            budget=budget,
            settled=np.array([history.skipped or history.visits > 3 for history in answered], bool),
        )

    @cached_property
    def seen(self) -> Ints:
        return np.concatenate([self.answers.positions, self.skipped])

    @property
    def has_match(self) -> bool:
        return bool((self.labels == 1).any())

    @cached_property
    def answers_key(self) -> bytes:
        answers = self.answers
        arrays = (answers.positions, answers.values, answers.verdicts, answers.confirmed)
        return b"|".join(array.tobytes() for array in arrays)

    @cached_property
    def key(self) -> bytes:
        return b"|".join(
            [self.answers_key, self.skipped.tobytes(), self.settled.tobytes(), b"%d %d" % (self.revisits, self.budget)]
        )
