"""Cells as JSON, in a form that survives a change of dtype."""

import hashlib
import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from math import isfinite
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias, cast

import numpy as np
import pandas as pd

from .contents import content_digest

Cell: TypeAlias = str | int | float | None
Storage = Literal["text", "float32", "other"]
"""What a cell cannot tell of its column: text is compared to the letter, and float32 only to its own digits."""

LONGEST_TEXT = 200  # longer text is hashed, to keep the journal small
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def literal(value: Any) -> Cell:
    """Like `cell`, but text stays text: "007" is not "7"."""
    return _shortened(value.strip()) or None if isinstance(value, str) else cell(value)


def cell(value: Any) -> Cell:
    """The form that a value has under every dtype."""
    if isinstance(value, str):
        return _parsed(value.strip())
    if isinstance(value, float) and isfinite(value) and not value.is_integer():  # most cells of a wide table
        return float(value)
    if digest := content_digest(value):
        return digest
    if pd.api.types.is_list_like(value):
        items = sorted(value.items(), key=str) if isinstance(value, dict) else value
        return _parsed(str([cell(item) for item in (sorted(items, key=str) if isinstance(items, set) else items)]))
    if pd.isna(value) is True:
        return None
    if isinstance(value, timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, Real | Decimal):
        number = float(value)
        if np.isinf(number):
            return str(number)
        exact = isinstance(value, Decimal) and value == value.to_integral_value()
        return int(cast(float, value)) if exact or (number.is_integer() and abs(number) < 1e19) else number
    if isinstance(value, date | np.datetime64):
        instant = pd.Timestamp(value)
        return (instant.tz_convert(None) if instant.tz else instant).isoformat()
    # The default text of an object holds its address, which differs in every process.
    return _parsed(re.sub(r" at 0x[0-9a-fA-F]+", "", str(value)))


def storage_of(series: pd.Series) -> Storage:
    if getattr(series.dtype, "numpy_dtype", series.dtype) in (np.float32, np.float16):
        return "float32"
    if series.dtype.kind not in "OU":
        return "other"
    return "text" if any(isinstance(value, str) for value in series.iloc[:5_000].dropna().iloc[:50]) else "other"


def distinct(series: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's number among the values, which end with None for missing."""
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError):  # lists and the like
        return distinct(pd.Series([literal(value) for value in series], dtype=object))
    return codes, [*values, None]


def index_label(label: Any) -> Any:
    """An index label, for people and for breaking ties."""
    if isinstance(label, tuple):
        return [index_label(part) for part in label]
    return label if isinstance(label, str) else cell(label)


def _shortened(text: str) -> str:
    return _digest(text.encode(errors="surrogatepass")) if len(text) > LONGEST_TEXT else text


def _digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()[:32]


def _parsed(text: str) -> Cell:
    text = _shortened(text)
    if _NUMBER.fullmatch(text):
        return cell(Decimal(text)) if np.isfinite(float(text)) else text
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return cell(pd.Timestamp(text))
    return {"": None, "true": 1, "false": 0}.get(text.lower(), text)
