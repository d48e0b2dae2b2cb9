"""How alike two records are in one field, by the field's kind.

Both tables' records are numbered together, the left ones first. Every measure runs from 0 to 1, is the same either way
round, and is NaN where a value is missing. A field's first measure is the one that the user sees.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from functools import reduce
from operator import add, contains
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ....engine.arrays import Bools, Floats, Ints
from ....engine.caching import cached_property
from .vectors import by_rarity, counted, pieces_of, products, scaled, split_lengths

SHORT = 120  # letters that are lined up one by one; that takes the square of their number
CHUNK = 20_000  # pairs whose vectors are gathered at a time
DECADE = 3_650  # days, from which two dates are not near at all
MOST_CODES, LONG_CODE = 8, 7  # of one record; and the letters from which a code is seldom shared by chance
_CODE = re.compile(r"\b(?=\w*\d)\w{4,}")
_NUMBER = re.compile(r"\d+")

Measures = dict[str, Floats]


class Comparer(ABC):
    texts: np.ndarray
    present: Bools
    words: "Words | None" = None
    """The field as text, if it may be searched so."""

    def __call__(self, left: Ints, right: Ints) -> Measures:
        both = self.present[left] & self.present[right]
        measures = {}
        for name, values in self._measures(left[both], right[both]).items():
            measures[name] = np.full(len(left), np.nan, np.float32)
            measures[name][both] = np.clip(values, 0, 1)
        return measures

    @abstractmethod
    def _measures(self, left: Ints, right: Ints) -> Measures: ...


class Words(Comparer):
    """Names, codes and prose."""

    def __init__(self, texts: Any, kind: str, meanings: Floats | None = None) -> None:
        self.texts = np.asarray(texts, object)
        self.kind = kind
        self.meanings = meanings
        self.present = self.texts != ""
        self.words = self
        self.directions, self.lengths = split_lengths(by_rarity(pieces_of(self.texts.tolist())))

    def _measures(self, left: Ints, right: Ints) -> Measures:
        from rapidfuzz.distance import OSA, JaroWinkler

        measures = {"letters": products(self.directions, left, right)}
        if self.kind != "prose":
            scorer = JaroWinkler if self.kind == "name" else OSA
            measures = {"spelling": _scored(self._solid, left, right, scorer.normalized_similarity)} | measures
            measures["equal"] = _equal(self._solid, left, right)
        if self.kind != "code":
            measures["words"] = _contained(self._words, left, right)
        if self.kind == "prose":
            measures["numbers"] = _contained(self._numbers, left, right)
        if self.meanings is not None:
            measures["meaning"] = _cosines(self.meanings, left, right)
        return measures

    @cached_property
    def _solid(self) -> np.ndarray:
        return np.array([text.replace(" ", "")[:SHORT] for text in self.texts], object)

    @cached_property
    def _words(self) -> sparse.csr_array:
        return _weighed(self.texts, str.split)

    @cached_property
    def _numbers(self) -> sparse.csr_array:
        return _weighed(self.texts, _NUMBER.findall)


class Quantities(Comparer):
    """Numbers and dates. WholeRecord ones may be mistyped, so their digits are compared too."""

    def __init__(self, values: Floats, kind: str) -> None:
        self.values = values
        self.kind = kind
        self.present = ~np.isnan(values)
        if kind == "date":
            days = np.datetime_as_string(np.nan_to_num(values).astype("datetime64[D]")).tolist()
            texts = [day.replace("-", "") for day in days]
        else:
            texts = [f"{value:.15g}" for value in values.tolist()]
        self.texts = np.where(self.present, np.array(texts, object), "")
        if kind == "date" or (values[self.present] % 1 == 0).all():
            self.words = Words(self.texts, "code")

    def _measures(self, left: Ints, right: Ints) -> Measures:
        from rapidfuzz.distance import OSA

        if self.kind == "date":
            near = 1 - np.log1p(np.abs(self.values[left] - self.values[right])) / np.log1p(DECADE)
        else:
            ranks = pd.Series(self.values).rank(pct=True).to_numpy()
            near = 1 - np.sqrt(np.abs(ranks[left] - ranks[right]))
        measures = {"near": near, "equal": _equal(self.values, left, right)}
        if self.words:
            measures["spelling"] = _scored(self.texts, left, right, OSA.normalized_similarity)
        return measures


class WholeRecord(Comparer):
    """All of a record's words, in whichever column they stand. A field counts by the root of its length."""

    def __init__(self, fields: list[Words]) -> None:
        parts = (scaled(field.directions, np.sqrt(field.lengths)) for field in fields)
        self.directions = split_lengths(reduce(add, parts))[0]
        self.texts = np.array(list(map(" ".join, zip(*(field.texts for field in fields), strict=True))), object)
        self.present = np.ones(len(self.texts), bool)
        self._words = _weighed(self.texts, str.split)
        self._solid = np.array([text.replace(" ", "") for text in self.texts], object)
        codes = [list(dict.fromkeys(_CODE.findall(text)))[:MOST_CODES] for text in self.texts]
        having = Counter(code for own in codes for code in own)
        self._codes = np.array([[*own, *[""] * (MOST_CODES - len(own))] for own in codes], object).T
        worth = {code: min(len(code) / LONG_CODE, 1) * min(2 / count, 1) ** 0.5 for code, count in having.items()}
        self._worth = np.array([[worth.get(code, 0) for code in line] for line in self._codes], np.float32)

    def _measures(self, left: Ints, right: Ints) -> Measures:
        found, lacking = self._sought(left, right)
        their_found, their_lacking = self._sought(right, left)
        shared = np.maximum(found, their_found)
        clash = np.minimum(lacking, their_lacking)
        return {
            "letters": products(self.directions, left, right),
            "words": _contained(self._words, left, right),
            "code": shared,
            "no other code": 1 - clash * (1 - shared),
        }

    def _sought(self, own: Ints, other: Ints) -> Floats:
        """The worth of a record's best code that the other holds anywhere, and of the best that it lacks."""
        best = np.zeros((2, len(own)), np.float32)
        for codes, worth in zip(self._codes, self._worth, strict=True):
            rows = np.flatnonzero(worth[own])
            lacks = 1 - np.fromiter(map(contains, self._solid[other[rows]], codes[own[rows]]), int, len(rows))
            best[lacks, rows] = np.maximum(best[lacks, rows], worth[own[rows]])
        return best


