"""What a journal's lines add up to: rows, and jobs."""

from collections.abc import Collection, Iterable
from typing import Any

from ..table.identity import Fingerprint, Layout
from .format import Line
from .reasons import NO_SET_UP, Outline
from .saved_job import SavedJob


class State:
    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self.lines: dict[str, Line] = {}
        self.layouts: dict[str, Layout] = {}
        self.rows: dict[str, Fingerprint] = {}
        self.answered: set[str] = set()
        """The rows that anyone has ever answered, in any job."""
        self.jobs: dict[str, SavedJob] = {}
        """The one last worked on comes last."""
        self.last_step: str | None = None
        self.changes = 0
        """Counts the lines that change what is answered or asked."""
        for line in lines:
            self.apply(line)

    def apply(self, line: Line) -> None:
        if line["id"] in self.lines:  # two kernels have restored the same line
            return
        if not all(id in known for id, known in self._references(line)):
            raise ValueError("a line before it is missing")
        match line["op"]:
            case "columns":
                self.layouts[line["id"]] = Layout(dict(zip(line["names"], line["storage"], strict=True)), line["rows"])
            case "row":
                layout = self.layouts[line["columns"]]
                cells = dict(zip(layout.columns, line["cells"], strict=True))
                self.rows[line["id"]] = Fingerprint(cells, layout, line["position"], line["index"])
            case "job":
                self.jobs[line["id"]] = SavedJob(line["id"], line["target"])
            case op:
                self.jobs[line["job"]].apply(line)
                self.answered.update(entry["row"] for entry in (line["rows"] if op == "answer" else ()))
                if op not in ("shown", "dismiss", "audit"):
                    self.jobs[line["job"]], self.changes = self.jobs.pop(line["job"]), self.changes + 1
                self.last_step = line["id"] if "after" in line else self.last_step
        self.lines[line["id"]] = line

    def job_for(self, outline: Outline | None, but: Collection[str] = ()) -> SavedJob | None:
        """The job that has most in common with these questions. With none, the latest that began with none."""
        jobs = [job for job in reversed(self.jobs.values()) if job.outlines and job.target == "match"]
        jobs = [job for job in jobs if job.id not in but]
        if outline is None:
            return max(jobs, key=lambda job: (bool(job.active), job.outlines[0] == NO_SET_UP), default=None)
        best = max(jobs, key=lambda job: job.likeness(outline), default=None)
        return best if best and best.likeness(outline) else None

    def lines_of(self, job: str) -> list[Line]:
        """A journal of one job alone."""
        owners = {id: id if line["op"] == "job" else line.get("job", job) for id, line in self.lines.items()}
        own = {id: line for id, line in self.lines.items() if owners[id] == job}
        return [line | {"after": None} if line.get("after", id) not in own else line for id, line in own.items()]

    def _references(self, line: Line) -> Iterable[tuple[str, dict[str, Any]]]:
        for name, known in (("job", self.jobs), ("after", self.lines), ("row", self.rows)):
            if line.get(name) is not None:
                yield line[name], known
        if line["op"] == "row":
            yield line["columns"], self.layouts
        elif line["op"] in ("answer", "audit"):
            yield from ((entry["row"] if isinstance(entry, dict) else entry, self.rows) for entry in line["rows"])
