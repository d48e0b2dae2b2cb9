"""The words that a rule on text may use."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ....engine.arrays import Floats, Ints, largest
from ....table.embedding.words import RUN
from ....table.encoders.encoder import Encoder
from ....table.encoders.text import TextEncoder, WordEncoder
from ....table.table import Table

SHORTLIST = 300  # words that do best alone, among which the rest is chosen
WORDS = 16  # for the matches, and as many against: each is then looked for in every text
LEAST = 2  # comparisons' worth that a word must put right: among thousands of words, some do a little by chance
LEAST_ROWS = 3  # that a word must put right; a word for each of a few matches would only list them
SHORTEST = 3  # letters; fewer are found inside too many other words


def rule_values(table: Table, columns: Sequence[Encoder], rows: Ints, gains: Floats) -> dict[Encoder, Floats]:
    """These rows as a rule reads them: a text as a few telling words, and vectors and pictures not at all."""
    values: dict[Encoder, Floats] = {}
    for column in columns:
        if column.prose:
            texts = table.series[column.field].iloc[rows]
            for word in _telling(column.prose, table.values(column)[rows].sparse, gains):
                encoder = WordEncoder(column.field, word=word)
                values[encoder] = encoder.encode(texts)
        elif column.quantity or column.categorical:
            values[column] = table.values(column)[rows]
    return values


def _telling(column: TextEncoder, weighted: sparse.csr_array, gains: Floats) -> list[str]:
    """Words that between them cover the wanted rows, then those that mark the unwanted rows which they let in."""
    usable = np.flatnonzero([_is_portable(word) for word in column.lexicon.words])
    present = sparse.csc_array(weighted[:, usable] > 0, dtype=np.float32)
    wanted = np.maximum(gains, 0)
    unwanted = np.maximum(-gains, 0)
    lenient = wanted - 0.5 * unwanted  # a second word may yet clear what the first lets in
    chosen, covered = _cover(present, lenient)
    chosen += _cover(present, -gains * covered)[0]
    chosen += _cover(present, unwanted - 0.5 * wanted)[0] if wanted.sum() > unwanted.sum() else []
    return [column.lexicon.words[usable[word]] for word in dict.fromkeys(chosen)]


def _cover(present: sparse.csc_array, gains: Floats) -> tuple[list[int], Floats]:
    common = np.flatnonzero((gains > 0).astype(np.float32) @ present >= LEAST_ROWS)
    shortlist = common[largest((gains @ present)[common], SHORTLIST)]
    present = present[:, shortlist]
    covered = np.zeros(len(gains))
    chosen = list[int]()
    while len(shortlist) and len(chosen) < WORDS and (earned := (gains * (1 - covered)) @ present).max() > LEAST:
        chosen.append(int(shortlist[best := int(earned.argmax())]))
        covered[present[:, [best]].indices] = 1
    return chosen, covered


def _is_portable(word: str) -> bool:
    """Every database finds it: it has nothing that LIKE reads, and no sigma, whose lower case depends on its place."""
    if word.isascii() or word != word.upper():
        return word.isalnum() and len(word) >= SHORTEST and "Σ" not in word.upper()
    return len(word) > 1 or bool(RUN.match(word)) or not word.isalnum()
