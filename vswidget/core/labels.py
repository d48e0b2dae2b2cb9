"""What a task's labels are: how they are given, read back and put into numbers. None of it needs the table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Floats
from ..engine.factvs import Rows
from ..journal.histories import Histories, Who
from ..journal.lines import Answer, Name
from ..journal.questions import QuestionSet, Reason
from ..journal.state import JobState

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "0,0"), False),
    **dict.fromkeys(("", "?", "unsure"), None),
}


@dataclass
class Revisits:
    """What changes of mind do to the answers. The first two are by person and row."""

    amended: dict[tuple[Who, str], Answer] = field(default_factory=dict)
    outdated: dict[tuple[Who, str], list[str]] = field(default_factory=dict)
    """The questions whose answer is set aside."""
    queues: dict[Who, list[str]] = field(default_factory=dict)
    """The rows to ask again, in order."""


class LabelType(ABC):
    """For one job, as its questions and classes now stand."""

    noun: ClassVar[str] = "class"
    """What one of `classes` is called."""
    parts: Sequence[str] = ()
    """The ids that get a yes or no of their own in the model's arrays."""
    classes: Mapping[str, Any] = {}
    """The classes or tags by id, as the user gave them."""
    grows = False
    """An answer may bring a new name."""
    since: Mapping[str, int] = {}
    """By id, the step that brought each tag. An answer from before then could not speak of it."""
    weighs_votes = False
    """Among colleagues, the more reliable count for more. Otherwise that is left to the model."""
    is_yes_or_no: ClassVar[bool] = False
    dtype: Any = object
    """Of the column "label"."""

    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        """`listed` has the classes or tags of this session's call, by id."""
        self.questions = questions

    @abstractmethod
    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        """What a caller passes to `Session.answer`, checked."""

    def parse_import(self, cells: Mapping[str, Any]) -> Answer:
        """One row of a table of labels, by `heading`. It may have been through a spreadsheet."""
        return self.parse(cells["label"])

    def heading(self, column: str) -> str | None:
        """What an imported column of this name answers, if anything."""
        return "label" if column.strip().casefold() == "label" else None

    def translated(self, answer: Answer, theirs: "LabelType") -> Answer:
        """An answer from another job of this kind."""
        return self.parse_import({"label": theirs.value(answer)})

    def find(self, name: Any) -> str | None:
        """The id of the class or tag that has this name, or had it."""
        return None

    def together(self, answers: Sequence[Answer]) -> Sequence[Answer]:
        """Answers that are given in one step, and were parsed apart."""
        return answers

    def present(self, answer: Answer) -> Answer:
        """A saved answer, under the present questions."""
        return answer

    def overlaid(self, old: Answer, new: Answer) -> Answer:
        """An imported answer over the same person's earlier one, where a blank changes nothing."""
        return old if (old.label, old.answers) == (new.label, new.answers) else new

    def value(self, answer: Answer) -> Hashable:
        """The label as the user gives it, or None."""
        return answer.label

    def statements(self, answer: Answer) -> dict[Any, Hashable]:
        """What it says of each thing on which people can disagree."""
        return {} if (value := self.value(answer)) is None else {None: value}

    def disagree(self, answers: Iterable[Answer]) -> bool:
        said = {item for answer in answers for item in self.statements(answer).items()}
        return len(said) > len(dict(said))

    def groups(self, answer: Answer) -> list[str]:
        """The headings under which a labeled row is listed."""
        return [self.words(answer)]

    def words(self, answer: Answer) -> str:
        """The label, for a list."""
        return "unsure" if answer.label is None else str(self.value(answer))

    def frame(self, answers: Iterable[Answer], index: pd.Index) -> pd.DataFrame:
        labels = pd.Series([self.value(answer) for answer in answers], index, dtype=object)
        return labels.astype(self.dtype).to_frame("label")

    @abstractmethod
    def number(self, label: Name) -> float:
        """A label in the model's arrays."""

    def hinted(self, cell: Any) -> Any:
        """What a hint's cell suggests, as a `number`, or NaN. With several labels to a row, a list of numbers."""
        answer = self.parse_import({"label": cell})
        if not answer.names.keys() <= self.classes.keys():
            raise ValueError(f"{cell!r} is not one of the classes. List them all, as in classes=old.dropna().unique().")
        return np.nan if answer.label is None else self.number(answer.label)

    def hinted_chances(self, cells: pd.Series) -> Floats | None:
        """Where a hint's cells are probabilities, and this kind of label can take them."""
        return None

    def unhinted(self, numbers: Floats) -> Any:
        """The labels that `hinted` numbers stand for, as the user gives them."""
        return pd.Categorical.from_codes(numbers.astype(int), dtype=self.dtype)

    def line(self, answer: Answer) -> list[Any]:
        """The answer to each of `parts`, and then the label if it tells the model more than they do."""
        return [*(answer.answers.get(part) for part in self.parts), None]

    def blamed(self, answer: Answer) -> set[str | None]:
        """The parts whose no comes from pointing at cells."""
        return set()

    def weighed(self, labels: Floats, votes: Floats, settled: Bools) -> tuple[Floats, Floats]:
        """If it `weighs_votes`: from people by rows, the labels to learn from and how far to trust each."""
        raise NotImplementedError

    def in_doubt(self, answer: Answer) -> bool:
        """An edit of the questions may have overturned this label."""
        return False

    def revisits(self, histories: Histories, rows: Rows, positions: Mapping[str, int]) -> Revisits:
        """`rows` are the table's, for each question."""
        return Revisits()

    def question(self, wording: str) -> str:
        """The id of the question that has, or had, this wording."""
        raise ValueError("Only yes or no labels have questions. Answer the rows again, or rename or merge classes.")


class YesOrNo(LabelType):
    is_yes_or_no = True
    dtype = "boolean"

    def words(self, answer: Answer) -> str:
        return "unsure" if answer.label is None else "a match" if answer.label else "not a match"

    def number(self, label: Name) -> float:
        return float(label)

    def hinted_chances(self, cells: pd.Series) -> Floats | None:
        if not pd.api.types.is_float_dtype(cells):
            return None
        if not (inside := cells.dropna().between(0, 1)).all():
            raise ValueError(f"A probability is between 0 and 1, not {cells.dropna()[~inside].iloc[0]}.")
        return cells.to_numpy(float, na_value=np.nan)

    def unhinted(self, numbers: Floats) -> Any:
        return numbers > 0.5


def yes_or_no(value: Any) -> bool | None:
    if isinstance(value, str):
        if (word := value.strip().lower()) in _WORDS:
            return _WORDS[word]
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    elif isinstance(value, Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{value!r} is not an answer. Use True or False, 1 or 0, or yes or no; if unsure, leave it blank.")
