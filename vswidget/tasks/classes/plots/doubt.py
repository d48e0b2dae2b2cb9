"""Each class's doubt, answer by answer."""

from ....plots.plot import Plot
from ....plots.style import MAX_POINTS, axis, figure
from ..snapshot import ClassSnapshot
from .scene import ClassScene


def class_doubt(snapshot: ClassSnapshot, position: int | None = None) -> Plot:
    """Each point carries its number of steps as `customdata`, for going back to it."""
    scene, curve = ClassScene(snapshot, position), snapshot.recorded_curve()
    curve = curve[:: -(len(curve) * len(scene.shown) // MAX_POINTS + 1)][::-1]
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(curve) > 3 else "lines+markers",  # an import leaves a single point
            "showlegend": position is None or len(scene.shown) == len(snapshot.classes),
            "name": scene.name(number),
            "x": [point.answers for point in curve],
            "y": [point.bits[number] or None for point in curve],
            "customdata": [point.steps for point in curve],
            "connectgaps": True,
            "line": {"color": scene.colour(number), "width": 1.5},
            "hovertemplate": "%{y:.2f} bits after %{x}",
        }
        for number in scene.shown
    ]
    across = axis("answers", range=[0, 1.02 * max(len(snapshot.answered), 10)], showgrid=False)
    spec = figure(traces, xaxis=across, yaxis=axis("bits a row", rangemode="tozero", nticks=3))
    return Plot(spec, "What is still unknown about each class, for each row that it has.", title="Doubt")
