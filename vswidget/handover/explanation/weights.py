"""How much each cell, and each word of a text, sways a model. Both are found by asking it, whatever it is made of."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from ...engine.arrays import Floats, Ints, largest
from ...engine.data.points import Points
from ...engine.data.vectors import Vectors
from ...table.encoders.encoder import Encoder
from ...table.encoders.text import TextEncoder
from .case import Case

ORDERS = 64  # leaves a weight uncertain by about five points
PLAYERS = 32
"""A wider table is weighed in this many groups of columns, and the heaviest groups are split and weighed again."""
TRACE = 0.1  # of a word: so little that a curved model is still straight, and well above rounding
MAX_WEIGHED = 2_000  # words of one text, the most frequent and rare first

Score = Callable[[Points], Floats]
"""A probability for each row."""


def cell_weights(case: Case) -> dict[Encoder, float]:
    """Shapley values against rows that get another verdict, the heaviest first.

    Such a row takes over this one's cells in random order, and each cell is credited with the change that it brings.
    Unlike hiding one cell at a time, that shares the credit where two cells would each suffice.
    """
    rng = np.random.default_rng(0)
    questions = case.judge.questions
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


def word_slopes(
    score: Score, columns: Sequence[Encoder], row: Points, column: TextEncoder, words: Sequence[str]
) -> Floats:
    """For each word, how a trace of it in an otherwise empty text moves the probit of one row's score."""
    traces = column.lone_words(words, TRACE).join(column.lone_words(words[:1], 0))
    rows = row.take(np.zeros(len(traces), int))
    values = [traces if own is column else other for own, other in zip(columns, rows.columns, strict=True)]
    probits = ndtri(score(Points(row.axes, values)).clip(1e-300, 1 - 1e-15))
    return np.asarray(probits[:-1] - probits[-1:]) / TRACE


def weighed_words(score: Score, columns: Sequence[Encoder], row: Points, column: TextEncoder) -> dict[str, float]:
    """What each word of one row's text adds to the probit of its score, the heaviest first."""
    text: Vectors = row.columns[list(columns).index(column)]
    assert text.sparse is not None
    kept = largest(text.sparse.data, MAX_WEIGHED)
    words = [column.lexicon.words[number] for number in text.sparse.indices[kept]]
    if not words:
        return {}
    weights = word_slopes(score, columns, row, column, words) * text.sparse.data[kept] / np.sqrt(column.shares[0])
    return {words[number]: float(weights[number]) for number in np.argsort(-np.abs(weights), kind="stable")}


def word_weights(case: Case, column: TextEncoder) -> dict[str, float]:
    """Above zero a word speaks for the verdict."""
    return weighed_words(case.score, list(case.values), case.points(), column)
