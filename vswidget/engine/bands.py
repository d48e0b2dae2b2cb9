"""Which rows an audit of a yes or no shows, and the precision and recall that their labels give."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Rng
from .missed_matches import draw_shares
from .strata import TAIL, Estimate, Stratum

FAINT = 0.005  # fainter probabilities are mostly a model's error, and over many rows would outweigh the rest
FIRST_BAND, GROWTH = 0.3, 3  # its rows for each match that the model expects, and each band's for each of the last
SURPRISES, FADING = 0.05, 0.4  # misses that the model does not expect, for each match: in the first band, and onward
PREDICTED_SHARE = 1 / 3  # of the audit's rows
BLOCK = 10  # rows that are shuffled together, so that the order gives no hint and any start of it is balanced
DRAWS = 2_000  # leave a hundred beyond each end

Labels = Mapping[int, bool | None]
"""By place in the audit's order; None is unsure."""


@dataclass(frozen=True, eq=False)
class Design:
    """Band 0 is the predicted matches. The others are the rejected rows, those likeliest to be missed first.

    Rows that the user had labeled are counted, not sampled. It is plain data, which the journal keeps.
    """

    labeled_matches: int
    sizes: list[int]
    expected: list[float]
    """For each band, the share of matches that is expected before the audit."""
    bands: list[int]
    """Of each row, in the order shown."""

    def precision(self, labels: Labels) -> Estimate:
        """Exact, and assumes nothing about the model."""
        total = self.labeled_matches + self.sizes[0]
        if not total:
            return Estimate(np.nan, 0.0, 1.0)
        counts = Stratum(self.sizes[0], np.flatnonzero(np.array(self.bands) == 0)).matches(labels, TAIL)
        return Estimate(*((self.labeled_matches + count) / total for count in counts))

    def recall(self, labels: Labels) -> Estimate:
        """An unsure label counts against each end in turn."""
        yes, no, unsure = (self._counts(labels, said) for said in (True, False, None))
        if (self._has_no_match(yes) or not (yes + no).any()) and any(self.sizes):
            return Estimate(np.nan, 0.0, 1.0)
        estimate = self._recall(yes, no)
        if not unsure.any():
            return estimate
        missed = unsure * (np.arange(len(unsure)) > 0)
        low, high = (self._recall(yes + wanted, no + unsure - wanted) for wanted in (missed, unsure - missed))
        return Estimate(estimate.value, min(low.low, estimate.low), max(high.high, estimate.high))

    def rows_for(self, labels: Labels, width: float) -> int | None:
        """The rows in all that make the recall interval this narrow, if the rest come out as now seems likeliest."""
        yes, no = (self._counts(labels, said) for said in (True, False))
        if self._has_no_match(yes):
            return None
        shares, count = np.median(self._shares(yes, no, np.random.default_rng(0)), axis=0), len(labels)
        while count < len(self.bands):
            count = min(count + max(BLOCK // 2, count // 5), len(self.bands))
            more = np.bincount(self.bands[len(labels) : count], minlength=len(yes))
            found = np.round(more * shares).astype(int)
            _, low, high = self._recall(yes + found, no + more - found)
            if high - low <= width:
                return count
        return None

    def _has_no_match(self, yes: Ints) -> bool:
        return not (self.labeled_matches or self.sizes[0] or yes.any())

    def _counts(self, labels: Labels, said: bool | None) -> Ints:
        bands = [self.bands[place] for place, label in labels.items() if label is said]
        return np.bincount(np.array(bands, int), minlength=len(self.sizes))

    def _shares(self, yes: Ints, no: Ints, rng: Rng) -> Floats:
        missed = draw_shares(np.array(self.expected[1:]), yes[1:], no[1:], DRAWS, rng)
        return np.column_stack([rng.beta(yes[0] + 0.5, no[0] + 0.5, DRAWS), missed])

    def _recall(self, yes: Ints, no: Ints) -> Estimate:
        rng = np.random.default_rng(0)
        matches = yes + rng.binomial(self.sizes - yes - no, self._shares(yes, no, rng))
        found, missed = self.labeled_matches + matches[:, 0], matches[:, 1:]

        def recalls(missed: Ints) -> Floats:
            return np.where(found + missed > 0, found / np.maximum(found + missed, 1), 1)

        value, low = np.quantile(recalls(missed.sum(axis=1)), [0.5, TAIL]).tolist()
        # A band where no miss was found may well hold none, which the prior does not allow for.
        return Estimate(value, low, float(np.quantile(recalls(missed @ (yes[1:] > 0)), 1 - TAIL)))


def design_audit(
    labeled: int,
    predicted: Ints,
    ranked: Ints,
    chances: Floats,
    weight: float,
    count: int,
    rng: Rng,
    beyond: tuple[Ints, Floats, float] | None = None,
) -> tuple[Ints, Design]:
    """Each of the `ranked` rejected rows has a chance of being a match, and stands for `weight` rows.

    `beyond` is the same three for a last band, which was sampled in another way.
    """
    chances = chances * (chances > FAINT)
    matches = max(labeled + len(predicted) + weight * chances.sum(), 1)
    ends = np.cumsum(np.ceil(max(FIRST_BAND * matches / weight, GROWTH) * GROWTH ** np.arange(20.0))).astype(int)
    ends = ends[ends < len(ranked) * 0.75]
    members = [predicted, *(np.split(ranked, ends) if len(ranked) else ())]
    sizes = np.array([len(predicted), *(round(weight * len(rows)) for rows in members[1:])])
    missed = np.array([weight * part.sum() for part in np.split(chances, ends)])[: len(sizes) - 1]
    if beyond is not None and len(beyond[0]):
        members.append(beyond[0])
        sizes = np.append(sizes, round(beyond[2] * len(beyond[0])))
        missed = np.append(missed, beyond[2] * beyond[1][beyond[1] > FAINT].sum())
    missed += SURPRISES * matches * FADING ** np.arange(len(missed))
    shares = np.append(PREDICTED_SHARE, (1 - PREDICTED_SHARE) * np.sqrt(missed) / np.sqrt(missed).sum())

    drawn = [rng.choice(rows, min(count, len(rows)), replace=False) for rows in members]
    bands = np.repeat(np.arange(len(drawn)), [len(rows) for rows in drawn])
    turns = np.concatenate([(np.arange(len(rows)) + 0.5) / share for rows, share in zip(drawn, shares, strict=True)])
    order = np.argsort(turns, kind="stable")[:count]
    order = order[np.argsort(np.arange(len(order)) // BLOCK + rng.random(len(order)))]
    expected = [1.0, *(missed / sizes[1:]).tolist()]
    return np.concatenate(drawn)[order], Design(labeled, sizes.tolist(), expected, bands[order].tolist())
