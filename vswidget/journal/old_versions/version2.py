"""Format version 2, in which questions and classes went by their wording, as today's lines."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from msgspec import to_builtins

from ...table.identity import Fingerprint, TableLayout
from ..ids import unused
from ..lines import Edit, Line, Name, Step, as_line
from ..places import row_id
from ..questions import SavedQuestion, identified, question_id
from ..vocabulary import Vocabulary
from .version1 import Fields


@dataclass
class _Job:
    """What it takes to turn wordings and names into ids."""

    sorts: bool
    questions: list[SavedQuestion] = field(default_factory=list)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    limited: list[str] = field(default_factory=list)
    steps: dict[str, Step] = field(default_factory=dict)
    off: set[str] = field(default_factory=set)
    cleared: dict[str, list[str]] = field(default_factory=dict)
    audits: dict[str, str] = field(default_factory=dict)
    answered: set[str] = field(default_factory=set)

    def question(self, wording: str) -> str:
        """One that grew from a reason is in no line of questions."""
        known = (question.id for question in reversed(self.questions) if question.wording == wording)
        if (id := next(known, None)) is None:
            self.questions.append(SavedQuestion(id := question_id(wording), wording, None))
        return id

    def named(self, name: Name) -> str:
        """A name that was renamed or merged away was free for a new class."""
        present = (id for id in self.vocabulary.present() if self.vocabulary.names[id] == name)
        return next(present, None) or self.vocabulary.new_id(name)

    def switch(self, steps: list[str], on: bool) -> None:
        self.off = self.off - set(steps) if on else self.off | set(steps)
        active = (step for id, step in self.steps.items() if id not in self.off)
        self.vocabulary = reduce(Vocabulary.after, active, Vocabulary()) if self.sorts else self.vocabulary


class Version2:
    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._columns: dict[str, Fields] = {}
        self._rows: dict[str, str] = {}
        self._done: dict[str, Line] = {}
        self.begin()

    def begin(self) -> None:
        """At a header."""
        self._taken: set[str] = set()
        self._time = ""
        self._last_old: str | None = None
        self._last: str | None = None
        """Edits are steps now, so the last step may be a later one than the old lines know."""

    def read(self, old: Fields) -> Line:
        if old["id"] not in self._done:
            line = self._done[old["id"]] = as_line(self._converted(old))
            if isinstance(line, Step):
                job = self._jobs[line.job]
                job.steps[line.id], job.vocabulary = line, job.vocabulary.after(line)
        line = self._done[old["id"]]
        self._taken.add(line.id)
        if isinstance(line, Step):
            self._last, self._time = line.id, line.at
            self._last_old = line.id if "after" in old else self._last_old
        return line

    def _converted(self, old: Fields) -> Fields:
        match old["op"]:
            case "columns":
                self._columns[old["id"]] = old
                return old
            case "row":
                return self._row(old)
            case "job":
                self._jobs[old["id"]] = _Job(old["target"] == "class")
                return old | {"kind": old["target"]}
        job = self._jobs[old["job"]]
        if old["op"] in ("questions", "options", "answer", "skip", "revisit", "classes"):
            after = self._last if old.get("after", self._last_old) == self._last_old else old["after"]
            own = {name: old[name] for name in ("id", "job", "by")}
            return own | {"at": old.get("at", self._time), "after": after} | self._step(job, old)
        return old | self._other(job, old)

    def _row(self, old: Fields) -> Fields:
        columns = self._columns[old["columns"]]
        mark = Fingerprint(dict(zip(columns["names"], old["cells"], strict=True)), TableLayout({}, None), 0, None)
        self._rows[old["id"]] = unused(row_id(mark, columns["key"]), self._taken)
        return old | {"id": self._rows[old["id"]]}

    def _step(self, job: _Job, old: Fields) -> Fields:
        match old["op"]:
            case "questions":
                continues = {new: list(map(job.question, olds)) for new, olds in old.get("continues", {}).items()}
                questions = identified(old["columns"], old["combine"], job.questions, continues)
                job.questions += questions.questions
                return {"op": "edit", "questions": to_builtins(questions), "by_hand": "continues" in old}
            case "options":
                return {"op": "edit", **_options(job, dict(old["values"]))}
            case "classes":
                return {"op": "edit", "names": _changes(job, old["change"]), "undoable": True}
            case "revisit":
                outdated = {self._rows[row]: list(map(job.question, names)) for row, names in old["outdated"].items()}
                return {"op": "revisit", "question": job.question(old["question"]), "outdated": outdated}
            case "skip":
                return {"op": "answer", "entries": [{"row": self._rows[old["row"]]}]}
        return {"op": "answer", "entries": [self._entry(job, entry) for entry in old["rows"]]}

    def _entry(self, job: _Job, old: Fields) -> Fields:
        answer: Fields = {name: old[name] for name in ("label", "outright", "because") if name in old}
        answer["answers"] = {job.question(wording): said for wording, said in old["answers"].items()}
        if job.sorts:
            excluded = {job.named(name): name for name in old.get("excluded", ())}
            chosen = {} if old["label"] is None else {job.named(old["label"]): old["label"]}
            answer |= {"answers": dict.fromkeys(excluded, False), "label": next(iter(chosen), None), "complete": True}
            answer["names"] = chosen
        job.answered.add(old["row"])
        settles = old.get("who", "") is None
        return {"row": self._rows[old["row"]], "answer": answer, "who": old.get("who"), "settles": settles}

    def _other(self, job: _Job, old: Fields) -> Fields:
        match old["op"]:
            case "clear":
                own = (id for id, step in job.steps.items() if step.by == old["by"] and not isinstance(step, Edit))
                job.cleared[old["id"]] = steps = [id for id in own if id not in job.off]
                job.switch(steps, on=False)
                return {"steps": steps}
            case "undo" if old["step"] in job.cleared:
                job.switch(job.cleared.pop(old["step"]), on=True)
            case "undo" | "redo":
                job.switch([old["step"]], on=old["op"] == "redo")
            case "shown":
                names: dict[Any, str] = {question.wording: question.id for question in job.questions}
                names |= {str(name): id for id, name in job.vocabulary.names.items()}
                bits = {names.get(name) or question_id(name): value for name, value in old["bits"].items()}
                return {"row": old["row"] and self._rows[old["row"]], "bits": bits}
            case "audit":
                return self._audit(job, old)
        return {}

    def _audit(self, job: _Job, old: Fields) -> Fields:
        """One that was extended was saved again under its name."""
        design = old["design"]
        if job.audits.setdefault(old["name"], old["id"]) != old["id"]:
            return {"op": "extend", "audit": job.audits[old["name"]], "count": design["count"]}
        plan = {"at": self._time, "answers": len(job.answered), "count": design["count"], "positions": []}
        if job.sorts:
            design = {"sample": design["sample"], "classes": list(map(job.named, design["classes"]))}
        return plan | {"rows": [self._rows[row] for row in old["rows"]], "design": design.get("recall", design)}


def _options(job: _Job, values: Fields) -> Fields:
    edit: Fields = {"options": values}
    if "where" in values:  # the limits were replaced as a whole
        where = values.pop("where")
        edit["entries"], job.limited = {"where": dict.fromkeys(job.limited) | where}, list(where)
    if (classes := values.pop("classes", None)) is not None:
        edit["declared"] = {job.vocabulary.find(name) or job.named(name): name for name in classes}
    return edit


def _changes(job: _Job, change: Fields) -> list[Fields]:
    if "add" in change:
        return [{"id": job.named(change["add"]), "name": change["add"]}]
    ids = list(map(job.named, change["from"]))
    into = job.named(change["into"])
    kept = into if into in job.vocabulary.names else ids[0]
    return [*({"id": id, "into": kept} for id in ids if id != kept), {"id": kept, "name": change["into"]}]
