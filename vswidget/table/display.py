"""Values as people read them. Everything returned is plain text."""

from collections.abc import Sequence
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


def shorten_apart(texts: Sequence[str], length: int) -> list[str]:
    """On one line each. Texts that would look alike when cut keep the part in which they differ."""
    texts = [" ".join(text.split()) for text in texts]
    short = {text: shorten(text, length) for text in texts}
    for alike in _alike(short):
        short |= {text: _around_difference(text, set(alike) - {text}, length) for text in alike}
    for alike in _alike(short):  # some differ in several places
        short |= {text: f"{short[text]} ({number})" for number, text in enumerate(alike[1:], 2)}
    return [short[text] for text in texts]


def _alike(short: dict[str, str]) -> list[list[str]]:
    """The groups of texts that have the same short form."""
    groups: dict[str, list[str]] = {}
    for text, cut in short.items():
        groups.setdefault(cut, []).append(text)
    return [group for group in groups.values() if len(group) > 1]


def _around_difference(text: str, others: set[str], length: int) -> str:
    head = shorten(text, length // 3 + 1)
    room = length - len(head)
    shared = max(_shared_start(text, other) for other in others)
    start = max(text.rfind(" ", 0, shared) + 1, shared - room // 2, len(head) - 1)
    return head + shorten(text[min(start, len(text) - room) :], room)


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (one, other) in pairs if one != other), min(len(first), len(second)))


def plural(count: float, noun: str) -> str:
    ending = "" if round(count) == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,.0f} {noun}{ending}"


def percent(chance: float) -> str:
    """Rounding never makes it certain."""
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
