"""The answers so far as arrays: all that the model and the choice of the next row depend on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..engine.arrays import Bools, Floats, Ints
from ..engine.learning import Answers
from ..journal.state import RowState
from .reading import Reader, Reading


@dataclass(frozen=True, eq=False)
class Situation:
    readings: Mapping[int, Reading]
    answers: Answers
    labels: Floats
    skipped: Ints
    revisits: int
    settled: Bools
    """For each answered row: it must not be raised for a second look."""

    @classmethod
    def of(cls, states: Mapping[int, RowState], reader: Reader, joined: bool) -> "Situation":
        """With `joined` there is one question, and its answer is the label."""
        readings = reader.read_all(states)
        answered = [states[position] for position in readings]
        shape = (len(readings), len(reader.names))
        labels = np.array([reading.label for reading in readings.values()], float)
        values = np.array([reading.answers for reading in readings.values()], float).reshape(shape).T
        bare = np.array([reading.bare for reading in readings.values()], bool)
        confirmed: Bools = np.zeros(values.shape, bool)
        for row, state in enumerate(answered):
            if state.confirmed:
                confirmed[:, row] = [name in state.confirmed or "label" in state.confirmed for name in reader.names]
        verdicts = np.where(bare, labels, np.nan)
        if joined:
            values, verdicts, confirmed = (
                labels[None],
                np.full(len(labels), np.nan),
                np.atleast_2d(confirmed.all(axis=0)),
            )
        corrections = sum(state.corrections for state in answered)
        return cls(
            readings=readings,
            answers=Answers(np.array(list(readings), int), values, verdicts, confirmed, corrections),
            labels=labels,
            skipped=np.array([p for p, state in states.items() if state.skipped and p not in readings], int),
            revisits=sum(state.visits - 1 + state.skipped for state in answered),
            settled=np.array([state.skipped or state.visits > 3 for state in answered], bool),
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
        return b"|".join([self.answers_key, self.skipped.tobytes(), self.settled.tobytes(), b"%d" % self.revisits])
