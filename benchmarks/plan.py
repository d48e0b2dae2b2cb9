"""What to measure on, and running many seeded trials at once."""

import hashlib
import json
import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from .tasks import BUILTIN, Task

RUNS = Path(__file__).parent / "runs"
Trial = Callable[..., dict[str, Any]]


@dataclass(frozen=True)
class Plan:
    tasks: Sequence[Task]
    seeds: int
    figures: Path | None

    @property
    def few_seeds(self) -> int:
        """For the slower suites."""
        return min(self.seeds, 2)

    @property
    def data_folder(self) -> Path | None:
        """The folder of the public tables, if there is one."""
        return next((task.folder for task in self.tasks if task.folder != BUILTIN.resolve().parent), None)

    def tables(self, pattern: str) -> list[tuple[Path, str]]:
        """The folder and name of each public table at hand that fits a pattern, such as `labeled/binary_*`."""
        if (folder := self.data_folder) is None:
            return []
        paths = sorted(folder.glob(f"{pattern}.parquet"))
        return [(folder, path.relative_to(folder).as_posix().removesuffix(".parquet")) for path in paths]

    def where(self, test: Callable[[Task], bool]) -> list[Task]:
        return [task for task in self.tasks if test(task)]

    def task(self, *names: str) -> Task:
        """The first of these that there is."""
        return next(task for name in names for task in self.tasks if task.name == name)


def gather(trial: Trial, tasks: Iterable[Task], seeds: int, **options: Any) -> pd.DataFrame:
    """A row for each task and seed. Trials are kept in `RUNS`, so that suites share them and a long run can resume."""
    jobs = [(trial, task, seed, options) for task in tasks for seed in range(seeds)]
    if missing := [job for job in jobs if not _path(job).exists()]:
        with multiprocessing.Pool(int(os.environ.get("BENCHMARK_WORKERS", "0")) or None) as pool:
            title = " ".join([trial.__name__, *map(str, options.values())])
            list(tqdm(pool.imap_unordered(_run, missing), title, len(missing), mininterval=10))
    rows = [{"task": job[1].name, "group": job[1].group, **json.loads(_path(job).read_text())} for job in jobs]
    return pd.DataFrame(rows, columns=None if rows else ["task", "group"])


def _path(job: tuple[Trial, Task, int, dict[str, Any]]) -> Path:
    trial, task, seed, options = job
    digest = hashlib.sha256(repr((task, options)).encode()).hexdigest()[:10]
    return RUNS / trial.__name__ / f"{task.name}-{seed}-{digest}.json"


def _run(job: tuple[Trial, Task, int, dict[str, Any]]) -> None:
    trial, task, seed, options = job
    result = json.dumps(trial(task, seed, **options))
    _path(job).parent.mkdir(parents=True, exist_ok=True)
    _path(job).write_text(result)
