"""The two live plots."""

from typing import Any

import numpy as np

from ..plots.hypotheses import hypotheses
from ..plots.shrinkage import shrinkage
from .controller import Controller
from .routes import action, background


@background("plots", rank=0)
def plots(
    controller: Controller,
    position: int | None,
    question: int,
    x: str | None,
    y: str | None,
    whole: bool,
    steps: int | None,
) -> dict[str, Any]:
    """With `steps`, the hypotheses as they were after that many."""
    now = controller.port.snapshot()
    earlier = steps is not None and steps < now.steps
    then = controller.port.snapshot(steps) if steps is not None and earlier else now
    plot = hypotheses(then, question, None if earlier else position, x, y, whole)
    return {
        "hypotheses": plot.figure,
        "caption": plot.caption,
        "axes": [column.name for column in plot.columns],
        "ranges": [[float(scale.low), float(scale.high)] for scale in plot.scales],
        "shrinkage": shrinkage(now),
        "steps": now.steps,
        "answers": len(then.answered),
    }


@action("open nearest")
def open_nearest(controller: Controller, point: list[dict[str, Any]]) -> None:
    """`point` has a column name, a value and the width of the view for each axis."""
    table, columns = controller.port.table, {column.name: column for column in controller.port.status.questions.columns}
    distances = sum(((table.values(columns[at["name"]]) - at["value"]) / at["width"]) ** 2 for at in point)
    controller.open(int(np.nan_to_num(distances, nan=np.inf).argmin()))
