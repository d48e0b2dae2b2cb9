"""Yes or no in the page."""

from collections.abc import Iterator
from itertools import combinations
from math import prod
from typing import Any

import numpy as np

from ...core.jobs.job import Job
from ...core.query import Query
from ...core.view import LIKELIEST, Overview, Said, Toggle, Toggles, YesOrNoView, group, precision_and_recall
from ...engine.arrays import Ints
from ...engine.selection.pool import in_doubt
from ...handover.explanation.weights import weighed_words
from ...journal.lines import Answer
from ...table.display import plural, shorten
from ...table.frames import Field
from .conflicts import conflicts, contradiction
from .labels import MatchLabels
from .outlook import ranges_at
from .plots.importance import deciding_question
from .rules import sampled_rules
from .snapshot import Snapshot
from .suggestions import suggested


class MatchView(YesOrNoView[Snapshot]):
    title = "Learn which rows match"
    question = "Is this row a match?"

    def form(self, job: Job, snapshot: Snapshot, query: Query, blind: bool) -> Toggles:
        labels, earlier = _labels(job), None if blind else job.own_answer(query.position)
        # The likeliest row is often still less likely than not, and Enter must not lose a match that is sought.
        chances = {} if blind or (query.reason == "likely" and len(labels.toggles) < 2) else _chances(job, query)
        toggles: list[Toggle] = [
            {
                "id": saved.id,
                "wording": shorten(question.wording, 300),
                "columns": list(dict.fromkeys(column.field.name for column in question.columns)),
                "guess": chances[saved.id] >= 0.5 if saved.id in chances else None,
            }
            for saved, question in zip(job.asked.questions, job.questions.items, strict=True)
            if saved.id in labels.toggles
        ]
        return {
            "form": "toggles",
            "title": self.question,
            "pointing": job.asked.is_open,
            "questions": toggles,
            "earlier": self.said(job, earlier) if earlier else None,
            "conflict": conflicts(snapshot, query.position) if earlier else [],
        }

    def said(self, job: Job, answer: Answer) -> Said:
        return {
            "answers": {id: answer.answers[id] for id in _labels(job).toggles},
            "label": None if answer.label is None else bool(answer.label),
            "because": [list(reason) for reason in answer.because] if job.asked.is_open else [],
            "note": answer.note,
        }

    def given(self, job: Job, said: Said) -> Any:
        """Yes, No and the cells pointed at have the last word over toggles that were set before them."""
        labels, answers, label = _labels(job), said.get("answers", {}), said.get("label")
        if "yes" in answers or "no" in answers:  # one of `options`
            return bool(answers.get("yes"))
        pointed = {job.asked.holder(tuple(reason)) for reason in said.get("because", [])}
        toggles = {labels.wordings[id]: None if id in pointed else answers.get(id) for id in labels.toggles}
        if label is None:
            return toggles or None
        return {"label": label} | ({} if labels.parse(toggles).label is (not label) else toggles)

    def likely(self, job: Job, snapshot: Snapshot, query: Query, said: Said) -> Iterator[Said]:
        chances, because = _chances(job, query), said.get("because", [])
        if not because and any(answer is not None for answer in said.get("answers", {}).values()):
            yield {"answers": said["answers"]}
        yield {"label": False, "because": because}
        yield {"label": True, "because": because}
        if because:
            return
        columns = {question.id: list(question.columns or ()) for question in job.asked.questions}
        for id in sorted(chances, key=chances.__getitem__)[: LIKELIEST * job.asked.is_open]:
            yield {"label": False, "because": [columns[id]]}
        yield from (Said(answers=dict(answers)) for answers in _likeliest(chances) if answers)

    def details(self, job: Job, answer: Answer) -> list[str]:
        """The questions that got a no."""
        labels = _labels(job)
        refused = [id for id in labels.toggles if answer.answers[id] is False and len(labels.parts) > 1]
        return [f"✗ {shorten(labels.wordings[id], 60)}" for id in refused]

    def overview(self, snapshot: Snapshot, threshold: float | None) -> Overview:
        ranges, read = ranges_at(snapshot, threshold), int(np.sum(snapshot.labeled_as == 1))
        groups = [
            group("predicted", "Predicted matches", plural(max(ranges.predicted - read, 0), "row")),
            group("borderline", "The least sure of them"),
            group("read", "Matches that were read", plural(read, "row")),
            group("doubt", "Rows in doubt"),
        ]
        return {
            "measures": precision_and_recall("matches", ranges.precision, ranges.recall),
            "groups": groups,
            "threshold": snapshot.threshold if threshold is None else threshold,
        }

    def rows(self, snapshot: Snapshot, group: str, threshold: float | None) -> Ints:
        chances = snapshot.probabilities
        if group == "doubt":
            positions = np.flatnonzero(in_doubt(chances))
            distances = np.abs(chances[positions] - (snapshot.threshold if threshold is None else threshold))
            return positions[np.argsort(distances, kind="stable")]
        matches = snapshot.matches(threshold)[:: -1 if group == "borderline" else 1]
        return matches[np.isin(matches, snapshot.labeled) == (group == "read")]

    def plotted_questions(self, snapshot: Snapshot, position: int | None) -> tuple[list[str], int]:
        return snapshot.questions.wordings, deciding_question(snapshot, position)

    def hypotheses(self, snapshot: Snapshot, question: int) -> list[str]:
        return sampled_rules(snapshot, question)

    def word_weights(self, snapshot: Snapshot, field: Field, position: int) -> dict[str, float]:
        """By the first question that reads the column, once it has had a yes or a description."""
        for number, (question, points) in enumerate(zip(snapshot.questions.items, snapshot.rows, strict=True)):
            texts = [column.prose for column in question.columns if column.field == field and column.prose]
            if texts and texts[0] and ((snapshot.fit.answers.values[number] == 1).any() or points.has_lead):
                score = snapshot.model.spaces[number].probability
                return weighed_words(score, question.columns, points.take(np.array([position])), texts[0])
        return {}

    def warning(self, job: Job, snapshot: Snapshot, position: int) -> str:
        return contradiction(snapshot, position)

    def suggestions(self, job: Job, snapshot: Snapshot) -> list[tuple[Field, ...]]:
        return suggested(snapshot, job.asked)


