"""Pairs in the page: two records side by side, with their differences marked."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, ClassVar

import numpy as np

from ...core.jobs.job import Job
from ...core.query import Query
from ...core.view import LinedUp, Overview, Said, SideBySide, Toggles, YesOrNoView, group, precision_and_recall
from ...engine.arrays import Ints
from ...engine.selection.pool import in_doubt
from ...journal.lines import Answer
from ...table.display import plural, shorten
from .candidates.lining_up import KINDS
from .candidates.records import plain
from .candidates.table import candidates_of
from .progress import assess_pairs
from .snapshot import PairSnapshot
from .suspects import contradicted

MAX_TEXT = 1_500  # letters of one value
ALIKE = 0.6  # two words with this much in common have only their differing letters marked
_WORD = re.compile(r"(\s+)")


class PairView(YesOrNoView[PairSnapshot]):
    title = "Find the rows that are the same thing"
    question = "Are these the same?"
    reasons: ClassVar = {
        "informative": "The closest call",
        "check": "A spot check of the unlike pairs",
        "different": "A different kind of pair",
    }

    def side_by_side(self, job: Job, position: int) -> list[SideBySide]:
        pairs = candidates_of(job.table)
        read = {column.name for column in job.questions.columns} | set(job.table.left_out)
        lines: list[SideBySide] = []
        for it in pairs.compared.comparisons:
            left, right = (shorten(text, MAX_TEXT) for text in pairs.values(it, position))
            if left or right:
                sides = [differences(left, right), differences(right, left)]
                heading = " / ".join(dict.fromkeys(" + ".join(names) for names in (it.left, it.right) if names))
                lines.append({"name": it.name, "heading": heading, "sides": sides, "modelled": it.name in read})
        return lines

    def lined_up(self, job: Job) -> list[LinedUp]:
        compared = candidates_of(job.table).compared
        kinds = {own: name for name, own in KINDS.items()}
        used = {name: it for it in compared.comparisons for name in it.left if it.right}
        return [
            {
                "left": name,
                "right": list(used[name].right) if name in used else [],
                "kind": kinds[used[name].kind] if name in used else "",
                "choices": [name] if compared.is_one_table else list(compared.right.fields),
            }
            for name in compared.left.fields
        ]

    def form(self, job: Job, snapshot: PairSnapshot, query: Query, blind: bool) -> Toggles:
        earlier = None if blind else job.own_answer(query.position)
        fit = snapshot.fit
        is_contradicted = earlier and query.position in fit.positions[contradicted(fit)]
        conflict = ["You said that these differ, but other answers make both the same as a third row."]
        return {
            "form": "toggles",
            "title": self.question,
            "pointing": True,
            "questions": [],
            "earlier": self.said(job, earlier) if earlier else None,
            "conflict": conflict * bool(is_contradicted),
        }

    def said(self, job: Job, answer: Answer) -> Said:
        label = None if answer.label is None else bool(answer.label)
        return {"label": label, "because": [list(reason) for reason in answer.because], "note": answer.note}

    def given(self, job: Job, said: Said) -> Any:
        answers = said.get("answers", {})
        return bool(answers.get("yes")) if answers else said.get("label")

    def likely(self, job: Job, snapshot: PairSnapshot, query: Query, said: Said) -> Iterator[Said]:
        return (Said(label=label, because=said.get("because", [])) for label in (False, True))

    def details(self, job: Job, answer: Answer) -> list[str]:
        return [f"because of {' with '.join(reason)}" for reason in answer.because]

    def overview(self, snapshot: PairSnapshot, threshold: float | None) -> Overview:
        progress = assess_pairs(snapshot, threshold)
        shape = {True: "one to one", False: "some rows have several", None: ""}[progress.one_to_one]
        groups = [
            group("predicted", "Matches", ", ".join(filter(None, [plural(progress.matches, "pair"), shape]))),
            group("borderline", "The least sure of them"),
            group("doubt", "Pairs in doubt", plural(progress.in_doubt, "pair")),
            group("beyond", "Too unlike to be compared", f"a sample; about {plural(progress.beyond, 'match')} missed"),
        ]
        return {
            "measures": precision_and_recall("matches", progress.precision_range, progress.recall_range),
            "groups": groups,
            "threshold": None if snapshot.rule else snapshot.links(threshold).threshold,
        }

    def rows(self, snapshot: PairSnapshot, group: str, threshold: float | None) -> Ints:
        chances = snapshot.probabilities
        wanted = {"doubt": in_doubt(chances), "beyond": (snapshot.pairs.beyond > 0) & snapshot.table.admits}
        rows = np.flatnonzero(wanted[group] if group in wanted else snapshot.links(threshold).predictions)
        rows = np.setdiff1d(rows, snapshot.labeled) if group == "borderline" else rows
        ranks = {"doubt": np.abs(chances[rows] - 0.5), "borderline": chances[rows]}.get(group, -chances[rows])
        return rows[np.argsort(ranks, kind="stable")]


def differences(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other lacks it. Case, punctuation and word order do not count."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extractOne

    words = other.lower().split()
    known = {"", *plain(other).split()}
    solid = plain(other).replace(" ", "")
    pieces: list[tuple[str, bool]] = []
    for word in _WORD.split(text):
        parts = plain(word).split()
        if not other or all(part in known or (len(part) > 4 and part in solid) for part in parts):
            pieces.append((word, False))
        elif len(word.lower()) == len(word) and (
            near := extractOne(word.lower(), words, scorer=Indel.normalized_similarity, score_cutoff=ALIKE)
        ):
            steps = Indel.opcodes(word.lower(), near[0])
            runs = [(word[step.src_start : step.src_end], step.tag != "equal") for step in steps]
            pieces += runs if any(part and differs for part, differs in runs) else [(word, False)]
        else:
            pieces.append((word, True))
    return [
        ("".join(part for part, _ in run), differs)
        for differs, run in groupby((it for it in pieces if it[0]), lambda it: it[1])
    ]
