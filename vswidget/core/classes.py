"""Checking the names of classes, and answers that use them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..journal.answers import Answer
from ..journal.classes import Change, Name
from ..journal.saved_job import SavedJob
from ..table import limits
from ..table.names import unknown

ONE_CLASS = 'A row has one class. Give its name, or {{name: False}} for "not this", not {given!r}.'


class Declared(dict[Name, Any]):
    """The classes of `classes=`: by its name in the journal, each as it was given."""


def declared_names(given: Any) -> Declared:
    if isinstance(given, Declared):
        return given
    given = getattr(getattr(given, "dtype", given), "categories", given)
    if not pd.api.types.is_list_like(given) or isinstance(given, Mapping):
        raise TypeError(f'classes= takes a list such as ["bug", "billing"], or [] to name them later, not {given!r}.')
    if isinstance(given, pd.Series) and not given.is_unique:
        raise ValueError("classes= lists each class once. For those of a column, give column.dropna().unique().")
    _check_count(len(given := sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)))
    declared = Declared()
    for value in given:
        declared[new_name(value, list(declared))] = value.item() if isinstance(value, np.number | np.str_) else value
    return declared


def name_of(value: Any) -> Name:
    """JSON keeps text, numbers and booleans apart. Anything else goes by its text."""
    value = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
    if pd.api.types.is_list_like(value) or pd.isna(value) or not str(value).strip():
        raise ValueError(f"A class needs a name, such as some text or a whole number, not {value!r}.")
    limits.check(len(str(value)), limits.MAX_CLASS_NAME, "letters in a class's name", "Shorten it.")
    return value if isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value)) else str(value)


def new_name(value: Any, taken: Sequence[Name]) -> Name:
    name = name_of(value)
    for other in taken:
        if other == name:
            raise ValueError(f"There is already a class {other!r}. To make two classes one, merge them.")
        if _folded(other) == _folded(name):
            raise ValueError(
                f"The classes {other!r} and {name!r} differ only in case, spaces or type. Use one of them."
            )
    _check_count(len(taken) + 1)
    return name


def continues(declared: Collection[Name], saved: SavedJob) -> bool:
    """Lists with no class in common are different jobs."""
    listed = saved.options.get("classes", ())
    known = {_folded(name) for name in (*listed, *saved.classes(listed))}
    return not declared or not known or not known.isdisjoint(map(_folded, declared))


def check_against_saved(declared: Collection[Name], saved: SavedJob) -> None:
    """The cell may not bring in a second spelling of a class that the journal has."""
    names = saved.histories.names
    for name in set(declared) - {*names.met, *names.former}:
        new_name(name, names.met)
    _check_count(len(saved.classes(declared)))


@dataclass
class Classes:
    """A job's classes while answers are being checked. It grows by those that they may bring."""

    names: list[Name]
    growing: bool
    former: Mapping[Name, Name]

    def known(self, value: Any) -> Name:
        if (name := name_of(value)) in self.names:
            return self.names[self.names.index(name)]
        raise ValueError(f"{unknown('class', value, self.names)} session.add_class adds a new one.")

    def merging(self, names: Iterable[Any], into: Any) -> Change:
        """`into` may be one of the classes, or a new name for them all."""
        merged = list(dict.fromkeys(map(self.known, names)))
        if name_of(into) in self.names:
            merged = list(dict.fromkeys([*merged, into := self.known(into)]))
        if len(merged) < 2:
            self.known(into)
            raise ValueError(f"Name at least one other class to merge into {into!r}.")
        rest = [name for name in self.names if name not in merged]
        return {"from": merged, "into": new_name(into, rest)}

    def parse(self, given: Any) -> Answer:
        """A class, None for unsure, or a mapping in which False marks a class that the row is not."""
        if pd.api.types.is_list_like(given) and not isinstance(given, Mapping):
            raise ValueError(ONE_CLASS.format(given=given))
        said = dict(given) if isinstance(given, Mapping) else {} if _is_blank(given) else {given: True}
        if not all(isinstance(value, bool | np.bool_) for value in said.values()) or sum(said.values()) > 1:
            raise ValueError(ONE_CLASS.format(given=given))
        for value in (value for value, chosen in said.items() if chosen):
            if self.growing and name_of(value) not in self.names:
                self.names.append(new_name(value, self.names))
            return Answer({}, self.known(value), outright=True)
        return self.excluding(said)

    def parse_import(self, given: Any) -> Answer:
        """Labels from elsewhere may date from before a renaming, and a spreadsheet changes case, spaces and types."""
        if isinstance(given, Mapping):
            return self.parse({self._meant(value): chosen for value, chosen in given.items()})
        return self.parse(given if _is_blank(given) or pd.api.types.is_list_like(given) else self._meant(given))

    def _meant(self, value: Any) -> Any:
        if (name := name_of(value)) in self.names:
            return name
        known = {_folded(old): new for old, new in (*self.former.items(), *zip(self.names, self.names, strict=True))}
        whole = int(name) if isinstance(name, float) and name.is_integer() else name  # a blank makes them all floats
        return known.get(_folded(name), known.get(_folded(whole), value))

    def excluding(self, values: Iterable[Any]) -> Answer:
        return Answer({}, None, outright=True, excluded=tuple(dict.fromkeys(map(self.known, values))))


def _is_blank(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and (pd.isna(value) or not str(value).strip())


def _folded(name: Name) -> str:
    return "".join(str(name).casefold().split())


def _check_count(count: int) -> None:
    limits.check(count, limits.MAX_CLASSES, "classes", "Sort the rows into broad classes first, then each of those.")
