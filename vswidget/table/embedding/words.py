"""Text as its words, weighted by TF-IDF, and as topics of the words' pieces."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from ...engine.arrays import Floats, sample_rows
from ...engine.caching import cached_property
from ...engine.interruption import checkpoint
from ..progress import progress
from .scaling import unit_rows
from .topics import SAMPLE, common_features, find_topics

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, which have no spaces; and Korean, which joins its particles on."""
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # accents and vowel signs are not \w
WORD = re.compile(rf"[\w{_MARKS}]+(?:['’][a-zA-Z]{{1,2}}\b)?|[^\w\s.,'’。、，]")
"""Other signs are words too: "£", "?" and "👍" say a good deal."""
RUN = re.compile(f"[{UNSPACED}]+")
MAX_WORDS = 200_000  # the rarest of more than this are typing errors and numbers
PIECE = 4  # letters: "refund" and "refunded" then share most of theirs
_DIGIT = re.compile(r"\d")


def split(text: str) -> list[str]:
    """In lower case. A script without spaces gives each character and each pair of neighbours."""
    text = text.lower()
    if text.isascii() or not (runs := RUN.findall(text)):
        return WORD.findall(text)
    pieces = [run[start : start + size] for run in runs for size in (1, 2) for start in range(len(run) - size + 1)]
    return WORD.findall(RUN.sub(" ", text)) + pieces


def spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each of `split`'s words starts and stops in the text as it is written."""
    for found in WORD.finditer(RUN.sub(lambda run: " " * len(run[0]), text)):
        yield *found.span(), found[0].lower()
    for run in RUN.finditer(text):
        for size in (1, 2):
            yield from ((at, at + size, text[at : at + size]) for at in range(run.start(), run.end() - size + 1))


@dataclass(frozen=True, eq=False)
class Counts:
    """Texts by their own words, each as 1 + log of its count."""

    matrix: sparse.csr_array
    words: list[str]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Counts":
        # No word spans a space, so the slow search for words is made once for each distinct run between spaces.
        by_run, runs = _count(map(str.lower, progress("Reading words", texts)), str.split)
        by_word, words = _count(runs, split)
        matrix = by_run @ by_word
        matrix.sort_indices()
        matrix.data = 1 + np.log(matrix.data)
        return cls(matrix, words)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Topics are made of pieces of words, so they also place a word that the table never had."""

    words: list[str]
    rarity: Floats
    pieces: list[str]
    topics: Floats
    """Pieces by topics, with each piece's rarity multiplied in."""

    @classmethod
    def fit(cls, counts: Counts) -> "Lexicon":
        texts = np.bincount(counts.matrix.indices, minlength=len(counts.words))
        kept = np.sort(np.argsort(-texts, kind="stable")[:MAX_WORDS])
        sample = counts.matrix[sample_rows(counts.matrix.shape[0], SAMPLE, np.random.default_rng(0))]
        used = np.unique(sample.indices)
        by_word, pieces = _count([counts.words[word] for word in used], _pieces)
        by_text = sample[:, used] @ by_word
        by_text = by_text[:, common := common_features(by_text)]
        rarity = _rarity(np.bincount(by_text.indices, minlength=len(common)), by_text.shape[0])
        by_text.data *= rarity[by_text.indices]
        return cls(
            words=[counts.words[word] for word in kept],
            rarity=_rarity(texts[kept], counts.matrix.shape[0]),
            pieces=[pieces[piece] for piece in common],
            topics=(find_topics(unit_rows(by_text)) * rarity[:, None]).astype(np.float16),
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def weighted(self, counts: Counts) -> sparse.csr_array:
        """Texts by this lexicon's words, each of length 1."""
        numbers = np.array([self.numbers.get(word, -1) for word in counts.words], np.int32)
        known = np.flatnonzero(numbers >= 0).astype(np.int32)
        shape = (len(numbers), len(self.words))
        return unit_rows(
            counts.matrix @ sparse.csr_array((self.rarity[numbers[known]], (known, numbers[known])), shape)
        )

    def topical(self, counts: Counts) -> Floats:
        """Texts by topics, not yet scaled."""
        return np.asarray(counts.matrix @ self.word_topics(counts.words))

    def word_topics(self, words: Sequence[str]) -> Floats:
        return np.asarray(_count(words, _pieces, self.pieces)[0] @ self._single_topics)

    @cached_property
    def _single_topics(self) -> Floats:
        return self.topics.astype(np.float32)


def _pieces(word: str) -> list[str]:
    """All digits are alike here, so that one price or phone number resembles another."""
    padded = f" {word if word.isalpha() else _DIGIT.sub('0', word)} "
    return [padded[start : start + PIECE] for start in range(max(1, len(padded) - PIECE + 1))]


def _count(
    texts: Iterable[str], parts: Callable[[str], list[str]], known: list[str] | None = None
) -> tuple[sparse.csr_array, list[str]]:
    """How often each text has each part, of those that are `known` or else of all, in alphabetical order."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    found, ends = array("i"), array("q", [0])
    for text in texts:
        checkpoint()
        found.extend(map(numbers.__getitem__, parts(text)))
        ends.append(len(found))
    names = sorted(numbers) if known is None else known
    places = {name: place for place, name in enumerate(names)}
    columns = np.array([places.get(name, len(names)) for name in numbers], np.int32)[np.asarray(found)]
    starts = np.asarray(ends, sparse.get_index_dtype(maxval=len(found)))
    matrix: Any = sparse.csr_array((np.ones(len(found), np.float32), columns, starts), (len(ends) - 1, len(names) + 1))
    matrix.sum_duplicates()  # which also sorts, so that a text's sums are added in one order whatever is beside it
    return matrix[:, :-1], names


def _rarity(texts: np.ndarray, total: int) -> Floats:
    return np.asarray(1 + np.log((1 + total) / (1 + texts)), np.float32)
