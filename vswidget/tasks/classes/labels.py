"""One class for each row, or some that it is not."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...core.labels import LabelType
from ...core.named.labels import NamedLabels, is_blank
from ...core.named.names import name_index, name_of
from ...engine.arrays import Bools, Floats
from ...engine.reliability import weigh_classes
from ...journal.lines import Answer, Name
from ...journal.questions import QuestionSet, Reason
from ...journal.state import JobState
from ...table.display import shorten

ONE_CLASS = 'A row has one class. Give its name, or {{name: False}} for "not this", not {given!r}.'


class ClassLabels(NamedLabels):
    """A label is the id of a class, and so are the keys of an answer's noes."""

    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self.dtype = pd.CategoricalDtype(name_index(list(self.classes.values())))
        self.weighs_votes = bool(self.classes)

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        """A class, None for unsure, or a mapping in which False marks a class that the row is not."""
        if because:
            raise ValueError("because= gives the reasons for a yes or a no. A class takes none.")
        if pd.api.types.is_list_like(given) and not isinstance(given, Mapping):
            raise ValueError(ONE_CLASS.format(given=given))
        said = dict(given) if isinstance(given, Mapping) else {} if is_blank(given) else {given: True}
        if not all(isinstance(value, bool | np.bool_) for value in said.values()) or sum(said.values()) > 1:
            raise ValueError(ONE_CLASS.format(given=given))
        if chosen := [value for value in said if said[value]]:
            id, name = self._chosen(chosen[0])
            return Answer(label=id, outright=True, names={id: name}, complete=True)
        return Answer({self._known(value): False for value in said}, outright=True, complete=True)

    def parse_import(self, cells: Mapping[str, Any]) -> Answer:
        given = cells["label"]
        return self.parse(given if is_blank(given) or pd.api.types.is_list_like(given) else self._meant(given))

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

    def weighed(self, labels: Floats, votes: Floats, settled: Bools) -> tuple[Floats, Floats]:
        weighed, trust = weigh_classes(votes, len(self.classes))
        return np.where(settled, labels, weighed), np.where(settled, 1, trust)
