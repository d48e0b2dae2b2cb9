"""The two live plots."""

from typing import Any

import numpy as np

from ..plots.hypotheses import hypotheses
from ..plots.shrinkage import shrinkage
from .desk import Desk


def plots(
    desk: Desk, position: int | None, question: int, x: str | None, y: str | None, whole: bool, steps: int | None
) -> dict[str, Any]:
    """With `steps`, the hypotheses as they were after that many."""
    now = desk.core.snapshot
    earlier = steps is not None and steps < now.steps
    then = desk.core.snapshot_after(steps) if steps is not None and earlier else now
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


def open_nearest(desk: Desk, point: list[dict[str, Any]]) -> None:
    """`point` has a column name, a value and the width of the view for each axis."""
    table, columns = desk.core.table, {column.name: column for column in desk.core.questions.columns}
    distances = sum(((table.values(columns[at["name"]]) - at["value"]) / at["width"]) ** 2 for at in point)
    desk.open(int(np.nan_to_num(distances, nan=np.inf).argmin()))
