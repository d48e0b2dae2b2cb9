"""Answering from the known labels, or from the known answers to each question."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.jobs.job import Job
from ...core.oracle import Oracle, boolean_truth
from ...core.query import Query
from ...engine.arrays import Bools
from ...engine.scores import precision_recall_f
from ...table.names import unknown


class MatchOracle(Oracle):
    measures = ("precision", "recall", "f_score")

    def __init__(self, job: Job, truth: Any) -> None:
        frame = job.table.frame
        self._answers: dict[str, Bools] = {}
        if isinstance(truth, Mapping | pd.DataFrame):
            self._answers = _by_question(job, truth)
            hidden = np.ones((len(job.asked.questions) - len(self._answers), len(frame)))
            answers = np.vstack([*self._answers.values(), hidden], dtype=np.float32)
            self._labels = job.questions.combine.probability(answers) > 0.5
        else:
            self._labels = boolean_truth(truth, frame)

    def label(self, query: Query) -> Any:
        return self._labels[query.position]

    def reply(self, query: Query) -> Any:
        return {wording: answers[query.position] for wording, answers in self._answers.items()} or self.label(query)

    def score(self, session: Any) -> tuple[float, float, float]:
        return precision_recall_f(session.predict().to_numpy(), self._labels)


def _by_question(job: Job, truth: Any) -> dict[str, Bools]:
    wordings = [question.wording for question in job.asked.visible]
    for wording in [*truth, *wordings]:
        if wording not in truth:
            raise ValueError(f"truth has no answers to the question {wording!r}.")
        if wording not in (*wordings, "label"):
            raise ValueError(unknown("question", wording, wordings))
    return {wording: boolean_truth(truth[wording], job.table.frame) for wording in wordings}
