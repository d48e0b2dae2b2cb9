"""The Results tab: what the session has found, its rule, why a row has its label, and audits."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import isnan
from typing import TypedDict

import numpy as np

from ..core.view import Measure, Overview, share
from ..handover.rules.rule import Rule, readable
from ..handover.rules.to_sql import DIALECTS
from .cells import row_name
from .listings import Listing, found_rows, listing
from .page import Page
from .routes import action, background
from .search import Filter

UNTESTED = {"mysql": "MySQL", "spark": "Spark", "tsql": "T-SQL", "bigquery": "BigQuery", "snowflake": "Snowflake"}
NEIGHBOUR = 240  # pixels of a picture that an explanation shows
AUDITED = "From the audit's random rows. The true value is in this range nine times in ten."


class Wording(TypedDict):
    text: str
    failed: bool
    """The rule cannot be written this way, and `text` says why."""


class WrittenRule(TypedDict):
    forms: dict[str, Wording]
    agreement: str
    faithful: bool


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
    job, snapshot = page.fitted()
    return job.task.view.overview(snapshot, threshold if job.task.has_threshold else None)


@background("rows")
def rows(page: Page, group: str, threshold: float | None, first: int) -> Listing:
    job, snapshot = page.fitted()
    positions = job.task.view.rows(snapshot, group, threshold if job.task.has_threshold else None)
    return listing(page, positions, first, {"Guess": partial(job.task.view.guess, snapshot)})


@background("rule", rank=3)
def rule(page: Page) -> WrittenRule:
    found = page.session.rule()
    writers: dict[str, Callable[[], str]] = {"Readable": found.__str__}
    if isinstance(found, Rule):
        writers = {"Readable": partial(readable, found), "pandas": found.to_pandas}
    dialects = DIALECTS | {name: f"{title} (not tested)" for name, title in UNTESTED.items()}
    writers["SQL: standard"] = found.to_sql
    writers |= {f"SQL: {title}": partial(found.to_sql, dialect) for dialect, title in dialects.items()}
    agreement = f"It agrees {found.agreement:.0%} with the model."
    if not found.faithful:
        blind = any(column.is_rich and not column.prose for column in page.job.questions.columns)
        why = "A rule cannot read pictures or vectors" if blind else "No short rule does better"
        agreement += f" {why}, so prefer the model."
    return {
        "forms": {name: _written(write) for name, write in writers.items()},
        "agreement": agreement,
        "faithful": found.faithful,
    }


@background("why", rank=0)
def why(page: Page, position: int, threshold: float | None) -> Why:
    job, session = page.job, page.session
    explanation = session.explain(
        session.row(position=position), threshold=threshold if job.task.has_threshold else None
    )
    captions = {position: "This row"}
    for label in explanation.similar:
        with suppress(KeyError, ValueError):  # an index label that repeats
            other = job.table.position(label)
            captions[other] = f"{row_name(job.table, other)}: {job.labels.words(job.answered[other].answer)}"
    fields = [column.field for column in job.questions.columns if column.medium == "picture"][:1]
    pictures = [
        (text, job.table.thumbnail(field, row, NEIGHBOUR)) for field in fields for row, text in captions.items()
    ]
    return {
        "headline": explanation.headline,
        "sections": explanation.sections,
        "pictures": [(caption, picture) for caption, picture in pictures if picture],
    }


@background("audits")
def audits(page: Page) -> list[AuditReport]:
    """The latest few, latest first."""
    reports: list[AuditReport] = []
    for audit in page.session.audits[:-4:-1]:
        (estimates, more), remaining = page.audit_report(audit), audit.remaining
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
    page.opened, page.auditing = None, None
    if on and not (found := page.session.audit()).remaining:
        found = page.session.audit()  # the first was one that had been finished
    page.auditing = found if on else None


@action("audit found rows")
def audit_found_rows(page: Page, text: str, filters: list[Filter]) -> None:
    job = page.job
    among = np.isin(np.arange(len(job.table)), found_rows(job, text, filters)[0])
    page.opened, page.auditing = None, page.session.audit(rows=among)


@action("extend audit")
def extend_audit(page: Page, rows: int) -> None:
    begun = [audit for audit in page.session.audits if audit.remaining < len(audit)]
    if rows:
        begun[-1].extend(rows)
    page.opened, page.auditing = None, begun[-1]


def _written(write: Callable[[], str]) -> Wording:
    try:
        return {"text": write(), "failed": False}
    except ValueError as error:
        return {"text": str(error), "failed": True}
