"""A condition that follows some probabilities."""

from collections.abc import Sequence

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.interruption import checkpoint
from ...table.encoders.encoder import Encoder
from ...table.table import Table
from .cases import PRICE, Cases
from .conditions import Condition
from .covering import as_condition, cover
from .tidying import tidy
from .words import rule_values

LEAST_GAIN = 0.05  # of a row that the model cannot decide, so that it still leans its way


def condition_for(table: Table, columns: Sequence[Encoder], rows: Ints, chances: Floats, threshold: float) -> Condition:
    """Each of these rows counts by how far its chance is from the threshold."""
    checkpoint()
    if not (inside := chances > threshold).any():
        return as_condition([])
    gains = np.zeros(len(table))
    gains[rows] = chances - threshold + np.where(inside, LEAST_GAIN, -LEAST_GAIN)
    values = rule_values(table, columns, gains)
    cases = Cases({column: cells[rows] for column, cells in values.items()}, gains[rows] / (PRICE * inside.sum()))
    rivals = ~inside & (chances > threshold / 3)
    return as_condition(tidy(cover(cases.sampled(inside + 2 * rivals)), cases))
