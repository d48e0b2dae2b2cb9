"""Which rows an audit of the predicted matches shows."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ...core.audit import Audit
from ...engine.arrays import Bools, Floats, Ints, Rng, sample_rows
from ...engine.bands import Design, design_audit
from ...engine.factvs import take
from ...engine.selection.checks import suspicion
from .snapshot import Snapshot

RANKED = 150_000  # rejected rows; of more, a random sample stands for them all


class MatchAudit(Audit):
    @staticmethod
    def _plan(snapshot: Snapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        rows, design = plan_audit(snapshot, among, count, rng)
        return rows, asdict(design)


def plan_audit(snapshot: Snapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, Design]:
    """At most `count` of these rows, in the order to show them."""
    unlabeled = among.copy()
    unlabeled[snapshot.labeled] = False
    predicted, rejected = (np.flatnonzero(unlabeled & side) for side in (snapshot.predictions, ~snapshot.predictions))
    ranked, chances = _ranked(snapshot, rejected[sample_rows(len(rejected), RANKED, rng)], rng)
    weight, labeled = max(len(rejected) / RANKED, 1), int(np.sum(snapshot.labeled_as[among[snapshot.labeled]] == 1))
    return design_audit(labeled, predicted, ranked, chances, weight, count, rng)


def _ranked(snapshot: Snapshot, positions: Ints, rng: Rng) -> tuple[Ints, Floats]:
    """The likeliest to be missed matches first, with their probabilities."""
    model, rows = snapshot.model, take(snapshot.rows, positions)
    chances, matches = model.chances(rows), take(snapshot.rows, rng.permutation(np.flatnonzero(snapshot.predictions)))
    order = np.lexsort((rng.random(len(positions)), -suspicion(model, rows, chances, matches)))
    return positions[order], model.logic.probability(chances)[order]
