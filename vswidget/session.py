"""The model object. It only hands each call to the part that does the work."""

import dataclasses
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import wraps
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar

import numpy as np
import pandas as pd

from .core.audit import Audits, BaseAudit
from .core.figures import Figures
from .core.hints import giving
from .core.hints.hint import check_hint
from .core.importing import ImportReport, add_examples, import_labels
from .core.importing.placing import ROW_COLUMN, beside, ticket
from .core.jobs import claims, colleagues, opening, steps
from .core.jobs.job import Job
from .core.jobs.loading import LoadedTable
from .core.jobs.notices import Notices, about_saved_options, restored
from .core.jobs.open_job import OpenJob, Workspace
from .core.jobs.prisma import prisma_counts
from .core.jobs.saved_labels import jobs_frame, read_saved
from .core.learning.learner import Learner
from .core.learning.shared_model import SharedModel
from .core.learning.threads import ONE_BLAS_THREAD, Priority
from .core.method import Want
from .core.named.names import id_of, name_of
from .core.query import Query, position_of
from .core.results import ONLY_GUESSES, Results
from .core.settings import MethodName, Options, Settings
from .engine.factvs import Loss
from .handover.classifier import Classifier
from .handover.explanation import Explanation
from .handover.files import target_of
from .handover.layouts import Layout
from .handover.limited import limits_in_words
from .handover.rules.rule import Rule, readable
from .journal.journal import Journal
from .journal.lines import Dismiss, Entry
from .journal.location import find_journal
from .table import capacity
from .table.names import names_misspelt_options, one_of, unknown, whole_number
from .table.notices import JournalNotice
from .table.sources import DEFAULT_SAMPLE, open_source
from .table.sources.source import Source
from .tasks import TASKS

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Threshold = float | Mapping[Any, float] | None
SETTINGS = [
    *(name for name in Settings.__dataclass_fields__ if name not in ("rule", "descriptions", "focus")),
    *("questions", "combine"),
    *(task.option for task in TASKS if task.option),
]


