"""Prose: its words, its topics and, with `embed=`, its meaning."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ...engine.arrays import Floats
from ...engine.data.axes import VectorAxis
from ...engine.data.vectors import Vectors
from .. import capacity
from ..contents import as_chat, as_list, is_words
from ..display import shorten
from ..embedding.embedder import Embedder, text_digest
from ..embedding.scaling import Scaling, unit
from ..embedding.words import RUN, Counts, Lexicon, split
from ..frames import Field
from .categories import NEVER_IDS
from .contents import Contents
from .encoder import Encoder, Oddity
from .formats import BLANKS, PROBE, unguarded
from .rich import PROBED, Meaning, RichEncoder, as_vectors, in_order

MAX_CHARACTERS = 1_000_000  # a long novel; the card shows a text whole
MANY_VALUES = 200  # a list of long names to choose from, such as diagnoses, is seldom longer in one table
SENTENCE = 5  # words, on average; the names of categories are shorter
SHARES = {False: (0.5, 0.5, 0.0), True: (0.1, 0.1, 0.8)}
"""The shares of words, topics and meaning in the likeness of two texts, without and with a model."""
FOREIGN = 2 / 3  # of a text's words; even a table of a hundred texts knows most words of the next
_GLANCE = 300  # characters of a cell that are enough to tell prose


@dataclass(frozen=True, eq=False)
class TextEncoder(RichEncoder):
    kind = "text"
    views = ("words", "map")
    medium = "text"
    lexicon: Lexicon = None  # type: ignore[assignment]
    scaling: Scaling = None  # type: ignore[assignment]
    meaning: Meaning | None = None
    shares: tuple[float, float, float] = SHARES[False]
    listed: bool = False
    """Its cells are lists of words or chats, which a text file holds as JSON."""

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        """Prose has several words in a cell, more letters than digits, and long or seldom repeated texts."""
        if isinstance(contents.series.dtype, pd.CategoricalDtype):
            return None
        if _holds_lists(contents):
            return cls(contents.field, listed=True)
        if not contents.mostly(lambda cell: isinstance(cell, str)):
            return None
        codes, distinct = contents.factorized
        texts = [as_prose(cell)[:_GLANCE] for cell in distinct.iloc[:: 1 + len(distinct) // PROBE]]
        words = np.mean([count_words(text) for text in texts if text])
        joined = "".join(texts)
        if words < 3 or sum(map(str.isdigit, joined)) > 0.4 * sum(map(str.isalpha, joined)):
            return None
        counts = np.bincount(codes[codes >= 0])
        # The commonest text may only say that there is none.
        seldom_repeats = len(distinct) - 1 > 0.5 * (counts.sum() - counts.max())
        if len(distinct) <= NEVER_IDS:
            prose = words >= 4 and len(distinct) > 0.8 * counts.sum()
            prose |= words >= 2 * SENTENCE and seldom_repeats
        else:
            prose = seldom_repeats or words >= SENTENCE or (words >= 4 and len(distinct) > MANY_VALUES)
        return cls(contents.field) if prose else None

    @classmethod
    def insist(cls, contents: Contents) -> Self:
        return cls(contents.field, listed=_holds_lists(contents))

    @property
    def prose(self) -> Self:
        return self

    @property
    def embedder(self) -> Embedder | None:
        return self.meaning.embedder if self.meaning else None

    def with_embedder(self, embedder: Embedder) -> Self:
        return replace(self, meaning=Meaning(embedder))

    def check(self, series: pd.Series) -> None:
        check_length(self.field, self._plain(series))

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        return texts.map(unguarded, na_action="ignore")

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        texts = [text for text in map(self.as_prose, series.dropna()) if text]
        yield Oddity("empty", len(series) - len(texts))
        for text in texts[:: len(texts) // PROBED + 1]:
            yield Oddity("probed", 1)
            words = [word for word in split(text) if any(map(str.isalpha, word))]
            if not words or sum(word not in self.lexicon.numbers for word in words) > FOREIGN * len(words):
                example = f"words that the model never saw, as in {shorten(text, 40)!r}. Check its language"
                yield Oddity("strange", 1, example)

    @property
    def lead(self) -> Vectors | None:
        """The user's description of a match, if it has any word that this column knows."""
        return self._axis.lead

    def led_by(self, about: str | None) -> Self:
        lead = self.encode(pd.Series([about], dtype=object)) if about else None
        return replace(self, axis=replace(self._axis, lead=lead if lead and lead.present[0] else None))

    def lone_words(self, words: Sequence[str], size: float) -> Vectors:
        """For each word, what a trace of it adds to a text. The length of each trace is about `size`."""
        numbers = np.array([self.lexicon.numbers[word] for word in words], int)
        on_words, on_topics, _ = size * np.sqrt(self.shares, dtype=np.float32)
        shape = (len(words), len(self.lexicon.words))
        alone = sparse.csr_array((np.full(len(words), on_words), numbers, np.arange(len(words) + 1)), shape)
        topics = self.lexicon.word_topics(words)
        # A rare word lies mostly outside the topics, so it moves a text along them by less than its length.
        topics = unit(topics) * np.minimum(np.linalg.norm(topics, axis=1) / self.lexicon.rarity[numbers], 1)[:, None]
        return Vectors.of(np.pad(on_topics * topics, ((0, 0), (0, self._axis.width - topics.shape[1]))), alone)

    def as_prose(self, cell: Any) -> str:
        return as_prose(as_list(cell) if self.listed else cell)

    def _plain(self, series: pd.Series) -> pd.Series:
        if not self.listed:
            return series
        cells = zip(series.tolist(), series.isna().tolist(), strict=True)
        return pd.Series([None if gap else self.as_prose(cell) for cell, gap in cells], dtype=object)

    @property
    def _axis(self) -> VectorAxis:
        assert isinstance(self.axis, VectorAxis)
        return self.axis

    def _read(self, contents: Contents, fit: bool) -> tuple[Self, Vectors]:
        codes, distinct = Contents(self.field, self._plain(contents.series)).factorized
        texts = [as_prose(cell) for cell in distinct]
        check_length(self.field, texts)
        lines, digests, places = in_order([text_digest(text) if text else None for text in texts])
        texts = [texts[place] for place in places]
        embedded = self.meaning.embedder(digests, texts.__getitem__, self.name) if self.meaning else np.zeros((0, 0))
        counts = Counts.of(texts)
        lexicon = Lexicon.fit(counts) if fit else self.lexicon
        words, dense, encoder = lexicon.weighted(counts), lexicon.topical(counts), self
        if fit:
            meaning = self.meaning and self.meaning.fitted(embedded)
            scaling, shares = Scaling.of_directions(dense), SHARES[bool(meaning)]
            encoder = replace(self, lexicon=lexicon, scaling=scaling, meaning=meaning, shares=shares)
        on_words, on_topics, on_meaning = np.sqrt(encoder.shares, dtype=np.float32)
        dense = encoder.scaling(dense)
        dense *= on_topics
        words.data *= on_words
        if encoder.meaning:
            dense = np.hstack([dense, on_meaning * encoder.meaning.scaled(embedded)])
        return encoder, as_vectors(np.append(lines, -1)[codes], dense, words)


