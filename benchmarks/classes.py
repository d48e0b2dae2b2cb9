"""Several classes: accuracy beside two peers, how soon every class is met, and how well the model knows itself."""

import time
import warnings
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.tasks.classes.model.model import SURE
from vswidget.tasks.classes.oracle import accuracy_and_macro_f

from .class_peers import PEERS, class_peer_curve
from .class_tasks import answers_to_meet, class_tasks, classes_of, random_answers_to_meet
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

OPENING = 10  # rows, among which the classes are counted
GROUPS = ("multi", "text", "other")
TIMED = ("multi-pendigits", "bundled-digits")  # each has ten classes


def class_curve(task: Task, seed: int) -> dict[str, Any]:
    """From an empty list of classes. The lists are in per cent, at each mark."""
    truth, session, asked, found = classes_of(task), _open(task, classes=[], seed=seed), list[int](), []
    for mark in task.marks:
        while len(asked) < mark and (query := session.ask()):
            session.answer(query, truth.iloc[query.position])
            asked.append(query.position)
        predicted, progress = session.predict().astype(object), session.progress()
        sure = (np.max(session.predict_proba().to_numpy(), axis=1) >= SURE) & ~truth.index.isin(asked)
        scores = accuracy_and_macro_f(predicted, truth)
        found.append([*scores, progress.accuracy, progress.done, sure.mean(), (sure & (predicted == truth)).mean()])
    curves = 100 * pd.DataFrame(found, columns=["accuracy", "f", "expected", "done", "sure", "right"], dtype=float)
    opening = {"met": answers_to_meet(task, np.array(asked)), "opened": truth.iloc[asked[:OPENING]].nunique()}
    return {str(name): curve.tolist() for name, curve in curves.items()} | opening


def other_openings(task: Task, seed: int) -> dict[str, Any]:
    """The classes among as many rows from DA², and those expected among as many random ones."""
    truth, session = classes_of(task), _open(task, classes=[], method="da2", budget=OPENING)
    missed = (1 - truth.value_counts(normalize=True)) ** OPENING
    return {"da2": truth[session.batch(OPENING).index].nunique(), "random": float((1 - missed).sum())}


def answer_times(task: Task, seed: int) -> dict[str, Any]:
    """Milliseconds of CPU for answers 41 to 80, taken in turn with the same table as one class against the rest."""
    truth = classes_of(task)
    jobs = {"classes": (_open(task, classes=[], seed=seed), truth), "yes": (_open(task, seed=seed), truth == truth[0])}
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _, (name, (session, labels)) in product(range(80), jobs.items()):
        start, query = time.process_time(), session.ask()
        assert query is not None
        session.answer(query, labels[query.position])
        times[name].append(1000 * (time.process_time() - start))
    return {name: np.median(took[40:]) for name, took in times.items()}


def report(plan: Plan) -> str:
    tasks = class_tasks(plan)
    ours = gather(class_curve, tasks, plan.seeds)
    peers = {name: gather(class_peer_curve, tasks, plan.seeds, name=name) for name in PEERS}
    parts = [_accuracy({"vswidget": ours} | peers), _meeting(tasks, ours), _sureness(ours), _speed(tasks)]
    return "\n\n".join(parts)


def _accuracy(runs: dict[str, pd.DataFrame]) -> str:
    ours = runs["vswidget"]
    rows = [
        [f"**All `{group}`**", *(f"**{means(run.f[run.group == group], 1)}**" for run in runs.values()), "", ""]
        for group in GROUPS
        if (ours.group == group).any()
    ]
    for task, own in ours.groupby("task", sort=False):
        scores = (means(run.f[run.task == task]) for run in runs.values())
        rows.append([str(task), *scores, means(own.accuracy), means(own.expected)])
    return table(["Macro F after 50, 100, 200", *runs, "Our accuracy", "As the model expected it"], rows)


def _meeting(tasks: list[Task], ours: pd.DataFrame) -> str:
    rows, openings = [], gather(other_openings, tasks, 1).set_index("task")
    for task in tasks:
        own, others = ours[ours.task == task.name], openings.loc[task.name]
        met = f"over {task.marks[-1]}" if (own.met > task.marks[-1]).any() else f"{own.met.mean():.0f}"
        opened = f"{own.opened.mean():.1f}, {others['da2']}, {others['random']:.1f}"
        rows.append([task.name, classes_of(task).nunique(), met, f"{random_answers_to_meet(task):.0f}", opened])
    heads = ["Task", "Classes", "Answers to meet each class of 1%", "With random rows"]
    return table([*heads, f"Classes in the first {OPENING} rows: ours, DA², random"], rows)


def _sureness(ours: pd.DataFrame) -> str:
    marks = ours[["accuracy", "done", "sure", "right"]].explode(["accuracy", "done", "sure", "right"])
    stops = marks.accuracy[marks.done > 0]
    return (
        f"Over all marks, {marks.sure.mean():.0f}% of a table's rows are unanswered and have a probability of {SURE} "
        f"or more, and {marks.right.sum() / marks.sure.sum():.1%} of those are right. The advice was to stop at "
        f"{len(stops)} of {len(marks)} marks"
        + (f", with a true accuracy of {stops.min():.1f}% or more." if len(stops) else ".")
    )


def _speed(tasks: list[Task]) -> str:
    timed = gather(answer_times, [task for task in tasks if task.name in TIMED], 1).to_dict("records")
    rows = [
        [t["task"], f"{t['classes']:.0f} ms", f"{t['yes']:.0f} ms", f"{t['classes'] / t['yes']:.1f}×"] for t in timed
    ]
    return table(["Median answer", "Ten classes", "Yes or no", "Ratio"], rows)


def _open(task: Task, **options: Any) -> vs.Session:
    with warnings.catch_warnings(action="ignore", category=vs.ColumnNotice):
        return vs.Session(task.table[task.all_columns], **options)
