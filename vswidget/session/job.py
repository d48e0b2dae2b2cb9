"""One labeling task: its questions, and what the journal says about them."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol
from weakref import WeakSet

from ..journal.format import Line
from ..journal.journal import Journal
from ..journal.reading import Reader
from ..journal.state import Answer, RowHistory
from ..methods import METHODS
from ..methods.options import Settings
from ..methods.situation import Situation
from ..table import limits
from ..table.questions import Questions


class Watcher(Protocol):
    def session_changed(self) -> None: ...


class Job:
    """Rows are positions. Hold `open()` around any use."""

    def __init__(self, journal: Journal, questions: Questions, settings: Settings, budget: int) -> None:
        self.journal, self.table, self.settings, self.budget = journal, journal.table, settings, budget
        self.lock = threading.RLock()
        self.watchers: WeakSet[Watcher] = WeakSet()
        self.edition = 0
        """Grows whenever the questions change."""
        self._derived: tuple[int, Situation] | None = None
        self.use(questions)

    @contextmanager
    def open(self) -> Iterator[None]:
        """Takes in what other kernels have added to the journal first, and tells the watchers of any change after."""
        with self.lock:
            before = self.revision
            self.journal.sync()
            yield
            changed = self.revision != before
        for watcher in list(self.watchers) if changed else ():
            watcher.session_changed()

    @property
    def revision(self) -> int:
        return self.journal.revision + self.edition

    @property
    def reader(self) -> Reader:
        return Reader(self.questions.wordings, self.questions.combine, self.journal.state.renamed)

    @property
    def situation(self) -> Situation:
        with self.lock:
            if self._derived is None or self._derived[0] != self.revision:
                self._derived = self.revision, self._situation(self.journal.histories())
            return self._derived[1]

    def situation_after(self, steps: int) -> Situation:
        return self._situation(self.journal.histories(steps))

    def situation_if(self, position: int, answer: Answer) -> Situation:
        histories = self.journal.histories()
        histories[position] = histories.get(position, RowHistory()).after(self.reader.stored(answer))
        return self._situation(histories)

    def answer(self, answers: Mapping[int, Answer]) -> None:
        self.check_count(len(answers.keys() | self.situation.said.keys()))
        self.journal.answer({row: self.reader.stored(answer) for row, answer in answers.items()}, _line(self.questions))

    def add(self, answers: Mapping[int, Answer]) -> None:
        """Like `answer`, but what is already known is left out: importing twice confirms nothing."""
        known = self.situation.said
        if new := {
            row: answer
            for row, answer in answers.items()
            if (old := known.get(row)) is None or old.answers != answer.answers or answer.label not in (None, old.label)
        }:
            self.answer(new)

    def check_count(self, answers: int) -> None:
        most = self.method.max_answers == limits.MAX_ANSWERS
        remedy = "With that many labels, train an ordinary classifier." if most else 'method="auto" takes more.'
        limits.check(answers, self.method.max_answers, "answered rows", remedy)

    def skip(self, position: int) -> None:
        self.journal.skip(position, _line(self.questions))

    def extend(self, rows: int) -> None:
        budget = max(self.budget, len(self.situation.seen)) + rows
        limits.check(budget, limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        self.budget, self.edition = budget, self.edition + 1

    def set_questions(self, questions: Questions, renames: Mapping[str, str]) -> None:
        names = dict(zip(self.questions.wordings, self.reader.names, strict=True))
        self.journal.set_questions(_line(questions), {names[o]: new for o, new in renames.items() if names[o] != new})
        self.use(questions)

    def use(self, questions: Questions) -> None:
        self.questions, self.method = questions, METHODS[self.settings.method](self.table, questions, self.settings)
        self.edition += 1

    def _situation(self, histories: Mapping[int, RowHistory]) -> Situation:
        return Situation.of(histories, self.reader, self.method.joined, self.budget)


def _line(questions: Questions) -> Line:
    columns = {question.wording: [column.name for column in question.columns] for question in questions.items}
    return {"op": "questions", "columns": columns, "combine": questions.combine.spec(questions.wordings)}
