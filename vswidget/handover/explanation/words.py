"""The words of a text that weigh most, and the fewest to take out or add for another verdict."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints, largest
from ...engine.data.points import Points
from ...table.embedding.words import spans
from ...table.encoders.text import MAX_CHARACTERS, TextEncoder
from ..words import Score, weighed_words, word_slopes
from .case import Case

MAX_EDITS = 5  # words; with more it is another text
CANDIDATES = 500  # words to add: the commonest in rows that get another verdict


def word_weights(case: Case, column: TextEncoder) -> dict[str, float]:
    """Heaviest first. Above zero a word speaks for the verdict."""
    return weighed_words(_score(case), list(case.values), case.points(), column)


def fewest_edits(case: Case, column: TextEncoder) -> Iterator[tuple[int, str, int, str]]:
    """For taking words out, and for adding some: how many, the new text, its verdict, and the change in words."""
    text = column.as_prose(case.stored(column)) if case.values[column].present[0] else ""
    own = [word for word, weight in word_weights(case, column).items() if weight > 0][:MAX_EDITS]
    foreign = _rival_words(case, column, case.rivals)
    edits = [
        ("lacked", own, [_without(text, own[: n + 1]) for n in range(len(own))]),
        ("also had", foreign, [_with(text, foreign[: n + 1]) for n in range(len(foreign))]),
    ]
    for verb, words, texts in edits:
        if not texts:
            continue
        rows = case.rows({column: column.encode(pd.Series(texts, dtype=object))}, len(texts))
        verdicts = case.judge.verdicts(rows)
        for last in np.flatnonzero(verdicts != case.verdict)[:1].tolist():
            wording = f"If {column.name} {verb} the word{'s' * (last > 0)} {listed(words[: last + 1])}"
            yield last + 1, texts[last], int(verdicts[last]), wording


def listed(words: Sequence[str]) -> str:
    return ", ".join(map(repr, words))


def _score(case: Case) -> Score:
    def score(points: Points) -> Floats:
        changed = dict(zip(case.values, points.columns, strict=True))
        return case.judge.chances(case.rows(changed))[:, case.verdict]

    return score


def _rival_words(case: Case, column: TextEncoder, rivals: Ints) -> list[str]:
    """Those that speak most against the verdict."""
    weighted = case.table.values(column)[rivals].sparse
    assert weighted is not None
    totals = np.bincount(weighted.indices, weighted.data, 1).astype(float)
    words = [column.lexicon.words[number] for number in largest(totals, CANDIDATES) if totals[number] > 0]
    if not words:
        return []
    rarity = column.lexicon.rarity[[column.lexicon.numbers[word] for word in words]]
    pulls = word_slopes(_score(case), list(case.values), case.points(), column, words) * rarity
    return [words[number] for number in np.argsort(pulls, kind="stable")[:MAX_EDITS] if pulls[number] < 0]


def _with(text: str, words: Sequence[str]) -> str:
    """A text at the limit gives up its end for them."""
    added = " ".join(words)
    return f"{text[: MAX_CHARACTERS - len(added) - 1]} {added}".strip()


def _without(text: str, words: Sequence[str]) -> str:
    letters = list(text)
    for start, stop, word in spans(text):
        if word in words:
            letters[start:stop] = " " * (stop - start)
    return " ".join("".join(letters).split())
