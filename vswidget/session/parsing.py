"""Checking what a caller passes as answers."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..journal.state import Answer
from ..table.frames import Field
from ..table.names import unknown
from ..table.questions import Questions
from ..table.table import Table

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False),
    **dict.fromkeys(("", "?", "unsure"), None),
}


def yes_or_no(value: Any) -> bool | None:
    if isinstance(value, str):
        if (word := value.strip().lower()) in _WORDS:
            return _WORDS[word]
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    elif isinstance(value, Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{value!r} is not an answer. Use True or False, 1 or 0, yes or no, or a blank for unsure.")


def parse_answer(given: Any, questions: Questions) -> Answer:
    """A mapping from wording to answer, which may hold "label" too, or a bare label."""
    named = dict(given) if isinstance(given, Mapping | pd.Series) else {"label": given}
    for name in named:
        if name != "label" and name not in questions.wordings:
            raise ValueError(unknown("question", name, questions.wordings))
    answers = [yes_or_no(named.get(wording)) for wording in questions.wordings]
    label, settled = yes_or_no(named.get("label")), questions.combine.label(answers)
    if label is None or label == settled:
        return Answer(dict(zip(questions.wordings, answers, strict=True)))
    if settled is not None:
        raise ValueError(f"The label is {label}, but the answers make it {settled}.")
    implied = questions.combine.implied(label)
    filled = [fixed if answer is None else answer for answer, fixed in zip(answers, implied, strict=True)]
    return Answer(dict(zip(questions.wordings, filled, strict=True)), label)


def parse_labels(
    labels: Any, table: Table, key: list[Field], questions: Questions, check_count: Callable[[int], None]
) -> dict[int, Answer]:
    """Answers by position, from a Series of labels or a DataFrame of answers. Wholly blank rows are passed over."""
    if isinstance(labels, pd.Series):
        labels = labels.to_frame(labels.name if labels.name in questions.wordings else "label")
    if not isinstance(labels, pd.DataFrame):
        raise TypeError(f"Labels come as a Series or DataFrame aligned on the index, not as {type(labels).__name__}.")
    filled = np.flatnonzero((labels.notna() & ~labels.isin([""])).any(axis=1))
    check_count(len(filled))
    index = table.frame.index
    if key and list(labels.index.names) == [field.name for field in key]:
        index = pd.MultiIndex.from_arrays([table.series[f] for f in key]) if key[1:] else pd.Index(table.series[key[0]])
    aligned = labels.index.equals(index)
    answers: dict[int, Answer] = {}
    parsed: dict[tuple[Any, ...], Answer] = {}
    for row, label, cells in zip(filled, labels.index[filled], labels.iloc[filled].to_numpy(object), strict=True):
        if (texts := tuple(map(repr, cells))) not in parsed:
            try:
                parsed[texts] = parse_answer(dict(zip(labels.columns, cells, strict=True)), questions)
            except ValueError as error:
                raise ValueError(f"Row {label!r}: {error} Nothing was imported.") from None
        answer = parsed[texts]
        if answer.label is not None or any(said is not None for said in answer.answers.values()):
            position = int(row) if aligned else table.position(label, index)
            if answers.setdefault(position, answer) != answer:
                raise ValueError(f"Row {label!r} has two different labels. Nothing was imported.")
    return answers
