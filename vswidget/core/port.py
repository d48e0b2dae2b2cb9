"""All that a page may ask of a session, beyond its public methods. Rows are positions in `Port.table`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from ..journal.answers import Answer
from ..journal.lineage import Continues
from ..table.frames import Field
from ..table.questions import Question, Questions
from ..table.table import Table
from ..tasks.match.snapshot import Snapshot
from . import colleagues, doubts, editing, steps
from .choosing import Want
from .job import Watcher
from .notices import Notice
from .parsing import classes_of, parse
from .query import Query
from .session import Session
from .situation import Situation
from .suggestions import suggested
from .targets import Target


class Status(NamedTuple):
    """A job at one moment."""

    revision: int
    edition: int
    target: str
    questions: Questions
    toggles: tuple[Question, ...]
    """The questions that the user sees. While pointing there is also a hidden one, for what no reason explains."""
    pointing: bool
    """The user judges whole rows, and may point at cells."""
    modelled: Questions
    """The questions that have a version space."""
    situation: Situation
    can_undo: bool
    can_redo: bool
    can_extend: bool
    can_take_back: bool


class JobSummary(NamedTuple):
    id: str
    names: list[str]
    """Its questions or classes."""
    answers: int
    current: bool


class Port:
    def __init__(self, session: Session) -> None:
        self.session, self._job, self._learner, self.resumed = session, session._job, session._learner, session._resumed

    @property
    def table(self) -> Table:
        return self._job.table

    @property
    def shown(self) -> list[Field]:
        return self._job.stage.shown

    @property
    def target(self) -> Target:
        return self.session._target

    @property
    def who(self) -> str:
        return self._job.by

    def foreground(self) -> AbstractContextManager[None]:
        """Hold this while the user waits: background work gives way."""
        return self.session._priority.foreground()

    def background(self, work: Callable[[], None]) -> None:
        self.session._priority.background(work)

    def watch(self, watcher: Watcher) -> None:
        self._job.watchers.add(watcher)

    @property
    def status(self) -> Status:
        job = self._job
        with job.open():
            return Status(
                job.revision,
                job.edition,
                job.brief.target,
                job.questions,
                tuple(question for question in job.questions.items if question.wording in job.reader.toggles),
                job.stage.outline.is_open and not job.reader.sorts,
                job.method.questions,
                job.situation,
                can_undo=steps.undoable(job) is not None,
                can_redo=steps.redoable(job) is not None,
                can_extend=job.method.has_budget and job.situation.unseen(job.table.admits) > 0,
                can_take_back=steps.cleared(job) is not None,
            )

    def snapshot(self, steps: int | None = None) -> Snapshot:
        return self._learner.snapshot(steps)

    # Rows and answers

    def ask(self, want: Want | None = None) -> Query | None:
        return self.inner(self.session.ask(want))

    def row(self, position: int) -> Query:
        return Query(range(len(self.table))[position], "chosen", self.table, self.snapshot())

    def inner(self, query: Query | None) -> Query | None:
        """A query of the session's or an audit's, with its position in `table`."""
        return query and Query(query._at, query.reason, query._table, query._snapshot)

    def own(self, position: int) -> Answer | None:
        """What this person has said about a row."""
        with self._job.open():
            standing = self._job.tally.inside.get(position)
            return standing and colleagues.opinions(self._job, standing).get(self.who)

    def parse(
        self, answers: Sequence[bool | None], label: bool | None, because: Iterable[Sequence[Field]] = ()
    ) -> Answer:
        """`answers` are those of `status.toggles`."""
        with self._job.open():
            given = dict(zip(self._job.reader.toggles, answers, strict=True)) | (
                {} if label is None else {"label": label}
            )
            return parse(self._job, given, [list(reason) for reason in because])

    def parse_class(self, label: Any, exclude: Iterable[Any] = ()) -> Answer:
        """A class that is new is added by the answer, in the same step."""
        with self._job.open():
            classes = classes_of(self._job)
            classes.growing = True
            return classes.excluding(exclude) if label is None else classes.parse(label)

    def answer(self, position: int, answer: Answer) -> None:
        self.answer_many({position: answer})

    def answer_many(self, answers: Mapping[int, Answer]) -> None:
        with self._job.open():
            self._job.answer(answers)

    def skip(self, position: int) -> None:
        self.session.skip(self.row(position))

    def look_ahead(self, position: int, answer: Answer) -> None:
        self._learner.look_ahead(position, answer)

    def recent(self) -> list[int]:
        """The rows answered or skipped, latest first."""
        with self._job.open():
            saved, positions = self._job.saved, self._job.tally.positions
            rows = dict.fromkeys(entry.row for step in saved.active[::-1] for entry in saved.steps[step].entries)
            return [positions[row] for row in rows if row in positions]

    def saved_audit(self) -> Any:
        """The job's latest, finished or not, or None."""
        return self.target.saved_audit(self._job)

    def suggestions(self) -> list[tuple[Field, ...]]:
        """The columns of questions to offer. It waits for the fit."""
        snapshot, job = self.snapshot(), self._job
        return [] if job.reader.sorts else suggested(snapshot, job.stage.outline)

    def accept(self, fields: Sequence[Field]) -> None:
        """Make a question of these columns, as a reason would."""
        with self._job.open():
            editing.edit(self._job, self._job.stage.outline.grown([tuple(field.name for field in fields)]))

    # Colleagues

    def people(self) -> list[str]:
        with self._job.open():
            return colleagues.people(self._job)

    def opinions(self) -> dict[int, dict[str, Answer]]:
        """By person, for the rows that several have answered."""
        with self._job.open():
            each = {
                row: colleagues.opinions(self._job, s)
                for row, s in self._job.tally.inside.items()
                if len(s.histories) > 1
            }
            return {row: opinions for row, opinions in each.items() if len(opinions) > 1}

    def authors(self, position: int) -> list[str]:
        with self._job.open():
            standing = self._job.tally.inside.get(position)
            return sorted(colleagues.opinions(self._job, standing)) if standing else []

    def settle(self, position: int, answer: Answer) -> None:
        with self._job.open():
            self._job.record({None: {position: answer}})

    # The job as a whole

    def notices(self) -> list[Notice]:
        with self._job.open():
            return self.session._notices.standing()

    def dismiss(self, text: str) -> None:
        with self._job.open():
            steps.dismiss(self._job, text)

    def dismissed(self) -> set[str]:
        with self._job.open():
            return set(self._job.saved.dismissed.get(self.who, ()))

    def jobs(self) -> list[JobSummary]:
        """The journal's that have answers, the latest first."""
        with self._job.open():
            return [
                JobSummary(
                    job.id,
                    list(map(str, job.classes(job.options.get("classes", ())))) or job.grown_outline.visible,
                    len(job.histories.answered),
                    job.id == self._job.brief.id,
                )
                for job in reversed(self._job.journal.state.jobs.values())
                if job.histories.answered
            ]

    @property
    def job_was_named(self) -> bool:
        """The cell gave questions or classes, so there is no doubt which job it means."""
        return self._job.brief.outline is not None or self._job.brief.setup.classes is not None

    def switch(self, id: str | None) -> None:
        with self._job.open():
            editing.switch(self._job, id)

    def adopt(self, path: Path) -> None:
        with self._job.open():
            editing.adopt(self._job, path)

    def take_back(self) -> None:
        with self._job.open():
            steps.take_back(self._job)

    def options(self) -> dict[str, Any]:
        """Session's keywords as they are now in force."""
        stage = self._job.stage
        options = {part.name: getattr(stage.setup, part.name) for part in fields(stage.setup)}
        columns = {"key": stage.key, "show": stage.shown}
        options |= {name: [field.label for field in group] or None for name, group in columns.items()}
        options["classes"] = list(self._job.situation.classes) if self._job.reader.sorts else None
        return options | {"where": options["where"] or None} | self.session._saving

    def put_in_doubt(self, questions: Any, combine: Any, continues: Continues) -> list[bool]:
        """The labels that `change` would ask about again."""
        with self._job.open():
            return doubts.put_in_doubt(self._job, self._job.loaded.outline(questions, combine), continues)

    def change(self, continues: Continues | None = None, **changes: Any) -> None:
        """Any of `questions` (with `combine`) and the options, all or nothing. None lifts an option.

        `continues` gives, for each new wording, the present ones whose answers it takes.
        """
        job = self._job
        with job.open():
            combine = changes.pop("combine", "all")
            outline = job.loaded.outline(changes.pop("questions"), combine) if "questions" in changes else None
            editing.edit(job, outline, continues, **changes)
