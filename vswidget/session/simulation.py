"""Answering a session from known truth."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Bools
from ..engine.scores import precision_recall_f
from ..table.names import unknown, whole_number
from .class_simulation import simulate_classes
from .session import Session


def simulate(session: Session, truth: Any, n: int, *, marks: Iterable[int] | None = None) -> pd.DataFrame:
    """Answer `n` rows from `truth`, and return the learning curve.

    `truth` maps each question to its answers (or is a DataFrame of them), or is the labels alone. Answers are a
    boolean Series or array over the table, a function of the table, or an expression for `DataFrame.eval`.
    The curve has a row for every answer, or for those counted in `marks`; each costs a prediction of the table.
    If the rows run out before a mark, as where many are identical, the last answer stands in for it.
    """
    if session.path is not None:
        raise ValueError("simulate would mix made-up answers into a journal. Use a Session with path=None.")
    job = session._job
    frame, wordings = job.table.whole.frame, job.reader.visible
    scored, by_question = set(range(1, whole_number("n", n, 0) + 1) if marks is None else marks), None
    if job.reader.sorts:
        return simulate_classes(session, _aligned(truth, frame), n, scored)
    if isinstance(truth, Mapping | pd.DataFrame):
        for wording in [*truth, *wordings]:
            if wording not in truth:
                raise ValueError(f"truth has no answers to the question {wording!r}.")
            if wording not in (*wordings, "label"):
                raise ValueError(unknown("question", wording, wordings))
        by_question = np.array([_booleans(truth[wording], frame) for wording in wordings])
        hidden = np.ones((len(job.reader.wordings) - len(wordings), len(frame)))
        labels = job.questions.combine.probability(np.vstack([by_question, hidden], dtype=np.float32)) > 0.5
    else:
        labels = _booleans(truth, frame)

    curve, query = [], session.ask() if n else None
    for count in range(1, n + 1):
        if query is None:
            break
        row = query.position
        session.answer(
            query, labels[row] if by_question is None else dict(zip(wordings, by_question[:, row], strict=True))
        )
        query = session.ask() if count < n else None
        if count in scored or (query is None and any(count < mark <= n for mark in scored)):
            curve.append([count, row, labels[row], *precision_recall_f(session.predict().to_numpy(), labels)])
    return pd.DataFrame(curve, columns=["answers", "position", "label", "precision", "recall", "f_score"])


def _booleans(truth: Any, frame: pd.DataFrame) -> Bools:
    values = _aligned(truth, frame)
    if not values.dropna().isin([True, False]).all():
        raise ValueError(
            "truth must be True or False for each row. For several classes, open the session with classes=."
        )
    return values.astype("boolean").to_numpy(bool, na_value=False)


def _aligned(truth: Any, frame: pd.DataFrame) -> pd.Series:
    if isinstance(truth, str):
        truth = frame.eval(truth, engine="python")
    elif callable(truth):
        truth = truth(frame.copy())
    if isinstance(truth, pd.Series) and not truth.index.equals(frame.index):
        if not truth.index.is_unique or not frame.index.isin(truth.index).all():
            raise ValueError("truth must have the table's index.")
        truth = truth.reindex(frame.index)
    if len(values := pd.Series(truth)) != len(frame):
        raise ValueError(f"truth must have a label for each of the table's {len(frame):,} rows.")
    return values
