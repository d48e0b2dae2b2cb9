"""The editor for questions."""

from typing import Any

from ..table.display import shorten
from ..table.questions import Questions
from .controller import Controller
from .routes import action, read

Draft = list[dict[str, Any]]
"""For each question: its `wording`, its `columns` by number, whether it `mustFail`, and the wording it `continues`."""

DEFAULTS: dict[str, Any] = {"combine": "all", "show": [], "key": [], "path": "auto", "name": None}


@read("setup")
def describe(controller: Controller) -> dict[str, Any]:
    table, questions = controller.port.table, controller.port.status.questions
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
    return {"columns": columns, "questions": [] if False else draft, "combine": word}


@action("set up")
def apply(controller: Controller, questions: Draft, combine: str) -> None:
    port = controller.port
    if not all(question["wording"] for question in questions):
        raise ValueError("Type a wording for each question, or remove the empty ones.")
    renames = {old: new for old, new in _renames(questions).items() if old != new}
    if taken := [new for new in renames.values() if new in port.status.questions.wordings]:
        raise ValueError(f"{taken[0]!r} is in use. Apply a change that frees it first.")
    if len({question["wording"] for question in questions}) < len(questions):
        raise ValueError("Two questions have the same wording.")
    columns = {q["wording"]: [port.table.fields[number] for number in q["columns"]] for q in questions}
    port.set_questions(port.table.questions(columns, _combine(controller, questions, combine)), renames)
    controller.questions_changed()


@read("python")
def as_python(controller: Controller, questions: Draft, combine: str) -> str:
    fields, worded = controller.port.table.fields, [question for question in questions if question["wording"]]
    lines = [f"    {q['wording']!r}: {[fields[number].label for number in q['columns']]!r}," for q in worded]
    options = {
        "combine": _combine(controller, worded, combine),
        **controller.port.options(),
    }
    given = "".join(f", {name}={value!r}" for name, value in options.items() if value != DEFAULTS[name])
    return "\n".join(["questions = {", *lines, "}", f"vs.label(table, questions{given})"])


def _renames(draft: Draft) -> dict[str, str]:
    return {question["continues"]: question["wording"] for question in draft if question["continues"] is not None}


def _combine(controller: Controller, draft: Draft, word: str) -> Any:
    if word == "custom":
        wordings, renames = controller.port.status.questions.wordings, _renames(draft)
        return controller.port.status.questions.combine.spec([renames.get(wording, wording) for wording in wordings])
    operands = [("not", q["wording"]) if q["mustFail"] else q["wording"] for q in draft]
    return (word, *operands) if any(question["mustFail"] for question in draft) else word


def _flat(questions: Questions) -> tuple[str, list[int]]:
    """ "all" or "any" and the negated questions, or "custom" for logic that the editor cannot build."""
    tree = questions.combine.tree
    word, operands = tree if isinstance(tree, tuple) and tree[0] != "not" else ("all", (tree,))
    nested = [operand for operand in operands if not isinstance(operand, int)]
    negated = [inner[0] for operator, inner in nested if operator == "not" and isinstance(inner[0], int)]
    return (word, negated) if len(negated) == len(nested) and len(operands) == len(questions.items) else ("custom", [])
