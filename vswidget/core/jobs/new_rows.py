"""The rows that a table has gained since the job's latest answer."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from ...engine.arrays import Bools, Ints, sample_of
from ...table.encoders.encoder import Encoder
from ...table.identity.known_ids import ids_of
from ...table.table import Table
from .job import Job

COMPARED = 5_000  # rows on each side
GAP, CHANCE = 0.2, 1e-3
"""A column looks different if so large a share of its rows has moved, and chance would seldom move so many."""


class NewRows(NamedTuple):
    rows: int
    mask: Bools | None
    """None if the table has no ids and has also been reordered, so that they cannot be told from the others."""


def new_rows(job: Job) -> NewRows | None:
    if len(known := job.prepared.known_ids) and (ids := ids_of(job.table, job.prepared.key)) is not None:
        is_new = ~pd.Index(ids).isin(known)
        if not is_new.all():  # or they were another key's
            return NewRows(int(is_new.sum()), is_new) if is_new.any() else None
    return _at_either_end(job)


def _at_either_end(job: Job) -> NewRows | None:
    marks = {row: job.state.rows[row] for row in job.saved.histories.answered if row in job.positions}
    before = max((mark.layout.rows or len(job.table) for mark in marks.values()), default=len(job.table))
    if before >= len(job.table):
        return None
    latest = {row: mark for row, mark in marks.items() if mark.layout.rows == before}
    moves = {job.positions[row] - mark.position for row, mark in latest.items()}
    gained = len(job.table) - before
    positions = np.arange(len(job.table))
    return NewRows(gained, positions >= before if moves == {0} else positions < gained if moves == {gained} else None)


def different_columns(job: Job, is_new: Bools) -> list[str]:
    rng = np.random.default_rng(0)
    old, new = (sample_of(np.flatnonzero(side), COMPARED, rng) for side in (~is_new, is_new))
    # Dates move on with every month, which says nothing.
    columns = (column for column in job.questions.columns if column.kind != "date")
    return [column.name for column in columns if _has_moved(job.table, column, old, new)]


def _has_moved(table: Table, column: Encoder, old: Ints, new: Ints) -> bool:
    """Values with no order are put along the direction in which half of the new rows differ, and the rest tested."""
    values = table.values(column)
    if column.quantity:
        line = np.nan_to_num(values, nan=np.inf)
        sides = line[old], line[new]
    else:
        rows = np.concatenate([old, new])
        features = values[rows].dense if column.is_rich else _indicators(values[rows])
        before, after = features[: len(old)], features[len(old) :]
        if min(len(old), len(new)) < 2:
            return False
        direction = after[::2].mean(axis=0) - before[::2].mean(axis=0)
        sides = before[1::2] @ direction, after[1::2] @ direction
    test = scipy.stats.ks_2samp(*sides, method="asymp")
    return bool(test.statistic > GAP and test.pvalue < CHANCE)


def _indicators(codes: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(codes, return_counts=True)
    return np.asarray(codes[:, None] == distinct[np.argsort(-counts)[:200]], np.float32)
