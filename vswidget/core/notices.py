"""What a user should know about their journal and their columns."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..journal.finding import FOLDER, namesakes
from ..journal.format import JournalError
from ..journal.labels import read_state
from ..table.display import plural
from ..table.identity import MOSTLY, Finder
from ..table.notices import ColumnNotice, Told
from ..table.questions import DEFAULT_WORDING, REST_WORDING
from ..table.where import absent_values
from .job import Job

NAMED = 3  # rows, columns or journals named in one notice
DRIVE = {"MyDrive", "My Drive", "Shareddrives", "Shared drives"}


class JournalNotice(UserWarning):
    """The widget shows these itself."""


class Notice(NamedTuple):
    text: str
    adopt: Path | None = None
    """A journal to carry on with."""
    category: type[Warning] = JournalNotice
    lacks_meaning: bool = False
    """embed=True would help."""


class Notices:
    def __init__(self, job: Job) -> None:
        self._job, self._edition, self._found = job, 0, list[Notice]()
        self._file = list(map(Notice, _about_the_file(job.journal.path)))

    def standing(self) -> list[Notice]:
        """Those that have not been dismissed. The caller holds `job.open()`."""
        job = self._job
        if self._edition != job.edition:
            self._edition, self._found = job.edition, [*_about_the_job(job), *_sampled(job), *_about_the_columns(job)]
        live = map(Notice, [*restored(job), *_in_doubt(job)])
        dismissed = job.saved.dismissed.get(job.by, ())
        return [notice for notice in (*self._file, *live, *self._found) if notice.text not in dismissed]


def _about_the_file(path: Path | None) -> list[str]:
    found = []
    if path and "google.colab" in sys.modules and DRIVE.isdisjoint(path.parts):
        found.append(
            f"Colab deletes {path} when this runtime ends. To keep your answers, mount Google Drive and pass "
            'path="/content/drive/MyDrive/labels.jsonl".'
        )
    if path and path.is_file() and not path.stat().st_size:
        found.append(f"{path} is empty. If it held answers, they are lost unless you have a copy to import.")
    return found


def restored(job: Job) -> list[str]:
    journal = job.journal
    if not journal.restored:
        return []
    again = f" ({journal.restored} times now)" * (journal.restored > 1)
    outcome = "Saving them again failed: keep this kernel running" if journal.unsaved else "They are saved again"
    return [f"{journal.path} was deleted, emptied or replaced, and lost answers{again}. {outcome}."]


def _in_doubt(job: Job) -> list[str]:
    if not job.tally.doubted:
        return []
    return ["The questions have changed, which puts some labels in doubt. They stand, and their rows are asked first."]


def _sampled(job: Job) -> list[Notice]:
    loaded, rows = len(job.table), job.loaded.source.rows
    if job.settings.goal != "find" or rows <= loaded:
        return []
    text = f"The search and its recall cover only a sample of {loaded:,} rows. To search them all, pass sample={rows}."
    return [Notice(text, category=ColumnNotice)]


def _about_the_columns(job: Job) -> list[Notice]:
    told = [*job.table.notices(job.questions), *map(Told, absent_values(job.table.limits, job.table.frame))]
    return [Notice(text, None, ColumnNotice, lacks_meaning) for text, lacks_meaning in told]


def _about_the_job(job: Job) -> list[Notice]:
    answered = job.saved.histories.answered
    if not job.journal.state.answered:
        return _answers_elsewhere(job)
    if not answered and (reworded := _asked_before(job)):
        return [Notice(_not_used(reworded))]
    if answered and not job.tally.standings:
        lost = f"None of the {plural(len(answered), 'answered row')} is in this table."
        remedy = "If it is another table, give it its own journal with name= or path=."
        return [Notice(f"{lost} {remedy} They are kept in {job.journal.path}.")]
    return list(map(Notice, [*_changed_rows(job), *_changed_questions(job), *_outside(job)]))


def _answers_elsewhere(job: Job) -> list[Notice]:
    """A journal is not adopted unasked for a table that lacks some of its columns."""
    found = []
    for path in namesakes(job.journal.path) if job.journal.path else ():
        with suppress(JournalError, OSError):
            state = read_state(path)
            rows = {row: state.rows[row] for saved in state.jobs.values() for row in saved.histories.answered}
            if rows and len(Finder(job.table, job.stage.key).locate(rows)) >= MOSTLY * len(rows):
                text = f"Another journal has {plural(len(rows), 'answered row')} of this table, from when it had other"
                found.append(Notice(f'{text} columns. You can carry on with path="{FOLDER}/{path.name}".', path))
    return found[:NAMED]


def _changed_rows(job: Job) -> list[str]:
    marks, places, found = job.journal.state.rows, job.places, []
    answered = job.saved.histories.answered
    if gone := [row for row in answered if row not in places.positions]:
        examples = ", ".join(repr(marks[row].index) for row in gone[:NAMED])
        found.append(
            f"{plural(len(gone), 'answered row')} (such as {examples}) changed or left the table. "
            "The answers are kept in the journal, and not used."
        )
    names, rows = [column.name for column in job.questions.columns], answered.keys() & places.positions.keys()
    if job.stage.key and (changed := sum(places.finder.differs(marks[r], places.positions[r], names) for r in rows)):
        found.append(f"{plural(changed, 'answered row')} now hold other values. The answers follow their key.")
    if recomputed := [name for name in names if name in places.finder.recomputed]:
        found.append(f"{_listed(recomputed)} now holds other values. The answers stay on their rows.")
    return found


def _changed_questions(job: Job) -> list[str]:
    saved, outline, found = job.saved, job.stage.outline, []
    if not saved.histories.answered or job.reader.sorts:
        return []
    before = saved.outline.named
    names = {name: wording for wording, name in job.reader.names.items()}
    if unused := [name for name in before if name not in (*names, DEFAULT_WORDING, REST_WORDING)]:
        found.append(_not_used(unused))
    for name, wording in names.items():
        present = outline.named.get(wording)
        lost = [old for old in before.get(name, ()) if {old, job.loaded.renamed.get(old)}.isdisjoint(present or [old])]
        if lost:
            found.append(f"{wording!r} no longer uses {_listed(lost)}, but its answers still count.")
    return found


def _asked_before(job: Job) -> list[str]:
    """The answered questions of other jobs that have the columns of one of this job's, and may be it reworded."""
    ours = {frozenset(names) for names in job.stage.outline.named.values()}
    others = (saved for saved in job.journal.state.jobs.values() if saved.target == job.brief.target == "match")
    asked = (pair for saved in others if saved.histories.answered for pair in saved.outline.named.items())
    return [wording for wording, names in asked if frozenset(names) in ours]


def _not_used(wordings: list[str]) -> str:
    return (
        f"Answers to {_listed(wordings)} are kept in the journal, and not used. To carry them over, open it with "
        "the saved wording and reword the question under Set-up or with session.rename."
    )


def _outside(job: Job) -> list[str]:
    if job.reader.sorts:
        return []
    count = sum(s.answer.label is True and not job.table.admits[row] for row, s in job.tally.standings.items())
    return [f"The limits rule out {plural(count, 'row')} that you called a match."] if count else []


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:NAMED])) + ", …" * (len(names) > NAMED)
