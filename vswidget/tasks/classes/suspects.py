"""Classes that look like slips."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...core.training import TrainingSet
from ...engine.arrays import Floats, Ints
from .model.fitting import SLIP_RATE, ClassFit
from .model.model import UNKNOWN
from .predictor import named
from .snapshot import ClassSnapshot

NEIGHBOURS = 3
LISTED = 2 * SLIP_RATE  # twice as likely to be wrong as an answer of which nothing is known


@dataclass(frozen=True)
class ClassSuspect:
    position: int
    answer: int
    likelier: int
    """The class that the other answers would give it."""
    chance: float
    wrong: float
    conflicts: Ints
    """The nearest rows that were given the likelier class."""
    identical: bool


def slips(fit: ClassFit, training: TrainingSet) -> Floats:
    """For each answered row, the probability that it is wrong."""
    wrong = np.zeros(len(training.said))
    wrong[np.isin(training.answers.positions, fit.positions)] = fit.slips
    return wrong


def describe(snapshot: ClassSnapshot, row: int) -> ClassSuspect:
    """`row` counts among the fit's answers."""
    fit = snapshot.fit
    positions = snapshot.fit.answers.positions
    labels = snapshot.fit.answers.labels
    likelier = int(np.where(np.arange(len(snapshot.names)) == labels[row], UNKNOWN, fit.held_out[row]).argmax())
    others = positions[labels == likelier]
    mine = snapshot.points.take(positions[row : row + 1])
    theirs = snapshot.points.take(others)
    nearest = np.argsort(mine.squared_distances(theirs, "even")[0], kind="stable")[:NEIGHBOURS]
    identical = mine.keys[0] in theirs.take(nearest).keys
    chance, wrong = float(fit.chances[row]), float(fit.slips[row])
    return ClassSuspect(int(positions[row]), int(labels[row]), likelier, chance, wrong, others[nearest], identical)


def class_suspects_frame(snapshot: ClassSnapshot) -> pd.DataFrame:
    """Worst first."""
    rows = np.flatnonzero(snapshot.fit.slips > LISTED)
    suspects = [describe(snapshot, row) for row in rows[np.lexsort((-rows, -snapshot.fit.slips[rows]))]]
    index = snapshot.table.frame.index
    positions = np.array([s.position for s in suspects], int)
    columns = {
        "position": positions,
        "answer": named(snapshot.names, np.array([s.answer for s in suspects], int)),
        "likelier": named(snapshot.names, np.array([s.likelier for s in suspects], int)),
        "chance": np.array([s.chance for s in suspects], float),
        "wrong": np.array([s.wrong for s in suspects], float),
        "conflicts_with": [index[s.conflicts].tolist() for s in suspects],
        "identical": np.array([s.identical for s in suspects], bool),
    }
    return pd.DataFrame(columns, index=index[positions])
