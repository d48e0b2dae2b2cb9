"""The Results tab: what the session has found, why a row has its label, and audits."""

from contextlib import suppress
from functools import partial
from math import isnan
from typing import TypedDict

import numpy as np

from ..core.view import RANGE, Measure, Overview, share
from .cells import row_name
from .listings import Listing, found_rows, listing
from .page import Page
from .routes import action, background, read
from .search import Filter

NEIGHBOUR = 240  # pixels of a picture that an explanation shows
AUDITED = f"From the audit's random rows. {RANGE}"


class Why(TypedDict):
    headline: str
    sections: list[tuple[str, list[str]]]
    pictures: list[tuple[str, str]]
    """The row's own and the nearest answered ones, each with its caption."""


class AuditReport(TypedDict):
    text: str
    measures: list[Measure]
    remaining: int
    more: list[int]


@background("overview")
def overview(page: Page, threshold: float | None) -> Overview:
    job, snapshot = page.result()
    return job.task.view.overview(snapshot, page.threshold(threshold))


@read("prisma")
def prisma(page: Page) -> list[tuple[str, int]]:
    """The counts that a systematic review reports."""
    counts = page.session.prisma().to_dict() if page.job.task.goal == "find" else {}
    return [(str(name), int(count)) for name, count in counts.items()]


@background("rows")
def rows(page: Page, group: str, threshold: float | None, first: int) -> Listing:
    job, snapshot = page.result()
    positions = job.task.view.rows(snapshot, group, page.threshold(threshold))
    heading = "Chance" if job.labels.is_yes_or_no else "Guess"
    return listing(page, positions, first, {heading: partial(job.task.view.guess, snapshot)})


@background("why", rank=0)
def why(page: Page, position: int, threshold: float | None) -> Why:
    job, session = page.result()[0], page.session
    explanation = session.explain(session.row(position=position), threshold=page.threshold(threshold))
    captions = {position: "This row"}
    for label in explanation.similar:
        with suppress(KeyError, ValueError):  # an index label that repeats
            other = job.table.position(label)
            captions[other] = f"{row_name(job.table, other)}: {job.labels.words(job.answered[other].answer)}"
    fields = [column.field for column in job.questions.columns if column.medium == "picture"][:1]
    pictures = [
        (text, job.table.thumbnail(field, row, NEIGHBOUR)) for field in fields for row, text in captions.items()
    ]
    has_only_pictures = all(column.medium == "picture" for column in job.questions.columns)
    return {
        "headline": explanation.headline,
        "sections": explanation.sections[: 1 if has_only_pictures else None],  # the rest quotes cells
        "pictures": [(caption, picture) for caption, picture in pictures if picture],
    }


@background("audits")
def audits(page: Page) -> list[AuditReport]:
    """The latest few, latest first."""
    reports: list[AuditReport] = []
    for audit in page.session.audits[:-4:-1]:
        estimates, more = page.audit_report(audit)
        remaining = audit.remaining
        state = (
            f"{len(audit) - remaining} of {len(audit)} rows so far."
            if remaining
            else f"Finished, with {len(audit)} rows."
        )
        measures = [share(name, None if isnan(it.value) else it[1:], AUDITED) for name, it in estimates.items()]
        if remaining < len(audit):
            text = f"{state} {audit.measured}"
            reports.append(
                {"text": text, "measures": measures, "remaining": remaining, "more": [] if reports else more}
            )
    return reports


@action("audit")
def audit(page: Page, on: bool) -> None:
    if on and not (found := page.session.audit()).remaining:
        found = page.session.audit()  # the first was one that had been finished
    page.turn_to(found if on else None)


@action("audit found rows")
def audit_found_rows(page: Page, text: str, filters: list[Filter]) -> None:
    job = page.job
    among = np.isin(np.arange(len(job.table)), found_rows(job, text, filters)[0])
    page.turn_to(page.session.audit(rows=among))


@action("extend audit")
def extend_audit(page: Page, rows: int) -> None:
    begun = [audit for audit in page.session.audits if audit.remaining < len(audit)]
    if rows:
        begun[-1].extend(rows)
    page.turn_to(begun[-1])
