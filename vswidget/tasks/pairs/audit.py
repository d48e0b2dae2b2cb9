"""An audit of the predicted matches, which allows for the pairs that the search left out."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ...core.audit import Audit
from ...engine.arrays import Bools, Ints, Rng
from ...engine.bands import design_audit
from .snapshot import PairSnapshot


class PairAudit(Audit):
    """In one table it leaves out the matches that only follow from a group, which it cannot show."""

    @staticmethod
    def _plan(snapshot: PairSnapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        unlabeled = among.copy()
        predicted = snapshot.predictions
        chances = snapshot.probabilities
        unlabeled[snapshot.labeled] = False
        rejected = np.flatnonzero(unlabeled & ~predicted)
        rejected = rejected[np.argsort(-snapshot.fit.logits[rejected], kind="stable")]
        stands_for = snapshot.pairs.stands_for[rejected]
        ranked = rejected[stands_for == 1]
        sampled = rejected[stands_for > 1]
        beyond = (sampled, chances[sampled], float(stands_for.max(initial=1)))
        known = int(np.sum(predicted & among & ~unlabeled))
        rows, design = design_audit(
            known, np.flatnonzero(unlabeled & predicted), ranked, chances[ranked], 1, count, rng, beyond
        )
        return rows, asdict(design)
