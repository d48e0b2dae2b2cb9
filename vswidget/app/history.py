"""The History tab: what was said, by whom, and what looks wrong."""

from collections.abc import Callable
from functools import partial
from math import isnan
from typing import TypedDict

import numpy as np

from ..core.jobs.colleagues import notes_on
from ..core.jobs.job import Job
from ..core.view import Group, brief_percent, group
from ..journal.lines import Answers
from ..table.display import plural, shorten
from .listings import Extra, Listing, listing, may_see
from .page import Page
from .routes import action, background
from .search import containing

FLAGGED = 0.2  # the chance of a slip from which it shows in every list; lower ones are answers near a boundary
GRADES = ((0.8, "good"), (0.667, "tolerable"), (-np.inf, "poor"))  # the usual reading of Krippendorff's alpha
HELP = {
    "Disagreements": "Settle a row by keeping one person's answer. Everyone's answers stay in the journal.",
    "Possible slips": "The likeliest to be wrong come first. Open a row to correct or confirm it.",
}


class Person(TypedDict):
    id: str
    name: str
    text: str
    """Their count, pace and agreement."""


class History(TypedDict):
    listing: Listing
    groups: list[Group]
    shown: str
    help: str
    agreement: str
    people: list[Person]
    """Empty for someone who labels alone."""
    settling: bool
    """The extra columns start with one for each person, whose answer can be kept."""


@background("history", guests=True)
def history(page: Page, show: str, text: str, first: int) -> History:
    job = page.job
    is_team = len(job.tally.people) > 1 and page.is_owner
    suspects = _suspects(page) if page.is_owner else {}
    rows = [row for row in _recent(job) if row not in job.answered or may_see(page, job, job.answered[row])]
    groups = _by_label(job, rows) | {"Possible slips": list(filter(set(rows).__contains__, suspects))}
    if is_team:
        groups["Disagreements"] = job.training.disputed
    show = show if show in groups else "All"
    positions, holders = containing(job.table, text, np.array(groups[show], int))
    return {
        "listing": listing(page, positions, first, _extra(job, show, suspects, is_team), holders),
        "groups": [group(name, name, f"{len(members):,}") for name, members in groups.items()],
        "shown": show,
        "help": HELP.get(show, "") if len(positions) else "",
        "agreement": _agreement(page) if is_team else "",
        "people": _people(page, job) if is_team else [],
        "settling": show == "Disagreements",
    }


@action("settle")
def settle(page: Page, position: int, person: str) -> None:
    job = page.job
    said = job.task.view.said(job, job.answered[position].opinions[person])
    page.session.settle(page.row(position), job.task.view.given(job, said | {"because": []}))


def _recent(job: Job) -> list[int]:
    """The rows answered or skipped, latest first."""
    steps = (taken.step for taken in reversed(job.saved.active))
    rows = (entry.row for step in steps if isinstance(step, Answers) for entry in step.entries)
    return list(dict.fromkeys(job.positions[row] for row in rows if row in job.positions))


def _by_label(job: Job, rows: list[int]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for row in rows:
        if (consensus := job.answered.get(row)) is None:
            groups.setdefault("Skipped", []).append(row)
        elif not consensus.disputed:
            has_label = job.labels.value(consensus.answer) is not None
            for name in [f"Labeled {it}" for it in job.labels.groups(consensus.answer)] if has_label else ["Unsure"]:
                groups.setdefault(name, []).append(row)
    return {"All": rows, **dict(sorted(groups.items()))}


def _suspects(page: Page) -> dict[int, float]:
    """For each row, the chance that its likeliest slip is one. The worst comes first."""
    suspects = page.session.suspects().drop_duplicates("position")
    return dict(zip(suspects["position"].tolist(), suspects["wrong"].tolist(), strict=True))


def _extra(job: Job, show: str, suspects: dict[int, float], is_team: bool) -> Extra:
    def note(position: int) -> str:
        return notes_on(job, job.answered[position]) if position in job.answered else ""

    def opinion(who: str, position: int) -> str:
        answer = job.answered[position].opinions.get(who)
        return " ".join([job.labels.words(answer), *job.task.view.details(job, answer)]) if answer else ""

    def authors(position: int) -> str:
        people = job.answered[position].opinions if position in job.answered else ()
        return shorten(", ".join(map(job.name_of, people)), 40)

    extra: dict[str, Callable[[int], str]] = {}
    if show == "Disagreements":
        extra = {f"{job.name_of(who)} ": partial(opinion, who) for who in job.tally.people}  # no other heading ends so
    elif is_team:
        extra = {"By": authors}
    likely = {row: wrong for row, wrong in suspects.items() if wrong >= FLAGGED or show == "Possible slips"}
    if likely and show != "Disagreements":
        extra["A slip?"] = lambda position: brief_percent(likely[position]) if position in likely else ""
    if any(notes_on(job, consensus) for consensus in job.answered.values()):
        extra["Note"] = note
    return extra


def _people(page: Page, job: Job) -> list[Person]:
    people: list[Person] = []
    for id, row in zip(job.tally.people, page.session.team().to_dict("records"), strict=True):
        pace = "" if isnan(row["seconds"]) else f", {row['seconds']:.0f} s each"
        same = "" if isnan(row["agreement"]) else f", {row['agreement']:.0%} like a colleague's"
        people.append({"id": id, "name": job.name_of(id), "text": plural(row["answers"], "answer") + pace + same})
    return people


def _agreement(page: Page) -> str:
    if isnan(alpha := page.session.agreement()):
        return "Agreement shows once two people have answered the same row."
    grade = next(name for least, name in GRADES if alpha >= least)
    return f"Agreement is {grade}: {alpha:.2f}, where 1 is perfect and 0 is chance."
