"""Learning curves, which several suites read."""

from typing import Any

from .analyst import Analyst, SampledScore
from .baselines import SimpleMargin
from .tasks import Task


def curve_points(task: Task) -> list[int]:
    first, second, last = task.marks[0], task.marks[len(task.marks) // 2], task.marks[-1]
    return sorted({first * 2 // 5, (first + second) // 2, (second + last) // 2, *task.marks})


def session_curve(task: Task, seed: int, **options: Any) -> dict[str, Any]:
    analyst = Analyst(task, seed, **options)
    return _curve(task, [analyst.f_after(answers) for answers in curve_points(task)])


def margin_curve(task: Task, seed: int) -> dict[str, Any]:
    learner, score, scores = SimpleMargin(task, seed), SampledScore(task.labels), []
    for answers in curve_points(task):
        while len(learner.labeled) < answers + 2:
            learner.step()
        scores.append(score(learner.predict(score.rows)))
    return _curve(task, scores)


def _curve(task: Task, scores: list[float]) -> dict[str, Any]:
    points = curve_points(task)
    return {"points": points, "curve": scores, "f": [scores[points.index(mark)] for mark in task.marks]}
