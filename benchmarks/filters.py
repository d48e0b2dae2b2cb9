"""Random filters on real tables. Fixed tasks get tuned to, so these are drawn."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from vswidget.engine.arrays import Bools, Rng

from .page import means, table
from .peers import peer_curve
from .plan import Plan, gather
from .tasks import BUILTIN, Task, load_table
from .users import labeling

ROWS = 8_000
FILTERS = 204  # as many on each table
MARKS, PATIENCE = (25, 50), 100  # answers: at which F is taken, and within which a run may be called exact
WIDTHS, WIDE_MARKS = (1, 6, 40), (15, 25, 35, 50, 75)  # copies of a table, side by side, and answers
SELECTED = (0.01, 0.3)  # the least and the most of the rows
EXCEPTION = (0.02, 0.12)  # the least and the most rows that an exception changes, for each match
MOST_CATEGORIES = 250  # a column with more holds names

TABLES = {
    "tuning": (
        "flights",
        "housing",
        "cars",
        "labeled/binary_credit_default",
        "labeled/binary_online_shoppers",
        "labeled/multi_steel_faults",
    ),
    "reporting": (
        "diamonds",
        "stays",
        "labeled/binary_bank_marketing",
        "labeled/binary_lending_club",
        "labeled/multi_cardiotocography",
        "labeled/binary_email_spam+labeled/multi_dry_bean+letter",
    ),
    "bundled": ("epa_cars", "breast_cancer", "digits"),
}
"""Settings are chosen on the first group alone. A plus sign puts tables side by side."""


def report(plan: Plan) -> str:
    tasks, rows = random_filters(plan, "reporting", FILTERS), []
    plain = gather(labeling, tasks, 1, user="plain", marks=MARKS, patience=PATIENCE)
    reasons = gather(labeling, tasks, 1, user="reasons", marks=MARKS[:1], patience=PATIENCE)
    peer = gather(peer_curve, [task.without_set_up() for task in tasks], 1, name="Logistic regression")
    names = np.array([task.table_name for task in tasks])
    for name in [*dict.fromkeys(names), None]:
        own = names == name if name else np.ones(len(tasks), bool)
        width = tasks[own.argmax()].table.shape[1] if name else ""
        scores = means(plain.f[own], 1), means(peer.half[own], 1)
        rows.append([f"`{name.replace('labeled/', '')}`" if name else "**All**", width, own.sum(), *scores])
    marks = ", ".join(map(str, MARKS))
    heads = ["Table", "Columns", "Filters", f"F after {marks}", "Logistic regression"]
    pointing = f"With a reason for each no, F after {MARKS[0]} answers is {means(reasons.f, 1)}."
    return f"{table(heads, rows)}\n\n{pointing}\n\n{_by_width(tasks)}"


def _by_width(tasks: list[Task]) -> str:
    """The same filters, with more and more idle columns beside theirs."""
    tasks, rows = [task for task in tasks if task.table_name == tasks[4].table_name][:8], []
    for copies in WIDTHS:
        wider = [replace(task, table_name=f"{task.table_name}*{copies}") for task in tasks]
        runs = gather(labeling, wider, 1, user="plain", marks=WIDE_MARKS)
        bits = np.mean([len(task.all_columns) for task in tasks]) * np.log2(copies)
        rows.append([f"{wider[0].table.shape[1]:,}", f"{bits:.0f}", means(runs.f, 1)])
    scores = f"F after {', '.join(map(str, WIDE_MARKS))} on {len(tasks)} filters"
    return table(["Columns", "Further bits to name the filter's columns", scores], rows)


def random_filters(plan: Plan, group: str, count: int, exceptions: bool = False) -> list[Task]:
    """`count` filters, with a question for each condition, on the group's tables in turn.

    Without those files, they are on the tables that come with the code.
    """
    folder = plan.data_folder
    if folder is None:
        folder, group = BUILTIN.resolve().parent, "bundled"
    tables = TABLES[group]
    tasks = [random_filter(folder, tables[number % len(tables)], number, group) for number in range(count)]
    return [with_exception(task, number) for number, task in enumerate(tasks)] if exceptions else tasks


@cache
def random_filter(folder: Path, name: str, number: int, group: str) -> Task:
    """Two to four conditions on different columns, joined by "and". In one filter of five, two are joined by "or"."""
    frame, rng = load_table(folder, name, ROWS), np.random.default_rng([number, len(name), 2 * (group == "reporting")])
    columns, count, has_or = _usable(frame), rng.integers(2, 5), number % 5 == 4
    while True:
        chosen = rng.choice(columns, count, replace=False)
        conditions = [_condition(frame[str(column)], rng) for column in chosen]
        held = [_holds(frame, condition) for condition in conditions]
        selected = _joined(held, has_or)
        if SELECTED[0] <= selected.mean() <= SELECTED[1] and _each_matters(held, has_or):
            break
    questions: list[tuple[str, ...]] = [(str(column),) for column in chosen]
    if has_or:
        conditions[:2], questions[:2] = [f"{conditions[0]} or {conditions[1]}"], [questions[0] + questions[1]]
    return Task(f"{group}-{number}", folder, name, "all", MARKS, tuple(questions), tuple(conditions), rows=ROWS)


def with_exception(task: Task, number: int) -> Task:
    """A rare pair of conditions also lets rows in or, every other time, keeps them out."""
    frame, labels, rng = task.table, task.labels, np.random.default_rng([number, 1])
    columns, lets_in = _usable(frame), bool(rng.integers(2))
    while True:
        pair = " and ".join(_condition(frame[str(column)], rng) for column in rng.choice(columns, 2, replace=False))
        changed = _holds(frame, pair) & (labels != lets_in)
        if EXCEPTION[0] <= changed.sum() / labels.sum() <= EXCEPTION[1]:
            truth = f"({task.joined().truths[0]}) {'or' if lets_in else 'and not'} ({pair})"
            return replace(task.without_set_up(), name=f"{task.name}-exception", truths=(truth,))


def _usable(frame: pd.DataFrame) -> list[str]:
    """Numbers and categories that vary."""
    distinct = frame.select_dtypes(exclude=["datetime", "datetimetz"]).nunique()
    numbers = frame.select_dtypes("number").columns
    return [
        str(name) for name, count in distinct.items() if count > 1 and (name in numbers or count <= MOST_CATEGORIES)
    ]


def _condition(column: pd.Series, rng: Rng) -> str:
    name = f"`{column.name}`"
    if column.dtype.kind in "iuf":
        cuts = [float(f"{cut:.2g}") for cut in column.quantile(rng.uniform(0.1, 0.9, 2).tolist())]
        if rng.random() < 1 / 6:
            return f"{min(cuts)} <= {name} <= {max(cuts)}"
        return f"{name} {rng.choice(['<', '<=', '>', '>='])} {cuts[0]}"
    shares = column.value_counts(normalize=True).loc[lambda shares: shares > 0]
    count = min(int(rng.integers(1, 4)), len(shares) - 1)
    values = shares.index[rng.choice(len(shares), count, replace=False, p=shares.to_numpy(float))].tolist()
    return f"{name} {'in' if rng.random() < 3 / 4 else 'not in'} {values}"


def _holds(frame: pd.DataFrame, condition: str) -> Bools:
    return np.asarray(pd.Series(frame.eval(condition, engine="python")).fillna(False), bool)


def _joined(held: list[Bools], has_or: bool) -> Bools:
    return np.asarray(np.all([held[0] | held[1], *held[2:]] if has_or else held, axis=0))


def _each_matters(held: list[Bools], has_or: bool) -> bool:
    selected = _joined(held, has_or)
    for number in range(len(held)):
        neutral = np.full(len(selected), not (has_or and number < 2))
        if np.array_equal(_joined([*held[:number], neutral, *held[number + 1 :]], has_or), selected):
            return False
    return True
