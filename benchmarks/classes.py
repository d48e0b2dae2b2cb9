"""Several classes: accuracy beside two peers, how soon every class is met, and how well the model knows itself."""

from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.session.class_simulation import accuracy_and_macro_f

from .class_peers import PEERS, class_peer_curve
from .class_tasks import answers_to_meet, class_tasks, classes_of, random_answers_to_meet
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

OURS = "vswidget"
GROUPS = {"multi": "The `multi` tables", "text": "The `text` tables", "other": "The `other` tables"}
MAIN = ("multi", "text")


def class_curve(task: Task, seed: int, **options: Any) -> dict[str, Any]:
    """From an empty list of classes."""
    truth, session = classes_of(task), vs.Session(task.table[task.all_columns], classes=[], seed=seed, **options)
    asked, found = [], {"f": [], "accuracy": [], "expected": [], "done": []}
    for mark in task.marks:
        while len(asked) < mark and (query := session.ask()):
            session.answer(query, truth.iloc[query.position])
            asked.append(query.position)
        (accuracy, f), progress = accuracy_and_macro_f(session.predict(), truth), session.progress()
        for name, value in zip(found, (f, accuracy, progress.accuracy, progress.done), strict=True):
            found[name].append(100 * value)
    return found | {"met": answers_to_meet(task, np.array(asked))}


def report(plan: Plan) -> str:
    tasks = class_tasks(plan)
    ours = _gather(class_curve, tasks, plan)
    runs = {OURS: ours} | {name: _gather(class_peer_curve, tasks, plan, name=name) for name in PEERS}
    by_task = [[task.name, *(means(run.f[run.task == task.name]) for run in runs.values())] for task in tasks]
    by_group = [
        [f"**{title}**", *(f"**{means(run.f[run.group == group], 1)}**" for run in runs.values())]
        for group, title in GROUPS.items()
        if (ours.group == group).any()
    ]
    meeting = []
    for task in tasks:
        own, chance = ours[ours.task == task.name], random_answers_to_meet(task)
        met = f"{'over ' * bool((own.met > task.marks[-1]).any())}{own.met.mean():.0f}"
        meeting.append(
            [task.name, classes_of(task).nunique(), met, f"{chance:.0f}", means(own.expected), means(own.accuracy)]
        )
    heads = ["Task", "Classes", "Answers to meet them", "With random rows", "Accuracy expected", "True accuracy"]
    return "\n\n".join([table(["Macro F", *runs], by_group + by_task), table(heads, meeting)])


def _gather(trial: Any, tasks: list[Task], plan: Plan, **options: Any) -> pd.DataFrame:
    """The peers are slow, so the tables outside the main groups get one seed."""
    main = gather(trial, [task for task in tasks if task.group in MAIN], plan.seeds, **options)
    rest = gather(trial, [task for task in tasks if task.group not in MAIN], 1, **options)
    return pd.concat([main, rest]) if len(main) else rest