def _equal(values: np.ndarray, left: Ints, right: Ints) -> Floats:
    """Agreeing on a rare value says more than on a common one."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    rarity = np.log(len(codes) / np.bincount(codes) + 1) / np.log(len(codes) / 2 + 1)
    return np.asarray((codes[left] == codes[right]) * (1 + rarity[codes[left]]) / 2)


def _weighed(texts: np.ndarray, analyzer: Callable[[str], list[str]]) -> sparse.csr_array:
    return by_rarity(counted(texts.tolist(), analyzer, len(texts))).sqrt()


def _contained(words: sparse.csr_array, left: Ints, right: Ints) -> Floats:
    """The share of the shorter text's words that the other has, by their rarity."""
    sizes = words.power(2).sum(axis=1)
    least = np.minimum(sizes[left], sizes[right])
    return np.asarray(products(words, left, right) / np.where(least > 0, least, np.nan))


def _scored(texts: np.ndarray, left: Ints, right: Ints, scorer: Any) -> Floats:
    from rapidfuzz.process import cpdist

    return np.asarray(cpdist(texts[left], texts[right], scorer=scorer, dtype=np.float32))


def _cosines(vectors: Floats, left: Ints, right: Ints) -> Floats:
    parts = (slice(start, start + CHUNK) for start in range(0, max(len(left), 1), CHUNK))
    return np.concatenate([np.einsum("ij,ij->i", vectors[left[part]], vectors[right[part]]) for part in parts])
