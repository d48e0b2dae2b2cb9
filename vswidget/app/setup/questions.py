"""Between a job's questions and the list that the page edits."""

from collections.abc import Sequence
from typing import Any, TypedDict

from ...core.port import Status
from ...journal.reasons import wording_for
from ...table.frames import Field
from ...table.questions import REST_WORDING, Questions


class DraftQuestion(TypedDict):
    wording: str
    automatic: bool
    """It is named after its columns, whatever `wording` says."""
    continues: list[str]
    """The saved questions whose answers it takes."""
    keeps: bool
    """False if the user says that its new wording asks something else."""
    columns: list[int]
    mustFail: bool


def drafted_questions(fields: Sequence[Field], status: Status) -> tuple[list[DraftQuestion], str]:
    """With "all", "any", or "custom" for logic that the editor cannot build."""
    numbers, (word, negated) = {field: number for number, field in enumerate(fields)}, _flat(status.questions)
    questions = [
        DraftQuestion(
            wording=question.wording,
            automatic=question.wording == _named([column.field for column in question.columns]),
            continues=[question.wording],
            keeps=True,
            columns=[numbers[column.field] for column in question.columns],
            mustFail=question.wording in negated,
        )
        for question in status.toggles
    ]
    return questions, word


def wordings(fields: Sequence[Field], questions: list[DraftQuestion]) -> list[str]:
    return [_named([fields[n] for n in q["columns"]]) if q["automatic"] else q["wording"] for q in questions]


def continued(fields: Sequence[Field], status: Status, questions: list[DraftQuestion]) -> dict[str, list[str]]:
    """Empty if the job's verdicts say nothing about these questions. New words on other columns are a new question."""
    saved = {question.wording: {column.field for column in question.columns} for question in status.toggles}
    continues = {
        wording: [
            old
            for old in q["continues"]
            if old == wording or (q["keeps"] and saved.get(old, set()) & {fields[number] for number in q["columns"]})
        ]
        for wording, q in _worded(fields, questions).items()
    }
    return continues if status.pointing or any(continues.values()) or saved.keys() & continues.keys() else {}


def question_arguments(
    fields: Sequence[Field], saved: Questions, questions: list[DraftQuestion], word: str, pointing: bool
) -> dict[str, Any]:
    worded = _worded(fields, questions)
    columns = {wording: [fields[number] for number in q["columns"]] for wording, q in worded.items()}
    if pointing:
        return {"questions": {**columns, REST_WORDING: None} if columns else None, "combine": "all"}
    if not columns:
        raise ValueError("Add a question, or choose to say yes or no to a row.")
    if word == "custom":
        renames = {q["continues"][0]: wording for wording, q in worded.items() if len(q["continues"]) == 1}
        if sorted(renames) != sorted(saved.wordings) or len(worded) != len(renames):
            raise ValueError("The logic set in Python does not fit these questions. Choose how they combine.")
        return {"questions": columns, "combine": saved.combine.spec([renames[old] for old in saved.wordings])}
    operands = [("not", wording) if q["mustFail"] else wording for wording, q in worded.items()]
    return {"questions": columns, "combine": word if operands == list(worded) else (word, *operands)}


def _worded(fields: Sequence[Field], questions: list[DraftQuestion]) -> dict[str, DraftQuestion]:
    """Without those left blank."""
    worded = {}
    for wording, question in zip(wordings(fields, questions), questions, strict=True):
        if wording and not question["columns"]:
            raise ValueError(f"Add the columns that “{wording}” depends on, or remove it.")
        if wording in worded:
            raise ValueError(f"Two questions are worded “{wording}”.")
        if wording:
            worded[wording] = question
    return worded


def _named(fields: Sequence[Field]) -> str:
    return wording_for(tuple(field.name for field in fields)) if fields else ""


def _flat(questions: Questions) -> tuple[str, list[str]]:
    """The word for the logic, and the negated questions."""
    tree = questions.combine.tree
    word, operands = tree if isinstance(tree, tuple) and tree[0] != "not" else ("all", (tree,))
    nested = [operand for operand in operands if not isinstance(operand, int)]
    negated = [questions.wordings[inner[0]] for op, inner in nested if op == "not" and isinstance(inner[0], int)]
    return (word, negated) if len(negated) == len(nested) and len(operands) == len(questions.items) else ("custom", [])
