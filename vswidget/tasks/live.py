"""The two plots beside the card, for each kind of job."""

from ..plots.plot import Plot
from ..plots.scale import is_numeric
from .classes.plots import class_doubt, class_regions
from .classes.snapshot import ClassSnapshot
from .find.method import Search
from .find.plot import matches_found
from .match.plots.hypotheses import choose_axes, hypotheses
from .match.plots.scene import Scene
from .match.plots.shrinkage import shrinkage
from .match.snapshot import Snapshot


def model_plot(
    now: Snapshot | ClassSnapshot,
    question: int,
    position: int | None,
    x: str | None,
    y: str | None,
    whole: bool,
    view: str | None = None,
    then: Snapshot | ClassSnapshot | None = None,
) -> Plot:
    """What the model believes; with `then`, what it believed earlier, through the same row and on the same axes."""
    if isinstance(now, ClassSnapshot):
        return class_regions(then if isinstance(then, ClassSnapshot) else now, position, x, y, whole, axes_of=now)
    if not isinstance(then, Snapshot):
        return hypotheses(now, question, position, x, y, whole, view)
    axes = choose_axes(Scene(now, question, position), x, y)
    x, y = axes[0].name, axes[-1].name if is_numeric(axes[0]) else None
    return hypotheses(then, question, position, x, y, whole, view)


def progress_plot(snapshot: Snapshot | ClassSnapshot, position: int | None = None) -> Plot:
    if isinstance(snapshot, Search):
        return matches_found(snapshot)
    return class_doubt(snapshot, position) if isinstance(snapshot, ClassSnapshot) else shrinkage(snapshot)
