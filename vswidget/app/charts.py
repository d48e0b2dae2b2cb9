"""The two live plots."""

from typing import Any, TypedDict

import numpy as np

from ..core.view import PlotOptions
from ..plots.plot import Plot
from ..plots.scale import Scale, is_numeric
from ..table.display import shorten
from .cells import row_name, text_of
from .listings import listed_fields
from .page import Page
from .routes import action, background, read

PREVIEW = 240  # pixels: twice its height in the page, for sharp screens
OFFERED_AXES = 200  # a longer menu is no help, and the columns that matter are chosen anyway


class Chart(TypedDict):
    figure: dict[str, Any]
    title: str
    caption: str
    help: str


class Axis(TypedDict):
    name: str
    numeric: bool


class Plots(TypedDict):
    upper: Chart
    lower: Chart
    rules: list[str]
    """A few that fit the answers so far."""
    questions: list[str]
    question: int
    columns: list[Axis]
    axes: list[str]
    views: list[str]
    ranges: list[tuple[float, float]]
    steps: int
    answers: int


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
    page: Page,
    position: int | None,
    question: int | None,
    x: str | None,
    y: str | None,
    view: str | None,
    whole: bool,
    steps: int | None,
) -> Plots:
    """With `steps`, the model as it was after that many, through the same row and on the same axes."""
    job, now = page.fitted()
    then = page.fitted(steps)[1] if steps is not None and steps < now.past.steps else None
    wordings, deciding = job.task.view.plotted_questions(now, position)
    question = question if question is not None and question < len(wordings) else deciding
    upper = job.task.model_plot(now, PlotOptions(position, question, x, y, view, whole), then)
    columns = dict.fromkeys([*now.questions.items[question].columns[:OFFERED_AXES], *upper.columns])
    return {
        "upper": _chart(upper),
        "lower": _chart(job.task.progress_plot(now, position)),
        "rules": job.task.view.hypotheses(then or now, question),
        "questions": [shorten(wording, 60) for wording in wordings],
        "question": question,
        "columns": [{"name": column.name, "numeric": is_numeric(column)} for column in columns],
        "axes": [column.name for column in upper.columns],
        "views": [name for column in upper.columns[:1] if wordings for name in column.views],
        "ranges": [(scale.low, scale.high) for scale in upper.scales],
        "steps": now.past.steps,
        "answers": len((then or now).training.said),
    }


@read("preview")
def preview(page: Page, position: int) -> Preview:
    job = page.job
    table, fields = job.table, listed_fields(job)
    cells = (f"{shorten(f.name, 30)}: {text_of(table, f, position, 300) or 'missing'}" for f in fields)
    picture = next(filter(None, (table.thumbnail(field, position, PREVIEW) for field in fields)), None)
    return {"name": row_name(table, position), "text": "\n".join(cells), "picture": picture}


@action("open nearest")
def open_nearest(page: Page, point: list[Place]) -> None:
    job = page.job
    distances = np.where(job.table.admits, 0, np.inf)
    columns = {column.name: column for column in job.questions.columns if is_numeric(column)}
    for place in point:
        scale = Scale(columns[place["name"]], place["low"], place["high"])
        values = job.table.values(scale.column)
        distances += ((scale.places(values) - scale.start) / scale.width - place["share"]) ** 2 + ~scale.holds(values)
    page.opened = int(distances.argmin())


def _chart(plot: Plot) -> Chart:
    return {"figure": plot.figure, "title": plot.title, "caption": plot.caption, "help": plot.help}
