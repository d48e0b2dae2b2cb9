"""Each class's doubt, answer by answer."""

from ....plots.doubt import doubt_lines
from ....plots.plot import Plot
from ..snapshot import ClassSnapshot
from .scene import ClassScene


def class_doubt(snapshot: ClassSnapshot, position: int | None = None) -> Plot:
    scene = ClassScene(snapshot, position)
    lines = {number: (str(snapshot.names[number]), scene.colour(number)) for number in scene.shown}
    legend = position is None or len(scene.shown) == len(snapshot.names)
    return doubt_lines(snapshot.recorded_curve(), len(snapshot.answered), lines, "class", legend)
