"""A session's moving parts, by row position. `Session` and the widget are both thin layers over this."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakSet

import numpy as np

from ..engine.learning import Fit
from ..engine.selection.pool import Pool
from ..journal.format import Event
from ..journal.journal import Logbook
from ..journal.state import Entry, RowState, Shown
from ..methods.options import Settings
from ..methods.snapshot import CurvePoint, Snapshot
from ..table import limits
from ..table.frames import Field
from ..table.questions import Questions
from ..table.table import Table
from .chooser import Choice, Chooser, Want
from .learner import Learner
from .reading import Reader
from .replies import Reply
from .situation import Situation
from .turns import turn


class Watcher(Protocol):
    def session_changed(self) -> None: ...


class Core:
    _situation: Situation
    _snapshot: Snapshot | None
    _choice: Choice | None
    _pool: Pool | None
    _ahead: dict[bytes, Choice]
    """Choices made ahead of time, by the situation that would call for them."""

    def __init__(
        self, table: Table, questions: Questions, settings: Settings, key: list[Field], path: Path | None, budget: int
    ) -> None:
        self.table, self.settings, self.key, self.budget = table, settings, key, budget
        self.book = Logbook(table, key, path)
        self.edition = 0
        """Grows whenever the questions change."""
        self.watchers: WeakSet[Watcher] = WeakSet()
        self.use(questions)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Hold this around any use. It first takes in what other kernels have added to the journal."""
        with turn():
            before = self.revision
            self.book.sync()
            yield
            for watcher in list(self.watchers) if self.revision != before else ():
                watcher.session_changed()

    @property
    def revision(self) -> int:
        return self.book.revision + self.edition

    @property
    def reader(self) -> Reader:
        self._refresh()
        return self._reader

    @property
    def situation(self) -> Situation:
        self._refresh()
        return self._situation

    @property
    def snapshot(self) -> Snapshot:
        """The fitted model, read-only."""
        self._refresh()
        if self._snapshot is None:
            self._snapshot = self._snapshot_of(self._situation, self.learner.fit(self._situation), None)
        return self._snapshot

    def snapshot_after(self, steps: int) -> Snapshot:
        """The model as it was after that many of the active steps."""
        situation = Situation.of(self.book.states(steps), self.reader, self.learner.joined)
        return self._snapshot_of(situation, self.learner.imagine(situation), steps)

    def choose(self, want: Want | None = None) -> Choice:
        """The row to show. It stays the same until the answers change or something else is wanted."""
        self._refresh()
        if self._choice is None or want:
            choice = None if want else self._remembered() or self._ahead.get(self._situation.key)
            fresh = choice is None or choice.pool is not None
            choice = choice or self._chooser.choose(self._situation, self.snapshot.fit, self._pool, self.budget, want)
            self._choice, self._pool, self._ahead = choice, choice.pool or self._pool, {}
            if fresh:
                self.book.show(Shown(choice.position, choice.reason, self._bits(), round(choice.doubt, 1)))
        return self._choice

    def look_ahead(self, position: int, reply: Reply) -> None:
        """Work out now what would follow this reply."""
        states = self.book.states()
        states[position] = states.get(position, RowState()).after(self._entry(position, reply))
        situation = Situation.of(states, self.reader, self.learner.joined)
        if situation.key not in self._ahead:
            fit = self.learner.imagine(situation)
            self._ahead[situation.key] = self._chooser.choose(situation, fit, self._pool, self.budget, None)

    def answer(self, replies: Mapping[int, Reply]) -> None:
        if added := replies.keys() - self.situation.readings.keys():
            self.check_room(len(added))
        self.book.answer(
            [self._entry(position, reply) for position, reply in replies.items()], _describe(self.questions)
        )

    def import_replies(self, replies: Mapping[int, Reply]) -> None:
        """Like `answer`, but what is already known is left out: importing twice confirms nothing."""
        known = self.situation.readings
        new = {
            position: (answers, label)
            for position, (answers, label) in replies.items()
            if (old := known.get(position)) is None or old.answers != answers or label not in (None, old.label)
        }
        if new:
            self.answer(new)

    def check_room(self, more: int) -> None:
        self.check_count(len(self.situation.readings) + more)

    def check_count(self, answers: int) -> None:
        published = self.settings.published
        limit = limits.MAX_PUBLISHED_ANSWERS if published else limits.MAX_ANSWERS
        remedy = 'method="auto" takes more.' if published else "With that many labels, train an ordinary classifier."
        limits.check(answers, limit, "answered rows", remedy)

    def skip(self, position: int) -> None:
        self.book.skip(position, _describe(self.questions))

    def extend(self, rows: int) -> None:
        budget = max(self.budget, len(self.situation.seen)) + rows
        limits.check(budget, limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        self.budget, self._choice, self._ahead = budget, None, {}
        self.edition += 1

    def set_questions(self, questions: Questions, renames: Mapping[str, str]) -> None:
        names = dict(zip(self.questions.wordings, self.reader.names, strict=True))
        renames = {names[old]: new for old, new in renames.items() if names[old] != new}
        self.book.set_questions(_describe(questions), renames)
        self.use(questions)

    def use(self, questions: Questions) -> None:
        self.questions = questions
        self.learner = Learner(self.table, questions, self.settings)
        self._chooser = Chooser(self.learner.rows, self.table.points(questions), self.settings)
        self._pool, self._ahead = None, {}
        self._derived_from = -1
        self.edition += 1

    def _refresh(self) -> None:
        if self._derived_from != self.revision:
            self._reader = Reader(self.questions.wordings, self.questions.combine, self.book.ledger.renamed)
            self._situation = Situation.of(self.book.states(), self._reader, self.learner.joined)
            self._snapshot = self._choice = None
            self._derived_from = self.revision

    def _remembered(self) -> Choice | None:
        """The row that an undo brought back, or that the journal says was on screen."""
        ledger, situation = self.book.ledger, self._situation
        shown = ledger.shown.get(ledger.head, Shown(None, "", {}, 0))
        for row in (ledger.returned, shown.row):
            if (position := self.book.positions.get(row or 0)) is not None:
                reason: Any = shown.reason if row == shown.row else "chosen"
                if (position in situation.seen) == (reason == "second look"):
                    return Choice(position, reason)
        return None

    def _entry(self, position: int, reply: Reply) -> Entry:
        return Entry(position, dict(zip(self.reader.names, reply[0], strict=True)), reply[1])

    @property
    def _curve_names(self) -> list[str]:
        return ["label"] if self.learner.joined else self.reader.names

    def _bits(self) -> dict[str, float]:
        volumes = (round(float(space.log_volume / np.log(2)), 3) for space in self.snapshot.fit.model.spaces)
        return dict(zip(self._curve_names, volumes, strict=True))

    def _snapshot_of(self, situation: Situation, fit: Fit, steps: int | None) -> Snapshot:
        ledger, names = self.book.ledger, self._curve_names
        active = ledger.active[:steps]

        def curve() -> list[CurvePoint]:
            points: list[CurvePoint] = []
            rows: set[int] = set()
            for count, step in enumerate([0, *active]):
                rows.update(e.row for e in ledger.steps.get(step, ()) if e.answers and e.row in self.book.positions)
                if shown := ledger.shown.get(step):
                    points.append(CurvePoint(count, len(rows), [shown.bits.get(name) for name in names], shown.doubt))
                elif not step:
                    points.append(CurvePoint(0, 0, [0.0] * len(names), 0))
            return points

        questions, rows = self.learner.questions, self.learner.rows
        return Snapshot(self.table, questions, rows, fit, situation.labels, situation.settled, len(active), curve)


def _describe(questions: Questions) -> Event:
    columns = {question.wording: [column.name for column in question.columns] for question in questions.items}
    return {"op": "questions", "columns": columns, "combine": questions.combine.spec(questions.wordings)}
