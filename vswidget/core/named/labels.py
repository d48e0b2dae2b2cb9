"""What classes and tags share: from the names that people give to ids, through renaming and merging."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...journal.lines import Name
from ...journal.questions import QuestionSet
from ...journal.state import JobState
from ..labels import LabelType
from .names import id_of, name_of, new_name


class NewName(str):
    """A name that the user has asked to add, though the list is fixed."""


class NamedLabels(LabelType):
    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self._vocabulary = vocabulary = saved.vocabulary
        names = {id: name_of(value) for id, value in listed.items()} | dict(vocabulary.names)
        as_given = {id: value for id, value in listed.items() if name_of(value) == names[id]}
        self.classes = {id: as_given.get(id, names[id]) for id in vocabulary.present(listed)}
        self.grows = not vocabulary.declared
        self._names = {id: names[id] for id in self.classes}
        self._ids = {name: id for id, name in self._names.items()}
        self._numbers = {id: number for number, id in enumerate(self.classes)}

    def find(self, name: Any) -> str | None:
        return None if name is None else self._former(name_of(name))

    def _chosen(self, value: Any) -> tuple[str, Name]:
        name = str(value) if isinstance(value, NewName) else name_of(value)
        if name not in self._ids and (self.grows or isinstance(value, NewName)):
            name = _typed_like(name, self._ids) if isinstance(value, NewName) else name
            return self._vocabulary.new_id(name := new_name(name, self._ids, self.noun)), name
        id = self._known(value)
        return id, self._names[id]

    def _known(self, value: Any) -> str:
        """A program may go on using the name that one had before someone renamed it."""
        name = name_of(value)
        if name not in self._ids and name in self._vocabulary.spellings and (id := self._former(name)):
            return id
        return self._ids.get(name) or id_of(value, self.classes, self.noun)

    def _former(self, name: Name) -> str | None:
        id = self._vocabulary.find(name)
        now = id and self._vocabulary.now(id)
        return now if now and now in self.classes else None

    def _meant(self, value: Any) -> Any:
        """Labels from elsewhere may date from before a renaming, and a spreadsheet changes case, spaces and types."""
        if (name := name_of(value)) in self._ids:
            return name
        whole = int(name) if isinstance(name, float) and name.is_integer() else name  # a blank makes them all floats
        id = self._former(name) or self._former(whole)
        return self._names[id] if id else value


def _typed_like(name: Name, others: Mapping[Name, str]) -> Name:
    """Among names that are whole numbers, a typed number is one too."""
    numbered = others and all(type(other) is int for other in others)
    return int(name) if numbered and str(name).removeprefix("-").isdecimal() else name


def is_blank(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and (pd.isna(value) or not str(value).strip())
