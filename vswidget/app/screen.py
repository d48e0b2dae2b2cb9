"""All that a view shows after each action: the row or what stands in its place, and the frame around it."""

from typing import TypedDict

from ..core.jobs.job import Job
from ..core.jobs.steps import describe, redoable
from ..core.view import Measure, Option
from ..table.display import plural
from . import card
from .job_menu import question_first
from .notices import notices
from .offers import Notice, Offer, Pause, offer
from .page import Page
from .routes import background, read

_RESULTS: Offer = {"text": "See the results", "tab": "Results"}
_AUDIT: Offer = offer("Measure it", "audit", on=True) | {"tab": "Label"}


class Screen(TypedDict):
    stamp: int
    job: str
    revision: int
    edition: int
    """Grows when the set-up changes."""
    answers: int
    who: str
    is_owner: bool
    is_saved: bool
    limits: str
    own_rule: str
    guidelines: str
    highlights: dict[str, list[str]]
    options: list[Option]
    """The labels that rows of a list can be given."""
    has_tags: bool
    undo: str | None
    """What it would take back."""
    redo: str | None
    notices: list[Notice]
    row: card.Row | None
    pause: Pause | None


class Summary(TypedDict):
    """The header's figures, and the line of advice."""

    measures: list[Measure]
    state: str
    caption: str
    advice: str
    offers: list[Offer]


@read("screen", guests=True)
def screen(page: Page) -> Screen:
    with page.acting():
        page.follow_owner()
        page.follow_table()
        page.follow_postponed()
        first = question_first(page)
        query = None if first else page.query()
        job = page.job
        return {
            "stamp": page.stamp,
            "job": job.id,
            "revision": job.revision,
            "edition": job.edition,
            "answers": len(job.answered),
            "who": job.settings.who,
            "is_owner": page.is_owner,
            "is_saved": page.session.path is not None,
            "limits": page.session.limits,
            "own_rule": job.settings.rule,
            "guidelines": job.settings.guidelines,
            "highlights": dict(job.settings.highlights),
            "options": job.task.view.options(job),
            "has_tags": job.task.option == "tags",
            "undo": page.next_undo(),
            "redo": describe(redoable(job), job),
            "notices": notices(page),
            "row": card.row(page, query) if query else None,
            "pause": first or (None if query else _pause(page, job)),
        }


@background("summary", rank=1)
def summary(page: Page) -> Summary:
    progress = page.session.progress()
    view = page.view
    offers = {"limited": [_AUDIT], "exact": [_RESULTS]}.get(progress.state, [])
    return {
        "measures": view.measures(progress),
        "state": progress.state,
        "caption": view.states[progress.state],
        "advice": progress.advice,
        "offers": offers if page.auditing is None else [],
    }


def _pause(page: Page, job: Job) -> Pause:
    def pause(title: str, text: str, *offers: Offer) -> Pause:
        choice: Notice = {"text": "", "offers": list(offers)}
        return {"title": title, "text": text, "choices": [choice] if page.is_owner else []}

    if page.auditing is not None:
        carry_on = offer("Carry on labeling", "audit", on=False) | {"key": "C"}
        return pause("The audit is finished", str(page.auditing), _RESULTS, carry_on)
    if job.method.has_budget and job.training.unseen(job.table.admits):
        text = "Every row of the table now has a prediction. Look them over, or answer more to sharpen them."
        more = offer("Add 50 rows", "extend") | {"key": "A"}
        return pause(f"The budget of {plural(len(job.training.seen), 'row')} is spent", text, _RESULTS, more)
    text = "They are all answered or skipped. To change an answer, open it under History."
    return pause("No rows are left", text, _RESULTS)
