"""The rule in the Results tab: reading it, editing it, and making one's own the result."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypedDict

import numpy as np

from ..core.view import Group, group
from ..handover.rules.conditions import selected
from ..handover.rules.parsing import parse_rule
from ..handover.rules.rule import Rule, readable
from ..handover.rules.writing.to_sql import DIALECTS
from ..table.display import plural
from .listings import Listing, listing
from .page import Page
from .routes import action, background

UNTESTED = {"mysql": "MySQL", "spark": "Spark", "tsql": "T-SQL", "bigquery": "BigQuery", "snowflake": "Snowflake"}
_FIGURES = re.compile(r"  # F = [\d.]+$|\n# .*\Z", re.MULTILINE)
"""Of several rules as they print. The page gives their agreement in words."""


class Wording(TypedDict):
    text: str
    failed: bool
    """The rule cannot be written this way, and `text` says why."""


class WrittenRule(TypedDict):
    forms: dict[str, Wording]
    agreement: str
    faithful: bool
    editable: str | None
    """The text to start editing from, if a rule can be this job's result."""


class RuleChange(TypedDict):
    groups: list[Group]
    shown: str
    listing: Listing


@background("rule", rank=3)
def rule(page: Page) -> WrittenRule:
    found, job = page.session.rule(), page.job
    writers: dict[str, Callable[[], str]] = {"Readable": lambda: _FIGURES.sub("", str(found))}
    if isinstance(found, Rule):
        writers = {"Readable": partial(readable, found), "pandas": found.to_pandas}
    dialects = DIALECTS | {name: f"{title} (not tested)" for name, title in UNTESTED.items()}
    writers["SQL: standard"] = found.to_sql
    writers |= {f"SQL: {title}": partial(found.to_sql, dialect) for dialect, title in dialects.items()}
    agreement = f"It agrees {found.agreement:.0%} with the model."
    if job.settings.rule:
        agreement = "This is your own rule. The rows, the files and audits follow it."
    elif not (job.answered or job.hints):
        agreement = "There are no answers yet to make a rule from."
    elif not found.faithful:
        blind = any(column.is_rich and not column.prose for column in job.questions.columns)
        why = "A rule cannot read pictures or vectors" if blind else "No short rule does better"
        agreement += f" {why}, so prefer the model."
    if job.table.origin:
        agreement += " A name stands for how alike the two values are, from 0 to 1."
    return {
        "forms": {name: _written(write) for name, write in writers.items()},
        "agreement": agreement,
        "faithful": found.faithful or bool(job.settings.rule),
        "editable": job.settings.rule or (readable(found) if isinstance(found, Rule) else None),
    }


@background("rule change", rank=0)
def rule_change(page: Page, text: str, shown: str, first: int) -> RuleChange:
    """What this text would do to the present result."""
    job, snapshot = page.fitted()
    table = job.table
    now = page.session.predict().to_numpy()
    after = selected(parse_rule(text, table), table.frame) & table.admits
    is_labeled = np.isin(np.arange(len(table)), snapshot.labeled)
    rows = {
        "Adds": np.flatnonzero(after & ~now & ~is_labeled),
        "Removes": np.flatnonzero(now & ~after & ~is_labeled),
        "Contradicts": np.flatnonzero((now != after) & is_labeled),
    }
    nouns = {"Adds": "row", "Removes": "row", "Contradicts": "answer"}
    groups = [group(name, name, plural(len(found), nouns[name])) for name, found in rows.items()]
    shown = shown if shown in rows else max(rows, key=lambda name: len(rows[name]))
    return {"groups": groups, "shown": shown, "listing": listing(page, rows[shown], first, {})}


@action("use rule")
def use_rule(page: Page, text: str | None) -> None:
    page.session.use_rule(text)


def _written(write: Callable[[], str]) -> Wording:
    try:
        return {"text": write(), "failed": False}
    except ValueError as error:
        return {"text": str(error), "failed": True}
