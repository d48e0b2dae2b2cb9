"""Tasks: a table, questions about it, and their true answers as expressions."""

import json
import runpy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vswidget.engine.arrays import Bools

BUILTIN = Path(__file__).parent / "builtin" / "tasks.json"


@dataclass(frozen=True)
class Task:
    """Its table is a function in the simulated.py beside the task file, or a Parquet file in ../data."""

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

    @property
    def group(self) -> str:
        return self.name.split("-")[0]

    @property
    def is_formula(self) -> bool:
        return self.group not in ("real", "binary", "other", "unseen", "bundled")

    @property
    def table(self) -> pd.DataFrame:
        return load_table(self.folder, self.table_name, self.rows)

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


def load_tasks(path: Path) -> list[Task]:
    return [_task(spec, path.resolve().parent) for spec in json.loads(path.read_text(encoding="utf-8"))]


@cache
def load_table(folder: Path, name: str, rows: int | None) -> pd.DataFrame:
    if "*" in name:  # beside shuffled copies of itself
        table = load_table(folder, name.split("*")[0], rows)
        shuffled = (table.sample(frac=1, random_state=n, ignore_index=True) for n in range(1, int(name.split("*")[1])))
        return pd.concat([table, *(copy.add_suffix(f"_{n}") for n, copy in enumerate(shuffled))], axis=1)
    if "+" in name:
        parts = [load_table(folder, part, rows).add_suffix(f"_{n}") for n, part in enumerate(name.split("+"))]
        return pd.concat(parts, axis=1, join="inner")
    functions = runpy.run_path(str(folder / "simulated.py")) if (folder / "simulated.py").exists() else {}
    if name in functions:
        return functions[name](rows) if rows else functions[name]()
    table = pd.read_parquet(folder.parent / "data" / f"{name}.parquet")
    return table.sample(rows, random_state=0, ignore_index=True) if rows and rows < len(table) else table


def _task(spec: dict[str, Any], folder: Path) -> Task:
    return Task(
        name=spec["name"],
        folder=folder,
        table_name=spec["table"],
        combine=spec.get("combine", "all"),
        marks=tuple(spec["marks"]),
        columns=tuple(tuple(question["columns"]) for question in spec["questions"]),
        truths=tuple(question["truth"] for question in spec["questions"]),
        authors_f=tuple(spec["authors_code_f"]) if "authors_code_f" in spec else None,
    )


@lru_cache(maxsize=4)
def _answers(task: Task) -> Bools:
    evaluated = (pd.Series(task.table.eval(truth, engine="python")) for truth in task.truths)
    return np.array([answers.fillna(False).to_numpy(bool) for answers in evaluated])
