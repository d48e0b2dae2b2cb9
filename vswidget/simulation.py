"""Answering a session from known truth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .core.jobs.job import Job
from .core.named.names import name_of
from .engine.arrays import Bools
from .engine.scores import precision_recall_f
from .session import Session
from .table.names import unknown, whole_number
from .tasks.pairs.candidates import candidates_of


class Oracle(NamedTuple):
    """Its functions take a position, but for `score`, which takes the predictions."""

    label: Callable[[int], Any]
    reply: Callable[[int], Any]
    score: Callable[[Any], Sequence[float]]
    measures: Sequence[str]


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
    job = session._job
    oracles = {"class": _sorting, "tags": _tagging, "pairs": lambda job, truth: _pairing(session, truth)}
    oracle = oracles.get(job.task.kind, _matching)(job, truth)
    curve, query = [], session.ask() if n else None
    for count in range(1, n + 1):
        if query is None:
            break
        row = query.position
        session.answer(query, oracle.reply(row))
        query = session.ask() if count < n else None
        if count in scored or (query is None and any(count < mark <= n for mark in scored)):
            curve.append([count, row, oracle.label(row), *oracle.score(session.predict())])
    return pd.DataFrame(curve, columns=["answers", "position", "label", *oracle.measures])


def accuracy_and_macro_f(predicted: Any, truth: pd.Series) -> tuple[float, float]:
    """Over the rows that have both. A class that is never predicted has an F of 0."""
    both = np.asarray(pd.notna(predicted)) & truth.notna().to_numpy()
    if not both.any():
        return 0.0, 0.0
    codes, names = pd.factorize(np.concatenate([np.asarray(side, object)[both] for side in (predicted, truth)]))
    codes = pd.factorize(np.array([name_of(name) for name in names], object))[0][codes]  # a name may be kept as text
    guessed, true = np.split(codes, 2)
    right = np.bincount(true[guessed == true], minlength=codes.max() + 1)
    return float(np.mean(guessed == true)), float(np.mean(2 * right / np.bincount(codes)))


def _sorting(job: Job, truth: Any) -> Oracle:
    """A row whose class is missing is answered as unsure."""
    classes = _aligned(truth, job.table.frame)

    def label(row: int) -> Any:
        return None if pd.isna(classes.iloc[row]) else classes.iloc[[row]].tolist()[0]

    return Oracle(label, label, lambda predicted: accuracy_and_macro_f(predicted, classes), ["accuracy", "macro_f"])


def micro_and_macro_f(predicted: pd.DataFrame, truth: pd.DataFrame) -> tuple[float, float]:
    """Over all tags together, and the mean over the tags that some row has or is given."""
    predicted, truth = predicted.align(truth, axis=1, fill_value=False)
    guessed, true = predicted.to_numpy(bool), truth.to_numpy(bool)
    twice_right, both = 2 * (guessed & true).sum(axis=0), guessed.sum(axis=0) + true.sum(axis=0)
    return (
        (float(twice_right.sum() / both.sum()), float(np.mean(twice_right[both > 0] / both[both > 0])))
        if both.any()
        else (1.0, 1.0)
    )


def _tagging(job: Job, truth: Any) -> Oracle:
    frame = job.table.frame
    if isinstance(truth, Mapping | pd.DataFrame):
        has = pd.DataFrame({tag: _booleans(truth[tag], frame) for tag in truth})
    else:
        lists = _aligned(truth, frame).reset_index(drop=True)
        has = pd.get_dummies(lists.explode()).groupby(level=0).any()

    def label(row: int) -> list[Any]:
        return list(has.columns[has.iloc[row].to_numpy(bool)])

    return Oracle(label, label, lambda predicted: micro_and_macro_f(predicted, has), ["micro_f", "macro_f"])


def _pairing(session: Session, truth: Any) -> Oracle:
    """Every true pair counts, also one that is no candidate. The session's table may grow meanwhile."""
    records = candidates_of(session._job.table).compared
    if isinstance(truth, pd.DataFrame) and {"left", "right"} <= set(truth):
        listed = truth
    elif records.is_one_table and not isinstance(truth, pd.DataFrame):
        frame = records.left.table.frame
        groups = pd.DataFrame({"group": _aligned(truth, frame).array, "left": frame.index}).dropna()
        listed = groups.merge(groups.rename(columns={"left": "right"})).query("left != right")
    else:
        raise ValueError('truth for pairs has the index labels of the matches, in columns "left" and "right".')
    key: Callable[[Any], Any] = frozenset if records.is_one_table else tuple
    true = set(map(key, zip(listed["left"], listed["right"], strict=True)))

    def label(row: int) -> bool:
        return key(session._job.table.label(row)) in true

    def score(predicted: Any) -> tuple[float, float, float]:
        found = set(map(key, session.matches().index))
        right = len(found & true)
        return right / max(len(found), 1), right / max(len(true), 1), 2 * right / max(len(found) + len(true), 1)

    return Oracle(label, label, score, ["precision", "recall", "f_score"])


def _matching(job: Job, truth: Any) -> Oracle:
    frame, wordings, by_question = job.table.frame, [question.wording for question in job.asked.visible], None
    if isinstance(truth, Mapping | pd.DataFrame):
        for wording in [*truth, *wordings]:
            if wording not in truth:
                raise ValueError(f"truth has no answers to the question {wording!r}.")
            if wording not in (*wordings, "label"):
                raise ValueError(unknown("question", wording, wordings))
        by_question = np.array([_booleans(truth[wording], frame) for wording in wordings])
        hidden = np.ones((len(job.asked.questions) - len(wordings), len(frame)))
        labels = job.questions.combine.probability(np.vstack([by_question, hidden], dtype=np.float32)) > 0.5
    else:
        labels = _booleans(truth, frame)
    return Oracle(
        labels.__getitem__,
        lambda row: labels[row] if by_question is None else dict(zip(wordings, by_question[:, row], strict=True)),
        lambda predicted: precision_recall_f(predicted.to_numpy(), labels),
        ["precision", "recall", "f_score"],
    )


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
