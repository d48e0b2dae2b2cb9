"""A labeling process is killed at a random moment, again and again. Whatever it was told is saved must be there."""

import os
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import numpy as np
import pandas as pd

import vswidget as vs

from .page import table
from .plan import Plan

JOURNALS, KILLS = 100, 10
TABLE = pd.DataFrame({"size": np.arange(5_000.0)})


def label(path: Path, first: int, pipe: int) -> NoReturn:
    """Sends a byte for each answer that has returned."""
    try:
        session = vs.Session(TABLE, ["size"], path=path)
        for row in range(first, len(TABLE)):
            session.answer(row, row % 3 == 0)
            os.write(pipe, b".")
    finally:
        os._exit(1)


def killed(path: Path, first: int, delay: float) -> range:
    """The rows that were confirmed. A fork spares each process the imports."""
    reading, writing = os.pipe()
    if not (process := os.fork()):
        label(path, first, writing)
    os.close(writing)
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        if not pipe.read(1):
            raise RuntimeError(f"{path} took no answer after a kill.")
        time.sleep(delay)
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
        return range(first, first + 1 + len(pipe.read()))


def report(plan: Plan) -> str:
    vs.Session(TABLE, ["size"]).answer(0, True)  # what a first session imports is then there for every fork
    rng, given, lost, wrong, in_flight = np.random.default_rng(0), 0, 0, 0, 0
    for _ in range(JOURNALS):
        with TemporaryDirectory() as folder:
            path = Path(folder, "labels.jsonl")
            confirmed = {row for kill in range(KILLS) for row in killed(path, 500 * kill, rng.uniform(0, 0.02))}
            labels = vs.Session(TABLE, ["size"], path=path).labels.label
        given, lost = given + len(confirmed), lost + len(confirmed.difference(labels.index))
        wrong += int((labels != (labels.index.to_numpy() % 3 == 0)).sum())
        in_flight += len(set(labels.index) - confirmed)
    heads = ["Kills", "Answers confirmed", "Lost", "Changed", "Saved, though killed before confirming"]
    return table(heads, [[f"{JOURNALS * KILLS:,}", f"{given:,}", lost, wrong, in_flight]])
