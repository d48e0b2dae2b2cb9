"""Sampled hypotheses, drawn in the way that suits a question's columns."""

from dataclasses import dataclass
from typing import TypeGuard

from ..methods.snapshot import Snapshot
from ..table.encoders.encoder import Encoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.names import unknown
from .categorical import category_bars
from .numeric import boundaries, cut_points
from .scale import Scale
from .scene import Scene
from .style import Spec, figure


@dataclass(frozen=True)
class Plot:
    figure: Spec
    caption: str
    columns: tuple[Encoder, ...] = ()
    scales: tuple[Scale, ...] = ()


def is_numeric(column: Encoder) -> TypeGuard[QuantityEncoder]:
    return isinstance(column, QuantityEncoder)


def hypotheses(
    snapshot: Snapshot,
    question: int,
    position: int | None,
    x: str | None = None,
    y: str | None = None,
    whole: bool = False,
) -> Plot:
    if not len(snapshot.table):
        return Plot(figure([]), "The table has no rows.")
    scene = Scene(snapshot, question, position)
    columns = _choose(scene.columns, x, y)
    scales = tuple(scene.scale(column, whole) for column in columns if is_numeric(column))
    if not scales:
        spec = category_bars(scene, columns[0])
    else:
        spec = boundaries(scene, *scales) if len(scales) == 2 else cut_points(scene, scales[0])
    both_answers = (scene.said == 1).any() and (scene.said == 0).any()
    caption = (
        f"Best fit: {scene.space.shape}."
        if both_answers or scene.space.log_volume < -3
        else "Anything could fit so far."
    )
    if len(columns) < len(scene.columns):
        caption += " Other columns are held at this row's values."
    return Plot(spec, caption, columns, scales)


def _choose(columns: tuple[Encoder, ...], x: str | None, y: str | None) -> tuple[Encoder, ...]:
    by_name = {column.name: column for column in columns}
    for name in (x, y):
        if name is not None and name not in by_name:
            raise ValueError(unknown("column in this question", name, by_name))
    if y is not None and not is_numeric(by_name[y]):
        raise ValueError(f"{y!r} holds categories, which are drawn as bars: pass it as x, with no y.")
    numeric = [column for column in columns if is_numeric(column)]
    first = by_name[x] if x is not None else next((c for c in numeric if c.name != y), by_name.get(y or "", columns[0]))
    second = by_name[y] if y is not None else next((c for c in numeric if c is not first), first)
    return (first, second) if is_numeric(first) and second is not first else (first,)
