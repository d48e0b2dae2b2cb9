"""One encoder for each kind of column. To add a kind, write its file and list it in `KINDS`."""

import pandas as pd

from ...engine.arrays import Floats
from ..frames import Field
from .categories import CategoryEncoder, OrderedEncoder
from .contents import Contents
from .encoder import Encoder
from .numbers import NumberEncoder
from .times import DateEncoder, DurationEncoder

KINDS: tuple[type[Encoder], ...] = (OrderedEncoder, NumberEncoder, DateEncoder, DurationEncoder, CategoryEncoder)
"""The first that recognises a column reads it."""


def learn(field: Field, series: pd.Series) -> tuple[Encoder, Floats]:
    """Decide how to read a column, and read it."""
    contents = Contents(field, series)
    encoder = next(found for kind in KINDS if (found := kind.recognise(contents)))
    values = encoder.encode(series)
    return encoder.measured(values), values
