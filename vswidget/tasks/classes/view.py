"""Classes in the page."""

from typing import Any, ClassVar

import numpy as np

from ...core.jobs.job import Job
from ...core.named.labels import NewName
from ...core.query import Query
from ...core.view import RANGE, Choices, Measure, Option, Overview, Said, TaskView, Toggles, brief_percent, group, share
from ...engine.arrays import Ints, sample_of
from ...table.display import plural, shorten
from .model.model import SURE
from .plots.scene import COLOURS
from .progress import ClassProgress, assess_classes
from .snapshot import ClassSnapshot
from .suspects import describe

ACCURACY = f"The share of all rows that get the right class. {RANGE}"
PROBED_ROWS = 3_000  # among which sure rows are sought; a class of 1% has three pages there
PAIR_SEARCH = 20_000  # of two classes' least certain rows, among which those between them are sought


class ClassView(TaskView[ClassSnapshot]):
    title = "Sort the rows into classes"
    question = "Which class is this row?"
    reasons: ClassVar = {
        "likely": "Likely a row of the rarest class",
        "informative": "A close call between classes",
    }

    def options(self, job: Job) -> list[Option]:
        options = super().options(job)
        return [option | {"colour": _colour(number, len(options))} for number, option in enumerate(options)]

    def form(self, job: Job, snapshot: ClassSnapshot, query: Query, blind: bool) -> Choices | Toggles:
        form = super().form(job, snapshot, query, blind)
        assert form["form"] == "choices"
        conflict = [_conflict(snapshot, query.position)] if query.second_look else []
        return form | {"can_add": not job.saved.vocabulary.declared, "can_rule_out": True, "conflict": conflict}

    def chances(self, snapshot: ClassSnapshot, query: Query) -> list[float]:
        return super().chances(snapshot, query) if snapshot.fit.is_informed else []

    def given(self, job: Job, said: Said) -> Any:
        if new := said.get("new"):
            return NewName(new[0].strip())
        present = {job.saved.vocabulary.now(id): yes for id, yes in said.get("answers", {}).items() if yes is not None}
        if not present.keys() <= job.labels.classes.keys():
            raise ValueError("That class has just been taken away. Choose again.")
        return {job.labels.classes[str(id)]: yes for id, yes in present.items() if yes or not any(present.values())}

    def measures(self, progress: ClassProgress) -> list[Measure]:
        return [share("right", progress.accuracy_range, ACCURACY)] if progress.answers else []

    def overview(self, snapshot: ClassSnapshot, threshold: float | None) -> Overview:
        progress = assess_classes(snapshot)
        classes = list(snapshot.names)
        ids = snapshot.training.class_ids
        groups = [group("", "The least certain rows")]
        for number, row in enumerate(progress.by_class.to_dict("records")):
            score = share("", (row["f_low"], row["f_high"]), "")
            size = "" if np.isnan(row["rows_low"]) else f"{row['rows_low']:,.0f} to {row['rows_high']:,.0f} rows"
            parts = [plural(int(row["answers"]), "answer"), size, f"score {score['text']}" if score["bar"] else ""]
            groups.append(
                group(ids[number], str(classes[number]), " · ".join(filter(None, parts)), _colour(number, len(ids)))
            )
        for first, second, _ in progress.confused:
            pair = f"{ids[classes.index(first)]} {ids[classes.index(second)]}"
            groups.append(group(pair, f"{first} or {second}?", "the rows between them"))
        return {
            "measures": [share("Rows that get the right class", progress.accuracy_range, ACCURACY)],
            "groups": groups,
            "threshold": None,
        }

    def rows(self, snapshot: ClassSnapshot, group: str, threshold: float | None) -> Ints:
        """The least certain rows of the table or of one class, or those that are torn between two."""
        ids = snapshot.training.class_ids
        numbers = [ids.index(id) for id in group.split() if id in ids]
        wanted = np.isin(snapshot.predictions, numbers or range(len(ids))) & snapshot.fit.knows_something
        wanted[snapshot.labeled] = False
        rows = np.flatnonzero(wanted)
        rows = rows[np.argsort(snapshot.confidences[rows], kind="stable")]
        if len(numbers) < 2:
            return rows
        rows = rows[:PAIR_SEARCH]
        return rows[np.argsort(-snapshot.chances(rows)[:, numbers].min(axis=1), kind="stable")]

    def guess(self, snapshot: ClassSnapshot, position: int) -> str:
        name = shorten(str(snapshot.names[snapshot.predictions[position]]), 24)
        return f"{name} {brief_percent(snapshot.confidences[position])}"

    def sure_rows(self, job: Job, snapshot: ClassSnapshot) -> dict[str, Ints]:
        if np.count_nonzero(snapshot.fit.answers.counts) < 2:
            return {}
        rng = np.random.default_rng(len(snapshot.training.seen))
        barred = snapshot.training.barred
        rows = rng.permutation(np.setdiff1d(sample_of(snapshot.table.inside, PROBED_ROWS + len(barred), rng), barred))
        labels, chances = snapshot.fit.model.likeliest(snapshot.points.take(rows))
        sure = chances >= SURE
        return {snapshot.training.class_ids[label]: rows[sure & (labels == label)] for label in np.unique(labels[sure])}


def _colour(number: int, classes: int) -> str | None:
    return COLOURS[number] if classes <= len(COLOURS) else None


def _conflict(snapshot: ClassSnapshot, position: int) -> str:
    suspect = describe(snapshot, snapshot.fit.answers.positions.tolist().index(position))
    rows = ", ".join(f"row {shorten(str(snapshot.table.label(row)), 40)}" for row in suspect.conflicts.tolist())
    said, likelier = snapshot.names[suspect.answer], snapshot.names[suspect.likelier]
    return f"You said “{said}”, but it is much like rows that you called “{likelier}”: {rows}."
