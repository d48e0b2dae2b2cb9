"""Tasks: a table, questions about it, and their true answers as expressions."""

import inspect
import json
import runpy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vswidget.engine.arrays import Bools

BUILTIN = Path(__file__).parent / "builtin" / "tasks.json"
PUBLIC = BUILTIN.with_name("public.json")  # the tasks that go with the public tables
SIMULATED = BUILTIN.with_name("simulated.py")
DATA = Path(__file__).parent / "data"  # where `make data` puts those tables


@dataclass(frozen=True)
class Task:
    """Its table is a function in the file `simulated`, or a Parquet file in `folder`."""

    name: str
    folder: Path
    table_name: str
    combine: str
    marks: tuple[int, ...]
    columns: tuple[tuple[str, ...], ...]
    truths: tuple[str, ...]
    authors_f: tuple[float, ...] | None = None
    rows: int | None = None
    """The size of a simulated table, if not its usual one, or the most rows to draw from a file."""
    simulated: Path = SIMULATED

    @property
    def group(self) -> str:
        return self.name.split("-")[0]

    @property
    def is_formula(self) -> bool:
        return self.group not in ("real", "binary", "other", "unseen", "bundled")

    @property
    def table(self) -> pd.DataFrame:
        return load_table(self.folder, self.table_name, self.rows, self.simulated)

    @property
    def has_table(self) -> bool:
        function = _functions(self.simulated).get(self.table_name)
        files = _inputs(function) if function else self.table_name.split("*")[0].split("+")
        return all((self.folder / f"{name}.parquet").exists() for name in files)

    @property
    def questions(self) -> dict[str, list[str]]:
        return {f"Q{number}": list(columns) for number, columns in enumerate(self.columns, 1)}

    @property
    def all_columns(self) -> list[str]:
        return list(dict.fromkeys(column for columns in self.columns for column in columns))

    @property
    def answers(self) -> Bools:
        """Questions by rows."""
        return _answers(self)

    @property
    def labels(self) -> Bools:
        return np.asarray(self.answers.all(axis=0) if self.combine == "all" else self.answers.any(axis=0))

    def joined(self) -> "Task":
        truth = (" and " if self.combine == "all" else " or ").join(f"({truth})" for truth in self.truths)
        columns = (tuple(self.all_columns),)
        return replace(self, name=f"joined-{self.name}", columns=columns, truths=(truth,), authors_f=None)

    def without_set_up(self) -> "Task":
        """One question about every column of the table."""
        return replace(self.joined(), name=self.name, columns=(tuple(self.table.columns),))


def all_tasks(data: Path | None, own: Path | None = None) -> list[Task]:
    """Those of a task file, those whose public tables are in `data`, and those that need no file, each name once."""
    tasks = load_tasks(own, data) if own else []
    tasks += [task for task in load_tasks(PUBLIC, data) if task.has_table] if data else []
    named: dict[str, Task] = {}
    for task in [*tasks, *load_tasks(BUILTIN)]:
        named.setdefault(task.name, task)
    return list(named.values())


def load_tasks(path: Path, data: Path | None = None) -> list[Task]:
    """Their tables are in the simulated.py beside the task file, or in `data`, which is ../data unless it is given."""
    path = path.resolve()
    folder = path.parent if path == BUILTIN.resolve() else (data or path.parent.parent / "data").resolve()
    simulated = path.with_name("simulated.py")
    specs = json.loads(path.read_text(encoding="utf-8"))
    return [_task(spec, folder, simulated if simulated.exists() else SIMULATED) for spec in specs]


@cache
def load_table(folder: Path, name: str, rows: int | None, simulated: Path = SIMULATED) -> pd.DataFrame:
    if "*" in name:  # beside shuffled copies of itself
        table = load_table(folder, name.split("*")[0], rows, simulated)
        shuffled = (table.sample(frac=1, random_state=n, ignore_index=True) for n in range(1, int(name.split("*")[1])))
        return pd.concat([table, *(copy.add_suffix(f"_{n}") for n, copy in enumerate(shuffled))], axis=1)
    if "+" in name:
        parts = [load_table(folder, part, rows, simulated) for part in name.split("+")]
        return pd.concat([part.add_suffix(f"_{n}") for n, part in enumerate(parts)], axis=1, join="inner")
    if function := _functions(simulated).get(name):
        inputs = [load_table(folder, public, None) for public in _inputs(function)]
        return function(*inputs, rows) if rows else function(*inputs)
    if not (path := folder / f"{name}.parquet").exists():
        raise FileNotFoundError(f"There is no {path}. `make data` fetches the public tables, or says why it cannot.")
    table = pd.read_parquet(path)
    return table.sample(rows, random_state=0, ignore_index=True) if rows and rows < len(table) else table


@cache
def _functions(simulated: Path) -> dict[str, Callable[..., pd.DataFrame]]:
    return runpy.run_path(str(simulated))


def _inputs(function: Callable[..., pd.DataFrame]) -> list[str]:
    return [name for name in inspect.signature(function).parameters if name != "rows"]


def _task(spec: dict[str, Any], folder: Path, simulated: Path) -> Task:
    return Task(
        name=spec["name"],
        folder=folder,
        table_name=spec["table"],
        combine=spec.get("combine", "all"),
        marks=tuple(spec["marks"]),
        columns=tuple(tuple(question["columns"]) for question in spec["questions"]),
        truths=tuple(question["truth"] for question in spec["questions"]),
        authors_f=tuple(spec["authors_code_f"]) if "authors_code_f" in spec else None,
        simulated=simulated,
    )


@lru_cache(maxsize=4)
def _answers(task: Task) -> Bools:
    evaluated = (pd.Series(task.table.eval(truth, engine="python")) for truth in task.truths)
    return np.array([answers.fillna(False).to_numpy(bool) for answers in evaluated])
