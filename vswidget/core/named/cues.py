"""What the name and description of a class or a tag say of a row, before any answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.data.points import Points
from ...engine.data.vectors import Vectors
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder

SAMPLE = 3_000  # rows on which a name's usual likeness is measured
STEM = 4  # letters, from which a word that begins another is taken for a form of it
ENDING = 4  # letters by which two forms may differ
LEAST_SPREAD = 0.02  # of a likeness; a name that no row resembles must not have its noise blown up
HIGHEST = 6.0  # deviations


@dataclass(frozen=True, eq=False)
class NameCues:
    """The likeness of a row's texts to each tag's wording, by words and by topics or meaning, in deviations."""

    wordings: Sequence[Vectors | None]
    """For each column of vectors, a line for each tag; None where the column is not text."""
    centres: Floats
    spreads: Floats

    @classmethod
    def of(cls, columns: Sequence[Encoder], texts: Sequence[str], sample: Points) -> "NameCues":
        wordings: list[Vectors | None] = []
        for column in (column for column in columns if column.is_rich):
            prose = column.prose if texts else None
            worded = pd.Series(_with_forms(texts, prose.lexicon.words) if prose else [], dtype=object)
            wordings.append(prose.encode(worded) if prose else None)
        likeness = _likeness(wordings, sample, len(texts))
        if not likeness.size:
            return cls(wordings, *np.full((2, *likeness.shape[1:]), LEAST_SPREAD))
        return cls(wordings, likeness.mean(axis=0), np.maximum(likeness.std(axis=0), LEAST_SPREAD))

    def __call__(self, points: Points) -> Floats:
        """Rows by tags by cues."""
        deviations = (_likeness(self.wordings, points, len(self.centres)) - self.centres) / self.spreads
        return np.asarray(HIGHEST * np.tanh(deviations / HIGHEST))

    def knows(self, tags: Ints | int) -> bool:
        """Whether the wording of any of these tags is like some rows more than others."""
        return bool((self.spreads[tags] > LEAST_SPREAD).any())


def _likeness(wordings: Sequence[Vectors | None], points: Points, tags: int) -> Floats:
    likeness = np.zeros((len(points), tags, 2 * any(wording is not None for wording in wordings)), np.float32)
    for wording, (_, rows) in zip(wordings, points.vectors, strict=True):
        if wording is not None and rows.sparse is not None and wording.sparse is not None:
            likeness[:, :, 0] += (rows.sparse @ wording.sparse.T).toarray()
            likeness[:, :, 1] += rows.dense @ wording.dense.T
    return likeness


def _with_forms(texts: Sequence[str], vocabulary: Sequence[str]) -> list[str]:
    """As plain words, with the other forms that the table has of them: "lost_card" also means "cards"."""
    by_stem: dict[str, list[str]] = {}
    for word in vocabulary:
        by_stem.setdefault(word[:STEM], []).append(word)

    def forms(word: str) -> list[str]:
        shared = max(STEM, len(word) - ENDING + 1)
        return [
            it
            for it in by_stem.get(word[:STEM], ())
            if it[:shared] == word[:shared] and it != word and len(it) <= len(word) + ENDING
        ]

    plain = [re.sub(r"[_/-]+|(?<=[a-z])(?=[A-Z])", " ", text).lower() for text in texts]
    return [" ".join([text, *(form for word in re.findall(r"\w+", text) for form in forms(word))]) for text in plain]


form("name cues", NameCues, "wordings centres spreads")
