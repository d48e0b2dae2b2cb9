"""What a user should know about their journal and their columns."""

from collections.abc import Iterator, Sized
from contextlib import suppress
from pathlib import Path

from ...engine.caching import Latest
from ...handover.limited import limits_in_words
from ...journal.journal import Journal
from ...journal.lines import JournalError
from ...journal.location import namesakes, will_be_deleted
from ...table.display import plural, shorten
from ...table.identity import MOSTLY, Finder
from ...table.notices import ColumnNotice, Notice
from ...table.questions import DEFAULT_WORDING
from ...table.where import absent_values
from .job import Job
from .new_rows import different_columns, new_rows
from .open_job import OpenJob
from .saved_labels import title

NAMED = 3  # rows, columns, jobs or journals named in one notice


class Notices:
    def __init__(self, opened: OpenJob) -> None:
        self._opened = opened
        self._about_the_set_up = Latest[list[Notice]]()
        path = opened.journal.path
        self._was_empty = bool(path and path.is_file() and not path.stat().st_size)

    def current(self) -> list[Notice]:
        """Those that have not been dismissed."""
        opened = self._opened
        job = self._opened.now()
        with opened.workspace.lock:
            found = self._about_the_set_up.get((job.id, job.edition), lambda: list(_about_the_set_up(opened, job)))
        notices = [*self._about_the_file(), *restored(opened.journal), *_in_doubt(job), *found]
        return [notice for notice in notices if (job.who, notice.text) not in job.saved.dismissed]

    def _about_the_file(self) -> Iterator[Notice]:
        path = self._opened.journal.path
        if path and will_be_deleted(path):
            remedy = "To keep them, mount Google Drive first, or pass a path on it."
            yield Notice("Colab deletes your answers when this runtime ends.", remedy, ("drive", ""))
        if self._was_empty:
            yield Notice(f"{path} is empty. If it held answers, they are lost unless you have a copy to import.")


def restored(journal: Journal) -> list[Notice]:
    if not journal.restored:
        return []
    again = f" ({journal.restored} times now)" if journal.restored > 1 else ""
    outcome = "Saving them again failed: keep this kernel running" if journal.unsaved else "They are saved again"
    return [Notice(f"{journal.path} was deleted, emptied or replaced, and lost answers{again}. {outcome}.")]


def _about_the_set_up(opened: OpenJob, job: Job) -> Iterator[Notice]:
    yield from _about_the_answers(opened, job)
    yield from _about_the_limits(job)
    yield from _about_the_hints(job)
    yield from _about_the_columns(job)


def _in_doubt(job: Job) -> Iterator[Notice]:
    if job.tally.doubted:
        yield Notice("The questions have changed, which puts some labels in doubt. Their rows are asked first.")


def _about_the_limits(job: Job) -> Iterator[Notice]:
    for text in absent_values(job.table.limits, job.table.frame):
        yield Notice(text, category=ColumnNotice)
    outside = [consensus for position, consensus in job.answered.items() if not job.table.admits[position]]
    if count := sum(consensus.answer.label is True for consensus in outside):
        yield Notice(f"The limits rule out {plural(count, 'row')} that you called a match.")


def _about_the_hints(job: Job) -> Iterator[Notice]:
    for hint in job.hints:
        if hint.problem:
            yield Notice(f"The hint {hint.name!r} is not {'fully ' if hint.speaks.any() else ''}used. {hint.problem}")
        elif not hint.speaks.any() or (hint.rule and not hint.is_one_sided and not hint.says.any()):
            yield Notice(f"The hint {hint.name!r} holds for no row. Check its spelling.")


def about_saved_options(job: Job, given: Sized | None) -> Iterator[Notice]:
    """What shapes the result though the call does not name it. The page shows these all the time."""
    if job.table.limits and len(given or ()) < len(job.settings.where):
        limits = limits_in_words(job.table.limits)
        text = f"This job's saved limits apply, also to its rule and its saved model: {limits}."
        yield Notice(text, "To lift them, pass where={}.")
    if job.settings.rule:
        yield Notice(f"This job's result is the rule {job.settings.rule}.", "For the model's, call use_rule(None).")


def _about_the_columns(job: Job) -> Iterator[Notice]:
    for option, text in dict.fromkeys((permission.option, permission.text) for permission in job.prepared.withheld):
        remedy = f"To allow it, pass {option}={getattr(job.settings, option)!r}."
        yield Notice(f"This job's saved set-up would {text}, which waits for your word.", remedy, ("allow", option))
    yield from job.table.notices(job.questions)


