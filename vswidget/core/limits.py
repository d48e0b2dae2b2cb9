"""The limits of where=, in a form that the journal can keep."""

from collections.abc import Mapping
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..table.frames import Field


def limits_as_json(where: Mapping[str, Any]) -> dict[str, Any]:
    return {name: {"from": it[0], "to": it[1]} if isinstance(it, tuple) else it for name, it in where.items()}


def limits_from_json(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {name: (it["from"], it["to"]) if isinstance(it, dict) else it for name, it in saved.items()}


def plain_limits(where: Any) -> dict[str, Any]:
    """In the form that the journal gives back, so that a re-run reads them alike."""
    if not isinstance(where, Mapping):
        raise TypeError(f'where= takes a dict such as {{"price": (None, 200), "size": ["S", "M"]}}, not {where!r}.')
    return {Field(column).name: _plain_limit(given) for column, given in where.items()}


def _plain_limit(given: Any) -> Any:
    if isinstance(given, tuple):
        if len(given) != 2:
            raise ValueError(f"A tuple in where= is (low, high). For allowed values, give a list: {list(given)!r}.")
        return tuple(None if end in (np.inf, -np.inf) else end for end in map(_plain, given))
    values = sorted(given, key=str) if isinstance(given, set | frozenset) else given
    return [_plain(value) for value in (values if pd.api.types.is_list_like(values) else [values])]


def _plain(value: Any) -> Any:
    if pd.api.types.is_list_like(value):
        raise ValueError(f"where= takes (low, high) or a list of single values for each column, not {value!r}.")
    if pd.isna(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, datetime | np.datetime64):
        return pd.Timestamp(value).isoformat(" ", "microseconds")  # to the instant, where a date means its whole day
    if isinstance(value, np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real) else value.isoformat() if isinstance(value, date) else str(value)
