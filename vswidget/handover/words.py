"""How much each word of a text sways a model, found by asking the model, whatever it is made of."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from ..engine.arrays import Floats, largest
from ..engine.data.points import Points
from ..engine.data.vectors import Vectors
from ..table.encoders.encoder import Encoder
from ..table.encoders.text import TextEncoder

Score = Callable[[Points], Floats]
"""A probability for each row."""

TRACE = 0.1  # of a word: so little that a curved model is still straight, and well above rounding
MAX_WEIGHED = 2_000  # words of one text, the most frequent and rare first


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
