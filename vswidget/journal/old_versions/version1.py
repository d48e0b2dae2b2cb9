"""Format version 1, which had one person and no jobs, as the lines of version 2."""

from typing import Any, TypeAlias

from ...table.combine import Combine
from ...table.questions import DEFAULT_WORDING

Fields: TypeAlias = dict[str, Any]

ALL_COLUMNS = 0.75  # "no questions" was saved as a list of all columns but names, ids and constants
NO_SET_UP = {DEFAULT_WORDING: None}


class Version1:
    """Questions with nothing in common become separate jobs."""

    def __init__(self, journal: str) -> None:
        self._journal, self._number = journal[:6], 1
        self._columns: Fields = {"names": []}
        self._questions: Fields = {}
        self._renames: dict[str, list[str]] = {}
        self._asked: dict[str, list[Fields]] = {}
        """By job, the columns of each set of questions that it has had."""
        self._jobs: dict[int, str] = {}
        """By step."""

    def read(self, old: Fields) -> list[Fields]:
        self._number += 1
        op = old["op"]
        id = self._id("line", self._number)
        own = {"op": op, "id": id, "job": self._questions.get("job"), "by": ""}
        match op:
            case "columns":
                self._columns = old | {"id": id, "storage": ["other"] * len(old["names"]), "rows": None}
                return [self._columns]
            case "row":
                return [old | {"id": self._id("row", old["id"]), "columns": self._columns["id"]}]
            case "rename":
                self._renames[old["new"]] = [old["old"]]
                return []
            case "questions":
                return self._questions_lines(own | old)
            case "shown":
                row = old["row"] and self._id("row", old["row"])
                return [own | {"row": row, "why": old["reason"], "bits": old["bits"], "doubt": old["doubt"]}]
            case "undo" | "redo":
                return [own | {"job": self._jobs[old["step"]], "step": self._id("step", old["step"])}]
            case "answer" | "skip":
                return [own | self._step(old)]
        raise ValueError("it is no known kind of line")

    def _id(self, kind: str, number: int) -> str:
        return f"{self._journal}-{kind}-{number}"

    def _step(self, old: Fields) -> Fields:
        if old["step"] in self._jobs or not self._questions:
            raise ValueError("a line before it is missing or repeated")
        self._jobs[old["step"]] = self._questions["job"]
        after = self._id("step", old["step"] - 1) if old["step"] > 1 else None
        step = {"id": self._id("step", old["step"]), "at": old["at"], "after": after}
        if old["op"] == "skip":
            return step | {"row": self._id("row", old["row"])}
        return step | {"rows": [self._entry(entry) for entry in old["rows"]]}

    def _entry(self, entry: Fields) -> Fields:
        """Only a label given outright was saved."""
        wordings = list(self._questions["columns"])
        logic = Combine.parse(self._questions["combine"], wordings)
        settled = logic.label([entry["answers"].get(wording) for wording in wordings])
        label = entry["label"] if settled is None else settled
        outright = label is not None and (settled is None or self._questions["columns"] == NO_SET_UP)
        return {"row": self._id("row", entry["row"]), "answers": entry["answers"], "label": label, "outright": outright}

    def _questions_lines(self, line: Fields) -> list[Fields]:
        only_default = list(line["columns"]) == [DEFAULT_WORDING] and line["combine"] == "all"
        if only_default and len(line["columns"][DEFAULT_WORDING]) >= ALL_COLUMNS * len(self._columns["names"]):
            line["columns"] = NO_SET_UP
        if self._renames and self._questions:
            line["continues"], self._renames = self._renames, {}
        else:
            line["job"] = self._job_for(line["columns"]) or f"{line['id']}-job"
        new = [] if line["job"] in self._asked else [{"op": "job", "id": line["job"], "target": "match"}]
        self._asked[line["job"]] = [*self._asked.pop(line["job"], []), line["columns"]]
        self._questions = line
        return [*new, line]

    def _job_for(self, columns: Fields) -> str | None:
        """As the releases that wrote and first read this version grouped questions."""
        overlaps = {job: max(_overlap(columns, old) for old in asked) for job, asked in reversed(self._asked.items())}
        if any(overlaps.values()):
            return max(overlaps, key=overlaps.__getitem__)
        return next((job for job in overlaps if all(old == NO_SET_UP for old in self._asked[job])), None)


def _overlap(ours: Fields, theirs: Fields) -> float:
    """The share of questions in common. Any list of columns has the default wording, so there the columns count."""
    shared: float = len(ours.keys() & theirs.keys())
    if DEFAULT_WORDING in ours.keys() & theirs.keys() and ours != theirs:
        first, second = (set(side[DEFAULT_WORDING] or ()) for side in (ours, theirs))
        shared += len(first & second) / max(len(first | second), 1) - 1
    return shared / len(ours | theirs)
