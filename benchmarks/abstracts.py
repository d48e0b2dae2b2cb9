"""Time and memory on many abstracts and short texts, and late in a long review."""

import resource
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

import vswidget as vs
from vswidget.engine.arrays import Bools

from .contents import review_tasks, text_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task

ROWS, SHORT_ROWS = 100_000, 500_000
TIMED = 16  # answers: two of them are the dearer ones that come once in eight
TEXT = {"text": "text"}


def many_abstracts(task: Task, seed: int, rows: int = ROWS) -> dict[str, Any]:
    """Each is the first half of one real abstract, whose label it takes, and the second half of another."""
    rng, known = np.random.default_rng(seed), task.table.dropna()
    texts, (first, second) = known["text"].tolist(), rng.integers(len(known), size=(2, rows))
    halves = (
        texts[a][: len(texts[a]) // 2] + texts[b][len(texts[b]) // 2 :] for a, b in zip(first, second, strict=True)
    )
    abstracts, labels = pd.DataFrame({"text": list(halves)}), known["label"].to_numpy()[first]
    opening, session = _timed(lambda: vs.Session(abstracts, kinds=TEXT))
    opening += _timed(session.ask)[0]
    numbers = pd.DataFrame(rng.normal(size=(rows, 8)) + 0.7 * labels[:, None])
    on_text, on_numbers = _answer_times([(session, 30), (vs.Session(numbers), 30)], labels)
    return {"peak": _peak(), "open": [opening, _fitting(abstracts)], "answer": [on_text, on_numbers]}


def many_short_texts(task: Task, seed: int) -> dict[str, Any]:
    """Each joins two real ones, so that nearly all differ."""
    texts = task.table["text"].tolist()
    pairs = np.random.default_rng(seed).integers(len(texts), size=(2, SHORT_ROWS))
    short = pd.DataFrame({"text": [f"{texts[a]} {texts[b]}" for a, b in zip(*pairs, strict=True)]})
    opening = _timed(lambda: vs.Session(short, kinds=TEXT).ask())[0]
    return {"peak": _peak(), "open": [opening, _fitting(short)]}


def long_review(task: Task, seed: int) -> dict[str, Any]:
    sessions = [vs.Session(task.table[["text"]], kinds=TEXT, goal="find", seed=seed) for _ in range(2)]
    return {"answer": _answer_times(list(zip(sessions, (2_000, 100), strict=True)), task.labels)}


def report(plan: Plan) -> str:
    if not (tasks := review_tasks(plan)):
        return "This needs the public tables: run `make data`."
    largest = max(tasks, key=lambda task: len(task.table))
    many, long = (gather(trial, [largest], 1).iloc[0] for trial in (many_abstracts, long_review))
    short = gather(many_short_texts, text_tasks(plan)[-1:], 1).iloc[0]
    rows = [
        (f"Open {SHORT_ROWS:,} short texts, to the first row", short.open, "Fitting `TfidfVectorizer` on single words"),
        (f"Open {ROWS:,} abstracts, to the first row", many.open, "The same"),
        ("An answer on them", many.answer, f"An answer on {ROWS:,} rows of 8 numbers"),
        ("The 2,000th answer of a review", long.answer, "The 100th"),
    ]
    lines = [[what, f"{own:.3g} s", peer, f"{other:.3g} s", f"{own / other:.2f}"] for what, (own, other), peer in rows]
    memory = f"Peak memory is {short.peak:.2f} GB on the short texts and {many.peak:.2f} GB on the abstracts."
    return f"{table(['', 'CPU time', 'Beside', 'CPU time', 'Ratio'], lines)}\n\n{memory}"


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _fitting(texts: pd.DataFrame) -> float:
    return _timed(lambda: TfidfVectorizer(sublinear_tf=True).fit(texts["text"]))[0]


def _answer_times(starts: list[tuple[vs.Session, int]], labels: Bools) -> list[float]:
    """The mean for each session after so many answers, taken in turns."""
    times = np.zeros(len(starts))
    for session, count in starts:
        given = np.append(np.flatnonzero(labels)[:5], np.flatnonzero(~labels)[: count - 5])
        session.import_labels(pd.Series(labels[given], given))
        session.ask()
    for _ in range(TIMED):
        times += [_timed(partial(_step, session, labels))[0] for session, _ in starts]
    return (times / TIMED).tolist()


def _step(session: vs.Session, labels: Bools) -> None:
    query = session.ask()
    assert query is not None
    session.answer(query, bool(labels[query.position]))
    session.ask()


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began, result = time.process_time(), work()
    return time.process_time() - began, result
