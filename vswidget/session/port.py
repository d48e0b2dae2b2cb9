"""All that a page may ask of a session, beyond its public methods. Rows are positions in `Port.table`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from ..journal.state import Answer
from ..methods.situation import Situation
from ..methods.snapshot import Snapshot
from ..table.questions import Questions
from .job import Watcher
from .notices import notices
from .parsing import parse_answer
from .session import Session


class Status(NamedTuple):
    """A job at one moment."""

    revision: int
    edition: int
    questions: Questions
    modelled: Questions
    """The questions that have a version space."""
    situation: Situation
    can_undo: bool
    can_redo: bool
    can_extend: bool


class Port:
    def __init__(self, session: Session) -> None:
        self.session, self._job, self._learner = session, session._job, session._learner
        self.table, self.shown, self.resumed = self._job.table, session._shown, session._resumed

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
            undo, redo = job.journal.undoable() is not None, bool(job.journal.state.redoable)
            extend = job.method.has_budget and len(job.situation.seen) < len(job.table)
            return Status(
                job.revision, job.edition, job.questions, job.method.questions, job.situation, undo, redo, extend
            )

    def snapshot(self, steps: int | None = None) -> Snapshot:
        return self._learner.snapshot(steps)

    def recent(self) -> list[int]:
        """The rows answered or skipped, latest first."""
        with self._job.open():
            state, positions = self._job.journal.state, self._job.journal.positions
            rows = dict.fromkeys(row for step in state.active[::-1] for row in state.steps[step])
            return [positions[row] for row in rows if row in positions]

    def notices(self) -> list[str]:
        with self._job.open():
            return notices(self._job, self.session._namesakes)

    def options(self) -> dict[str, Any]:
        """As the session was opened with them."""
        fields = {"show": self.shown, "key": self._job.journal.key}
        return {name: [field.label for field in group] for name, group in fields.items()} | self.session._saving

    def parse(self, answers: Sequence[bool | None], label: bool | None) -> Answer:
        questions = self._job.questions
        return parse_answer({**dict(zip(questions.wordings, answers, strict=True)), "label": label}, questions)

    def answer(self, position: int, answer: Answer) -> None:
        with self._job.open():
            self._job.answer({position: answer})

    def look_ahead(self, position: int, answer: Answer) -> None:
        self._learner.look_ahead(position, answer)

    def set_questions(self, questions: Questions, renames: Mapping[str, str]) -> None:
        with self._job.open():
            self._job.set_questions(questions, renames)

    def restore_questions(self) -> bool:
        """Use the journal's latest questions, if it has any and this table has their columns."""
        with self._job.open():
            if saved := self._job.journal.state.questions:
                try:
                    self._job.use(self.table.questions(saved["columns"], saved["combine"]))
                except ValueError:
                    return False
            return bool(saved)
