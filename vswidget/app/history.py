"""The History tab: what was said, by whom, and what looks wrong. js/pages/messages.ts has the same names."""

from collections.abc import Mapping
from functools import partial
from math import isnan
from typing import TypedDict

import numpy as np

from ..core.colleagues import UNNAMED
from ..core.port import Port, Status
from ..journal.answers import Answer
from ..table.display import plural, shorten
from ..tasks.classes.snapshot import ClassSnapshot
from ..tasks.classes.suspects import find_class_suspects
from ..tasks.match.suspects import find_suspects
from .controller import Controller
from .listings import Notes, Page, in_brief, page_of, percent, status_of
from .routes import action, background
from .search import containing

FLAGGED = 0.2  # the chance of a slip from which it shows in every list; lower ones are answers near a boundary
GRADES = ((0.8, "good"), (0.667, "tolerable"), (-np.inf, "poor"))  # the usual reading of Krippendorff's alpha


class Group(TypedDict):
    name: str
    rows: int


class History(TypedDict):
    page: Page
    groups: list[Group]
    shown: str
    hint: str
    team: str
    """How well the people agree; empty for someone who labels alone."""


@background("history")
def history(controller: Controller, show: str, text: str, page: int) -> History:
    port = controller.port
    suspects, people = _suspects(port), port.people()
    opinions = port.opinions() if people[1:] else {}
    groups = _by_label(port) | {"Possible slips": list(suspects)}
    if people[1:]:
        groups["Disagreements"] = port.status.situation.disputed
    show = show if show in groups else "All"
    notes: Notes = {"By": partial(_authors, port)} if people[1:] else {}
    hint = ""
    if show == "Disagreements":
        notes = {shorten(who, 30) or UNNAMED: partial(_opinion, opinions, port.status, who) for who in people}
        hint = "Settle a row by keeping one person's answer. Everyone's answers stay in the journal."
    elif show == "Possible slips":
        notes = {**notes, "A slip?": lambda position: percent(suspects[position])}
        hint = "The likeliest to be wrong come first. Open a row to correct or confirm it." * bool(suspects)
    elif likely := {position: wrong for position, wrong in suspects.items() if wrong >= FLAGGED}:
        notes = {**notes, "A slip?": lambda position: percent(likely[position]) if position in likely else ""}
    positions, holders = containing(port.table, text, np.array(groups[show], int))
    return {
        "page": page_of(controller, positions, page, notes, holders),
        "groups": [{"name": name, "rows": len(rows)} for name, rows in groups.items()],
        "shown": show,
        "hint": hint,
        "team": _team(controller, len(people), len(opinions)) if people[1:] else "",
    }


@action("settle")
def settle(controller: Controller, position: int, person: int) -> None:
    port = controller.port
    port.settle(position, port.opinions()[position][port.people()[person]])


def _by_label(port: Port) -> dict[str, list[int]]:
    """Latest first."""
    situation, recent = port.status.situation, port.recent()
    names = {name: f"Class {shorten(str(name), 60)}" for name in situation.classes}
    names = (names if port.status.target == "class" else {True: "Matches", False: "Non-matches"}) | {None: "Unsure"}
    groups: dict[str, list[int]] = {"All": recent, **{name: [] for name in names.values()}, "Skipped": []}
    for position in (position for position in recent if situation.origins.get(position) != "disputed"):
        answer = situation.said.get(position)
        groups[names[answer.label] if answer else "Skipped"].append(position)
    return groups


def _suspects(port: Port) -> dict[int, float]:
    """For each row, the chance that its likeliest slip is one. The worst comes first."""
    snapshot = port.snapshot()
    worst: dict[int, float] = {}
    for suspect in find_class_suspects(snapshot) if isinstance(snapshot, ClassSnapshot) else find_suspects(snapshot):
        worst.setdefault(suspect.position, suspect.wrong)
    return worst


def _authors(port: Port, position: int) -> str:
    return shorten(", ".join(who or UNNAMED for who in port.authors(position)), 40)


def _opinion(opinions: Mapping[int, Mapping[str, Answer]], status: Status, who: str, position: int) -> str:
    if (answer := opinions[position].get(who)) is None:
        return ""
    return f"{status_of(answer, status.situation.classes)} {in_brief(answer, status)}".rstrip()


def _team(controller: Controller, people: int, shared: int) -> str:
    if isnan(alpha := float(controller.session.agreement())):
        return f"{people} people label this job. Their agreement shows once two have answered the same row."
    grade = next(name for least, name in GRADES if alpha >= least)
    score = f"{alpha:.2f} on {plural(shared, 'shared row')}"
    return f"{people} people. Agreement is {score}: {grade} (1 is perfect, 0 is chance)."
