"""What a user should know about the journal that they have just opened."""

from ..journal.finding import FOLDER, Namesake
from ..table.display import plural
from ..table.identity import Finder
from ..table.questions import DEFAULT_WORDING
from .core import Core

OWN_JOURNAL = "If this is another job, give it its own journal with name= or path=."


class JournalNotice(UserWarning):
    """The widget shows these itself."""


def notices(core: Core, namesakes: list[Namesake]) -> list[str]:
    book = core.book
    answered = [row for row, state in book.ledger.states.items() if state.answers is not None]
    if not answered:
        return _answers_elsewhere(core, namesakes)
    if not any(row in book.positions for row in answered):
        return [
            f"None of the {plural(len(answered), 'answered row')} in {book.journal.path} is in this table. "
            f"They are kept. {OWN_JOURNAL}"
        ]
    return _changed_rows(core, answered) + _changed_questions(core)


def _answers_elsewhere(core: Core, namesakes: list[Namesake]) -> list[str]:
    """A journal is not adopted for a table that lacks some of its columns: it may be another table altogether."""
    path = core.book.journal.path
    if path is None or path.exists():
        return []
    names, wordings = {field.name for field in core.table.fields}, set(core.questions.wordings) - {DEFAULT_WORDING}
    found = []
    for other in namesakes:
        asked = other.questions
        if asked and (wordings & asked.keys() or all(names.issuperset(columns) for columns in asked.values())):
            found.append(
                f"This is a new journal. Another has {plural(other.rows, 'row')} of a table with other "
                f'columns. If that was this table, carry on with path="{FOLDER}/{other.path.name}".'
            )
    return found[:3]


def _changed_rows(core: Core, answered: list[int]) -> list[str]:
    book, found = core.book, []
    if gone := sorted(row for row in answered if row not in book.positions):
        examples = ", ".join(repr(book.ledger.rows[row].index) for row in gone[:3])
        found.append(
            f"{plural(len(gone), 'answered row')} (such as {examples}) changed or left the table. "
            "The answers are kept in the journal, and not used."
        )
    if core.key:
        finder, fields = Finder(core.table, core.key), [column.field for column in core.questions.columns]
        rows = [row for row in answered if row in book.positions]
        if changed := sum(finder.differs(book.ledger.rows[row], book.positions[row], fields) for row in rows):
            found.append(f"{plural(changed, 'answered row')} now hold other values. The answers follow their key.")
    return found


def _changed_questions(core: Core) -> list[str]:
    ledger, found = core.book.ledger, []
    asked = dict.fromkeys(name for state in ledger.states.values() for name in state.answers or ())
    if unused := [name for name in asked if name not in core.reader.names]:
        found.append(
            f"Answers to {_listed(unused)} are kept in the journal, and not used. To carry them over, open it with "
            f"the saved wording and reword the question under Set-up or with session.rename. {OWN_JOURNAL}"
        )
    saved = ledger.questions["columns"] if ledger.questions else {}
    for question, name in zip(core.questions.items, core.reader.names, strict=True):
        present = {column.name for column in question.columns}
        if lost := [column for column in saved.get(name, ()) if column not in present]:
            found.append(
                f"{question.wording!r} no longer uses {_listed(lost)}, but its answers still count. "
                f"For the saved questions, call vs.label without any. {OWN_JOURNAL}"
            )
    return found


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:3])) + ", …" * (len(names) > 3)
