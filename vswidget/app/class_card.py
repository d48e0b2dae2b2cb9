"""Giving a row its class, one at a time or a page at once. js/label/classes/messages.ts has the same names."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, TypedDict

import numpy as np

from ..core.query import Query
from ..engine.arrays import sample_of
from ..journal.answers import Answer
from ..tasks.classes.model.model import SURE
from ..tasks.classes.plots.scene import COLOURS
from ..tasks.classes.snapshot import ClassSnapshot
from ..tasks.classes.suspects import describe
from .answering import RANK
from .card import FORMS, Form
from .cells import row_name
from .controller import Controller
from .listings import PAGE, Page, page_of
from .routes import action, background, read

LIKELIEST = 10  # classes that are fitted ahead: about as many as can be while a row is read
PROBED_ROWS = 3_000  # among which sure rows are sought; a class of 1% has three pages there


class ClassLabel(TypedDict):
    name: str
    colour: str | None


class ClassProposal(TypedDict):
    """Classes go by their place in `classes`."""

    classes: list[ClassLabel]
    chances: list[float]
    """Empty where the model must not, or cannot yet, hint at the answer."""
    earlier: int | None
    excluded: list[int]
    conflict: str


class RowClass(TypedDict):
    position: int
    label: int | None
    excluded: list[int]


class SurePage(TypedDict):
    label: int | None
    """None if the model is sure of no row."""
    offered: list[int]
    page: Page


def class_snapshot(controller: Controller) -> ClassSnapshot:
    snapshot: Any = controller.port.snapshot()
    assert isinstance(snapshot, ClassSnapshot)
    return snapshot


def class_labels(classes: Sequence[Any]) -> list[ClassLabel]:
    few = len(classes) <= len(COLOURS)
    return [{"name": str(name), "colour": COLOURS[number] if few else None} for number, name in enumerate(classes)]


def propose(controller: Controller, query: Query) -> ClassProposal:
    situation = controller.port.status.situation
    classes, blind = situation.classes, controller.is_blind(query)
    earlier = None if blind else controller.port.own(query.position)
    informed = len(np.unique(situation.labels[~np.isnan(situation.labels)])) > 1
    return {
        "classes": class_labels(classes),
        "chances": [float(f"{chance:.3g}") for chance in query.guesses.values()] if informed and not blind else [],
        "earlier": None if earlier is None or earlier.label is None else classes.index(earlier.label),
        "excluded": [classes.index(name) for name in earlier.excluded] if earlier else [],
        "conflict": _conflict(controller, query.position) if query.second_look else "",
    }


FORMS.append(Form("classes", lambda controller: controller.port.status.target == "class", propose))


@action("classify")
def classify(controller: Controller, rows: list[RowClass]) -> None:
    controller.answer_many({row["position"]: _answer(controller, row["label"], row["excluded"]) for row in rows})


@action("classify as new")
def classify_as_new(controller: Controller, position: int, name: str) -> None:
    """Among classes that are whole numbers, a typed number is one too."""
    classes, name = controller.port.status.situation.classes, name.strip()
    numbered = classes and all(type(known) is int for known in classes) and re.fullmatch(r"-?\d+", name)
    controller.answer(position, controller.port.parse_class(int(name) if numbered else name))


@read("expect class")
def expect(controller: Controller, position: int, labels: list[int]) -> bool:
    """What the user is likely to say is fitted while they read."""
    for rank, label in enumerate(labels[:LIKELIEST], RANK):
        work = partial(controller.port.look_ahead, position, _answer(controller, label, []))
        controller.background.collect(controller.version, (position, label), rank, work)
    return True


@background("sure rows", rank=0)
def sure_rows(controller: Controller, start: int) -> SurePage:
    """Random unseen rows of one class, so that an exception stands out: the first from `start` on that has any."""
    snapshot = class_snapshot(controller)
    rng = np.random.default_rng(len(snapshot.situation.seen))
    barred = snapshot.situation.barred
    rows = rng.permutation(np.setdiff1d(sample_of(snapshot.table.inside, PROBED_ROWS + len(barred), rng), barred))
    labels, chances = snapshot.fit.model.likeliest(snapshot.points.take(rows))
    sure = (chances >= SURE) & (np.count_nonzero(snapshot.fit.answers.counts) > 1)
    offered: list[int] = np.unique(labels[sure]).tolist()
    label = min(offered, key=lambda number: (number < start, number), default=None)
    return {
        "label": label,
        "offered": offered,
        "page": page_of(controller, rows[sure & (labels == label)][:PAGE], 0, {}),
    }


def _answer(controller: Controller, label: int | None, excluded: Sequence[int]) -> Answer:
    classes = controller.port.status.situation.classes
    if label is not None:
        return controller.port.parse_class(classes[label])
    return controller.port.parse_class(None, [classes[number] for number in excluded])


def _conflict(controller: Controller, position: int) -> str:
    snapshot = class_snapshot(controller)
    suspect = describe(snapshot, snapshot.fit.answers.positions.tolist().index(position))
    rows = ", ".join(row_name(snapshot.table, row) for row in suspect.conflicts.tolist())
    said, likelier = snapshot.classes[suspect.answer], snapshot.classes[suspect.likelier]
    return f"You said “{said}”, but it is much like rows that you called “{likelier}”: {rows}."
