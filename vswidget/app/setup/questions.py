"""Between a job's questions and the list that the page edits."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ...core.jobs.job import Job
from ...journal.lines import Answer
from ...journal.questions import identified, wording_for
from ...table.questions import DEFAULT_WORDING, REST_WORDING
from ..cells import field_named


class DraftQuestion(TypedDict):
    wording: str
    automatic: bool
    """It is named after its columns, whatever `wording` says."""
    continues: list[str]
    """The ids of the saved questions whose answers it takes."""
    keeps: bool
    """False if the user says that its new wording asks something else."""
    columns: list[str]
    must_fail: bool


def drafted_questions(job: Job) -> tuple[list[DraftQuestion], str]:
    """With "all", "any", or "custom" for logic that the editor cannot build."""
    word, negated = _flat(job)
    questions: list[DraftQuestion] = []
    for saved, question in zip(job.asked.questions, job.questions.items, strict=True):
        columns = list(dict.fromkeys(column.field.name for column in question.columns))
        if not (saved.is_hidden or job.asked.is_plain):
            automatic = saved.wording == wording_for(tuple(columns))
            must_fail = saved.id in negated
            questions.append(
                DraftQuestion(
                    wording=saved.wording,
                    automatic=automatic,
                    continues=[saved.id],
                    keeps=True,
                    columns=columns,
                    must_fail=must_fail,
                )
            )
    return questions, word


def wording_of(question: DraftQuestion) -> str:
    if not question["automatic"]:
        return question["wording"].strip()
    return wording_for(tuple(question["columns"])) if question["columns"] else ""


def continued(job: Job, questions: list[DraftQuestion]) -> dict[str, list[str]] | None:
    """As `continues=`. None if the job's labels say nothing about these questions.

    New words on other columns are a new question.
    """
    saved = {question.id: question for question in job.asked.questions}

    def carries_over(id: str, wording: str, draft: DraftQuestion) -> bool:
        shares_a_column = saved[id].columns is None or not set(draft["columns"]).isdisjoint(saved[id].columns or ())
        return saved[id].wording == wording or (draft["keeps"] and shares_a_column)

    continues = {
        wording: [saved[id].wording for id in draft["continues"] if id in saved and carries_over(id, wording, draft)]
        for wording, draft in _worded(questions).items()
    }
    continues = {wording: olds for wording, olds in continues.items() if olds}
    return continues if continues or job.asked.is_open else None


def question_arguments(job: Job, questions: list[DraftQuestion], word: str, pointing: bool) -> dict[str, Any]:
    worded = _worded(questions)
    columns = {wording: [field_named(job.table, name) for name in q["columns"]] for wording, q in worded.items()}
    if pointing:
        return {"questions": {**columns, REST_WORDING: None} if columns else None, "combine": "all"}
    if not columns:
        raise ValueError("Add a question, or choose to say yes or no to the whole row.")
    if word == "custom":
        renames = {q["continues"][0]: wording for wording, q in worded.items() if len(q["continues"]) == 1}
        if sorted(renames) != sorted(job.asked.ids) or len(worded) != len(renames):
            raise ValueError("The logic set in Python does not fit these questions. Choose how they combine.")
        return {"questions": columns, "combine": job.asked.logic.spec([renames[id] for id in job.asked.ids])}
    operands = [("not", wording) if q["must_fail"] else wording for wording, q in worded.items()]
    return {"questions": columns, "combine": word if operands == list(worded) else (word, *operands)}


def put_in_doubt(job: Job, arguments: Mapping[str, Any], continues: Mapping[str, list[str]]) -> list[Answer]:
    """This person's labels that the new questions would not explain."""
    columns = arguments["questions"] or {DEFAULT_WORDING: None}
    wanted = {wording: fields and [field.name for field in fields] for wording, fields in columns.items()}
    sources = {wording: list(map(job.labels.question, olds)) for wording, olds in continues.items()}
    questions = identified(wanted, arguments["combine"], [*job.saved.every_question, *job.asked.questions], sources)
    labels = job.task.label_type(job.saved, questions, {})
    own = (history for row, history in job.saved.histories.of(job.who).items() if row in job.positions)
    answers = (labels.present(history.answer) for history in own if history.answer and not history.skipped)
    return [answer for answer in answers if answer.label is not None and labels.in_doubt(answer)]


def _worded(questions: list[DraftQuestion]) -> dict[str, DraftQuestion]:
    """Without those left blank."""
    worded = {}
    for question in filter(wording_of, questions):
        if not question["columns"]:
            raise ValueError(f"Add the columns that “{wording_of(question)}” depends on, or remove it.")
        if wording_of(question) in worded:
            raise ValueError(f"Two questions are worded “{wording_of(question)}”.")
        worded[wording_of(question)] = question
    return worded


def _flat(job: Job) -> tuple[str, list[str]]:
    """The word for the logic, and the ids of the negated questions."""
    tree, ids = job.asked.logic.tree, job.asked.ids
    word, operands = tree if isinstance(tree, tuple) and tree[0] != "not" else ("all", (tree,))
    nested = [operand for operand in operands if not isinstance(operand, int)]
    negated = [ids[inner[0]] for op, inner in nested if op == "not" and isinstance(inner[0], int)]
    return (word, negated) if len(negated) == len(nested) and len(operands) == len(ids) else ("custom", [])
