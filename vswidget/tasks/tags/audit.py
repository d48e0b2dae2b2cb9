"""An audit of the predicted tags: random rows, and in between some of each tag that chance has passed over."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.audit import BaseAudit
from ...core.named.names import name_index
from ...engine.arrays import Bools, Floats, Ints, Rng
from ...engine.strata import TAIL, Estimate, Stratum, share_found
from .snapshot import TagSnapshot

TOP_UP, FOCUSED = 4, 2  # every fourth row is for a rare tag's precision; with a focus, every second is for that tag's
UNIFORM = -1
DRAWS = 4_000


class TagAudit(BaseAudit):
    """Measures precision and recall, for the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model. Of the rows that
    had been answered before, it counts the tags that people gave.
    """

    def __repr__(self) -> str:
        return f"TagAudit(remaining={self.remaining}, precision={self.precision}, recall={self.recall})"

    def __str__(self) -> str:
        text = f"Over all tags, precision {self.precision} and recall {self.recall}, with 90% intervals."
        return " ".join([text, *(f"{name}: {it}." for name, it in self._about_the_focus().items()), self.measured])

    @property
    def precision(self) -> Estimate:
        """The share of all predicted tags that are right, as (value, low, high) at 90%."""
        predicted, said = self._uniform()
        sure = (predicted & (said == 1), predicted & (said == 0))
        return self._ratio(*sure, predicted & np.isnan(said), predicted & np.isnan(said))

    @property
    def recall(self) -> Estimate:
        """The share of all true tags that are predicted."""
        predicted, said = self._uniform()
        sure = (predicted & (said == 1), ~predicted & (said == 1))
        return self._ratio(*sure, predicted & np.isnan(said), ~predicted & np.isnan(said))

    @property
    def by_tag(self) -> pd.DataFrame:
        """For each tag that it began with and that is unchanged: the rows "checked", "precision" and "recall"."""
        predicted, said = self._answered()
        cells = [self._of_one_tag(tag, predicted[:, place], said[:, place]) for place, tag in enumerate(self._tags())]
        names = [self._opened.now().labels.classes[self._design["tags"][tag]] for tag in self._tags()]
        return pd.DataFrame(cells, name_index(names).rename("tag"), ["checked", "precision", "recall"])

    def _of_one_tag(self, tag: int, predicted: Bools, said: Floats) -> tuple[int, Estimate, Estimate]:
        known, size = self._design["known"][tag], self._design["sizes"][tag]
        uniform = self._reached(UNIFORM, len(said))
        drawn = np.flatnonzero(predicted & (uniform | self._reached(tag, len(said))))
        precision = Estimate(np.nan, 0.0, 1.0)
        if known + size:
            right = {row: None if np.isnan(said[row]) else bool(said[row]) for row in drawn.tolist()}
            precision = Estimate(*((known + n) / (known + size) for n in Stratum(size, drawn).matches(right, TAIL)))

        def found_and_missed(rows: Bools) -> tuple[int, int]:
            return int(np.sum(rows & uniform & predicted)), int(np.sum(rows & uniform & ~predicted))

        sure = found_and_missed(said == 1)
        unsure = found_and_missed(np.isnan(said))
        return len(drawn), precision, share_found(known, self._design["rows"], int(uniform.sum()), sure, unsure)

    @staticmethod
    def _plan(snapshot: TagSnapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        if not snapshot.fit.yeses.any():
            raise ValueError("No row has a tag yet, so there is nothing to audit.")
        shuffled = rng.permutation(
            np.setdiff1d(np.flatnonzero(among), np.union1d(snapshot.labeled, snapshot.fit.positions))
        )
        predicted = snapshot.predictions()[shuffled]
        focus = snapshot.training.focus
        ranks, streams = _order(predicted, count, focus)
        return shuffled[ranks], {
            "tags": list(snapshot.training.class_ids),
            "focus": focus,
            "rows": len(shuffled),
            "known": (snapshot.said(snapshot.labeled[among[snapshot.labeled]]) == 1).sum(axis=0).tolist(),
            "sizes": predicted.sum(axis=0).tolist(),
            "predicted": [np.flatnonzero(predicted[rank]).tolist() for rank in ranks],
            "ranks": ranks,
            "streams": streams,
        }

    def _estimates(self) -> dict[str, Estimate]:
        overall = {"Predicted tags that are right": self.precision, "True tags that are found": self.recall}
        return overall | self._about_the_focus()

    def _about_the_focus(self) -> dict[str, Estimate]:
        if (focus := self._design["focus"]) not in self._tags():
            return {}
        row = self.by_tag.iloc[self._tags().index(focus)]
        return {
            f"Predicted “{row.name}” that is right": row["precision"],
            f"True “{row.name}” that is found": row["recall"],
        }

    def _tags(self) -> list[int]:
        """By their number then. One that has since taken in another no longer means what was predicted."""
        job = self._opened.now()
        gone = job.saved.vocabulary.gone
        ids = self._design["tags"]
        grown = {job.saved.vocabulary.now(id) for id in ids if id in gone}
        return [number for number, id in enumerate(ids) if id in job.labels.classes and id not in grown]

    def _answered(self) -> tuple[Bools, Floats]:
        """What was predicted and what was said, as answered rows by `_tags`."""
        answers = self._said()
        tags = self._tags()
        design = self._design
        said = np.array([[answer.answers.get(design["tags"][tag]) for tag in tags] for answer in answers], float)
        predicted = np.array([np.isin(tags, own) for own in design["predicted"][: len(answers)]], bool)
        return predicted.reshape(len(answers), len(tags)), said.reshape(len(answers), len(tags))

    def _reached(self, stream: int, answers: int) -> Bools:
        """The answered rows up to the last that this stream chose, which has left out none of its kind before."""
        ranks, streams = (np.array(self._design[name][:answers], int) for name in ("ranks", "streams"))
        return np.asarray((ranks <= ranks[streams == stream].max(initial=-1)) | (answers == self._design["rows"]))

    def _uniform(self) -> tuple[Bools, Floats]:
        predicted, said = self._answered()
        uniform = self._reached(UNIFORM, len(said))
        return predicted[uniform], said[uniform]

    def _ratio(self, good: Bools, bad: Bools, maybe_good: Bools, maybe_bad: Bools) -> Estimate:
        """good / (good + bad) over the table, from uniform rows whose tags hang together.

        It is the Bayesian bootstrap with one more row, of the usual size, that counts against each end in turn. With
        one tag to a row, that is Clopper and Pearson's interval.
        """
        known = sum(self._design["known"][tag] for tag in self._tags())
        unseen = self._design["rows"] - len(good)
        right, wrong, for_it, against = (cells.sum(axis=1) for cells in (good, bad, maybe_good, maybe_bad))
        if not (right + wrong).any():
            return Estimate(np.nan, 0.0, 1.0)
        usual = np.average(right + wrong, weights=right + wrong)
        weights = np.random.default_rng(0).dirichlet(np.ones(len(right) + 1), DRAWS) * unseen + [*[1] * len(right), 0]

        def shares(right: Floats, wrong: Floats) -> Floats:
            return np.asarray((known + weights @ right) / (known + weights @ (right + wrong)))

        low = np.quantile(shares(np.append(right, 0), np.append(wrong + against, usual)), TAIL)
        high = np.quantile(shares(np.append(right + for_it, usual), np.append(wrong, 0)), 1 - TAIL)
        scale = self._design["rows"] / len(right)
        value = (known + scale * right.sum()) / (known + scale * (right + wrong).sum())
        return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def _order(predicted: Bools, count: int, focus: int | None) -> tuple[list[int], list[int]]:
    """Places among the shuffled rows, each with its stream: a tag's number, or UNIFORM. Each takes its next row."""
    taken = np.zeros(len(predicted), bool)
    drawn = np.zeros(predicted.shape[1])
    sizes = predicted.sum(axis=0)
    ranks, streams = list[int](), list[int]()
    for turn in range(1, min(count, len(predicted)) + 1):
        tag = int(np.where(drawn < sizes, drawn, np.inf).argmin()) if focus is None else focus
        is_due = turn % FOCUSED == 0 if focus is not None else turn % TOP_UP == 0 and drawn[tag] < turn / TOP_UP
        streams.append(tag if is_due and drawn[tag] < sizes[tag] else UNIFORM)
        ranks.append(int(taken.argmin() if streams[-1] == UNIFORM else (predicted[:, tag] & ~taken).argmax()))
        taken[ranks[-1]] = True
        drawn += predicted[ranks[-1]]
    return ranks, streams
