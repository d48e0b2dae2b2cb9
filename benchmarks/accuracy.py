"""F after so many answers, for each method and group of tasks."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from .baselines import BASELINES
from .page import means, table
from .plan import Plan, gather
from .trials import baseline_curve, session_curve

COLOURS = ("#1580c4", "#d55e00", "#e69f00", "#999999", "#009e73", "#cc79a7", "#56b4e9", "#000000")


def report(plan: Plan) -> str:
    cars, others = plan.where(lambda task: task.group == "cars"), plan.where(lambda task: task.group != "cars")
    joined = [task.joined() for task in cars]

    def published(method: str) -> pd.DataFrame:
        runs = [gather(session_curve, cars, plan.seeds, method=method)]
        return pd.concat([*runs, gather(session_curve, others, 1, method=method)])

    results = {"Default": gather(session_curve, [*plan.tasks, *joined], plan.seeds)}
    results |= {"FactVS": published("factvs"), "OptVS": published("optvs")}
    for name in BASELINES:
        tasks = plan.where(lambda task: task.name == "circle") if name == "ALuMA" else plan.tasks
        results[name] = gather(baseline_curve, tasks, plan.few_seeds, name=name)
    results = {name: runs for name, runs in results.items() if len(runs)}

    groups = {task.group: task.marks for task in [*cars, *joined, *others]}
    rows: list[list[str]] = [["Answers", *(", ".join(map(str, marks)) for marks in groups.values())]]
    for name, runs in results.items():
        rows.append([name, *(means(runs.f[runs.group == group], digits=int(name == "Default")) for group in groups)])
    authors = [[t.authors_f for t in plan.tasks if t.group == group and t.authors_f] for group in groups]
    rows += [["Authors' code", *map(means, authors)]] * any(authors)
    if plan.figures:
        _draw(results, [group for group in groups if group != "joined"], plan.figures / "curves.png")
    return f"{table(['', *groups], rows)}\n\n{_by_task(plan, results['Default'])}"


def _by_task(plan: Plan, runs: pd.DataFrame) -> str:
    rows, gaps = [], {}
    for task in plan.tasks:
        scores = runs.f[runs.task == task.name].tolist()
        rows.append([task.name, means(scores), means([task.authors_f] if task.authors_f else [])])
        if task.authors_f:
            gaps[task.name] = np.mean(scores, axis=0)[-1] - task.authors_f[-1]
    text = table(["Task", "Default", "Authors' code"], rows)
    text = f"<details><summary>The default method, task by task</summary>\n\n{text}\n\n</details>"
    if not gaps:
        return text
    worst = min(gaps, key=gaps.__getitem__)
    return f"Against the authors' code at the last mark, the worst task is `{worst}`, at {gaps[worst]:+.1f}.\n\n{text}"


def _draw(results: Mapping[str, pd.DataFrame], groups: list[str], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 1 + 2.6 * -(-len(groups) // 3)), layout="constrained")
    lines = {}
    for number, group in enumerate(groups, 1):
        axes = figure.add_subplot(-(-len(groups) // 3), 3, number, title=group, xlabel="answers", ylim=(0, 101))
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_ylabel("F" if number % 3 == 1 else "")
        for (name, runs), colour in zip(results.items(), COLOURS, strict=False):
            if len(mine := runs[runs.group == group]):
                scores, width = np.mean(mine.curve.tolist(), axis=0), 2.5 if name == "Default" else 1.2
                lines[name] = axes.plot(mine.points.iloc[0], scores, color=colour, linewidth=width)[0]
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=100)
