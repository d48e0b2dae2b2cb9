"""Tables whose rows have one of several classes. A task's one truth is the name of the column that holds it."""

from pathlib import Path

import numpy as np
import pandas as pd

from vswidget.engine.arrays import Ints

from .plan import Plan
from .tasks import BUILTIN, Task, load_table

ROWS = 5_000
MARKS = (50, 100, 200)
MAIN = ("multi", "text")  # the peers are slow, so the other groups get one seed and stop a mark earlier
COMMON = 0.01  # the share of the rows from which a class must be met

# By task: the table, the column of classes, and others to leave out.
FROM_FILES = {
    "text-trec": ("labeled/text_trec_questions", "label"),
    "text-clinc": ("labeled/text_clinc_domains", "label"),
    "many-banking77": ("labeled/text_banking77", "label"),
    "other-letter": ("letter", "class"),
    "other-ocean": ("housing", "ocean_proximity"),
    "other-diamond-cut": ("diamonds", "cut"),
    "other-room-type": ("stays", "room_type", "last_review"),
}
BUNDLED = {"bundled-digits": ("digits", "target")}


def class_tasks(plan: Plan) -> list[Task]:
    """One that comes with scikit-learn, and those whose public tables are at hand."""
    tables = [table for _, table in plan.tables("labeled/multi_*")]
    specs: dict[str, tuple[str, ...]] = {Path(table).name.replace("_", "-"): (table, "label") for table in tables}
    tasks = [
        _task(name, folder, ROWS, *spec)
        for name, spec in (specs | FROM_FILES).items()
        for folder, _ in plan.tables(spec[0])
    ]
    return tasks + [_task(name, BUILTIN.resolve().parent, None, *spec) for name, spec in BUNDLED.items()]


def classes_of(task: Task) -> pd.Series:
    return task.table[task.truths[0]]


def answers_to_meet(task: Task, rows: Ints) -> int:
    """Until every common class has had one. If some never has, one more than there were."""
    truth = classes_of(task)
    shares, met = truth.value_counts(normalize=True), truth.iloc[rows].tolist()
    return max([*met, name].index(name) for name in shares.index[shares >= COMMON]) + 1


def random_answers_to_meet(task: Task) -> float:
    rng = np.random.default_rng(0)
    return float(np.mean([answers_to_meet(task, rng.permutation(len(task.table))) for _ in range(300)]))


def _task(name: str, folder: Path, rows: int | None, table: str, truth: str, *hidden: str) -> Task:
    columns = tuple(str(column) for column in load_table(folder, table, rows) if column not in (truth, *hidden))
    marks = MARKS if name.startswith(MAIN) else MARKS[:-1]
    return Task(name, folder, table, "all", marks, (columns,), (truth,), rows=rows)
