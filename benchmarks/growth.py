"""What an answer costs as a job grows: each task at its usual size, and at ten times that in one direction."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.core.learning.learner import MOST_LAG
from vswidget.table import capacity

from .page import table
from .plan import Plan

NOISE = 0.15  # of the labels' score, so that thousands of answers still teach something


@dataclass(frozen=True)
class Size:
    rows: int = 25_000
    answers: int = 100
    columns: int = 8
    names: int = 5
    """Classes or tags."""
    people: int = 2


def sizes(task: str) -> Iterator[tuple[str, Size]]:
    usual = Size()
    yield "usual", usual
    for field in ("rows", "answers", "columns", "people", *["names"] * (task in ("classes", "tags"))):
        tenfold = 10 * getattr(usual, field)
        yield f"{tenfold:,} {task if field == 'names' else field}", replace(usual, **{field: tenfold})
    yield "the limit of answers", replace(usual, answers=capacity.MAX_ANSWERS - 2 * MOST_LAG)


def job(task: str, size: Size) -> tuple[pd.DataFrame, dict[str, Any], pd.Series]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(size.rows, size.columns))).add_prefix("x")
    scores = frame.to_numpy()[:, :4] @ rng.normal(size=(4, size.names)) / 2
    scores += rng.normal(0, NOISE, scores.shape)
    names = np.array([f"name {number}" for number in range(size.names)])
    if task == "classes":
        return frame, {"classes": names.tolist()}, pd.Series(names[scores.argmax(axis=1)])
    if task == "tags":
        return frame, {"tags": names.tolist()}, pd.Series([names[row > 1].tolist() for row in scores])
    return frame, {"goal": task}, pd.Series(scores[:, 0] > np.quantile(scores[:, 0], 0.85))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(task: str, size: Size) -> tuple[float, float, float, float]:
    """The processor's seconds for `answer` alone, for it with the next row (mean and most), and for reopening."""
    frame, options, truth = job(task, size)
    with TemporaryDirectory() as folder:
        options |= {"path": Path(folder, "labels.jsonl"), "who": "0"}
        session = vs.Session(frame, **options)
        for person in range(size.people):
            session.import_labels(truth[person : size.answers : size.people], who=str(person))
        saving, asking = [], []
        # Whole cycles of the fits, so that the dearer ones count as often as they come.
        for _ in range(16 if size.answers <= 100 else MOST_LAG + 1):
            query = session.ask()
            assert query is not None
            saving.append(seconds(lambda: session.answer(query, truth.iloc[query.position])))  # noqa: B023
            asking.append(seconds(session.ask))
        reopening = seconds(lambda: vs.Session(frame, **options).ask())
    turns = np.add(saving, asking)
    return float(np.mean(saving)), float(turns.mean()), float(turns.max()), reopening


def report(plan: Plan) -> str:
    rows = []
    for task in ("learn", "find", "classes", "tags"):
        measured = {name: measure(task, size) for name, size in sizes(task)}
        for name, (saving, turn, slowest, reopening) in measured.items():
            next_row = f"{1000 * turn:,.0f} ms ({turn / measured['usual'][1]:.1f}×)"
            rows.append([task, name, f"{1000 * saving:.1f} ms", next_row, f"{slowest:.2f} s", f"{reopening:.1f} s"])
    return table(["Task", "Size", "`answer()` alone", "With the next row", "The slowest", "Reopening"], rows)
