"""What a user should know about the journal that they have just opened."""

from ..journal.finding import FOLDER, Namesake
from ..table.display import plural
from ..table.identity import Finder
from ..table.questions import DEFAULT_WORDING
from .job import Job

OWN_JOURNAL = "If this is another job, give it its own journal with name= or path=."


class JournalNotice(UserWarning):
    """The widget shows these itself."""


def notices(job: Job, namesakes: list[Namesake]) -> list[str]:
    journal = job.journal
    answered = [row for row, history in journal.state.histories.items() if history.answers is not None]
    if not answered:
        return _answers_elsewhere(job, namesakes)
    if not any(row in journal.positions for row in answered):
        return [
            f"None of the {plural(len(answered), 'answered row')} in {journal.storage.path} is in this table. "
            f"They are kept. {OWN_JOURNAL}"
        ]
    return _changed_rows(job, answered) + _changed_questions(job)


def _answers_elsewhere(job: Job, namesakes: list[Namesake]) -> list[str]:
    """A journal is not adopted for a table that lacks some of its columns: it may be another table altogether."""
    path = job.journal.storage.path
    if path is None or path.exists():
        return []
    names, wordings = {field.name for field in job.table.fields}, set(job.questions.wordings) - {DEFAULT_WORDING}
    found = []
    for other in namesakes:
        asked = other.questions
        if asked and (wordings & asked.keys() or all(names.issuperset(columns) for columns in asked.values())):
            found.append(
                f"This is a new journal. Another has {plural(other.rows, 'row')} of a table with other "
                f'columns. If that was this table, carry on with path="{FOLDER}/{other.path.name}".'
            )
    return found[:3]


def _changed_rows(job: Job, answered: list[int]) -> list[str]:
    journal, found = job.journal, []
    if gone := sorted(row for row in answered if row not in journal.positions):
        examples = ", ".join(repr(journal.state.rows[row].index) for row in gone[:3])
        found.append(
            f"{plural(len(gone), 'answered row')} (such as {examples}) changed or left the table. "
            "The answers are kept in the journal, and not used."
        )
    if job.journal.key:
        finder, fields = Finder(job.table, job.journal.key), [column.field for column in job.questions.columns]
        rows = [row for row in answered if row in journal.positions]
        if changed := sum(finder.differs(journal.state.rows[row], journal.positions[row], fields) for row in rows):
            found.append(f"{plural(changed, 'answered row')} now hold other values. The answers follow their key.")
    return found


def _changed_questions(job: Job) -> list[str]:
    state, found = job.journal.state, []
    asked = dict.fromkeys(name for history in state.histories.values() for name in history.answers or ())
    if unused := [name for name in asked if name not in job.reader.names]:
        found.append(
            f"Answers to {_listed(unused)} are kept in the journal, and not used. To carry them over, open it with "
            f"the saved wording and reword the question under Set-up or with session.rename. {OWN_JOURNAL}"
        )
    saved = state.questions["columns"] if state.questions else {}
    for question, name in zip(job.questions.items, job.reader.names, strict=True):
        present = {column.name for column in question.columns}
        if lost := [column for column in saved.get(name, ()) if column not in present]:
            found.append(
                f"{question.wording!r} no longer uses {_listed(lost)}, but its answers still count. "
                f"For the saved questions, call vs.label without any. {OWN_JOURNAL}"
            )
    return found


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:3])) + ", …" * (len(names) > 3)