class RuledView(MatchView):
    """The results of the user's own rule, about which the model's estimates say nothing."""

    def overview(self, snapshot: Snapshot, threshold: float | None) -> Overview:
        names = {"predicted": "Matches by your rule", "read": "Matches that were read"}
        groups = [group(id, name, plural(len(self.rows(snapshot, id, None)), "row")) for id, name in names.items()]
        return {"measures": [], "groups": groups, "threshold": None}

    def guess(self, snapshot: Snapshot, position: int) -> str:
        return ""


def _labels(job: Job) -> MatchLabels:
    assert isinstance(job.labels, MatchLabels)
    return job.labels


def _chances(job: Job, query: Query) -> dict[str, float]:
    """Of a yes, by the id of each toggle that the model can guess."""
    guesses = {} if job.method.joined or not (job.answered or job.hints) else query.guesses
    wordings = {saved.id: it.wording for saved, it in zip(job.asked.questions, job.questions.items, strict=True)}
    return {id: guesses[wordings[id]] for id in _labels(job).toggles if wordings[id] in guesses}


def _likeliest(chances: dict[str, float]) -> list[dict[str, bool]]:
    """The guesses, and the same with some of the closest flipped."""
    closest = sorted(chances, key=lambda id: abs(chances[id] - 0.5))[:5]
    flips = (flipped for size in range(len(closest) + 1) for flipped in combinations(closest, size))
    bets = [{id: (chance >= 0.5) != (id in flipped) for id, chance in chances.items()} for flipped in flips]
    bets.sort(key=lambda bet: -prod(chance if bet[id] else 1 - chance for id, chance in chances.items()))
    return bets[:LIKELIEST]
