"""Text and pictures on the card: a text whole, with the words that weigh most marked."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from ..handover.words import weighed_words
from ..table.display import format_value, shorten
from ..table.embedding.words import spans
from ..table.encoders.text import MAX_CHARACTERS, as_prose
from ..table.frames import Field
from ..table.table import Table
from ..tasks.match.snapshot import Snapshot
from .messages import Cell

PICTURE_SIDE = 640  # pixels: sharp on a dense screen, in about 50 kB
MARKED = 12  # words: more would no longer stand out
FAINT = 0.3  # of the heaviest word's weight


def rich_cell(snapshot: object, table: Table, field: Field, position: int) -> Cell | None:
    """None for other kinds of column. Without a snapshot, as on a row that is judged blind, nothing is marked."""
    column, series = table.recognised(field), table.series[field].iloc[position : position + 1]
    if not column or not column.is_rich:
        return None
    value = series.iloc[0]
    if series.isna().iloc[0]:
        return {"text": None}
    if not column.medium:
        return {"text": format_value(value)}
    if not column.prose:
        picture = table.thumbnail(field, position, PICTURE_SIDE)
        name = shorten(format_value(value) or "", 100)
        return {"text": name, "picture": picture} if picture else {"text": name and f"Cannot be shown: {name}"}
    text = shorten(as_prose(value), MAX_CHARACTERS)
    weights = _weights(snapshot, field, position) if isinstance(snapshot, Snapshot) else {}
    # The pieces hold the whole text, which is not worth sending twice.
    return {"text": "", "pieces": marked(text, weights)} if weights else {"text": text or None}


def marked(text: str, weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """The text in pieces, each with its word's weight as a share of the heaviest, or with 0."""
    top = max(map(abs, weights.values()))
    heavy = {
        word: round(weight / top, 2) for word, weight in list(weights.items())[:MARKED] if abs(weight) > FAINT * top
    }
    by_character = np.zeros(len(text))
    for start, stop, word in spans(text):
        if abs(heavy.get(word, 0)) > abs(by_character[start]):
            by_character[start:stop] = heavy[word]
    pieces, start = [], 0
    for weight, run in groupby(by_character.tolist()):
        pieces.append((text[start : (start := start + len(list(run)))], weight))
    return pieces


def _weights(snapshot: Snapshot, field: Field, position: int) -> dict[str, float]:
    """By the first question that reads the column, once it has had an answer or a description."""
    for number, question in enumerate(snapshot.questions.items):
        for column in question.columns:
            points = snapshot.rows[number]
            if (
                column.field == field
                and column.prose
                and ((snapshot.fit.answers.values[number] == 1).any() or points.has_lead)
            ):
                score = snapshot.model.spaces[number].probability
                weights = weighed_words(score, question.columns, points.take(np.array([position])), column.prose)
                return weights if any(weights.values()) else {}
    return {}
