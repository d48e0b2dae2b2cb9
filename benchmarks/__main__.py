"""Runs suites of measurements, and prints their tables or writes them into the docs."""

import argparse
import os
import shutil
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from .page import fill
from .plan import RUNS, Plan
from .tasks import DATA, all_tasks

# A suite is a module with a `report`. They are found unimported, as each brings its own libraries.
SUITES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef report(" in path.read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"all, or any of: {', '.join(SUITES)} (default: accuracy)")
    parser.add_argument("--data", type=Path, help="the folder of the public tables (default: that of `make data`)")
    parser.add_argument("--tasks", type=Path, help="a task file of your own, with its tables in --data or in ../data")
    parser.add_argument("--only", default="", help="run only the tasks whose names contain this")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--docs", type=Path, help="the folder of Markdown pages whose tables to replace: docs")
    parser.add_argument("--resume", action="store_true", help="keep the trials of an earlier run")
    arguments = parser.parse_args()
    suites = SUITES if arguments.suites == ["all"] else arguments.suites or ["accuracy"]
    if unknown := set(suites).difference(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"there is no folder {arguments.data}")
    usual = [arguments.tasks.resolve().parent.parent / "data", DATA] if arguments.tasks else [DATA]
    tasks = all_tasks(arguments.data or next(filter(Path.is_dir, usual), None), arguments.tasks)

    if not arguments.resume:
        shutil.rmtree(RUNS, ignore_errors=True)
    figures = arguments.docs and arguments.docs / "images"
    plan = Plan([task for task in tasks if arguments.only in task.name], arguments.seeds, figures)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    for suite in suites:
        report = import_module(f"benchmarks.{suite}").report
        with threadpool_limits(1):
            text = report(plan)
        print(f"## {suite}\n\n{text}\n", flush=True)
        if arguments.docs:
            fill(arguments.docs, suite, text)


if __name__ == "__main__":
    main()
