"""The model object."""

import inspect
import warnings
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from ..engine.factvs import Loss
from ..journal.finding import check_key, find_journal
from ..methods.options import Method, Options, Settings, refuse_unknown
from ..results.classifier import Classifier
from ..results.export import export
from ..results.progress import Progress, assess
from ..results.suspects import suspects_frame
from ..rules.rule import Rule
from ..table import limits
from ..table.frames import find_fields
from ..table.names import one_of, unknown, whole_number
from ..table.sources import DEFAULT_SAMPLE, open_table
from .audit import Audit
from .chooser import Want
from .core import Core
from .notices import JournalNotice, notices
from .plotter import Plotter
from .query import Query, position_of
from .replies import parse_labels, parse_reply

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _working(
    method: Callable[Concatenate["Session", Arguments], Result],
) -> Callable[Concatenate["Session", Arguments], Result]:
    @wraps(method)
    def locked(self: "Session", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with self._core.working():
            return method(self, *args, **kwargs)

    return locked


class Session:
    """Learns which rows of `table` the user wants, from their answers to `questions`. docs/api.md has the options."""

    def __init__(
        self,
        table: Any,
        questions: Any = None,
        *,
        combine: Any = "all",
        method: Method = "auto",
        loss: Loss = "product",
        key: Any = None,
        show: Any = None,
        examples: Any = None,
        path: str | PathLike[str] | None = None,
        name: str | None = None,
        seed: int = 0,
        budget: int = 50,
        sample: int = DEFAULT_SAMPLE,
        options: Options | None = None,
        **misspelt: Any,
    ) -> None:
        refuse_unknown(misspelt, list(inspect.signature(Session).parameters)[:-1])
        settings = Settings(method, loss, options or Options(), seed)
        limits.check(whole_number("budget", budget, 1), limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        loaded, self._source = open_table(table, questions, [key, show], whole_number("sample", sample, 1))
        key_fields, self._shown = ([] if names is None else find_fields(loaded.frame, names) for names in (key, show))
        check_key(loaded, key_fields)
        asked = loaded.questions(questions, combine, unmodelled=[*key_fields, *self._shown])
        columns = self._source.columns if self._source else [field.name for field in loaded.fields]
        journal, self._namesakes = find_journal(path, name, columns)
        self._core = Core(loaded, asked, settings, key_fields, journal, budget)
        self._core.check_room(0)
        self._saving = {"path": None if path is None else fspath(path), "name": name}
        for notice in notices(self._core, self._namesakes):
            warnings.warn(notice, JournalNotice, stacklevel=2)
        self._resumed = len(self._core.book.ledger.active) > 0
        if examples is not None:
            self._add_examples(examples)

    def __repr__(self) -> str:
        core = self._core
        counts = f"rows={len(core.table):,}, questions={len(core.questions.items)}, answers={len(self.labels)}"
        return f"Session({counts}, method={core.settings.method!r})"

    @property
    def path(self) -> Path | None:
        """The journal, or None for a session in memory."""
        return self._core.book.journal.path

    @property
    def questions(self) -> dict[str, list[Hashable]]:
        return {q.wording: list(dict.fromkeys(c.field.label for c in q.columns)) for q in self._core.questions.items}

    @property
    def plot(self) -> Plotter:
        return Plotter(self._core)

    @property
    @_working
    def labels(self) -> pd.DataFrame:
        """The answered rows, in the order first answered: a nullable boolean per question, and "label"."""
        readings = self._core.situation.readings
        return self._core.reader.frame(readings.values(), self._core.table.frame.index[list(readings)])

    @_working
    def ask(self, want: Want | None = None) -> Query | None:
        """The row to answer next, or None when none is left. `want` may be "different" or "likely" (a match)."""
        choice = self._core.choose(want and one_of("kind of row", want, ("different", "likely")))
        if choice.position is None:
            return None
        return Query(choice.position, choice.reason, self._core.table, self._core.snapshot)

    @_working
    def row(self, index: Hashable = None, *, position: int | None = None) -> Query:
        """Any row, by index label or by position."""
        table = self._core.table
        if (index is None) == (position is None):
            raise TypeError("Give either an index label or position=.")
        if position is not None and not -len(table) <= whole_number("position", position, -(2**63)) < len(table):
            raise IndexError(f"Position {position} is outside the table's {len(table):,} rows.")
        found = table.position(index) if position is None else int(position) % len(table)
        return Query(found, "chosen", table, self._core.snapshot)

    @_working
    def answer(self, row: Query | Hashable, answers: Mapping[str, bool | None] | bool | None) -> None:
        """Record a row's answers by question, or its bare label, in place of any it had. Returns once it is saved."""
        self._core.answer({position_of(row, self._core.table): parse_reply(answers, self._core.questions)})

    @_working
    def skip(self, row: Query | Hashable) -> None:
        """Pass over a row, which is then not asked again. An answer that it already has stays."""
        self._core.skip(position_of(row, self._core.table))

    @_working
    def undo(self) -> bool:
        """Take back the last answer, skip or import. False if there is none."""
        return self._core.book.undo()

    @_working
    def redo(self) -> bool:
        """Take back the last undo. False if there is none, or something has been answered since."""
        return self._core.book.redo()

    @_working
    def import_labels(self, labels: pd.Series | pd.DataFrame) -> None:
        """Add a Series of labels or a DataFrame of answers, aligned on the index, as one step. Blanks are unsure."""
        core = self._core
        core.import_replies(parse_labels(labels, core.table, core.key, core.questions, core.check_count))

    @_working
    def rename(self, old: str, new: str) -> None:
        """Reword a question and keep its answers."""
        questions = self._core.questions
        if old not in questions.wordings:
            raise ValueError(unknown("question", old, questions.wordings))
        self._core.set_questions(questions.renamed(old, new), {old: new})

    @_working
    def start_over(self) -> Path | None:
        """Begin again with no answers. The old journal is kept under a dated name, which is returned."""
        return self._core.book.start_over()

    @_working
    def extend(self, rows: int = 50) -> None:
        """Under method="da2", add rows to the budget."""
        self._core.extend(whole_number("rows", rows, 1))

    @_working
    def predict(self, table: Any = None) -> pd.Series:
        """Which rows match: of the session's table, where a labeled row keeps its label, or of another."""
        if table is not None:
            return self.classifier().predict(table)
        return pd.Series(self._core.snapshot.predictions, self._core.table.frame.index, name="match", copy=True)

    @_working
    def predict_proba(self, table: Any = None, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, or with `by_question` of a yes to each question."""
        if table is not None:
            return self.classifier().predict_proba(table, by_question=by_question)
        snapshot, index = self._core.snapshot, self._core.table.frame.index
        if by_question:
            return pd.DataFrame(snapshot.chances().T, index, snapshot.questions.wordings)
        return pd.Series(snapshot.probabilities, index, name="probability", copy=True)

    @_working
    def matches(self, threshold: float = 0.5) -> pd.DataFrame:
        """The rows whose probability is above `threshold`, surest first."""
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability between 0 and 1, not {threshold!r}.")
        return self._core.table.frame.iloc[self._core.snapshot.matches(threshold)].copy()

    @_working
    def progress(self) -> Progress:
        """How far the labeling has come, and whether it can stop."""
        return assess(self._core.snapshot)

    @_working
    def suspects(self) -> pd.DataFrame:
        """The answers that are unlikely given all the others, worst first."""
        return suspects_frame(self._core.snapshot)

    @_working
    def audit(self, n: int = 40) -> Audit:
        """Measure the present predictions on `n` random rows, labeled blind."""
        return Audit(self._core, whole_number("n", n, 4))

    @_working
    def rule(self) -> Rule:
        """The simplest readable condition that agrees with the model."""
        return Rule(self._core.snapshot)

    @_working
    def classifier(self) -> Classifier:
        """The model alone, frozen and picklable."""
        return Classifier(self._core.snapshot)

    @_working
    def export(self, path: str | PathLike[str]) -> Path:
        """Write the table with its predictions to a .parquet or .csv file."""
        return export(self._core.snapshot, self._source, Path(path), self.path)

    def _add_examples(self, examples: Any) -> None:
        labels: Any = examples.index if isinstance(examples, pd.DataFrame) else examples
        core = self._core
        if isinstance(labels, pd.Series):
            frame, boolean = core.table.frame, labels.dtype == np.bool_
            # In a square array rows and columns have the same labels, so a mask could pass for a row.
            if labels.index.equals(frame.columns) and not (boolean and labels.index.equals(frame.index)):
                labels = [labels.name]
            elif boolean:
                labels = labels.index[labels]
        single = not pd.api.types.is_list_like(labels) or isinstance(labels, tuple)
        positions = [core.table.position(label) for label in ([labels] if single else labels)]
        yes = parse_reply(True, core.questions)
        with core.working():  # on a re-run, an example that the user has since changed stays changed
            core.import_replies({p: yes for p in positions if p not in core.situation.readings})
