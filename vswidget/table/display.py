"""Values as people read them. Everything returned is plain text."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from .contents import summarise

LONGEST = 2_000  # about a page of text


def format_value(value: Any) -> str | None:
    """None for a missing value."""
    if (summary := summarise(value)) is not None:
        return shorten(summary, LONGEST) or None
    if not pd.api.types.is_list_like(value) and pd.isna(value):
        return None
    if isinstance(value, bool | np.bool_ | Decimal | timedelta):
        return str(value)
    if isinstance(value, float | np.floating):
        value = float(value)
        if not (abs(value) < 1e15 and value.is_integer()):
            return f"{value:,.2f}" if 1e4 <= abs(value) < 1e15 else f"{value:.6g}"
        value = int(value)
    if isinstance(value, int | np.integer):
        return f"{value:,}" if abs(int(value)) >= 10_000 else str(value)  # years have no separator
    if isinstance(value, pd.Timestamp):
        return str(value.date()) if value == value.normalize() and value.tz is None else str(value)
    return shorten(str(value), LONGEST) if str(value).strip() else None


def shorten(text: str, length: int) -> str:
    text = text.encode(errors="replace").decode()  # a lone surrogate cannot be sent as JSON
    return text if len(text) <= length else text[: length - 1] + "…"


def plural(count: float, noun: str) -> str:
    ending = "" if round(count) == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,.0f} {noun}{ending}"