def foreground(
    method: Callable[Concatenate["Session", Arguments], Result],
) -> Callable[Concatenate["Session", Arguments], Result]:
    """Background work gives way, and the caller hears if the journal had to be restored."""

    @wraps(method)
    def first(self: "Session", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        journal, before = self._opened.journal, self._opened.journal.restored
        with self._priority.foreground():
            result = method(self, *args, **kwargs)
        if journal.restored > before:
            warnings.warn(str(restored(journal)[0]), JournalNotice, stacklevel=2)
        return result

    return first


@names_misspelt_options
class Session:
    """Learns your labels for the rows of a table from a few answers.

    Options marked * are kept in the journal, whose value applies when none is given.

    Args:
        table: A pandas, Polars or Arrow table, an array, a Series or list, a Dask DataFrame, a DuckDB relation, an Ibis
            table, or the path of a folder or of a CSV, TSV, Excel, JSON Lines, RIS or Parquet file. To match
            rows with each other, `vs.pairs(left, right)` or `vs.pairs(table)`.
        questions: Maps wording to columns; a list of columns is one question. With None the session learns from all
            columns but names, ids and constants, and questions grow from reasons.
        combine: "all", "any", or tuples such as `("any", "A", ("all", "B", ("not", "C")))`.
        where: * Exact limits by column: `(low, high)` with both ends included and None open, or a list of values.
            `{}` lifts saved ones.
        hints: * What you know already, by name: a rule as text, a (rule, label), a column's name, a Series of labels or
            probabilities, a table of those with a column for each class or tag, or a function of the table. The answers
            decide how far each is believed. `{}` removes them.
        classes: * The names of several classes, a dict that also describes each, or `[]` to name them as they turn up.
        tags: * As `classes`, for labels of which a row may have any number, or none.
        goal: * "learn", or "find" to be asked for every match.
        recall: * With `goal="find"`, the share of the matches to find. By default 0.95.
        about: * A few words that describe a match. They lead the hunt in text.
        embed: * True, a pretrained model's name or folder, a function from values to a 2-D array, or a dict of these
            by column.
        kinds: * By column, how to read it: "number", "date", "duration", "category", "id", "text", "vector",
            "picture" or "picture url".
        guidelines: * What everyone who labels should know. The page shows it beside the card.
        highlights: * Words to mark in text, as `{"for": [...], "against": [...]}`.
        overlap: * Among colleagues, the share of the rows that a second person sees, or "everyone". By default 0.1.
        who: The name of the person who labels. Letter case does not matter.
        method: "auto", "factvs", "optvs" or "da2".
        loss: How questions are weighed in choosing a row: "product", "greedy" or "squared".
        key: Columns that identify a row. Without it, its content does.
        show: Columns to display but not learn from.
        examples: Known matches: index labels, rows of the table, or a boolean Series.
        path: The journal: a file, "auto", or None for memory only.
        name: Gives a table a further journal when `path="auto"`.
        job: The id of the journal's job to continue, from `jobs`. By default the questions or classes tell which.
        seed: The same seed and calls give the same rows.
        budget: The rows that `method="da2"` asks.
        sample: The rows that are read from a source too large for memory.
        options: For "optvs" and "factvs".
    """

    def __init__(
        self,
        table: Any,
        questions: Any = None,
        *,
        combine: Any = "all",
        where: Mapping[Any, Any] | None = None,
        hints: Mapping[str, Any] | None = None,
        classes: Any = None,
        tags: Any = None,
        goal: str | None = None,
        recall: float | None = None,
        about: str | None = None,
        embed: Any = None,
        kinds: Mapping[Any, str] | None = None,
        guidelines: str | None = None,
        highlights: Mapping[str, Sequence[str]] | None = None,
        overlap: float | Literal["everyone"] | None = None,
        who: str | None = None,
        method: MethodName = "auto",
        loss: Loss = "product",
        key: Any = None,
        show: Any = None,
        examples: Any = None,
        path: str | PathLike[str] | None = None,
        name: str | None = None,
        job: str | None = None,
        seed: int = 0,
        budget: int = 50,
        sample: int = DEFAULT_SAMPLE,
        options: Options | None = None,
    ) -> None:
        given = {option: value for option, value in locals().items() if option in SETTINGS and value is not None}
        checked = Settings(**{option: given[option] for option in given.keys() & Settings.__dataclass_fields__})
        source = open_source(table)
        given = {**source.options, **given}
        checked = dataclasses.replace(checked, **source.options)
        journal = Journal(find_journal(path, name, source.columns))
        tasks = sorted(TASKS, key=lambda task: task.source_kind != source.kind)
        workspace = Workspace(tasks, LoadedTable(source, journal, questions, checked), journal)
        self._begin(opening.open_job(workspace, given, job))
        self._saving = {"path": None if path is None else fspath(path), "name": name}
        if recall not in (None, Settings.recall) and goal is None and self._job.settings.goal != "find":
            raise ValueError('recall= says when a search for every match may stop. Add goal="find".')
        steps.check_answers(self._job, len(self._job.answered))
        for hint in hints or ():
            check_hint(giving.hint_named(self._job, hint))
        for notice in [*self._notices.current(), *about_saved_options(self._job, where)]:
            warnings.warn(str(notice), notice.category, stacklevel=3)
        if examples is not None:
            add_examples(self._opened, examples)

    def __repr__(self) -> str:
        job = self._job
        asked = f"{job.task.option}={len(self.classes)}" if job.task.option else f"questions={len(self.questions)}"
        within = f", limits={self.limits!r}" if self.limits else ""
        counts = f"rows={len(job.table):,}, {asked}, answers={len(job.answered)}"
        return f"Session({counts}, method={job.settings.method!r}{within})"

    # What the job is

    @property
    def path(self) -> Path | None:
        """The journal, or None for a session in memory."""
        return self._opened.journal.path

    @property
    @foreground
    def questions(self) -> dict[str, list[Hashable]]:
        """The columns of each question, also of those that reasons have grown into."""
        job = self._job
        visible = (q for q, saved in zip(job.questions.items, job.asked.questions, strict=True) if not saved.is_hidden)
        return {q.wording: list(dict.fromkeys(column.field.label for column in q.columns)) for q in visible}

    @property
    @foreground
    def classes(self) -> list[Any]:
        """The classes. Empty in a session that learns yes or no."""
        return list(self._job.labels.classes.values())

    @property
    def tags(self) -> list[Any]:
        """The tags. Empty in a session that has none."""
        return self.classes if self._job.task.option == "tags" else []

    @property
    @foreground
    def kinds(self) -> dict[Hashable, str | None]:
        """What each column is read as, such as "number", "category", "id" or "text"; None if it cannot be read."""
        table = self._job.table
        return {field.name if field.occurrence else field.label: table.kind(field) for field in table.fields}

    @property
    @foreground
    def limits(self) -> str:
        """The limits in force, as a rule. Empty if there are none."""
        return limits_in_words(self._job.table.limits)

    @property
    @foreground
    def jobs(self) -> pd.DataFrame:
        """The journal's jobs that have answers, by id: "title", "kind", "answers", and which is "current"."""
        job = self._job
        return jobs_frame(job.state, job.id)

    @foreground
    def configure(self, *, continues: Mapping[str, Sequence[str]] | None = None, **options: Any) -> None:
        """Change options of `Session`, all or none. None puts one back to its default.

        New `questions` lead to the job that a call with them would. To keep this job, give `continues`, which may be
        empty: it maps each new wording to the present questions whose answers it takes.
        A first name in `who` also goes on the answers that this session has given without one, unless they change
        older unnamed ones.
        """
        if misspelt := options.keys() - (set(SETTINGS) - {"sample"}):
            raise TypeError(unknown("option to change called", min(misspelt), SETTINGS))
        was_unnamed = not self._job.who
        opening.configure(self._opened, options, continues)
        if was_unnamed and self._job.who:
            claims.claim_own(self._opened)

    @foreground
    def open_job(self, job: str | None) -> None:
        """Go over to another of `jobs`, with its own set-up; with None, to a new job with no set-up."""
        opening.switch(self._opened, job)

    @foreground
    def rename(self, old: str, new: str) -> None:
        """Reword a question. Nothing else changes, and a call with the old wording still continues this job."""
        opening.rename(self._opened, old, new)

    @foreground
    def edit_classes(self, changes: Mapping[Any, Sequence[Any]]) -> None:
        """Add, rename and merge as one step. `changes` maps each new name to the classes whose rows it takes."""
        steps.edit_names(self._opened, changes)

    @foreground
    def describe_classes(self, descriptions: Mapping[Any, str]) -> None:
        """Say what these classes or tags mean, as one step. The card shows it, and the model learns from it."""
        steps.describe_names(self._opened, descriptions)

    def add_class(self, name: Any) -> None:
        """Add a class, as one step."""
        self.edit_classes({name_of(name): []})

    def rename_class(self, old: Any, new: Any) -> None:
        """Rename a class, as one step."""
        self.edit_classes({name_of(new): [old]})

    def merge_classes(self, *names: Any, into: Any) -> None:
        """Give the rows of these classes to `into`, which may be one of the classes or a new name, as one step."""
        parts = [*names, into] if name_of(into) in map(name_of, self.classes) else list(names)
        if len(set(map(name_of, parts))) < 2 and self._job.task.option:
            id_of(into, self._job.labels.classes, self._job.labels.noun)
            raise ValueError(f"Name at least one other {self._job.labels.noun} to merge into {into!r}.")
        self.edit_classes({into: parts})

    def add_tag(self, name: Any) -> None:
        """Add a tag, as one step. It is unknown on the rows answered so far, and the likeliest are asked again."""
        self._with_tags().add_class(name)

    def rename_tag(self, old: Any, new: Any) -> None:
        """Rename a tag, as one step."""
        self._with_tags().rename_class(old, new)

    def merge_tags(self, *names: Any, into: Any) -> None:
        """Make these tags one, as one step. A row has it if it had any of them, and lacks it if it lacked them all."""
        self._with_tags().merge_classes(*names, into=into)

    def remove_tag(self, *names: Any) -> None:
        """Remove tags from the job and from every row, as one step."""
        self._with_tags().edit_classes({None: names})

    @foreground
    def focus(self, tag: Any) -> None:
        """Work on one tag: your rows, advice, explanations and audits are then for it. None returns to all tags."""
        labels = self._with_tags()._job.labels
        name = None if tag is None else labels.classes[id_of(tag, labels.classes, "tag")]
        opening.configure(self._opened, {"focus": name}, None)
        self._learner.choose("afresh")

    # What you know already

    @property
    @foreground
    def hints(self) -> pd.DataFrame:
        """For each hint: what was "given", its "coverage" of the rows, and its "accuracy" there with a 90% range."""
        return giving.hints_frame(*self._learner.fitted())

    @foreground
    def add_hint(self, name: str, hint: Any) -> None:
        """Add a hint of any form that `hints=` takes, or replace the one of that name, as one step."""
        giving.add_hint(self._opened, name, hint)

    @foreground
    def remove_hint(self, name: str) -> None:
        """Remove a hint, as one step."""
        giving.remove_hint(self._opened, name)

    @foreground
    def use_rule(self, rule: str | Rule | None) -> None:
        """Make a rule the result in place of the model, as one step. None returns to the model.

        It then drives `predict`, `matches`, `rule`, `classifier`, `export` and `audit`. A labeled row keeps its label.
        """
        if not isinstance(rule, str | Rule | None):
            raise TypeError(f'use_rule takes text such as "price <= 150 and beds >= 2", or None, not {rule!r}.')
        giving.use_rule(self._opened, readable(rule) if isinstance(rule, Rule) else rule)

    # Answering

    @foreground
    def ask(self, want: Want | None = None) -> Query | None:
        """The row to answer next, the same until it is answered; None when none is left.

        `want` may be "different", or "likely" for a likely match.
        """
        choice, snapshot = self._learner.choose(want and one_of("kind of row", want, ("different", "likely")))
        return None if choice.position is None else Query(choice.position, choice.why, snapshot.table, snapshot)

    @foreground
    def row(self, index: Hashable = None, *, position: int | None = None) -> Query:
        """Any row, by index label or by position."""
        if (index is None) == (position is None):
            raise TypeError("Give either an index label or position=.")
        self._include(index)
        job, snapshot = self._learner.recent()
        if position is None:
            return Query(job.table.position(index), "chosen", job.table, snapshot)
        rows = len(job.table)
        if not -rows <= whole_number("position", position, -(2**63)) < rows:
            raise IndexError(f"Position {position} is outside the table's {rows:,} rows.")
        return Query(int(position) % rows, "chosen", job.table, snapshot)

    @foreground
    def answer(self, row: Query | Hashable, answers: Any, *, because: Any = None, note: str | None = None) -> None:
        """Record what you say of a row, in place of your earlier answer. It returns once that is saved.

        Args:
            row: A `Query` or an index label.
            answers: A label, or a mapping from wording to True, False or None. With classes it is a class, None for
                unsure, or `{"bug": False}` for not that class. With tags it is a list, for these and no others, or
                a mapping, which says nothing of the tags that it leaves out.
            because: The columns whose cells decide it. Those in a tuple decide it only together.
            note: Any remark. It shows in History, in disagreements and in exports.
        """
        self._include(row)
        self._record([(row, answers)], because, note)

    @foreground
    def answer_many(self, answers: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> None:
        """As `answer` for each row with its answers, but as one step to undo."""
        answers = list(answers.items() if isinstance(answers, Mapping) else answers)
        self._include(*(row for row, _ in answers))
        self._record(answers)

    @foreground
    def skip(self, row: Query | Hashable) -> None:
        """Pass over a row, which is then not asked again. An answer that it already has stays."""
        steps.record(self._opened, lambda job: [(position_of(row, job.table), Entry(""))])

    @foreground
    def undo(self) -> bool:
        """Take back your own last step in this job. False if there is none."""
        return steps.undo(self._opened)

    @foreground
    def redo(self) -> bool:
        """Take back the last undo. False if there is none, or something has been answered since."""
        return steps.redo(self._opened)

    @foreground
    def revisit(self, question: str) -> None:
        """For a change of mind: ask a question's old answers again, and set aside those that new ones outdate."""
        steps.revisit(self._opened, question)

    @foreground
    def extend(self, rows: int = 50) -> None:
        """Under `method="da2"`, add rows to the budget."""
        steps.extend_budget(self._opened, whole_number("rows", rows, 1))

    @foreground
    def start_over(self) -> Path | None:
        """Set aside your own answers to this job. A copy of them is kept under a dated name, which is returned."""
        return steps.start_over(self._opened)

    @foreground
    def bring_back(self) -> bool:
        """Take back the last `start_over`. False if there is none."""
        return steps.bring_back(self._opened)

    @foreground
    def dismiss(self, notice: str) -> None:
        """Do not show you this notice again."""
        with self._opened.writing() as transaction:
            transaction.add(Dismiss, notices=[notice])

    # Colleagues, and labels from elsewhere

    @foreground
    def batch(self, n: int) -> pd.DataFrame:
        """`n` informative rows that are unlike each other, to label elsewhere. Nobody else is given them.

        Add a column "label", keep the column "vswidget_row", and give the table to `import_labels`.
        """
        capacity.check(
            whole_number("n", n, 1), capacity.MAX_BATCH, "rows in a batch", "Import one batch, then take the next."
        )
        ids = self._learner.batch(n)
        rows = self._source.whole_rows(np.array(list(ids), int))
        return beside(rows, pd.DataFrame({ROW_COLUMN: [ticket(id, position) for position, id in ids.items()]}))

    @foreground
    def import_labels(self, labels: Any, who: str | None = None, *, job: str | None = None) -> ImportReport:
        """Add a Series of labels, a table of answers or a journal's answers, as one step.

        A table is a DataFrame, or the path of a CSV, Excel or Parquet file.
        Cells are True/False, 1/0, yes/no or classes, and a blank changes nothing. A column "note" gives notes. Of a
        journal, `job` chooses the job, which may be another of this session's own.
        """
        report = import_labels(self._opened, labels, who and Settings(who=who).who, job)
        if report.unplaced or report.ignored:
            warnings.warn(str(report), JournalNotice, stacklevel=3)
        return report

    @foreground
    def merge(self, path: str | PathLike[str]) -> None:
        """Take in all of another journal: its jobs, its people and their steps. That file is left as it is."""
        lines = Journal.existing(path).lines.values()
        was_begun = self._job.saved.is_begun
        with self._opened.workspace.lock, self._opened.journal.writing() as new:
            new.extend(lines)
        if not was_begun:
            opening.find_afresh(self._opened)

    @foreground
    def save_as(self, path: str | PathLike[str]) -> None:
        """Keep the journal in this file from now on. What the file already holds is merged in."""
        was_begun = self._job.saved.is_begun
        with self._opened.workspace.lock:
            self._opened.journal.move_to(Path(path))
        if not was_begun:
            opening.find_afresh(self._opened)

    @foreground
    def claim_unnamed(self) -> None:
        """Make your own, for good, all the answers to this job that were given without a name."""
        claims.claim_job(self._opened)

    @foreground
    def disagreements(self) -> pd.DataFrame:
        """The rows that people labeled differently and nobody has settled, with a column for each person."""
        return colleagues.disagreements(self._job)

    @foreground
    def agreement(self) -> float:
        """Krippendorff's alpha on the rows that several people labeled, if any: 1 is full agreement, 0 is chance."""
        return colleagues.agreement(self._job)

    @foreground
    def team(self) -> pd.DataFrame:
        """For each person: "answers", the median "seconds" for one, and "agreement" on the rows "shared"."""
        return colleagues.team(self._job)

    @foreground
    def settle(self, row: Query | Hashable, answers: Any) -> None:
        """Decide a row for everyone, until someone changes their label. Each person's own answer is kept."""
        self._record([(row, answers)], settles=True)

    # Results. A threshold is a probability that a match must exceed; None is the model's own choice.
    # With tags it may also be a mapping from some tags to their own.

    @property
    @foreground
    def labels(self) -> pd.DataFrame:
        """The answered rows, in the order first answered: a nullable boolean for each question, and "label"."""
        job = self._job
        answers = (consensus.answer for consensus in job.answered.values())
        return job.labels.frame(answers, job.table.frame.index[list(job.answered)])

    @foreground
    def labeled(self) -> pd.DataFrame:
        """`labels` beside the rows' own columns. A name that the table already has gains "vswidget_"."""
        job = self._job
        rows = self._source.whole_rows(np.array(list(job.answered), int))
        labels = job.labels.frame((consensus.answer for consensus in job.answered.values()), pd.RangeIndex(len(rows)))
        return beside(rows, labels).set_axis(job.table.frame.index[list(job.answered)])

    @foreground
    def predict(self, table: Any = None, *, threshold: Threshold = None) -> Any:
        """Each row's label: in the session's table, where a labeled row keeps its own, or in another.

        Here and elsewhere, `threshold` is a probability that a match must exceed. None is the one with the best
        expected F, which for a settled boundary is a half.
        """
        if table is not None:
            return self._results(threshold).classifier().predict(table)
        return self._results(threshold).predict()

    @foreground
    def predict_proba(self, table: Any = None, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, with `by_question` of a yes to each question, or of each class or tag."""
        if table is not None:
            return self._results(None).classifier().predict_proba(table, by_question=by_question)
        job, snapshot = self._learner.result()
        return job.task.probabilities(snapshot, by_question)

    @foreground
    def matches(self, threshold: Threshold = None, *, all_rows: bool = True) -> pd.DataFrame:
        """The matching rows, surest first. Without `all_rows`, only those in the sample of a large table.

        For pairs it has the index labels "left" and "right", and the "probability".
        """
        return self._results(threshold).outcome(self._source).matches(all_rows)

    @foreground
    def clusters(self, threshold: float | None = None) -> pd.Series:
        """For pairs: a number for each row, shared by those that are one thing. Two tables go by side and label."""
        return self._results(threshold).outcome(self._source).clusters()

    @foreground
    def progress(self) -> Any:
        """How far the labeling has come, and whether it can stop: a `Progress`, or its like for the job's task."""
        job, snapshot = self._learner.fitted()
        return job.task.progress(snapshot)

    @foreground
    def suspects(self, hint: str | None = None) -> pd.DataFrame:
        """The answers that the others make unlikely, worst first, with the probability that each is "wrong".

        For yes or no it also has "position", "question", "answer", "chance", "conflicts_with" and "identical".
        With a hint's name it ranks that hint's unanswered rows instead. The sum of "wrong" estimates its errors there.
        """
        job, snapshot = self._learner.fitted()
        return job.task.suspects(snapshot) if hint is None else giving.hint_suspects(job, snapshot, hint)

    @foreground
    def audit(self, n: int = 40, *, rows: Any = None) -> Any:
        """Measure the present predictions on `n` random rows, labeled blind: an `Audit`, `ClassAudit` or `TagAudit`.

        `rows` is a boolean mask, to measure only those. Your latest audit is resumed if you have answered nothing
        else since it began, and after a restart that holds for a finished one too.
        """
        job, snapshot = self._learner.result()
        return self._audits.resumed_or_begun(job, snapshot, whole_number("n", n, 4), rows)

    @property
    @foreground
    def audits(self) -> list[BaseAudit]:
        """Everyone's audits of this job, finished or not, the latest last."""
        return self._audits.of(self._job)

    @foreground
    def rule(self) -> Any:
        """The simplest readable condition that agrees with the model: a `Rule`, `ClassRules` or `TagRules`."""
        job, snapshot = self._learner.result()
        return job.task.rule(snapshot)

    @foreground
    def explain(self, index: Query | Hashable, *, threshold: Threshold = None) -> Explanation:
        """Why this row has its label."""
        self._include(index)
        return self._results(threshold).explain(index)

    @foreground
    def classifier(self, threshold: Threshold = None) -> Classifier:
        """The model alone with the job's limits, frozen, to be saved or pickled."""
        results = self._results(threshold)
        if results.rest_on_nothing:
            warnings.warn(ONLY_GUESSES, stacklevel=3)
        return results.classifier()

    def export(
        self,
        path: Any,
        *,
        threshold: Threshold = None,
        only_matches: bool = False,
        table: str | None = None,
        replace: bool = False,
        layout: Layout | None = None,
    ) -> Any:
        """Write the table with its predictions, and return the path or the new table.

        `path` ends in .parquet, .csv, .tsv, .xlsx, .jsonl or .ris; for a session on a folder it may name a new folder.
        It may also be a DuckDB or Ibis connection, with `table` for the new table's name. Only `replace` lets that
        take the place of another. Tags get a boolean column each; with the `layout` "list" or "text" they share one
        column "tags", as a list or between semicolons.
        For pairs it writes the two tables joined, or the one with its groups.
        It warns while the predictions rest on nothing: no answer, hint or rule, and no telling name.
        """
        target = target_of(path, table, replace)
        if isinstance(target, Path) and target.resolve() == self.path:
            raise ValueError(f"{path} is this session's journal. Export to another place.")
        with ONE_BLAS_THREAD:
            results = self._results(threshold)
            if results.rest_on_nothing:
                warnings.warn(ONLY_GUESSES, stacklevel=2)
            return results.outcome(self._source).export(target, only_matches, layout)

    @foreground
    def prisma(self) -> pd.Series:
        """The counts for a PRISMA diagram, from "identified" and "duplicates removed" to "included"."""
        return prisma_counts(self._job, self._source)

    @property
    def plot(self) -> Figures:
        """The page's plots, as plotly figures."""
        return Figures(self._learner)

    def _begin(self, opened: OpenJob) -> None:
        self._opened, self._learner, self._notices = opened, Learner(opened), Notices(opened)
        self._priority, self._audits = Priority(), Audits(opened)

    def _for(self, who: str) -> Self:
        """Another person's session on the same job, which shares this one's table, journal and model."""
        with self._opened.writing(durable=False) as transaction:  # so that the others need no set-up of their own
            transaction.add(Dismiss, notices=[])
        call, workspace = self._opened.call, self._opened.workspace
        follower = dataclasses.replace(call, questions=None)
        self._learner.shared = self._learner.shared or SharedModel(Learner(OpenJob(workspace, follower)).fitted)
        other = object.__new__(type(self))
        other._begin(OpenJob(workspace, dataclasses.replace(follower, given={**call.given, "who": who})))
        other._saving, other._learner.shared = self._saving, self._learner.shared
        return other

    @property
    def _job(self) -> Job:
        return self._opened.now()

    @property
    def _source(self) -> Source:
        return self._opened.loaded.source

    def _results(self, threshold: Threshold) -> Results:
        return Results(*self._learner.result(), threshold)

    def _include(self, *rows: Query | Hashable) -> None:
        self._opened.include(row for row in rows if row is not None and not isinstance(row, Query))

    def _with_tags(self) -> Self:
        if self._job.task.option != "tags":
            raise ValueError("This session has no tags. Open one with tags=[…], or with tags=[] to name them later.")
        return self

    def _record(
        self, answers: Iterable[tuple[Any, Any]], because: Any = None, note: str | None = None, settles: bool = False
    ) -> None:
        def entries(job: Job) -> list[tuple[int, Entry]]:
            parsed = ((row, steps.parse(self._opened, job, given, because, note)) for row, given in answers)
            return [(position_of(row, job.table), Entry("", answer, settles=settles)) for row, answer in parsed]

        steps.record(self._opened, entries)


def read_labels(
    path: str | PathLike[str], *, values: bool = False, question: str | None = None, job: str | None = None
) -> pd.DataFrame:
    """A journal's labels, without its table: a nullable boolean for each question, and "label".

    Of several jobs it gives the one last worked on, the one that has `question`, or the one with the id `job`. Rows
    are indexed by the session's `key=` if it had one, and otherwise by the index label that each had when it was
    first shown. `values=True` adds the cells that the journal keeps to recognise each row.
    """
    return read_saved(TASKS, path, values, question, job)
