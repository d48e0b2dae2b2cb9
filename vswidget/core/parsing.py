"""Checking what a caller passes as an answer."""

from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..journal.answers import Answer, Reason, Said
from ..journal.reading import Reader
from ..journal.reasons import wording_for
from ..table.names import unknown
from ..table.questions import DEFAULT_WORDING, REST_WORDING
from .classes import Classes
from .job import Job

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False),
    **dict.fromkeys(("", "?", "unsure"), None),
}


def parse(job: Job, given: Any, because: Any = None) -> Answer:
    reasons = _reasons(job, because)
    if reasons and job.reader.sorts:
        raise ValueError("because= gives the reasons for a yes or a no. A class takes none.")
    return parse_answer(given, job.reader, reasons) if reasons else parser(job)(given)


def parser(job: Job) -> Callable[[Any], Answer]:
    """For answers that are saved together."""
    return classes_of(job).parse if job.reader.sorts else partial(parse_answer, reader=job.reader)


def classes_of(job: Job) -> Classes:
    if not job.reader.sorts:
        raise ValueError("This session learns yes or no. For classes, open one with classes=[…] or classes=[].")
    return Classes(list(job.classes), not job.stage.setup.classes, job.saved.histories.names.former)


def yes_or_no(value: Any) -> bool | None:
    if isinstance(value, str):
        if (word := value.strip().lower()) in _WORDS:
            return _WORDS[word]
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    elif isinstance(value, Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise ValueError(f"{value!r} is not an answer. Use True or False, 1 or 0, or yes or no; if unsure, leave it blank.")


def parse_answer(given: Any, reader: Reader, because: tuple[Reason, ...] = ()) -> Answer:
    """A mapping from wording to answer, which may hold "label" too, or a bare label."""
    named, is_open = dict(given) if isinstance(given, Mapping | pd.Series) else {"label": given}, reader.outline.is_open
    if is_open and DEFAULT_WORDING in named.keys() - reader.wordings:  # the one question, before reasons split it
        named.setdefault("label", named.pop(DEFAULT_WORDING))
    for name in named:
        if name != "label" and name not in reader.wordings:
            raise ValueError(unknown("question", name, [*reader.visible, "label"]))
    answers = {wording: yes_or_no(named.get(wording)) for wording in reader.wordings}
    label = yes_or_no(named.get("label"))
    settled = reader.explained(Answer(answers))
    if label is not None and settled not in (None, label):
        raise ValueError(f"The label is {label}, but the answers make it {settled}.")
    if is_open and "label" not in named and REST_WORDING not in named and all(answers[w] for w in reader.visible):
        label = True  # there is nothing else to object to
    outright, label = settled is None or is_open, label if settled is None else settled
    if because and label is None:
        raise ValueError("because= says why a row is or is not a match, so it needs a yes or a no.")
    reasons = _objections(answers, because, reader) if label is False else because
    answer = Answer(answers, label, outright and label is not None, reasons)
    # A no for a reason that no question holds yet implies nothing about those that there are.
    return answer if label is False and not all(map(reader.outline.holder, reasons)) else reader.present(answer)


def _objections(answers: Said, because: tuple[Reason, ...], reader: Reader) -> tuple[Reason, ...]:
    """A no to a grown question is a reason too, so that it outlives the question's growing further."""
    for reason in because:
        if (holder := reader.outline.holder(reason)) and answers[holder] not in (None, reader.deciding(holder, False)):
            raise ValueError(f"because= names {', '.join(reason)}, but the answer to {holder!r} has no objection.")
    failed = {tuple(names): wording for wording, names in reader.outline.named.items() if answers[wording] is False}
    return tuple(dict.fromkeys([*because, *(names for names in failed if failed[names] == wording_for(names))]))


def _reasons(job: Job, because: Any) -> tuple[Reason, ...]:
    """A list holds separate reasons, and a tuple the columns of one."""
    if because is None:
        return ()
    listed = list(because) if pd.api.types.is_list_like(because) and not isinstance(because, tuple) else [because]
    groups = [job.loaded.find(reason) for reason in listed]
    for field in {field for group in groups for field in group}:  # an unreadable one is named before anything is saved
        (job.table if field in job.table.series else job.loaded.table).column(field)
    known = {frozenset(names): tuple(names) for names in job.stage.outline.named.values()}
    known |= {frozenset(reason): reason for reason in job.saved.histories.reasons()}
    named = (tuple(field.name for field in group) for group in groups if group)
    return tuple(dict.fromkeys(known.setdefault(frozenset(reason), reason) for reason in named))
