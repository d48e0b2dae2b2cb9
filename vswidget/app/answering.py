"""Answering, and working out the next row while the user reads this one."""

import json
from functools import partial
from typing import Literal

from ..core.view import Said
from ..table import capacity
from .page import Page
from .routes import action, read

RANK = 10  # of looking ahead: after everything that the user can see


@action("answer", guests=True)
def answer(page: Page, position: int, said: Said) -> None:
    given = page.view.given(page.job, said)
    audit = page.auditing
    query = page.row(position)
    if audit is not None and page.opened is None and query == audit.ask():
        audit.answer(query, given, note=said.get("note"))
    else:
        page.session.answer(query, given, because=page.reasons(said) or None, note=said.get("note"))
    _answered(page, [position])


@action("answer many", guests=True)
def answer_many(page: Page, rows: list[tuple[int, Said]]) -> None:
    capacity.check(len(rows), capacity.MAX_BATCH, "rows in one step", "Narrow the search.")
    job = page.job
    page.session.answer_many([(page.row(at), job.task.view.given(job, said)) for at, said in rows])
    _answered(page, [position for position, _ in rows])


@read("consider", guests=True)
def consider(page: Page, position: int, said: Said) -> str:
    """The label that the card's answers come to. What the user is likely to send next is fitted meanwhile."""
    job, snapshot = page.recent()
    if page.auditing is None and len(job.saved.on_screen) < 2 and page.is_owner:  # or a colleague's answer comes first
        likely = job.task.view.likely(job, snapshot, page.session.row(position=position), said)
        for rank, guess in enumerate(likely, RANK):
            key = position, json.dumps(guess, sort_keys=True)
            page.background.collect(page.version, key, rank, partial(page.look_ahead, position, guess))
    return job.task.view.verdict(job, said)


@action("skip", guests=True)
def skip(page: Page, position: int) -> None:
    page.session.skip(page.row(position))
    page.opened = None


@action("undo", guests=True)
def undo(page: Page) -> None:
    page.session.undo()
    page.opened = page.last_answered = None


@action("redo", guests=True)
def redo(page: Page) -> None:
    page.session.redo()
    page.opened = None


@action("open", guests=True)
def open_row(page: Page, position: int | None) -> None:
    page.opened, page.checking = None if position is None else page.row(position).position, None


@action("want", guests=True)
def want(page: Page, kind: Literal["different", "likely"]) -> None:
    page.session.ask(kind)
    page.turn_to()


@action("focus", guests=True)
def focus(page: Page, option: str | None) -> None:
    page.session.focus(page.job.labels.classes.get(option or ""))
    page.opened = None


@action("extend")
def extend(page: Page) -> None:
    page.session.extend()


def _answered(page: Page, positions: list[int]) -> None:
    page.opened, page.last_answered, page.is_new = None, positions[-1] if positions else None, False
    if page.callbacks:
        for position in positions:
            job = page.job
            query = page.session.row(position=position)
            own = job.labels.frame([job.own_answer(position) or job.answered[position].answer], query.row.index[:1])
            said = own.astype(object).where(own.notna(), None).iloc[0].to_dict()
            for callback in page.callbacks:
                try:
                    callback(query, {str(name): value for name, value in said.items()})
                except Exception as error:
                    raise RuntimeError(f"The answer is saved, but an on_answer callback failed: {error!r}") from error
