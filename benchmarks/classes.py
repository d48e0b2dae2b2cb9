"""Several classes: accuracy beside two peers, how soon every class is met, and how well the model knows itself."""

import time
import warnings
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.engine.classes.model import SURE
from vswidget.session.class_simulation import accuracy_and_macro_f

from .class_peers import PEERS, class_peer_curve
from .class_tasks import MAIN, answers_to_meet, class_tasks, classes_of, random_answers_to_meet
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

OURS = "vswidget"
GROUPS = {"multi": "The `multi` tables", "text": "The `text` tables", "other": "The `other` tables"}
TIMED = ("multi-pendigits", "text-clinc", "bundled-digits")  # each has ten classes


def class_curve(task: Task, seed: int, **options: Any) -> dict[str, Any]:
    """From an empty list of classes."""
    truth, session, asked = classes_of(task), _open(task, classes=[], seed=seed, **options), list[int]()
    found: dict[str, list[float]] = {"f": [], "accuracy": [], "expected": [], "sure": [], "sure_right": []}
    for mark in task.marks:
        while len(asked) < mark and (query := session.ask()):
            session.answer(query, truth.iloc[query.position])
            asked.append(query.position)
        (accuracy, f), progress = accuracy_and_macro_f(session.predict(), truth), session.progress()
        sure = (session.predict_proba().max(axis=1) >= SURE) & ~truth.index.isin(asked)
        right = sure & (session.predict().astype(object) == truth)
        for name, value in zip(found, (f, accuracy, progress.accuracy, sure.mean(), right.mean()), strict=True):
            found[name].append(100 * value)
    return found | {"met": answers_to_meet(task, np.array(asked))}


def answer_times(task: Task, seed: int) -> dict[str, Any]:
    """Milliseconds of CPU for answers 41 to 100, taken in turn with the same table as one class against the rest."""
    truth = classes_of(task)
    jobs = {"classes": (_open(task, classes=[], seed=seed), truth), "yes": (_open(task, seed=seed), truth == truth[0])}
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _, (name, (session, labels)) in product(range(100), jobs.items()):
        start, query = time.process_time(), session.ask()
        assert query is not None
        session.answer(query, labels[query.position])
        times[name].append(1000 * (time.process_time() - start))
    return {name: np.median(took[40:]) for name, took in times.items()}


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
    main = ours[ours.group.isin(MAIN)] if ours.group.isin(MAIN).any() else ours
    share = np.sum(list(main.sure_right), axis=0) / np.sum(list(main.sure), axis=0)
    sureness = (
        f"Of the rows that were not answered, those with a probability of {SURE} or more are {means(main.sure)}% "
        f"of the table, and {means([100 * share])}% of them are right."
    )
    timed = gather(answer_times, [task for task in tasks if task.name in TIMED], 1)
    times = [
        [t.task, f"{t.classes:.0f} ms", f"{t.yes:.0f} ms", f"{t.classes / t.yes:.1f}×"] for t in timed.itertuples()
    ]
    parts = [table(["Macro F", *runs], by_group + by_task), table(heads, meeting), sureness]
    return "\n\n".join([*parts, table(["Median answer", "Ten classes", "Yes or no", "Ratio"], times)])


def _open(task: Task, **options: Any) -> vs.Session:
    with warnings.catch_warnings(action="ignore", category=vs.ColumnNotice):
        return vs.Session(task.table[task.all_columns], **options)


def _gather(trial: Any, tasks: list[Task], plan: Plan, **options: Any) -> pd.DataFrame:
    main = gather(trial, [task for task in tasks if task.group in MAIN], plan.seeds, **options)
    rest = gather(trial, [task for task in tasks if task.group not in MAIN], 1, **options)
    return pd.concat([main, rest]) if len(main) else rest
