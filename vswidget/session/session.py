"""The model object."""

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
from ..journal.journal import Journal
from ..methods import METHODS
from ..methods.choosing import Want
from ..methods.options import MethodName, Options, Settings
from ..methods.predictor import MatchPredictor
from ..results.classifier import Classifier
from ..results.export import export
from ..results.progress import Progress, assess
from ..results.suspects import suspects_frame
from ..rules.rule import Rule
from ..table import limits
from ..table.frames import find_fields
from ..table.names import names_misspelt_options, one_of, unknown, whole_number
from ..table.sources import DEFAULT_SAMPLE, open_table
from .audit import Audit
from .job import Job
from .learner import Learner
from .notices import JournalNotice, notices
from .parsing import parse_answer, parse_labels
from .plotter import Plotter
from .query import Query, position_of
from .threads import ONE_BLAS_THREAD, Priority

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _foreground(
    method: Callable[Concatenate["Session", Arguments], Result],
) -> Callable[Concatenate["Session", Arguments], Result]:
    @wraps(method)
    def first(self: "Session", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with self._priority.foreground():
            return method(self, *args, **kwargs)

    return first


def _on_the_journal(
    method: Callable[Concatenate["Session", Arguments], Result],
) -> Callable[Concatenate["Session", Arguments], Result]:
    @wraps(method)
    def opened(self: "Session", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with self._priority.foreground(), self._job.open():
            return method(self, *args, **kwargs)

    return opened


@names_misspelt_options
class Session:
    """Learns which rows of `table` the user wants, from their answers to `questions`. docs/api.md has the options."""

    def __init__(
        self,
        table: Any,
        questions: Any = None,
        *,
        combine: Any = "all",
        method: MethodName = "auto",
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
    ) -> None:
        settings = Settings(method, loss, options or Options(), seed)
        if settings.options != Options() and not METHODS[method].has_options:
            raise ValueError(f'method="{method}" has no settings. options= is for "optvs" and "factvs".')
        limits.check(whole_number("budget", budget, 1), limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        loaded, self._source = open_table(table, questions, [key, show], whole_number("sample", sample, 1))
        key_fields, self._shown = ([] if names is None else find_fields(loaded.frame, names) for names in (key, show))
        check_key(loaded, key_fields)
        asked = loaded.questions(questions, combine, unmodelled=[*key_fields, *self._shown])
        columns = self._source.columns if self._source else [field.name for field in loaded.fields]
        journal, self._namesakes = find_journal(path, name, columns)
        self._job = Job(Journal(loaded, key_fields, journal), asked, settings, budget)
        self._learner, self._priority = Learner(self._job), Priority()
        self._job.check_count(len(self._job.situation.said))
        self._saving = {"path": None if path is None else fspath(path), "name": name}
        for notice in notices(self._job, self._namesakes):
            warnings.warn(notice, JournalNotice, stacklevel=2)
        self._resumed = len(self._job.journal.state.active) > 0
        if examples is not None:
            self._add_examples(examples)

    def __repr__(self) -> str:
        job = self._job
        counts = f"rows={len(job.table):,}, questions={len(job.questions.items)}, answers={len(self.labels)}"
        return f"Session({counts}, method={job.settings.method!r})"

    @property
    def path(self) -> Path | None:
        """The journal, or None for a session in memory."""
        return self._job.journal.storage.path

    @property
    def questions(self) -> dict[str, list[Hashable]]:
        return {q.wording: list(dict.fromkeys(c.field.label for c in q.columns)) for q in self._job.questions.items}

    @property
    def plot(self) -> Plotter:
        return Plotter(self._job, self._learner)

    @property
    @_on_the_journal
    def labels(self) -> pd.DataFrame:
        """The answered rows, in the order first answered: a nullable boolean per question, and "label"."""
        said = self._job.situation.said
        return self._job.reader.frame(said.values(), self._job.table.frame.index[list(said)])

    @_foreground
    def ask(self, want: Want | None = None) -> Query | None:
        """The row to answer next, or None when none is left. `want` may be "different" or "likely" (a match)."""
        choice, snapshot = self._learner.choose(want and one_of("kind of row", want, ("different", "likely")))
        if choice.position is None:
            return None
        return Query(choice.position, choice.why, self._job.table, snapshot)

    @_foreground
    def row(self, index: Hashable = None, *, position: int | None = None) -> Query:
        """Any row, by index label or by position."""
        table = self._job.table
        if (index is None) == (position is None):
            raise TypeError("Give either an index label or position=.")
        if position is not None and not -len(table) <= whole_number("position", position, -(2**63)) < len(table):
            raise IndexError(f"Position {position} is outside the table's {len(table):,} rows.")
        found = table.position(index) if position is None else int(position) % len(table)
        return Query(found, "chosen", table, self._learner.snapshot())

    @_on_the_journal
    def answer(self, row: Query | Hashable, answers: Mapping[str, bool | None] | bool | None) -> None:
        """Record a row's answers by question, or its bare label, in place of any it had. Returns once it is saved."""
        self._job.answer({position_of(row, self._job.table): parse_answer(answers, self._job.questions)})

    @_on_the_journal
    def skip(self, row: Query | Hashable) -> None:
        """Pass over a row, which is then not asked again. An answer that it already has stays."""
        self._job.skip(position_of(row, self._job.table))

    @_on_the_journal
    def undo(self) -> bool:
        """Take back the last answer, skip or import. False if there is none."""
        return self._job.journal.undo()

    @_on_the_journal
    def redo(self) -> bool:
        """Take back the last undo. False if there is none, or something has been answered since."""
        return self._job.journal.redo()

    @_on_the_journal
    def import_labels(self, labels: pd.Series | pd.DataFrame) -> None:
        """Add a Series of labels or a DataFrame of answers, aligned on the index, as one step. Blanks are unsure."""
        job = self._job
        job.add(parse_labels(labels, job.table, job.journal.key, job.questions, job.check_count))

    @_on_the_journal
    def rename(self, old: str, new: str) -> None:
        """Reword a question and keep its answers."""
        questions = self._job.questions
        if old not in questions.wordings:
            raise ValueError(unknown("question", old, questions.wordings))
        self._job.set_questions(questions.renamed(old, new), {old: new})

    @_on_the_journal
    def start_over(self) -> Path | None:
        """Begin again with no answers. The old journal is kept under a dated name, which is returned."""
        return self._job.journal.start_over()

    @_on_the_journal
    def extend(self, rows: int = 50) -> None:
        """Under method="da2", add rows to the budget."""
        self._job.extend(whole_number("rows", rows, 1))

    @_foreground
    def predict(self, table: Any = None) -> pd.Series:
        """Which rows match: of the session's table, where a labeled row keeps its label, or of another."""
        if table is not None:
            return self.classifier().predict(table)
        return pd.Series(self._learner.snapshot().predictions, self._job.table.frame.index, name="match", copy=True)

    @_foreground
    def predict_proba(self, table: Any = None, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, or with `by_question` of a yes to each question."""
        if table is not None:
            return self.classifier().predict_proba(table, by_question=by_question)
        snapshot, index = self._learner.snapshot(), self._job.table.frame.index
        if by_question:
            return pd.DataFrame(snapshot.chances().T, index, snapshot.questions.wordings)
        return pd.Series(snapshot.probabilities, index, name="probability", copy=True)

    @_foreground
    def matches(self, threshold: float = 0.5) -> pd.DataFrame:
        """The rows whose probability is above `threshold`, surest first."""
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability between 0 and 1, not {threshold!r}.")
        return self._job.table.frame.iloc[self._learner.snapshot().matches(threshold)].copy()

    @_foreground
    def progress(self) -> Progress:
        """How far the labeling has come, and whether it can stop."""
        return assess(self._learner.snapshot())

    @_foreground
    def suspects(self) -> pd.DataFrame:
        """The answers that are unlikely given all the others, worst first."""
        return suspects_frame(self._learner.snapshot())

    @_foreground
    def audit(self, n: int = 40) -> Audit:
        """Measure the present predictions on `n` random rows, labeled blind."""
        return Audit(self._job, self._learner.snapshot(), whole_number("n", n, 4))

    @_foreground
    def rule(self) -> Rule:
        """The simplest readable condition that agrees with the model."""
        return Rule(self._learner.snapshot())

    @_foreground
    def classifier(self) -> Classifier:
        """The model alone, frozen and picklable."""
        return Classifier(MatchPredictor.of(self._learner.snapshot()))

    def export(self, path: str | PathLike[str]) -> Path:
        """Write the table with its predictions to a .parquet or .csv file."""
        with ONE_BLAS_THREAD:
            return export(self._learner.snapshot(), self._source, Path(path), self.path)

    def _add_examples(self, examples: Any) -> None:
        labels: Any = examples.index if isinstance(examples, pd.DataFrame) else examples
        job = self._job
        if isinstance(labels, pd.Series):
            frame, boolean = job.table.frame, labels.dtype == np.bool_
            # In a square array rows and columns have the same labels, so a mask could pass for a row.
            if labels.index.equals(frame.columns) and not (boolean and labels.index.equals(frame.index)):
                labels = [labels.name]
            elif boolean:
                labels = labels.index[labels]
        single = not pd.api.types.is_list_like(labels) or isinstance(labels, tuple)
        positions = [job.table.position(label) for label in ([labels] if single else labels)]
        yes = parse_answer(True, job.questions)
        with job.open():  # on a re-run, an example that the user has since changed stays changed
            job.add({p: yes for p in positions if p not in job.situation.said})
