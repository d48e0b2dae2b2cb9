"""A session's options, and those of them that the journal keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from ..engine.factvs import Loss
from ..table import limits
from ..table.frames import Field
from ..table.names import whole_number
from ..table.reading import Reading
from .classes import declared_names
from .options import Goal, MethodName, Options, Settings

DEFAULT_RECALL = 0.95  # what systematic reviews ask for
LIFTED: dict[str, Any] = {
    "where": {},
    "goal": "learn",
    "recall": DEFAULT_RECALL,
    "classes": None,
    "kinds": {},
    "embed": False,
    "about": "",
}
"""The options that the journal keeps, each with the value that switches it off."""


@dataclass(frozen=True)
class Setup:
    """Of the options in `LIFTED`, None is one that was not given: the journal's then applies."""

    method: MethodName
    loss: Loss
    key: Any
    show: Any
    seed: int
    budget: int
    sample: int
    options: Options | None
    who: str | None
    where: Any
    goal: Goal | None
    recall: float | None
    classes: Any
    kinds: Any
    embed: Any
    about: str | None

    def __post_init__(self) -> None:
        budget = whole_number("budget", self.budget, 1)
        limits.check(budget, limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        whole_number("sample", self.sample, 1)
        if self.who is not None and not (isinstance(self.who, str) and self.who.strip()):
            raise ValueError(f"who= takes the name of the person who labels, not {self.who!r}.")
        if self.where is not None:
            object.__setattr__(self, "where", _plain_limits(self.where))
        if self.classes is not None:
            object.__setattr__(self, "classes", declared_names(self.classes))
        for name, value in vars(self.reading).items():
            object.__setattr__(self, name, value)

    @property
    def reading(self) -> Reading:
        return Reading(self.kinds, self.embed, self.about)

    @property
    def settings(self) -> Settings:
        if self.recall not in (None, DEFAULT_RECALL) and self.goal is None:
            raise ValueError('recall= says when a search for every match may stop. Add goal="find".')
        recall = DEFAULT_RECALL if self.recall is None else self.recall
        return Settings(self.method, self.loss, self.options or Options(), self.seed, self.goal or "learn", recall)

    @property
    def by(self) -> str:
        return (self.who or "").strip()

    def kept(self) -> dict[str, Any]:
        """As JSON."""
        kept = {name: value for name in LIFTED if (value := getattr(self, name)) is not None}
        if self.where:
            kept["where"] = {name: _as_json(limit) for name, limit in self.where.items()}
        if self.classes is not None:
            kept["classes"] = list(self.classes)
        return kept | {name: value for name, value in self.reading.spec().items() if name in kept}

    def unset(self) -> Self:
        lifted: dict[str, Any] = dict.fromkeys(LIFTED)
        return replace(self, **lifted)

    def over(self, kept: Mapping[str, Any]) -> Self:
        """With the journal's options wherever none was given."""
        saved = {name: kept[name] for name in LIFTED if name in kept and getattr(self, name) is None}
        if "where" in saved:
            saved["where"] = {n: (v["from"], v["to"]) if isinstance(v, dict) else v for n, v in kept["where"].items()}
        return replace(self, **saved)


def _as_json(limit: Any) -> Any:
    return {"from": limit[0], "to": limit[1]} if isinstance(limit, tuple) else limit


def _plain_limits(where: Any) -> dict[str, Any]:
    """In the form that the journal gives back, so that a re-run reads them alike."""
    if not isinstance(where, Mapping):
        raise TypeError(f'where= takes a dict such as {{"price": (None, 200), "size": ["S", "M"]}}, not {where!r}.')
    return {Field(column).name: _plain_limit(given) for column, given in where.items()}


def _plain_limit(given: Any) -> Any:
    if isinstance(given, tuple):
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
