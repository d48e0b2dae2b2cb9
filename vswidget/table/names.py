"""Errors for misspelt names."""

import inspect
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import wraps
from typing import TypeVar

Choice = TypeVar("Choice")
Made = TypeVar("Made")


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """A message that names the mistake and the nearest right name."""
    by_text = {str(option).lower(): option for option in known}
    message = f"There is no {kind} {name!r}."
    if nearest := get_close_matches(str(name).lower(), by_text, n=1, cutoff=0.5):
        return f"{message} Did you mean {by_text[nearest[0]]!r}?"
    listed = ", ".join(repr(option) for option in list(by_text.values())[:12])
    return f"{message} Choose from {listed}{', …' if len(by_text) > 12 else '.'}" if listed else message


def check_known(kind: str, names: Iterable[object], known: Collection[object]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(unknown(kind, name, known))


def names_misspelt_options(cls: type[Made]) -> type[Made]:
    """Python's own error for an unknown keyword suggests nothing before 3.13."""
    initialize = cls.__init__
    known = list(inspect.signature(cls).parameters)

    @wraps(initialize)
    def checked(self: Made, *arguments: object, **options: object) -> None:
        if misspelt := options.keys() - known:
            raise TypeError(unknown("option", min(misspelt), known))
        initialize(self, *arguments, **options)

    cls.__init__ = checked  # type: ignore[method-assign, assignment]
    return cls


def one_of(kind: str, value: Choice, options: Sequence[Choice]) -> Choice:
    if value not in options:
        raise ValueError(unknown(kind, value, options))
    return value


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    number: int = value.__index__()
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}.")
    return number
