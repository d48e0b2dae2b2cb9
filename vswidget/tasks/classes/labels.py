"""One class for each row, or some that it is not."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...core.labels import LabelType
from ...core.names import id_of, name_of, new_name
from ...engine.arrays import Bools, Floats
from ...engine.reliability import weigh_classes
from ...journal.lines import Answer, Name
from ...journal.questions import QuestionSet, Reason
from ...journal.state import JobState
from ...table.display import shorten
from .predictor import class_index

ONE_CLASS = 'A row has one class. Give its name, or {{name: False}} for "not this", not {given!r}.'


class NewClass(str):
    """A name that the user has asked to add, though the list of classes is fixed."""


class ClassLabels(LabelType):
    """A label is the id of a class, and so are the keys of an answer's noes."""

    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self._vocabulary = vocabulary = saved.vocabulary
        names = {id: name_of(value) for id, value in listed.items()} | dict(vocabulary.names)
        as_given = {id: value for id, value in listed.items() if name_of(value) == names[id]}
        self.classes = {id: as_given.get(id, names[id]) for id in vocabulary.present(listed)}
        self.dtype = pd.CategoricalDtype(class_index(list(self.classes.values())))
        self.grows = not vocabulary.declared
        """An answer may bring a new class."""
        self._names = {id: names[id] for id in self.classes}
        self._ids = {name: id for id, name in self._names.items()}
        self._numbers = {id: number for number, id in enumerate(self.classes)}

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        """A class, None for unsure, or a mapping in which False marks a class that the row is not."""
        if because:
            raise ValueError("because= gives the reasons for a yes or a no. A class takes none.")
        if pd.api.types.is_list_like(given) and not isinstance(given, Mapping):
            raise ValueError(ONE_CLASS.format(given=given))
        said = dict(given) if isinstance(given, Mapping) else {} if _is_blank(given) else {given: True}
        if not all(isinstance(value, bool | np.bool_) for value in said.values()) or sum(said.values()) > 1:
            raise ValueError(ONE_CLASS.format(given=given))
        if chosen := [value for value in said if said[value]]:
            id, name = self._chosen(chosen[0])
            return Answer(label=id, outright=True, names={id: name}, complete=True)
        return Answer({self._known(value): False for value in said}, outright=True, complete=True)

    def parse_import(self, cells: Mapping[str, Any]) -> Answer:
        given = cells["label"]
        return self.parse(given if _is_blank(given) or pd.api.types.is_list_like(given) else self._meant(given))

    def translated(self, answer: Answer, theirs: LabelType) -> Answer:
        if answer.label is not None:
            return super().translated(answer, theirs)
        names = {id: name_of(self._meant(theirs.classes[id])) for id in answer.answers}
        new = {self._vocabulary.new_id(name): name for name in names.values() if name not in self._ids and self.grows}
        known = [self._ids[name] for name in names.values() if name in self._ids]
        return Answer(dict.fromkeys([*known, *new], False), outright=True, names=new, complete=True)

    def present(self, answer: Answer) -> Answer:
        label = None if answer.label is None else self._vocabulary.now(str(answer.label))
        noes = {id: said for id, said in answer.answers.items() if said is False and id in self.classes}
        return replace(answer, label=label, answers=noes)

    def value(self, answer: Answer) -> Hashable:
        value: Hashable = self.classes.get(str(answer.label))
        return value

    def words(self, answer: Answer) -> str:
        if answer.label is None and answer.answers:
            return shorten(f"not {', '.join(str(self.classes[id]) for id in answer.answers)}", 40)
        return shorten(super().words(answer), 40)

    def number(self, label: Name) -> float:
        return self._numbers[str(label)]

    def weighed(self, labels: Floats, votes: Floats, settled: Bools) -> tuple[Floats, Floats] | None:
        if not self.classes:
            return None
        weighed, trust = weigh_classes(votes, len(self.classes))
        return np.where(settled, labels, weighed), np.where(settled, 1, trust)

    def _chosen(self, value: Any) -> tuple[str, Name]:
        name = str(value) if isinstance(value, NewClass) else name_of(value)
        if name not in self._ids and (self.grows or isinstance(value, NewClass)):
            name = _typed_like(name, self._ids) if isinstance(value, NewClass) else name
            return self._vocabulary.new_id(name := new_name(name, self._ids)), name
        id = self._known(value)
        return id, self._names[id]

    def _known(self, value: Any) -> str:
        """A program may go on using the name that a class had before someone renamed it."""
        name = name_of(value)
        if name not in self._ids and name in self._vocabulary.spellings and (id := self._former(name)):
            return id
        return self._ids.get(name) or id_of(value, self.classes)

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
    """Among classes that are whole numbers, a typed number is one too."""
    numbered = others and all(type(other) is int for other in others)
    return int(name) if numbered and str(name).removeprefix("-").isdecimal() else name


def _is_blank(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and (pd.isna(value) or not str(value).strip())
