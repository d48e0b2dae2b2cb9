"""Users who err, or who give no reasons."""

from typing import Any

import numpy as np

from .analyst import Analyst
from .page import means, table
from .plan import Plan, gather
from .tasks import Task
from .trials import session_curve

NEIGHBOURS = 4


def fallible(task: Task, seed: int) -> dict[str, Any]:
    return {"f": Analyst(task, seed, slips=0.05).f_after(2 * task.marks[-1])}


def planted(task: Task, seed: int) -> dict[str, Any]:
    """Flip one answer that the others contradict, and reopen. `rank` is its place among the suspects."""
    analyst = Analyst(task, seed)
    analyst.f_after(task.marks[1])
    answers, snapshot = analyst.session.labels.drop(columns="label"), analyst.session._learner.snapshot()
    options = []
    for question, points in enumerate(snapshot.rows):
        answered, said = points.take(snapshot.answered), task.answers[question, snapshot.answered]
        distances = answered.squared_distances(answered, "even")
        np.fill_diagonal(distances, np.inf)
        for row, nearest in enumerate(np.argsort(distances, axis=1)[:, :NEIGHBOURS]):
            twins = (distances[row] < 1e-12).sum() >= 2
            around = [values[nearest].min() < values[row] < values[nearest].max() for _, values in answered.numbers]
            if twins or (not answered.codes and all(around) and (said[nearest] == said[row]).all()):
                options.append((row, question))
    if not options:
        return {"found": None}
    row, question = options[np.random.default_rng(seed).integers(len(options))]
    answers.iloc[row, question] = not answers.iloc[row, question]
    session = Analyst(task, seed, seeded=False).session
    session.import_labels(answers)
    return {"found": answers.index[row] in session.suspects().index[:3]}


def report(plan: Plan) -> str:
    tasks = plan.where(lambda task: task.is_formula)
    clean, noisy = gather(session_curve, tasks, plan.seeds), gather(fallible, tasks, plan.few_seeds)
    clean["f"] = [scores[-1] for scores in clean.f]
    rows = [
        [group, f"{clean.f[clean.group == group].mean():.1f}", f"{runs.f.mean():.1f}"]
        for group, runs in noisy.groupby("group")
    ]
    rows.append(["**All**", f"{clean.f.mean():.1f}", f"{noisy.f.mean():.1f}"])
    flipped = table(["Tasks", "Clean, last mark", "5% flipped, twice the answers"], rows)

    found = gather(planted, tasks, plan.few_seeds).found.dropna()
    slip = f"A planted slip is among the top three suspects in {found.mean():.0%} of {len(found)} runs (target 90%)."

    several = [task for task in tasks if len(task.columns) > 1]
    if not several:
        return f"{flipped}\n\n{slip}"
    bare = gather(session_curve, several, 1, bare=True)
    joined = gather(session_curve, [task.joined() for task in several], 1)
    rows = [[group, means(runs.f), means(joined.f[runs.index])] for group, runs in bare.groupby("group")]
    rows.append(["**All**", means(bare.f, 1), means(joined.f, 1)])
    return "\n\n".join([flipped, slip, table(["Labels only", "Several questions", "Joined into one"], rows)])
