"""How the version spaces shrank, from the notes in the journal."""

from collections.abc import Callable

from ..methods.snapshot import CurvePoint
from .job import Job


def curve_names(job: Job) -> list[str]:
    return ["label"] if job.method.joined else job.reader.names


def recorded_curve(job: Job, steps: int | None) -> Callable[[], list[CurvePoint]]:
    """Worked out only if a plot asks."""
    state, positions, names = job.journal.state, job.journal.positions, curve_names(job)
    active = state.active[:steps]

    def curve() -> list[CurvePoint]:
        points: list[CurvePoint] = []
        rows: set[int] = set()
        for count, step in enumerate([0, *active]):
            rows.update(row for row, answer in state.steps.get(step, {}).items() if answer and row in positions)
            if shown := state.shown.get(step):
                points.append(CurvePoint(count, len(rows), [shown.bits.get(name) for name in names], shown.doubt))
            elif not step:
                points.append(CurvePoint(0, 0, [0.0] * len(names), 0))
        return points

    return curve
