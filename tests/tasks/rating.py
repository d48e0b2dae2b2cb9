"""A whole task in one file: a rating from one to three, copied from the nearest answered row.

docs/architecture.md walks through it. Nothing in the package knows of it but the list `TASKS`.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from vswidget.core.audit import BaseAudit
from vswidget.core.labels import LabelType
from vswidget.core.method import Choice, Method
from vswidget.core.oracle import Oracle, aligned_truth
from vswidget.core.task import Task
from vswidget.core.training import Past, TrainingSet
from vswidget.core.view import TaskView
from vswidget.engine.data.points import Points
from vswidget.engine.strata import Estimate, Stratum
from vswidget.handover.explanation import explain
from vswidget.handover.predictor import LearnedColumns
from vswidget.handover.stored.forms import form
from vswidget.journal.lines import Answer
from vswidget.plots.plot import Plot
from vswidget.plots.style import figure
from vswidget.table.questions import Questions
from vswidget.table.table import Table

STARS = (1, 2, 3)


class RatingLabels(LabelType):
    dtype = "Int64"

    def parse(self, given, because=()):
        if not pd.isna(given) and given not in STARS:
            raise ValueError(f"A rating is 1, 2 or 3, not {given!r}.")
        return Answer(label=None if pd.isna(given) else int(given))

    def number(self, label):
        return float(label)

    def unhinted(self, numbers):
        return numbers.astype(int)


@dataclass(frozen=True, eq=False, repr=False)
class Nearest(LearnedColumns):
    """The model, which also scores new rows and is what a saved file holds."""

    examples: list[np.ndarray]
    ratings: np.ndarray
    classes = STARS
    label_name = "rating"

    def distances(self, points):
        return points.squared_distances(Points(points.axes, self.examples), "even")

    def verdicts(self, rows):
        if not len(self.ratings):
            return np.full(len(rows[0]), 2)
        return self.ratings[self.distances(rows[0]).argmin(axis=1)]

    def score(self, frame):
        return pd.DataFrame({"rating": self.verdicts(self.questions.encode(frame)), "probability": 1.0}, frame.index)

    def probabilities(self, frame, by_question):
        return pd.DataFrame({stars: self.score(frame).rating.eq(stars).astype(float) for stars in STARS})


form("nearest rating", Nearest, "questions examples ratings")


@dataclass(frozen=True, eq=False)
class RatingSnapshot:
    table: Table
    questions: Questions
    training: TrainingSet
    fit: Nearest
    past: Past
    bits = (0.0,)

    @property
    def labeled(self):
        return self.training.with_duplicates(self.training.labels, self.table.admits)[0]

    @property
    def ratings(self):
        return self.fit.verdicts([self.table.points(self.questions)])

    def guesses(self, position):
        return {stars: float(self.ratings[position] == stars) for stars in STARS}


class Farthest(Method):
    """Asks the row that is least like any answered one."""

    def fit(self, training, earlier):
        known = ~np.isnan(training.labels)
        examples = [self.table.values(column)[training.answers.positions[known]] for column in self.questions.columns]
        return Nearest(self.questions, examples, training.labels[known].astype(int))

    def choose(self, training, fit, pool, want):
        rows = np.setdiff1d(self.table.inside, training.barred)
        if not len(rows) or not len(fit.ratings):
            return Choice(int(rows[0]) if len(rows) else None, "opening")
        gaps = fit.distances(self.table.points(self.questions).take(rows)).min(axis=1)
        return Choice(int(rows[gaps.argmax()]), "different")

    def snapshot(self, training, fit, past):
        return RatingSnapshot(self.table, self.questions, training, fit, past)


class RatingAudit(BaseAudit):
    @staticmethod
    def _plan(snapshot, among, count, rng):
        rows = rng.permutation(np.setdiff1d(np.flatnonzero(among), snapshot.labeled))
        return rows[:count], {"size": len(rows), "predicted": snapshot.ratings[rows[:count]].tolist()}

    def _estimates(self):
        size, predicted = self._design["size"], self._design["predicted"]
        right = {place: said.label == predicted[place] for place, said in enumerate(self._said())}
        return {"Right": Estimate(*(np.array(Stratum(size, np.arange(len(predicted))).matches(right, 0.05)) / size))}


class RatingOracle(Oracle):
    measures = ("mean_error",)

    def __init__(self, job, truth):
        self.ratings = aligned_truth(truth, job.table.frame).to_numpy()

    def label(self, query):
        return self.ratings[query.position]

    def score(self, session):
        return [np.abs(session.predict() - self.ratings).mean()]


class RatingJudge:
    outside = 0

    def __init__(self, snapshot):
        self.questions, self.verdicts = snapshot.questions, snapshot.fit.verdicts
        self.said = dict(zip(snapshot.labeled.tolist(), snapshot.ratings[snapshot.labeled].tolist(), strict=True))

    def chances(self, rows):
        return np.eye(4)[self.verdicts(rows)]

    def name(self, verdict):
        return f"rated {verdict}"

    def side(self, verdict, helps):
        return f"{'for' if helps else 'against'} {verdict}"

    def chance(self, verdict, chances):
        return "like its nearest answered row"

    def reasons(self, row):
        return []


class RatingView(TaskView):
    title, question = "Rate the rows", "How good is this row?"

    def options(self, job):
        return [{"id": str(stars), "name": "★" * stars, "description": "", "colour": None} for stars in STARS]

    def given(self, job, said):
        return next((int(id) for id, yes in said.get("answers", {}).items() if yes), None)

    def measures(self, progress):
        return []


class Rating(Task):
    kind, goal = "rating", "rate"
    label_type, audit_type, oracle_type, view = RatingLabels, RatingAudit, RatingOracle, RatingView()

    def method(self, table, questions, settings):
        return Farthest(table, questions, settings)

    def scored(self, snapshot, threshold):
        ratings = pd.array(snapshot.ratings, "Int64")
        ratings[~snapshot.table.admits] = pd.NA
        return pd.DataFrame({"rating": ratings, "probability": snapshot.table.admits.astype(float)})

    def probabilities(self, snapshot, by_question):
        return snapshot.fit.probabilities(snapshot.table.frame, by_question)

    def predictor(self, snapshot, threshold):
        return snapshot.fit

    def progress(self, snapshot):
        return SimpleNamespace(answers=len(snapshot.training.said), state="learning", done=False, advice="Go on.")

    def suspects(self, snapshot):
        return pd.DataFrame({"position": [], "wrong": []})

    def hint_errors(self, snapshot, hint):
        return (snapshot.ratings != hint.says).astype(float)

    def rule(self, snapshot):
        raise ValueError("The nearest answered row makes no rule.")

    def explain(self, snapshot, position, threshold):
        return explain(RatingJudge(snapshot), snapshot.table, snapshot.training, position)

    def model_plot(self, snapshot, options, then=None):
        counts = np.bincount((then or snapshot).ratings, minlength=4)[1:].tolist()
        return Plot(figure([{"type": "bar", "x": list(STARS), "y": counts}]), "Rows by rating.", title="Ratings")

    def progress_plot(self, snapshot, position):
        answers = [point.answers for point in snapshot.past.curve()]
        return Plot(figure([{"type": "scatter", "y": answers}]), "The answers so far.", title="Answers")
