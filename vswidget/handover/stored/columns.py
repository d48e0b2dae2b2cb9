"""The forms of questions, and of the encoders that read their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timezone
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ...table.combine import Combine
from ...table.embedding.embedder import Embedder
from ...table.embedding.scaling import Scaling
from ...table.embedding.words import Lexicon
from ...table.encoders.categories import CategoryEncoder, IdEncoder, OrderedEncoder
from ...table.encoders.formats import TextFormat
from ...table.encoders.numbers import NumberEncoder
from ...table.encoders.pictures import BY_PIXELS, FetchingEncoder, PictureEncoder
from ...table.encoders.rich import Meaning
from ...table.encoders.text import TextEncoder, WordEncoder
from ...table.encoders.times import DateEncoder, DurationEncoder
from ...table.encoders.vectors import SparseEncoder, VectorEncoder
from ...table.frames import Field
from ...table.questions import Question, Questions
from .forms import form


@dataclass(frozen=True)
class Printed:
    """Any other object of the user's. Categories and columns are recognised by their text."""

    text: str

    def __str__(self) -> str:
        return self.text


def storable(value: Any) -> Any:
    value = value.item() if isinstance(value, np.integer | np.float64 | np.bool_ | np.str_) else value
    return value if type(value) in (str, bool, int, float, Decimal) else Printed(str(value))


def storable_names(names: Sequence[Any]) -> list[Any]:
    """Text, numbers and the bins of `pd.cut` are kept as they are, and any other name as its text."""
    ends = (name.left if isinstance(name, pd.Interval) else name for name in names)
    plain = (isinstance(end, str | int | float | np.number) for end in ends)
    return [name if kept else str(name) for name, kept in zip(names, plain, strict=True)]


def _field(field: Field) -> list[Any]:
    label = tuple(map(storable, field.label)) if type(field.label) is tuple else storable(field.label)
    return [label, field.occurrence]


def _categories(column: CategoryEncoder) -> list[Any]:
    categories = tuple(map(storable, column.categories))
    return [column.field, column.axis, column.has_missing, categories, column.gaps, column.lenient]


def _date(column: DateEncoder) -> list[Any]:
    """The zone goes by a name that pandas reads. dateutil prints the path of its file."""
    zone = column.zone
    if hasattr(zone, "utcoffset"):
        offset = zone.utcoffset(None)
        zone = re.sub(r".*zoneinfo/(.*)'\)", r"\1", str(zone if offset is None else timezone(offset)))
    return [column.field, column.axis, column.has_missing, column.text, column.whole, zone, column.gaps]


def _embedder(embedder: Embedder) -> list[Any]:
    """A pretrained model goes by its name, and the built-in reading of pixels by none."""
    if embedder != BY_PIXELS and not isinstance(embedder.model, str):
        raise ValueError(
            f"This model uses your own function, {embedder.name}, and a saved model holds no code. Give embed= "
            "a model's name or folder, or put the function's vectors in a column and learn from that."
        )
    return [None if embedder == BY_PIXELS else embedder.model, embedder.medium, embedder.revision, embedder.configured]


def _read_embedder(model: str | None, medium: str, revision: str | None = None, configured: bool = False) -> Embedder:
    return BY_PIXELS if model is None else Embedder(model, medium, revision, configured)


form("printed", Printed, "text")
form("decimal", Decimal, "value", write=lambda value: [str(value)])
form("interval", pd.Interval, "left right closed")
form("field", Field, "label occurrence", write=_field)
form("question", Question, "wording columns")
form("questions", Questions, "items combine table_columns")
form("combine", Combine, "tree questions")
form("text format", TextFormat, "kind pattern plain")
form("number", NumberEncoder, "field axis has_missing text whole origin gaps")
form("duration", DurationEncoder, "field axis has_missing text whole gaps")
form("date", DateEncoder, "field axis has_missing text whole zone gaps", write=_date)
form("category", CategoryEncoder, "field axis has_missing categories gaps lenient", write=_categories)
form("ordered", OrderedEncoder, "field axis has_missing categories gaps lenient", write=_categories)
form("id", IdEncoder, "field axis has_missing categories gaps lenient", write=_categories)
form("text", TextEncoder, "field axis has_missing gaps lexicon scaling meaning shares listed")
form("word", WordEncoder, "field word")
form("vector", VectorEncoder, "field axis has_missing gaps width scaling")
form("sparse vector", SparseEncoder, "field axis has_missing gaps width scaling used common topics")
form("picture", PictureEncoder, "field axis has_missing gaps meaning")
form("picture url", FetchingEncoder, "field axis has_missing gaps meaning")
form("lexicon", Lexicon, "words rarity pieces topics")
form("scaling", Scaling, "mean length anchors")
form("meaning", Meaning, "embedder scaling")
form("embedder", Embedder, "model medium revision configured", write=_embedder, read=_read_embedder)
