"""How much each cell weighs: its Shapley value, against rows that get another verdict.

Such a row takes over this one's cells in random order, and each cell is credited with the change that it brings to
the verdict's probability. Unlike hiding one cell at a time, that shares the credit where two cells would each suffice.
"""

from collections.abc import Sequence

import numpy as np

from ...engine.arrays import Floats, Ints
from ...table.encoders.encoder import Encoder
from .case import Case

ORDERS = 64  # leaves a weight uncertain by about five points
PLAYERS = 32
"""A wider table is weighed in this many groups of columns, and the heaviest groups are split and weighed again."""


def cell_weights(case: Case) -> dict[Encoder, float]:
    """Heaviest first."""
    rng, questions = np.random.default_rng(0), case.judge.questions
    rivals = np.resize(rng.permutation(case.rivals), ORDERS)
    columns = np.arange(len(questions.columns))
    while True:
        groups = np.array_split(columns, min(len(columns), PLAYERS))
        weights = _shapley(case, groups, rivals, rng)
        heaviest = np.argsort(-np.abs(weights), kind="stable")
        if len(columns) <= PLAYERS:
            return {questions.columns[columns[group]]: float(weights[group]) for group in heaviest}
        columns = np.concatenate([groups[group] for group in heaviest[: PLAYERS // 4]])


def _shapley(case: Case, groups: Sequence[Ints], rivals: Ints, rng: np.random.Generator) -> Floats:
    """The columns that are in no group move together, as one more."""
    columns = case.judge.questions.columns
    player = np.full(len(columns), len(groups))
    for number, group in enumerate(groups):
        player[group] = number
    players = int(player.max()) + 1
    turns = np.argsort(rng.random((len(rivals), players)), axis=1)
    taken = turns[:, None, :] < np.arange(players + 1)[:, None]  # rivals by steps by players
    sources = np.where(taken, np.array(case.position), rivals[:, None, None]).reshape(-1, players)
    mixed = {column: case.table.values(column)[sources[:, own]] for column, own in zip(columns, player, strict=True)}
    chances = case.judge.chances(case.rows(mixed))[:, case.verdict].reshape(len(rivals), -1)
    return np.asarray(np.take_along_axis(np.diff(chances), turns, axis=1).mean(axis=0)[: len(groups)])
