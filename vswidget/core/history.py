"""How the version spaces shrank, from the notes in the journal."""

from collections.abc import Callable

from ..journal.saved_job import Shown
from .job import Job
from .situation import CurvePoint


def curve_names(job: Job) -> list[str]:
    if job.reader.sorts:
        return list(map(str, job.classes))
    return ["label"] if job.method.joined else list(job.reader.names.values())


def recorded_curve(job: Job, steps: int | None) -> Callable[[], list[CurvePoint]]:
    """Worked out only if a plot asks."""
    saved, positions, names = job.saved, job.tally.positions, curve_names(job)
    active = [saved.steps[step] for step in saved.active[:steps]]

    def curve() -> list[CurvePoint]:
        start = saved.curve.get(None, Shown(None, "", {}, 0))
        points = [CurvePoint(0, 0, [start.bits.get(name, 0.0) for name in names], start.doubt)]
        rows: set[str] = set()
        for count, step in enumerate(active, 1):
            rows.update(entry.row for entry in step.entries if entry.answer and entry.row in positions)
            if shown := saved.curve.get(step.line["id"]):
                points.append(CurvePoint(count, len(rows), [shown.bits.get(name) for name in names], shown.doubt))
        return points

    return curve
