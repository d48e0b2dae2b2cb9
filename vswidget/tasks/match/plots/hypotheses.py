"""A question's hypotheses, drawn in the way that suits the columns that matter."""

from collections.abc import Callable
from typing import Any

from ....plots.plot import Plot
from ....plots.scale import check_axes, is_numeric
from ....plots.style import figure
from ....table.encoders.encoder import Encoder
from ....table.names import one_of
from ..snapshot import Snapshot
from .categorical import category_bars
from .importance import importance
from .numeric import boundaries, cut_points
from .rowmap import row_map
from .scene import Scene
from .words import words

LEAD = 2  # times as important as any numeric column, before a category replaces the richer picture that they give


VIEWS: dict[str, Callable[[Scene, Any], Plot]] = {
    "curve": cut_points,
    "bars": category_bars,
    "words": words,
    "map": row_map,
}
"""The ways to draw one column. An encoder names those that suit it."""


def hypotheses(
    snapshot: Snapshot,
    question: int,
    position: int | None,
    x: str | None = None,
    y: str | None = None,
    whole: bool = False,
    view: str | None = None,
    axes_of: Snapshot | None = None,
) -> Plot:
    """An earlier snapshot is drawn on the axes of a later one, `axes_of`, so that the two can be compared."""
    if not len(snapshot.table):
        return Plot(figure([]), "The table has no rows.")
    scene = Scene(snapshot, question, position, whole, None if axes_of is snapshot else axes_of)
    if view is not None:
        return _in_view(scene, view, x)
    first, *second = choose_axes(scene.framing, x, y)
    if second and is_numeric(first) and is_numeric(second[0]):
        return boundaries(scene, first, second[0])
    return VIEWS[first.views[0]](scene, first)


def _in_view(scene: Scene, name: str, x: str | None) -> Plot:
    """Of the named column, or of the most important that can be drawn this way."""
    one_of("view", name, tuple(VIEWS))
    for column in importance(scene.framing) if x is None else choose_axes(scene, x, None)[:1]:
        if name in column.views:
            return VIEWS[name](scene, column)
    raise ValueError(f"view={name!r} does not suit {'any column of this question' if x is None else repr(x)}.")


def choose_axes(scene: Scene, x: str | None, y: str | None) -> list[Encoder]:
    """The named columns, completed by those that matter most."""
    by_name = {column.name: column for column in scene.columns}
    check_axes(by_name, x, y)
    if x is not None and (y is not None or not is_numeric(by_name[x])):
        return list(dict.fromkeys([by_name[x], by_name[y if y and is_numeric(by_name[x]) else x]]))
    if len(by_name) <= 2 and all(map(is_numeric, scene.columns)):
        weights = dict.fromkeys(scene.columns, 0.0)
    else:
        weights = importance(scene)
    numeric: list[Encoder] = [column for column in weights if is_numeric(column) and column.name not in (x, y)]
    if x is not None:
        return [by_name[x], *numeric[:1]]
    if y is not None:
        return [*numeric[:1], by_name[y]]
    leader = max(weights, key=lambda column: (weights[column], column.is_rich))
    if not numeric or leader.is_rich or weights[leader] > LEAD * weights[numeric[0]]:
        return [leader]
    return sorted(numeric[:2], key=scene.columns.index)  # so that the two never change places
