"""The Hints tab: what the user knew already, how far the answers bear it out, and where it is likely wrong."""

from functools import partial
from math import isnan
from typing import Any, TypedDict

import numpy as np

from ..core.jobs.job import Job
from ..core.view import RANGE, Measure, brief_percent, share
from ..handover.rules.conditions import selected
from ..handover.rules.parsing import parse_rule
from ..table.display import plural
from .cells import field_named
from .listings import Extra, Listing, listing
from .page import Page
from .routes import action, background, read

ACCURACY = f"How often it is right where it says anything. {RANGE}"


class HintDraft(TypedDict):
    name: str
    text: str
    """A rule, or a column's name."""
    option: str
    """The label that the rule suggests where it holds. Empty is a match there, and none elsewhere."""


class ListedHint(TypedDict):
    name: str
    given: str
    draft: HintDraft | None
    """None for one that only Python can give."""
    coverage: str
    accuracy: Measure
    problem: str


class Errors(TypedDict):
    text: str
    listing: Listing


@background("hints")
def hints(page: Page) -> list[ListedHint]:
    job = page.job
    rows = page.session.hints.to_dict("records")
    return [
        {
            "name": hint.name,
            "given": row["given"],
            "draft": _drafted(job, hint.name),
            "coverage": f"It has a say on {row['coverage']:.0%} of the rows.",
            "accuracy": share(
                "Right", None if isnan(row["accuracy"]) else (row["accuracy_low"], row["accuracy_high"]), ACCURACY
            ),
            "problem": hint.problem,
        }
        for hint, row in zip(job.hints, rows, strict=True)
    ]


@read("try hint")
def try_hint(page: Page, text: str) -> str:
    table = page.job.table
    total = plural(len(table.inside), "row")
    if any(field.name == text.strip() for field in table.fields):
        filled = table.series[field_named(table, text.strip())].notna().to_numpy()[table.admits].sum()
        return f"The column has a value in {filled:,} of {total}."
    return f"It holds for {selected(parse_rule(text, table), table.frame)[table.admits].sum():,} of {total}."


@action("add hint")
def add_hint(page: Page, draft: HintDraft, replaces: str | None) -> None:
    job, text = page.job, draft["text"].strip()
    name = draft["name"].strip() or text[:60]
    if name != replaces and name in job.settings.hints:
        raise ValueError(f"There is already a hint {name!r}. Give this one another name.")
    is_rule = all(field.name != text for field in job.table.fields)
    page.session.add_hint(name, (text, _label(job, draft["option"])) if is_rule and draft["option"] else text)
    if replaces not in (None, name):
        page.session.remove_hint(str(replaces))


@action("remove hint")
def remove_hint(page: Page, name: str) -> None:
    page.session.remove_hint(name)


@background("hint errors")
def errors(page: Page, name: str, first: int) -> Errors:
    suspects = page.session.suspects(hint=name)
    job, snapshot = page.fitted()
    by_position = suspects.set_index("position")
    columns: Extra = {
        "The hint says": lambda position: _words(job, by_position["hint"][position]),
        "The model says": partial(_guess, job, snapshot),
        "Likely wrong": lambda position: brief_percent(by_position["wrong"][position]),
    }
    rows = listing(page, suspects["position"].to_numpy(), first, columns)
    return {"text": _left(suspects["wrong"].to_numpy()), "listing": rows}


@action("check hint")
def check_hint(page: Page, name: str | None) -> None:
    page.turn_to(checking=name)


def about_the_check(page: Page, job: Job, position: int) -> list[str]:
    """For the card, while the user walks through a hint's likely errors."""
    suspects = page.session.suspects(hint=page.checking).set_index("position")
    if position not in suspects.index:
        return []
    said = _words(job, suspects["hint"][position])
    wrong = brief_percent(suspects["wrong"][position])
    guess = _guess(*page.fitted(), position)
    return [f"“{page.checking}” says: {said}. The model says: {guess}. The chance that the hint is wrong is {wrong}."]


def errors_left(page: Page) -> str:
    return _left(page.session.suspects(hint=page.checking)["wrong"].to_numpy())


def _left(wrong: np.ndarray) -> str:
    return f"About {plural(round(float(wrong.sum())), 'error')} left in {plural(len(wrong), 'row')}"


def _guess(job: Job, snapshot: Any, position: int) -> str:
    if job.labels.is_yes_or_no:
        return _words(job, bool(snapshot.probabilities[position] >= 0.5))
    return job.task.view.guess(snapshot, position)


def _words(job: Job, label: Any) -> str:
    return job.labels.words(job.labels.parse(label))


def _label(job: Job, option: str) -> Any:
    return job.labels.value(job.labels.parse(job.task.view.given(job, {"answers": {option: True}})))


def _drafted(job: Job, name: str) -> HintDraft | None:
    saved = job.settings.hints[name]
    options = [option["id"] for option in job.task.view.options(job) if _label(job, option["id"]) == saved.get("label")]
    text = saved.get("rule") or saved.get("column")
    return {"name": name, "text": text, "option": options[0] if options else ""} if text else None
