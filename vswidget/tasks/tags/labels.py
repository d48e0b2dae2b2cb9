"""Yes, no or unknown, for each tag of a row."""

import json
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...core.labels import LabelType, yes_or_no
from ...core.named.labels import NamedLabels, is_blank
from ...core.named.names import name_index, name_of
from ...engine.arrays import Floats
from ...journal.ids import folded
from ...journal.lines import Answer, Name
from ...journal.questions import QuestionSet, Reason
from ...journal.state import JobState
from ...table.display import shorten

LISTS = ("label", "tags")
"""The names of an imported column that lists a row's tags."""
SEPARATORS = (";", "|", "\n", ",")
NONE = ("none", "-")
"""What says in a text that the row has no tag. A blank says nothing."""


class TagLabels(NamedLabels):
    """An answer has no label, only a yes or a no by the id of each tag that it speaks of."""

    noun = "tag"

    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self.parts = list(self.classes)
        self.since = saved.vocabulary.since

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        """A list has these tags and no others; a mapping speaks only of those that it names; None is unsure."""
        if because:
            raise ValueError("because= gives the reasons for a yes or a no. Tags take none.")
        if is_blank(given):
            return Answer(dict.fromkeys(self.parts))
        if isinstance(given, pd.Series) and pd.api.types.is_bool_dtype(given):
            given = dict(given.items())
        if isinstance(given, Mapping):
            return self._answer({name: yes_or_no(said) for name, said in given.items()})
        if isinstance(given, bool | np.bool_):
            raise ValueError(f"Give the row's tags as a list, or {{name: {given}}} for one of them, not {given!r}.")
        answer = self._answer(dict.fromkeys(given if pd.api.types.is_list_like(given) else [given], True))
        return replace(answer, answers=dict.fromkeys(self.parts, False) | answer.answers, complete=True)

    def heading(self, column: str) -> str | None:
        id = self._former(column)
        return column if (id and column != "label") or folded(column) in LISTS else None

    def parse_import(self, cells: Mapping[str, Any]) -> Answer:
        """A list, a text with separators, or a column for each tag. Where both are there, the tag's column wins."""
        lists = [name for name in cells if name == "label" or not self._former(name)]
        listed = next((cells[name] for name in lists if not is_blank(cells[name])), None)
        answer = Answer() if listed is None else self.parse([self._meant(name) for name in self._split(listed)])
        said = {str(self._former(name)): yes_or_no(cell) for name, cell in cells.items() if name not in lists}
        return replace(answer, answers=answer.answers | {id: yes for id, yes in said.items() if yes is not None})

    def translated(self, answer: Answer, theirs: LabelType) -> Answer:
        said = {name_of(self._meant(theirs.classes[id])): yes for id, yes in answer.answers.items()}
        return self._answer({name: yes for name, yes in said.items() if yes or self.grows or name in self._ids})

    def together(self, answers: Sequence[Answer]) -> Sequence[Answer]:
        """A row's full list also rules out the tags that other rows of the same step bring in, as first spelt."""
        names = {id: name for answer in reversed(answers) for id, name in answer.names.items()}
        absent = dict.fromkeys(names, False)
        return [
            replace(
                it, answers=absent | it.answers if it.complete else it.answers, names={id: names[id] for id in it.names}
            )
            for it in answers
        ]

    def present(self, answer: Answer) -> Answer:
        said = {id: yes for id, yes in answer.answers.items() if yes is not None and id in self.classes}
        return replace(answer, answers=said)

    def overlaid(self, old: Answer, new: Answer) -> Answer:
        return old if new.answers.items() <= old.answers.items() else new

    def value(self, answer: Answer) -> Hashable:
        return tuple(name for id, name in self.classes.items() if answer.answers.get(id)) if answer.answers else None

    def statements(self, answer: Answer) -> dict[Any, Hashable]:
        return {id: yes for id, yes in answer.answers.items() if yes is not None}

    def words(self, answer: Answer) -> str:
        if not answer.answers:
            return "unsure"
        if names := [str(name) for id, name in self.classes.items() if answer.answers.get(id)]:
            return shorten(", ".join(names), 60)
        if len(answer.answers) == len(self.parts):
            return "no tags"
        return shorten(f"not {', '.join(str(self.classes[id]) for id in answer.answers)}", 80)

    def groups(self, answer: Answer) -> list[str]:
        return [str(name) for id, name in self.classes.items() if answer.answers.get(id)] or ["with no tag"]

    def frame(self, answers: Iterable[Answer], index: pd.Index) -> pd.DataFrame:
        cells = [[answer.answers.get(id) for id in self.parts] for answer in answers]
        return pd.DataFrame(cells, index, name_index(list(self.classes.values())), object).astype("boolean")

    def number(self, label: Name) -> float:
        return np.nan

    def hinted(self, cell: Any) -> list[float]:
        said = self.parse_import({"label": cell})
        if new := [name for id, name in said.names.items() if id not in self.classes]:
            raise ValueError(f"{new[0]!r} is not one of the tags. List them all in tags=.")
        return [float(said.answers.get(id, np.nan) or 0) for id in self.parts]

    def unhinted(self, numbers: Floats) -> Any:
        names = list(self.classes.values())
        return pd.Series([[names[tag] for tag in np.flatnonzero(row == 1)] for row in numbers], dtype=object).array

    def _answer(self, said: Mapping[Any, bool | None]) -> Answer:
        answers, names = {}, {}
        for value, yes in said.items():
            id, name = self._chosen(value)
            answers[id] = yes
            if yes or id not in self.classes:
                names[id] = name
        return Answer(answers, names=names)

    def _split(self, cell: Any) -> list[Any]:
        """Only a text's first kind of separator counts, so that names may hold the others."""
        if pd.api.types.is_list_like(cell):
            return [name for name in cell if not is_blank(name)]
        if not isinstance(cell, str) or self._former(cell):
            return [cell]
        if (text := cell.strip()).startswith("[") and text.endswith("]"):
            with suppress(ValueError):
                return self._split(json.loads(text))
            quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", text)  # as pandas writes a list or an array
            return [single or double for single, double in quoted] or self._split(text[1:-1])
        separator = next((mark for mark in SEPARATORS if mark in text), ";")
        return [] if folded(text) in NONE else [name.strip() for name in text.split(separator) if name.strip()]
