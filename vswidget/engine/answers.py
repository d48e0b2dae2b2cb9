"""What people have said, as arrays."""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.special import expit

from .arrays import Bools, Floats, Ints
from .caching import cached_property
from .factvs import Logic
from .reliability import margins

BLOCK = 64
"""People's rows are lined up from the end in blocks of this many, so that anyone's next comes near the end of all."""
LONG = 512
"""Answered rows, past which a pass over them all is what a fit costs."""
MANY, FEW = 128, 16
"""Among many answered rows, a fit can take in changes to a few without starting again."""


@dataclass(frozen=True, eq=False)
class Answers:
    """One column per answered row, in the order first answered. 1 is yes, 0 is no and NaN is not said."""

    positions: Ints
    values: Floats
    """Questions by rows."""
    verdicts: Floats
    """The labels that were given without a reason."""
    confirmed: Bools
    """Questions by rows: the same answer was given twice running."""
    corrected: Ints | None = None
    """How often each row's answers were changed or disputed."""
    pointed: Bools | None = None
    """Questions by rows: the answer comes from pointing at cells."""
    ballots: Floats | None = None
    """Where there are several people, each one's `values` with their `verdicts` as a last line."""
    slips: Floats | None = None
    """Questions by rows: the chance of a slip, where people differ in it."""

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def corrections(self) -> int:
        return 0 if self.corrected is None else int(self.corrected.sum())

    @cached_property
    def informative(self) -> Bools:
        return ~np.isnan(self.values) | ~np.isnan(self.verdicts) | self.blamed.any(axis=0)

    @cached_property
    def blamed(self) -> Bools:
        """Questions by rows: a no that comes from pointing at cells, which may be the wrong ones."""
        return (self.values == 0) & ~self.confirmed & (False if self.pointed is None else self.pointed)

    @property
    def bare_share(self) -> float:
        """Of the recent rows on which the user could have given a reason or not, the share without one."""
        bare = ~np.isnan(self.verdicts) | (self.blamed.any(axis=0) & np.isnan(self.values).any(axis=0))
        mixed = (self.values == 0).any(axis=0) & (self.values == 1).any(axis=0)
        recent = bare[bare | mixed][-10:]
        return float(recent.mean()) if len(recent) else 0.0

    @property
    def grown_at(self) -> int:
        """The number of rows up to the one whose reason brought the latest question."""
        pointed = np.zeros((0, 1), bool) if self.pointed is None or not len(self) else self.pointed
        return int((pointed.argmax(axis=1) + 1)[pointed.any(axis=1)].max(initial=0))

    def continues(self, earlier: "Answers") -> Bools:
        """For each question, whether these answers only add to the earlier ones, or change few among many."""
        same = self.first(len(earlier))
        if not np.array_equal(same.positions, earlier.positions):
            return np.zeros(len(self.values), bool)
        changed = _differ(same.values, earlier.values) | (same.confirmed < earlier.confirmed)
        changed |= _differ(same.verdicts, earlier.verdicts) | (same.blamed != earlier.blamed).any(axis=0)
        few = changed.sum(axis=1) <= (FEW if len(earlier) >= MANY else 0)
        return np.asarray(few & (same.informative == earlier.informative).all(axis=1))

    def first(self, count: int) -> "Answers":
        return replace(self, **{name: array[..., :count] for name, array in self._arrays.items()})

    @cached_property
    def key(self) -> bytes:
        return b"|".join(array.tobytes() for array in self._arrays.values())

    def votes(self, logic: Logic) -> Floats:
        """People by rows: the label that each gave."""
        assert self.ballots is not None
        return np.array([labels_of(ballot[:-1], ballot[-1], logic) for ballot in self.ballots])

    def weighed(self, logic: Logic, rates: Floats) -> "Answers":
        """The ballots as one person's answers. The label is voted on first, and the rest by those who won."""
        assert self.ballots is not None
        labels = self.votes(logic)
        margin = margins(labels, rates)
        lost = (labels == (margin < 0)) | (~np.isnan(labels) & (margin == 0))
        odds = margins(np.where(lost[:, None], np.nan, self.ballots), rates)
        said = np.where(odds == 0, np.nan, odds > 0)
        # Where a loser differs, the answer is no surer than the label.
        contested = (lost[:, None] & (self.ballots != said)).any(axis=0)
        slips = expit(-np.where(contested, np.minimum(np.abs(odds), np.abs(margin)), np.abs(odds)))
        voted = ~np.isnan(self.ballots).all(axis=(0, 1))  # else the row was settled
        values = np.where(voted, said[:-1], self.values)
        bare = np.isnan(labels_of(values, np.full(len(self), np.nan), logic))
        verdicts = np.where(voted, np.where(bare, said[-1], np.nan), self.verdicts)
        slips = np.where(voted, np.where(np.isnan(said[:-1]), slips[-1], slips[:-1]), 0)
        return replace(self, values=values, verdicts=verdicts, slips=slips)

    @property
    def _arrays(self) -> dict[str, np.ndarray]:
        return {part.name: array for part in fields(self) if (array := getattr(self, part.name)) is not None}


def _differ(left: Floats, right: Floats) -> Bools:
    return np.asarray(np.nan_to_num(left, nan=-1) != np.nan_to_num(right, nan=-1))


def labels_of(values: Floats, verdicts: Floats, logic: Logic) -> Floats:
    """NaN where neither the answers nor a label of its own settle a row."""
    match = logic.probability(np.nan_to_num(values, nan=0.5))
    return np.where(np.isin(match, (0, 1)), match, verdicts)
