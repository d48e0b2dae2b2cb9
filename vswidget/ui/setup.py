"""The editor for questions."""

from typing import Any

from ..session.core import Core
from ..table.display import shorten
from ..table.questions import Questions
from .desk import Desk

Draft = list[dict[str, Any]]
"""For each question: its `wording`, its `columns` by number, whether it `mustFail`, and the wording it `continues`."""

DEFAULTS: dict[str, Any] = {"combine": "all", "show": [], "key": [], "path": "auto", "name": None}


def restore_questions(core: Core) -> bool:
    """Use the journal's latest questions, if it has any and this table has their columns."""
    saved = core.book.ledger.questions
    try:
        questions = saved and core.table.questions(saved["columns"], saved["combine"])
    except ValueError:
        return False
    if questions:
        with core.working():
            core.use(questions)
    return bool(questions)


def describe(desk: Desk) -> dict[str, Any]:
    table, questions = desk.core.table, desk.core.questions
    numbers = {field: number for number, field in enumerate(table.fields)}
    word, negated = _flat(questions)
    draft = [
        {
            "wording": question.wording,
            "continues": question.wording,
            "columns": [numbers[column.field] for column in question.columns],
            "mustFail": number in negated,
        }
        for number, question in enumerate(questions.items)
    ]
    columns = [shorten(field.name, 80) for field in table.fields]
    return {"columns": columns, "questions": [] if desk.needs_setup else draft, "combine": word}


def apply(desk: Desk, questions: Draft, combine: str) -> None:
    core = desk.core
    if not all(question["wording"] for question in questions):
        raise ValueError("Type a wording for each question, or remove the empty ones.")
    renames = {old: new for old, new in _renames(questions).items() if old != new}
    if taken := [new for new in renames.values() if new in core.questions.wordings]:
        raise ValueError(f"{taken[0]!r} is in use. Apply a change that frees it first.")
    if len({question["wording"] for question in questions}) < len(questions):
        raise ValueError("Two questions have the same wording.")
    columns = {q["wording"]: [core.table.fields[number] for number in q["columns"]] for q in questions}
    core.set_questions(core.table.questions(columns, _combine(desk, questions, combine)), renames)
    desk.questions_changed()


def as_python(desk: Desk, questions: Draft, combine: str) -> str:
    fields, worded = desk.core.table.fields, [question for question in questions if question["wording"]]
    lines = [f"    {q['wording']!r}: {[fields[number].label for number in q['columns']]!r}," for q in worded]
    options = {
        "combine": _combine(desk, worded, combine),
        "show": [field.label for field in desk.session._shown],
        "key": [field.label for field in desk.core.key],
        **desk.session._saving,
    }
    given = "".join(f", {name}={value!r}" for name, value in options.items() if value != DEFAULTS[name])
    return "\n".join(["questions = {", *lines, "}", f"vs.label(table, questions{given})"])


def _renames(draft: Draft) -> dict[str, str]:
    return {question["continues"]: question["wording"] for question in draft if question["continues"] is not None}


def _combine(desk: Desk, draft: Draft, word: str) -> Any:
    if word == "custom":
        wordings, renames = desk.core.questions.wordings, _renames(draft)
        return desk.core.questions.combine.spec([renames.get(wording, wording) for wording in wordings])
    operands = [("not", q["wording"]) if q["mustFail"] else q["wording"] for q in draft]
    return (word, *operands) if any(question["mustFail"] for question in draft) else word


def _flat(questions: Questions) -> tuple[str, list[int]]:
    """ "all" or "any" and the negated questions, or "custom" for logic that the editor cannot build."""
    tree = questions.combine.tree
    word, operands = tree if isinstance(tree, tuple) and tree[0] != "not" else ("all", (tree,))
    nested = [operand for operand in operands if not isinstance(operand, int)]
    negated = [inner[0] for operator, inner in nested if operator == "not" and isinstance(inner[0], int)]
    return (word, negated) if len(negated) == len(nested) and len(operands) == len(questions.items) else ("custom", [])
