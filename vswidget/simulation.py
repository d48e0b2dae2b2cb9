"""Answering a session from known truth."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from .session import Session
from .table.names import whole_number


def simulate(session: Session, truth: Any, n: int, *, marks: Iterable[int] | None = None) -> pd.DataFrame:
    """Answer `n` rows from `truth`, and return the learning curve.

    `truth` maps each question to its answers (or is a DataFrame of them), or is the labels alone. Answers are a
    boolean Series or array over the table, a function of the table, or an expression for `DataFrame.eval`.
    With tags it is a list of them for each row, or a DataFrame with a boolean column for each.
    With pairs it is a table of the matching index labels, "left" and "right", or for one table each row's group.
    The curve has a row for every answer, or for those counted in `marks`; each costs a prediction of the table.
    If the rows run out before a mark, as where many are identical, the last answer stands in for it.
    """
    if session.path is not None:
        raise ValueError("simulate would mix made-up answers into a journal. Use a Session with path=None.")
    scored = set(range(1, whole_number("n", n, 0) + 1) if marks is None else marks)
    oracle = session._job.task.oracle_type(session._job, truth)
    curve = []
    query = session.ask() if n else None
    for count in range(1, n + 1):
        if query is None:
            break
        answered = [count, query.position, oracle.label(query)]
        session.answer(query, oracle.reply(query))
        query = session.ask() if count < n else None
        if count in scored or (query is None and any(count < mark <= n for mark in scored)):
            curve.append([*answered, *oracle.score(session)])
    return pd.DataFrame(curve, columns=["answers", "position", "label", *oracle.measures])
