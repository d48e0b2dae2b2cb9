"""Runs of a session with each kind of user, which note every claim beside the truth."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.engine.arrays import Ints
from vswidget.engine.scores import precision_recall_f
from vswidget.tasks.match.progress import is_exact

from .analyst import Analyst, Pointer, f_score
from .class_tasks import classes_of
from .tasks import Task

SLIPS = 0.05
EXAMPLES = 20


class CoinTosser(Analyst):
    """Their labels have nothing to do with the table."""

    def __init__(self, task: Task, seed: int) -> None:
        super().__init__(task, seed, seeded=False, bare=True)
        self.labels = self._rng.random(len(self.labels)) < self._rng.choice([0.03, 0.1, 0.3])
        for rows in (self.labels, ~self.labels):
            position = int(rows.argmax())
            self.session.answer(self.session.row(position=position), self.reply(position, slips=0))


def with_examples(task: Task, seed: int, alike: bool, noes: bool = False) -> Analyst:
    """Begins with some known matches, and with as many non-matches or none."""
    analyst = Analyst(task, seed, seeded=False)
    for label in (True, False)[: 1 + noes]:
        analyst.session.import_labels(pd.Series(label, task.table.index[known_rows(task, seed, label, alike)]))
    return analyst


def known_rows(task: Task, seed: int, label: bool, alike: bool) -> Ints:
    """Random ones with this label, or those that are most `alike` a random one."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(task.labels == label))
    if alike:
        ranks = task.table.select_dtypes("number").rank(pct=True).fillna(0.5).to_numpy()[rows]
        rows = rows[np.argsort(np.square(ranks - ranks[0]).sum(axis=1), kind="stable")]
    return rows[:EXAMPLES]


def _own(task: Task, seed: int) -> int:
    """With one seed for all tasks, every run would slip at the same answers."""
    return seed + crc32(task.name.encode()) % 2**16


USERS: dict[str, Callable[[Task, int], Analyst]] = {
    "as set up": Analyst,
    "plain": lambda task, seed: Analyst(task.without_set_up(), seed),
    "slips": lambda task, seed: Analyst(task.without_set_up(), _own(task, seed), slips=SLIPS),
    "reasons": Pointer,
    "factvs": lambda task, seed: Analyst(task, seed, method="factvs"),
    "optvs": lambda task, seed: Analyst(task, seed, method="optvs"),
    "random examples": partial(with_examples, alike=False),
    "alike examples": partial(with_examples, alike=True),
    "random rows of both": partial(with_examples, alike=False, noes=True),
    "alike rows of both": partial(with_examples, alike=True, noes=True),
    "coins": lambda task, seed: CoinTosser(task, _own(task, seed)),
}


def labeling(task: Task, seed: int, user: str, marks: tuple[int, ...], patience: int = 0) -> dict[str, Any]:
    """F and the ranges at each mark. The run goes on to `patience` answers unless it is called exact."""
    with warnings.catch_warnings(action="ignore", category=vs.ColumnNotice):
        analyst = USERS[user](task, seed)
    session = analyst.session
    run: dict[str, Any] = {"f": [], "marks": [], "exact": None}
    while True:
        if analyst.given in marks:
            progress: Any = session.progress()
            truths = (*precision_recall_f(session.predict().to_numpy(), analyst.labels), int(analyst.labels.sum()))
            ranges = progress.precision_range, progress.recall_range, progress.f_range, progress.matches_range
            run["f"].append(100 * truths[2])
            run["marks"].append({"answers": analyst.given, "state": progress.state} | _held(ranges, truths))
        if not run["exact"] and is_exact(session._learner.snapshot()):
            run["exact"] = analyst.given, f_score(session.predict(), analyst.labels)
        if analyst.given >= marks[-1] and (analyst.given >= patience or run["exact"]):
            return run
        analyst.step()


def sorting(task: Task, seed: int, marks: tuple[int, ...], every: int = 5) -> dict[str, Any]:
    """The same for classes. Those of a filter are the combinations of its first two conditions."""
    if task.truths[0] in task.table:
        table, truth = task.table[task.all_columns], classes_of(task)
    else:
        table, truth = task.table, pd.Series(task.answers[0] * (1 + task.answers[-1])).astype(str)
    with warnings.catch_warnings(action="ignore", category=vs.ColumnNotice):
        session = vs.Session(table, classes=[], seed=seed)
    run: dict[str, Any] = {"f": [], "marks": [], "exact": None}
    for given in range(1, marks[-1] + 1):
        query = session.ask()
        assert query is not None
        session.answer(query, truth.iloc[query.position])
        if given not in marks and (run["exact"] or given % every or given < marks[0]):
            continue
        progress: Any = session.progress()
        if given in marks or progress.done:
            predicted = session.predict().astype(object)
            accuracy = float(np.mean(predicted == truth))
            run["exact"] = run["exact"] or ((given, 100 * accuracy) if progress.done else None)
        if given in marks:
            scores = {name: precision_recall_f(predicted == name, truth == name) for name in truth.unique()}
            run["f"].append(100 * np.mean([score[2] for score in scores.values()]))
            by_class = [
                _held([(row[f"{m}_low"], row[f"{m}_high"]) for m in BY_CLASS], (*scores[name], sum(truth == name)))
                for name, row in progress.by_class.dropna().iterrows()
            ]
            low, high = progress.accuracy_range or (0, 1)
            mark = {"answers": given, "accuracy": bool(low <= accuracy <= high), "accuracy width": high - low}
            run["marks"].append(mark | pd.DataFrame(by_class).mean().to_dict())
    return run


BY_CLASS = ("precision", "recall", "f", "rows")


def _held(ranges: Any, truths: Any) -> dict[str, Any]:
    """Whether each range holds the truth, and the width of F's. Nothing where no range is given."""
    if ranges[2] is None:
        return {}
    holds = (bool(low - 1e-9 <= truth <= high + 1e-9) for (low, high), truth in zip(ranges, truths, strict=True))
    return dict(zip(BY_CLASS, holds, strict=True)) | {"width": ranges[2][1] - ranges[2][0]}
