"""One encoder for each kind of column. To add a kind, write its file and list it here."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Field
from ..pictures import is_url
from .categories import CategoryEncoder, IdEncoder, OrderedEncoder
from .contents import Contents
from .encoder import Encoder
from .numbers import NumberEncoder
from .pictures import FetchingEncoder, PictureEncoder
from .text import TextEncoder
from .times import DateEncoder, DurationEncoder
from .vectors import SparseEncoder, VectorEncoder

ENCODERS: tuple[type[Encoder], ...] = (
    OrderedEncoder,
    SparseEncoder,
    VectorEncoder,
    PictureEncoder,
    TextEncoder,
    NumberEncoder,
    DateEncoder,
    DurationEncoder,
    IdEncoder,
    CategoryEncoder,
    FetchingEncoder,
)
"""The first that recognises a column reads it. Any column can be categories, so the last is used only on request."""
KINDS = ("number", "date", "duration", "category", "id", "text", "vector", "picture", "picture url")


def recognise(contents: Contents, kind: str | None = None) -> Encoder:
    """Decide how to read a column, which is quick. `kind` is the user's word on it."""
    if kind is None:
        return next(found for encoder in ENCODERS if (found := encoder.recognise(contents)))
    *special, general = (encoder for encoder in ENCODERS if encoder.kind == kind)
    return next((found for e in special if (found := e.recognise(contents))), None) or general.insist(contents)


def plausible_kinds(contents: Contents, present: str | None) -> list[str]:
    found = [present]
    with suppress(ValueError):
        found.append(recognise(contents).kind)
    if not contents.probe or contents.mostly(np.isscalar) or not {"vector", "picture", "text"} & set(found):
        found += ["category", "id"]
    if contents.mostly(lambda cell: isinstance(cell, str)):
        found += ["text", "picture url" if contents.mostly(is_url) else "picture"]
        if contents.mostly(lambda cell: str(cell).strip().isdigit()):
            found.append("number")
    return [kind for kind in dict.fromkeys(found) if kind]


def learn(field: Field, series: pd.Series, unfitted: Encoder | None = None) -> tuple[Encoder, Any]:
    """Read a column, by default in the way that it looks."""
    contents = Contents(field, series)
    encoder, values = (unfitted or recognise(contents)).learn(contents)
    return replace(encoder, gaps=float(np.mean(encoder.is_missing(values))) if len(series) else 1.0), values
