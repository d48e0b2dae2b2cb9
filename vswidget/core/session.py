"""The model object."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import fields, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..engine.factvs import Loss
from ..journal.finding import find_journal
from ..journal.journal import Journal
from ..journal.labels import labels_frame
from ..table import limits
from ..table.names import names_misspelt_options, one_of, whole_number
from ..table.sources import DEFAULT_SAMPLE, open_source
from . import colleagues, editing, steps
from .briefs import brief_for, check_kind, unrelated_jobs
from .calls import foreground, on_the_journal
from .choosing import Want
from .classes import new_name
from .findings import Findings
from .importing import ImportReport, add_examples, import_labels
from .job import Job
from .learner import Learner
from .notices import JournalNotice, Notices
from .options import Goal, MethodName, Options
from .parsing import classes_of, parse
from .query import Query, position_of
from .setup import Setup
from .stage import Loaded
from .threads import Priority


@names_misspelt_options
class Session(Findings):
    """Learns the user's labels for the rows of `table` from a few answers. docs/api.md has the options."""

    def __init__(
        self,
        table: Any,
        questions: Any = None,
        *,
        combine: Any = "all",
        where: Mapping[Any, Any] | None = None,
        classes: Any = None,
        goal: Goal | None = None,
        recall: float | None = None,
        about: str | None = None,
        embed: Any = None,
        kinds: Mapping[Any, str] | None = None,
        who: str | None = None,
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
        given = locals()
        setup = Setup(**{option.name: given[option.name] for option in fields(Setup)})
        loaded = Loaded(open_source(table), questions, setup)
        outline = loaded.outline(questions, combine)
        journal = Journal(find_journal(path, name, loaded.source.columns))
        asked = None if questions is None and combine in ("all", "any") else outline
        brief = brief_for(journal.state, setup, asked, but=unrelated_jobs(journal.state, setup, loaded))
        check_kind(journal.state, brief)
        self._job = job = Job(loaded, journal, brief)
        job.check_count(len(job.tally.standings))
        self._learner, self._priority, self._notices = Learner(job), Priority(), Notices(job)
        self._saving = {"path": None if path is None else fspath(path), "name": name}
        self._resumed = bool(job.saved.active)
        with job.open():
            for notice in self._notices.standing():
                warnings.warn(notice.text, notice.category, stacklevel=3)
            if examples is not None:
                add_examples(job, examples)

    def __repr__(self) -> str:
        job = self._job
        asked = f"classes={len(self.classes)}" if job.reader.sorts else f"questions={len(self.questions)}"
        counts = f"rows={len(job.table):,}, {asked}, answers={len(self.labels)}"
        return f"Session({counts}, method={job.settings.method!r})"

    @property
    def path(self) -> Path | None:
        """The journal, or None for a session in memory."""
        return self._job.journal.path

    @property
    @on_the_journal
    def questions(self) -> dict[str, list[Hashable]]:
        """The columns of each question, also of those that reasons have grown into."""
        visible = (q for q in self._job.questions.items if q.wording in self._job.stage.outline.visible)
        return {q.wording: list(dict.fromkeys(column.field.label for column in q.columns)) for q in visible}

    @property
    @on_the_journal
    def kinds(self) -> dict[Hashable, str | None]:
        """What each column is read as, such as "number", "category", "id" or "text"; None if it cannot be read."""
        table = self._job.table
        return {field.name if field.occurrence else field.label: table.kind(field) for field in table.fields}

    @property
    @on_the_journal
    def classes(self) -> list[Any]:
        """Empty in a session that learns yes or no."""
        return list(self._job.situation.classes)

    @property
    @on_the_journal
    def labels(self) -> pd.DataFrame:
        """The answered rows, in the order first answered: a nullable boolean per question, and "label"."""
        job, standings = self._job, self._job.tally.standings
        answers = (job.tally.as_given(standing.answer) for standing in standings.values())
        return labels_frame(answers, job.reader, job.situation.classes, job.table.frame.index[list(standings)])

    @on_the_journal
    def labeled(self) -> pd.DataFrame:
        """`labels` beside the rows' own columns. It needs no join, and can be imported whatever the index."""
        rows, labels = self._job.loaded.source.whole_rows(np.array(list(self._job.tally.standings), int)), self.labels
        rows = rows.drop(columns=labels.columns, errors="ignore")
        return pd.concat([rows.reset_index(drop=True), labels.reset_index(drop=True)], axis=1).set_axis(labels.index)

    @foreground
    def ask(self, want: Want | None = None) -> Query | None:
        """The row to answer next, or None when none is left. `want` may be "different" or "likely" (a match)."""
        choice, snapshot = self._learner.choose(want and one_of("kind of row", want, ("different", "likely")))
        return None if choice.position is None else Query(choice.position, choice.why, snapshot.table, snapshot)

    @foreground
    def batch(self, n: int) -> pd.DataFrame:
        """`n` informative rows that are unlike each other. Add a column "label", and give them to `import_labels`."""
        limits.check(
            whole_number("n", n, 1), limits.MAX_BATCH, "rows in a batch", "Import one batch, then take the next."
        )
        rows = np.array(self._learner.batch(n), int)
        return self._job.loaded.source.whole_rows(rows)

    @foreground
    def row(self, index: Hashable = None, *, position: int | None = None) -> Query:
        """Any row, by index label or by position."""
        snapshot = self._learner.snapshot()
        whole = snapshot.table
        if (index is None) == (position is None):
            raise TypeError("Give either an index label or position=.")
        if position is not None and not -len(whole) <= whole_number("position", position, -(2**63)) < len(whole):
            raise IndexError(f"Position {position} is outside the table's {len(whole):,} rows.")
        found = whole.position(index) if position is None else int(position) % len(whole)
        return Query(found, "chosen", snapshot.table, snapshot)

    @on_the_journal
    def answer(self, row: Query | Hashable, answers: Any, *, because: Any = None) -> None:
        """Record a row's label, class or answers by question, in place of any it had. Returns once it is saved.

        `because` lists the columns whose cells decide it; those in a tuple decide it only together.
        """
        job = self._job
        job.record({job.by: {position_of(row, job.table): parse(job, answers, because)}})

    @on_the_journal
    def skip(self, row: Query | Hashable) -> None:
        """Pass over a row, which is then not asked again. An answer that it already has stays."""
        steps.skip(self._job, position_of(row, self._job.table))

    @on_the_journal
    def undo(self) -> bool:
        """Take back one's own last step in this job. False if there is none."""
        return steps.undo(self._job)

    @on_the_journal
    def redo(self) -> bool:
        """Take back the last undo. False if there is none, or something has been answered since."""
        return steps.redo(self._job)

    @on_the_journal
    def import_labels(self, labels: Any, who: str | None = None) -> ImportReport:
        """Add a Series of labels, a DataFrame of answers or another journal, as one step. A blank changes nothing."""
        report = import_labels(self._job, labels, None if who is None else replace(self._job.brief.setup, who=who).by)
        if report.unplaced:
            warnings.warn(str(report), JournalNotice, stacklevel=4)
        return report

    @on_the_journal
    def disagreements(self) -> pd.DataFrame:
        """The rows that people labeled differently and nobody has settled, with a column for each person."""
        return colleagues.disagreements(self._job)

    @on_the_journal
    def agreement(self) -> float:
        """Krippendorff's alpha on the rows that several people labeled, if any: 1 is full agreement, 0 is chance."""
        return colleagues.agreement(self._job)

    @on_the_journal
    def settle(self, row: Query | Hashable, answers: Any) -> None:
        """Decide a row for everyone. Each person's own answer is kept."""
        self._job.record({None: {position_of(row, self._job.table): parse(self._job, answers)}})

    @on_the_journal
    def revisit(self, question: str) -> None:
        """For a change of mind: ask a question's old answers again, and set aside those that new ones outdate."""
        steps.revisit(self._job, question)

    @on_the_journal
    def rename(self, old: str, new: str) -> None:
        """Reword a question and keep its answers."""
        editing.rename(self._job, old, new)

    @on_the_journal
    def add_class(self, name: Any) -> None:
        steps.change_classes(self._job, {"add": new_name(name, classes_of(self._job).names)})

    @on_the_journal
    def rename_class(self, old: Any, new: Any) -> None:
        classes = classes_of(self._job)
        others = [name for name in classes.names if name != classes.known(old)]
        steps.change_classes(self._job, {"from": [classes.known(old)], "into": new_name(new, others)})

    @on_the_journal
    def merge_classes(self, *names: Any, into: Any) -> None:
        """The rows of these classes go to `into`, as one step."""
        steps.change_classes(self._job, classes_of(self._job).merging(names, into))

    @on_the_journal
    def start_over(self) -> Path | None:
        """Set aside one's own answers to this job. A copy of them is kept under a dated name, which is returned."""
        return steps.start_over(self._job)

    @on_the_journal
    def extend(self, rows: int = 50) -> None:
        """Under method="da2", add rows to the budget."""
        steps.extend(self._job, whole_number("rows", rows, 1))
