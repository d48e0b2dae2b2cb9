"""Reads the lines of format version 1 as today's."""

from typing import Any

from ..table.combine import Combine
from ..table.questions import DEFAULT_WORDING
from .format import (
    Check,
    Line,
    cells,
    decode,
    dict_of,
    having,
    index,
    list_of,
    names,
    number,
    of,
    text,
    whole,
    yes_or_no,
)
from .reasons import NO_SET_UP, Outline
from .state import State

ALL_COLUMNS = 0.75  # "no questions" was saved as a list of all columns but names, ids and constants

_ENTRY = having(row=whole, answers=dict_of(yes_or_no), label=yes_or_no)
_FIELDS: dict[str, dict[str, Check]] = {
    "columns": {"names": names, "key": names},
    "questions": {"columns": dict_of(names), "combine": of(str, list)},
    "row": {"id": whole, "position": whole, "index": index, "cells": cells},
    "answer": {"step": whole, "at": text, "rows": lambda value: bool(value) and list_of(_ENTRY)(value)},
    "skip": {"step": whole, "at": text, "row": whole},
    "undo": {"step": whole},
    "redo": {"step": whole},
    "rename": {"old": text, "new": text},
    "shown": {"row": of(int, None), "reason": text, "bits": dict_of(number), "doubt": number},
}


class Version1:
    """It had no jobs, so questions with nothing in common become separate ones. Every reader makes the same ids."""

    def __init__(self, journal: str) -> None:
        self._journal, self._state = journal[:6], State()
        self._columns = self._job = ""
        self._questions: Line = {}
        self._renames: dict[str, list[str]] = {}

    def read(self, written: bytes, number: int) -> list[Line]:
        lines = self._converted(decode(written, _FIELDS), self._id("line", number))
        for line in lines:
            self._state.apply(line)
        return lines

    def _id(self, kind: str, number: int) -> str:
        return f"{self._journal}-{kind}-{number}"

    def _converted(self, old: Line, id: str) -> list[Line]:
        op = old["op"]
        own = {"op": op, "id": id, "job": self._job, "by": ""}
        match op:
            case "columns":
                self._columns = id
                return [old | {"id": id, "storage": ["other"] * len(old["names"]), "rows": None}]
            case "row":
                return [old | {"id": self._id("row", old["id"]), "columns": self._columns}]
            case "rename":
                self._renames[old["new"]] = [old["old"]]
                return []
            case "questions":
                return self._questions_lines(own | old)
            case "shown":
                row = old["row"] and self._id("row", old["row"])
                return [own | {"row": row, "why": old["reason"], "bits": old["bits"], "doubt": old["doubt"]}]
            case "undo" | "redo":
                step = self._id("step", old["step"])
                return [own | {"job": self._state.lines.get(step, own)["job"], "step": step}]
        after = self._id("step", old["step"] - 1) if old["step"] > 1 else None
        own |= {"id": self._id("step", old["step"]), "at": old["at"], "after": after}
        if own["id"] in self._state.lines or not self._questions:
            raise ValueError("a line before it is missing or repeated")
        if op == "skip":
            return [own | {"row": self._id("row", old["row"])}]
        combine = Combine.parse(self._questions["combine"], list(self._questions["columns"]))
        return [own | {"rows": [self._entry(entry, combine) for entry in old["rows"]]}]

    def _questions_lines(self, line: Line) -> list[Line]:
        count = len(self._state.layouts[self._columns].columns) if self._columns else 0
        only_default = list(line["columns"]) == [DEFAULT_WORDING] and line["combine"] == "all"
        if only_default and len(line["columns"][DEFAULT_WORDING]) >= ALL_COLUMNS * count:
            line["columns"] = NO_SET_UP.columns
        job = self._state.job_for(Outline.of(line["columns"], line["combine"]))
        if self._renames and self._job:
            line["continues"], self._renames = self._renames, {}
        else:
            self._job = job.id if job else f"{line['id']}-job"
        self._questions = line = line | {"job": self._job}
        return [line] if self._job in self._state.jobs else [{"op": "job", "id": self._job, "target": "match"}, line]

    def _entry(self, entry: Line, combine: Combine) -> dict[str, Any]:
        """Only a label given outright was saved."""
        settled = combine.label([entry["answers"].get(wording) for wording in self._questions["columns"]])
        label = entry["label"] if settled is None else settled
        outright = label is not None and (settled is None or self._questions["columns"] == NO_SET_UP.columns)
        return {"row": self._id("row", entry["row"]), "answers": entry["answers"], "label": label, "outright": outright}