def _about_the_answers(opened: OpenJob, job: Job) -> Iterator[Notice]:
    answered = job.saved.histories.answered
    if not job.state.answered:
        yield from _other_journals(opened.journal.path, job)
    elif not job.saved.is_begun:
        yield from _other_jobs(job)
    elif answered and not job.answered:
        text = f"None of the {plural(len(answered), 'answered row')} is in this table. Their answers stay saved."
        yield Notice(text, "If it is another table, give it its own journal with name= or path=.")
    elif answered:
        yield from map(Notice, [*_changed_rows(opened, job), *_changed_questions(opened, job)])
        if not (opened.loaded.source.is_sampled or job.table.origin):
            yield from _grown(job)


def _grown(job: Job) -> Iterator[Notice]:
    if (new := new_rows(job)) is None:
        return
    text = f"The table has gained {plural(new.rows, 'row')}."
    remedy = "session.audit(rows=…) measures the labels on them."
    if new.mask is None:
        yield Notice(f"{text} It is also in another order, so they cannot be compared with the others.", remedy)
    else:
        columns = different_columns(job, new.mask)
        look = f"They look different in {_listed(columns)}." if columns else "They look like the others."
        yield Notice(f"{text} {look}", remedy, ("audit", ""))


def _other_jobs(job: Job) -> Iterator[Notice]:
    others = [saved for saved in reversed(list(job.state.jobs.values())) if saved.histories.answered][:NAMED]
    named = [f"job={s.id!r} ({shorten(title(s), 60)}, {plural(len(s.histories.answered), 'answer')})" for s in others]
    yield Notice(
        "This is a new job. The answers to this table's other jobs are kept, and not used.",
        f"They are {'; '.join(named)}. To continue one, pass its job=. To copy its labels into this one, call "
        "session.import_labels(session.path, job=…).",
        ("job", ""),
    )


def _other_journals(path: Path | None, job: Job) -> Iterator[Notice]:
    """A journal is not taken over unasked by a table that lacks some of its columns."""
    if path:
        for other in namesakes(path)[:NAMED]:
            with suppress(JournalError, OSError):
                state = Journal(other).state
                rows = {row: state.rows[row] for row in state.answered}
                if rows and len(Finder(job.table, job.prepared.key).locate(rows)) >= MOSTLY * len(rows):
                    text = f"Another journal has {plural(len(rows), 'answered row')} of this table, with other columns."
                    shown = other.relative_to(Path.cwd()) if other.is_relative_to(Path.cwd()) else other
                    yield Notice(text, f'You can carry on with path="{shown}".', ("merge", str(other)))


def _changed_rows(opened: OpenJob, job: Job) -> Iterator[str]:
    marks, finder = job.state.rows, opened.places.finder
    answered = [row for row in job.saved.histories.rows if row in job.saved.histories.answered]
    if gone := [row for row in answered if row not in job.positions]:
        examples = ", ".join(repr(marks[row].index) for row in gone[:NAMED])
        yield (
            f"{plural(len(gone), 'answered row')} (such as {examples}) changed or left the table. "
            "The answers are kept in the journal, and not used."
        )
    names = [column.name for column in job.questions.columns]
    rows = [row for row in answered if row in job.positions]
    if job.prepared.key and (changed := sum(finder.differs(marks[row], job.positions[row], names) for row in rows)):
        yield f"{plural(changed, 'answered row')} now hold other values. The answers follow their key."
    if not finder.recomputed.isdisjoint(names):
        yield (
            f"{_listed(sorted(finder.recomputed))} now holds other values. The answers stay on the rows whose other "
            "cells are the same. If this is another table with the same columns, give it a name of its own."
        )


def _changed_questions(opened: OpenJob, job: Job) -> Iterator[str]:
    """Where the call's questions are not those that the journal last had."""
    if job.task.option or (saved := opened.journal.state.jobs.get(job.id)) is None:
        return
    present = {question.id: question for question in job.asked.questions}
    renamed = opened.places.finder.renamed
    named = [question for question in saved.questions.visible if question.wording != DEFAULT_WORDING]
    if unused := [question.wording for question in named if question.id not in present]:
        yield f"Answers to {_listed(unused)} are kept in the journal, and not used."
    for old in saved.questions.questions:
        new = present.get(old.id, old)
        lost = [name for name in old.columns or () if {name, renamed.get(name)}.isdisjoint(new.columns or [name])]
        if lost:
            yield f"{new.wording!r} no longer uses {_listed(lost)}, but its answers still count."


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:NAMED])) + (", …" if len(names) > NAMED else "")
