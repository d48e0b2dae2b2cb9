"""Tags in the page."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from ...core.jobs.job import Job
from ...core.named.labels import NewName
from ...core.query import Query
from ...core.view import (
    RANGE,
    Choices,
    Measure,
    Overview,
    Said,
    TaskView,
    Toggles,
    brief_percent,
    group,
    precision_and_recall,
    share,
)
from ...engine.arrays import Ints
from ...engine.calibration import share_range
from ...handover.explanation.weights import weighed_words
from ...table.display import plural, shorten
from ...table.frames import Field
from .progress import TagProgress, assess_tags, tag_outlook
from .snapshot import TagSnapshot
from .suspects import slips

SCORE = f"It is high when few tags are wrong and few are missed (the F-score). {RANGE}"


class TagView(TaskView[TagSnapshot]):
    title = "Give each row its tags"
    question = "Which tags does this row have?"
    reasons: ClassVar = {
        "likely": "Likely to have a rare tag",
        "review": "Answered before a tag was added",
    }

    def form(self, job: Job, snapshot: TagSnapshot, query: Query, blind: bool) -> Choices | Toggles:
        form = super().form(job, snapshot, query, blind)
        focus = job.training.focus
        assert form["form"] == "choices"
        conflict = [_conflict(snapshot, query.position)] if query.second_look else []
        focused = None if focus is None else job.training.class_ids[focus]
        return form | {"many": True, "can_add": True, "conflict": conflict, "focus": focused}

    def chances(self, snapshot: TagSnapshot, query: Query) -> list[float]:
        has_lead = snapshot.fit.has_lead(np.arange(len(snapshot.names)))
        return super().chances(snapshot, query) if has_lead else []

    def given(self, job: Job, said: Said) -> Any:
        """A tag that a colleague has just removed is passed over, and one that was merged counts for the whole."""
        given: dict[Any, bool | None] = {}
        for id, yes in said.get("answers", {}).items():
            if (now := job.saved.vocabulary.now(id)) in job.labels.classes:
                name = job.labels.classes[str(now)]
                given[name] = given.get(name) or yes
        for name in map(str.strip, said.get("new", [])):
            given.pop(name, None)
            given[NewName(name)] = True
        return given if given or not job.labels.classes else None

    def likely(self, job: Job, snapshot: TagSnapshot, query: Query, said: Said) -> Iterator[Said]:
        """What has been on screen is part of the answer, so only the card knows what it will send."""
        return iter([said] if said.get("answers") else [])

    def measures(self, progress: TagProgress) -> list[Measure]:
        measures = [share("score", progress.f_range, f"Over all tags. {SCORE}")]
        if progress.focus is not None:
            row = progress.by_tag.loc[progress.focus]
            measures.append(share(shorten(str(progress.focus), 20), (row["f_low"], row["f_high"]), SCORE))
        return measures if progress.answers else []

    def overview(self, snapshot: TagSnapshot, threshold: float | None) -> Overview:
        progress = assess_tags(snapshot, threshold)
        thresholds = snapshot.thresholds(threshold)
        groups = [group("", "The least certain rows")]
        rows = progress.by_tag.to_dict("records")
        for id, name, row in zip(snapshot.training.class_ids, snapshot.names, rows, strict=True):
            score = share("", (row["f_low"], row["f_high"]), "")
            parts = [plural(row["yes"], "answer"), f"{plural(row['rows'], 'row')} above {row['threshold']:.0%}"]
            if score["bar"]:
                parts.append(f"score {score['text']}")
            groups.append(group(id, str(name), " · ".join(parts)))
        overall = tag_outlook(snapshot, thresholds).overall
        fit = snapshot.fit
        precision, recall = (share_range(it) if fit.is_ranged else None for it in (overall.precision, overall.recall))
        middle = float(np.median(thresholds)) if fit.yeses.any() else None
        return {"measures": precision_and_recall("tags", precision, recall), "groups": groups, "threshold": middle}

    def rows(self, snapshot: TagSnapshot, group: str, threshold: float | None) -> Ints:
        """Those predicted to have a tag, surest first; or of all rows, those with a tag nearest its threshold."""
        ids = snapshot.training.class_ids
        chances = snapshot.probabilities
        inside = snapshot.table.inside
        if group in ids:
            rows = np.flatnonzero(snapshot.predictions(threshold)[:, ids.index(group)])
            return rows[np.argsort(-chances[rows, ids.index(group)], kind="stable")]
        rows = np.setdiff1d(inside, snapshot.labeled)
        return rows[np.argsort(np.abs(chances[rows] - 0.5).min(axis=1, initial=1), kind="stable")]

    def guess(self, snapshot: TagSnapshot, position: int) -> str:
        chances = snapshot.probabilities[position]
        unknown = np.isnan(snapshot.said(np.array([position]))[0])
        tags = [tag for tag in np.argsort(-chances) if unknown[tag] and chances[tag] > snapshot.thresholds()[tag]]
        return shorten(", ".join(f"{snapshot.names[tag]} {brief_percent(chances[tag])}" for tag in tags), 44)

    def word_weights(self, snapshot: TagSnapshot, field: Field, position: int) -> dict[str, float]:
        """Only for the tag in focus, since a word speaks for one tag and against another."""
        focus, columns = snapshot.training.focus, snapshot.questions.columns
        texts = [column.prose for column in columns if column.field == field and column.prose]
        if focus is None or not texts or not texts[0]:
            return {}
        model = snapshot.fit.model
        row = snapshot.fit.table.take(np.array([position]))
        return weighed_words(
            lambda points: model.probabilities(row.varied(points))[:, focus].astype(float),
            columns,
            row.points,
            texts[0],
        )


def _conflict(snapshot: TagSnapshot, position: int) -> str:
    row = snapshot.fit.positions.tolist().index(position)
    tag = int(slips(snapshot.fit, snapshot.training)[row].argmax())
    if snapshot.fit.values[row, tag]:
        return f"You gave it “{snapshot.names[tag]}”, but it is unlike the other rows that have that tag."
    return f"You left out “{snapshot.names[tag]}”, but it is much like rows that have that tag."
