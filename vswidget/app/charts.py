"""The two live plots. js/plots/messages.ts has the same names."""

from typing import TypedDict

import numpy as np

from ..plots.plot import Plot
from ..plots.scale import Scale, is_numeric
from ..plots.style import Spec
from ..table.display import shorten
from ..tasks.find.method import Search
from ..tasks.live import model_plot, progress_plot
from ..tasks.match.plots.importance import deciding_question
from ..tasks.match.snapshot import Snapshot
from .cells import row_name, text_of
from .controller import Controller
from .listings import listed_fields
from .routes import action, background, read

PREVIEW = 240  # pixels: twice its height in the page, for sharp screens
OFFERED_AXES = 200  # a longer menu is no help, and the columns that matter are chosen anyway


class Chart(TypedDict):
    figure: Spec
    title: str
    caption: str


class Column(TypedDict):
    name: str
    numeric: bool


class Plots(TypedDict):
    upper: Chart
    lower: Chart
    questions: list[str]
    question: int
    columns: list[Column]
    axes: list[str]
    views: list[str]
    ranges: list[tuple[float, float]]
    steps: int
    answers: int
    searching: bool
    """The lower plot is that of goal="find", and needs more room."""


class Preview(TypedDict):
    name: str
    text: str
    picture: str | None


class Place(TypedDict):
    """How far along an axis, from 0 to 1."""

    name: str
    low: float
    high: float
    share: float


@background("plots", rank=0)
def plots(
    controller: Controller,
    position: int | None,
    question: int | None,
    x: str | None,
    y: str | None,
    view: str | None,
    whole: bool,
    steps: int | None,
) -> Plots:
    """With `steps`, the hypotheses as they were after that many, through the same row and on the same axes."""
    now = controller.port.snapshot()
    then = controller.port.snapshot(steps) if steps is not None and steps < now.steps else None
    asks = isinstance(now, Snapshot)  # classes have no questions to choose among
    if question is None:
        question = deciding_question(now, position) if asks else 0
    upper = model_plot(now, question, position, x, y, whole, view, then)
    columns = dict.fromkeys([*now.questions.items[question].columns[:OFFERED_AXES], *upper.columns])
    return {
        "upper": _chart(upper),
        "lower": _chart(progress_plot(now, position)),
        "questions": [shorten(wording, 60) for wording in now.questions.wordings] if asks else [],
        "question": question,
        "columns": [{"name": column.name, "numeric": is_numeric(column)} for column in columns],
        "axes": [column.name for column in upper.columns],
        "views": [view for column in upper.columns[:1] if asks for view in column.views],
        "ranges": [(scale.low, scale.high) for scale in upper.scales],
        "steps": now.steps,
        "answers": len((then or now).answered),
        "searching": isinstance(now, Search),
    }


@read("preview")
def preview(controller: Controller, position: int) -> Preview:
    table, fields = controller.port.table, listed_fields(controller)
    cells = (f"{shorten(f.name, 30)}: {text_of(table, f, position, 300) or 'missing'}" for f in fields)
    picture = next(filter(None, (table.thumbnail(field, position, PREVIEW) for field in fields)), None)
    return {"name": row_name(table, position), "text": "\n".join(cells), "picture": picture}


@action("open nearest")
def open_nearest(controller: Controller, point: list[Place]) -> None:
    table, distances = controller.port.table, np.zeros(len(controller.port.table))
    columns = {column.name: column for column in controller.port.snapshot().questions.columns if is_numeric(column)}
    for place in point:
        scale = Scale(columns[place["name"]], place["low"], place["high"])
        values = table.values(scale.column)
        distances += ((scale.places(values) - scale.start) / scale.width - place["share"]) ** 2 + ~scale.holds(values)
    controller.open(int(distances.argmin()))


def _chart(plot: Plot) -> Chart:
    return {"figure": plot.figure, "title": plot.title, "caption": plot.caption}
