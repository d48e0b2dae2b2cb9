"""How alike two records are in one field, by the field's kind.

Both tables' records are numbered together, the left ones first. Every measure runs from 0 to 1, is the same either way
round, and is NaN where a value is missing. A field's first measure is the one that the user sees.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...engine.arrays import Bools, Floats, Ints
from ...table.embedding.scaling import unit_rows
from .vectors import by_rarity, counted, pieces_of, products

SHORT = 120  # letters that are lined up one by one; that takes the square of their number
CHUNK = 20_000  # pairs whose vectors are gathered at a time
DECADE = 3_650  # days, from which two dates are not near at all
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
        self.texts, self.kind, self.meanings = np.asarray(texts, object), kind, meanings
        self.present, self.words = self.texts != "", self
        self.pieces = by_rarity(pieces_of(self.texts.tolist()))

    def _measures(self, left: Ints, right: Ints) -> Measures:
        from rapidfuzz.distance import OSA, JaroWinkler

        measures = {"letters": products(unit_rows(self.pieces), left, right)}
        if self.kind != "prose":
            texts = np.array([text.replace(" ", "")[:SHORT] for text in self.texts], object)
            scorer = JaroWinkler if self.kind == "name" else OSA
            measures = {"spelling": _scored(texts, left, right, scorer.normalized_similarity)} | measures
            measures["equal"] = _equal(texts, left, right)
        if self.kind != "code":
            measures["words"] = _contained(self.texts, str.split, left, right)
        if self.kind == "prose":
            measures["numbers"] = _contained(self.texts, _NUMBER.findall, left, right)
        if self.meanings is not None:
            measures["meaning"] = _cosines(self.meanings, left, right)
        return measures


class Quantities(Comparer):
    """Numbers and dates. Whole ones may be mistyped, so their digits are compared too."""

    def __init__(self, values: Floats, kind: str) -> None:
        self.values, self.kind, self.present = values, kind, ~np.isnan(values)
        if kind == "date":
            texts = np.char.replace(
                np.datetime_as_string(np.nan_to_num(values).astype("datetime64[D]")), "-", ""
            ).tolist()
        else:
            texts = [f"{value:.15g}" for value in values]
        self.texts = np.where(self.present, np.array(texts, object), "")
        if kind == "date" or (values[self.present] % 1 == 0).all():
            self.words = Words(self.texts, "code")

    def _measures(self, left: Ints, right: Ints) -> Measures:
        from rapidfuzz.distance import OSA

        values = self.values
        if self.kind == "date":
            near = 1 - np.log1p(np.abs(values[left] - values[right])) / np.log1p(DECADE)
        else:
            ranks = pd.Series(values).rank(pct=True).to_numpy()
            near = 1 - np.sqrt(np.abs(ranks[left] - ranks[right]))
        measures = {"near": near, "equal": _equal(values, left, right)}
        if self.words:
            measures["spelling"] = _scored(self.texts, left, right, OSA.normalized_similarity)
        return measures


class Whole(Comparer):
    """All of a record's words, in whichever column they stand. A long field counts for less than its length."""

    def __init__(self, fields: list[Words]) -> None:
        total = _softened(fields[0].pieces)
        for field in fields[1:]:
            total = total + _softened(field.pieces)
        self.directions = unit_rows(total)
        self.texts = np.array(
            [" ".join(parts) for parts in zip(*(field.texts for field in fields), strict=True)], object
        )
        self.present = np.ones(len(self.texts), bool)

    def _measures(self, left: Ints, right: Ints) -> Measures:
        measures = {"letters": products(self.directions, left, right)}
        measures["words"] = _contained(self.texts, str.split, left, right)
        return measures | self._codes(left, right)

    def _codes(self, left: Ints, right: Ints) -> Measures:
        """How rare the best code is that one record has and the other holds somewhere, spaces aside."""
        codes = [list(dict.fromkeys(_CODE.findall(text)))[:8] for text in self.texts]
        having = Counter(code for own in codes for code in own)
        worth = {code: min(len(code) / 7, 1) * min(2 / count, 1) ** 0.5 for code, count in having.items()}
        solid = [text.replace(" ", "") for text in self.texts]

        def found(own: int, other: int) -> float:
            return max((worth[code] for code in codes[own] if code in solid[other]), default=0)

        def lacking(own: int, other: int) -> float:
            return max((worth[code] for code in codes[own] if code not in solid[other]), default=0)

        pairs = list(zip(left.tolist(), right.tolist(), strict=True))
        shared = np.array([max(found(a, b), found(b, a)) for a, b in pairs])
        clash = np.array([min(lacking(a, b), lacking(b, a)) for a, b in pairs])
        return {"code": shared, "no other code": 1 - clash * (1 - shared)}


def _softened(rows: sparse.csr_array) -> sparse.csr_array:
    """Each row gets the root of its length."""
    factors = np.repeat((rows.power(2).sum(axis=1) + 1e-9) ** -0.25, np.diff(rows.indptr)).astype(np.float32)
    return sparse.csr_array((rows.data * factors, rows.indices, rows.indptr), rows.shape)


def _equal(values: np.ndarray, left: Ints, right: Ints) -> Floats:
    """Agreeing on a rare value says more than on a common one."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    rarity = np.log(len(codes) / np.bincount(codes) + 1) / np.log(len(codes) / 2 + 1)
    return np.asarray((codes[left] == codes[right]) * (1 + rarity[codes[left]]) / 2)


def _contained(texts: np.ndarray, analyzer: Callable[[str], list[str]], left: Ints, right: Ints) -> Floats:
    """The share of the shorter text's words that the other has, by their rarity."""
    words = by_rarity(counted(texts.tolist(), analyzer, len(texts))).sqrt()
    sizes = words.power(2).sum(axis=1)
    least = np.minimum(sizes[left], sizes[right])
    return np.asarray(products(words, left, right) / np.where(least > 0, least, np.nan))


def _scored(texts: np.ndarray, left: Ints, right: Ints, scorer: Any) -> Floats:
    from rapidfuzz.process import cpdist

    return np.asarray(cpdist(texts[left], texts[right], scorer=scorer, dtype=np.float32))


def _cosines(vectors: Floats, left: Ints, right: Ints) -> Floats:
    parts = (slice(start, start + CHUNK) for start in range(0, max(len(left), 1), CHUNK))
    return np.concatenate([np.einsum("ij,ij->i", vectors[left[part]], vectors[right[part]]) for part in parts])