@dataclass(frozen=True, eq=False)
class WordEncoder(Encoder[Floats]):
    """1 where a text contains some letters, in any case. Rules are made of these."""

    kind = "word"
    word: str = ""

    @classmethod
    def recognise(cls, contents: Contents) -> None:
        return None

    def encode(self, series: pd.Series) -> Floats:
        if series.dtype.kind == "O" and not isinstance(series.dtype, pd.StringDtype | pd.CategoricalDtype):
            series = pd.Series(
                [as_prose(c) if pd.api.types.is_list_like(c) else c for c in series.tolist()], dtype=object
            )
        codes, distinct = Contents(self.field, series).factorized
        return np.array([*(self.word in str(cell).lower() for cell in distinct), False], float)[codes]


def check_length(field: Field, cells: Iterable[Any]) -> None:
    longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
    remedy = f"Cut the texts of {field.name!r} short, with .str[:{MAX_CHARACTERS:_}]."
    capacity.check(longest, MAX_CHARACTERS, "characters in one text", remedy)


def as_prose(cell: Any) -> str:
    """Empty for what stands for a missing value, such as "N/A"."""
    if not isinstance(cell, str):
        if chat := as_chat(cell):
            return "\n\n".join(f"{role}: {text}" for role, text in chat)
        if is_words(cell):
            return ", ".join(word for word in cell if word)
    text = (cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)).strip()
    return "" if len(text) < 8 and text.lower() in BLANKS else text


def _holds_lists(contents: Contents) -> bool:
    def is_listed(cell: Any) -> bool:
        return is_words(cell := as_list(cell)) or as_chat(cell) is not None

    return contents.mostly(is_listed) and any(len(as_list(cell)) for cell in contents.probe if is_listed(cell))


def count_words(text: str) -> float:
    """Without spaces, a word is about two characters."""
    spaced = RUN.sub(" ", text)
    return sum(any(map(str.isalpha, word)) for word in spaced.split()) + sum(map(len, RUN.findall(text))) / 2
