"""How the model has done on rows that it had not yet learned from."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from ...core.training import TrainingSet
from ...engine.arrays import Bools, Floats, Ints
from ...engine.calibration import SUREST
from ...engine.factvs import Rows
from ...engine.learning import Fit
from ...engine.selection.exploring import has_ground

CHECKS = 8  # passed in a row, before a boundary is called exact; twice as many where there is ground to cover
SURPRISE = 0.1  # a label that was given less chance than this starts the count again
SKILL = np.log(50)  # the odds that the columns explain the labels at all, against their being pure chance


@dataclass(frozen=True, eq=False)
class Record:
    """Of the labeled rows, in the order answered. Examples are left out: they were picked for being matches."""

    matched: Bools
    foreseen: Floats
    """The chance of a match when the row was shown or, if it never was, given all the other answers."""
    checked: Bools
    numbers: Ints
    """Of each row among all that are answered."""
    checks_needed: int = CHECKS

    @classmethod
    def of(cls, training: TrainingSet, fit: Fit, rows: Rows) -> "Record":
        left_out = fit.model.logic.probability(np.where(fit.answers.informative, fit.left_out, 0.5))
        foreseen = np.where(np.isnan(training.foreseen), left_out, training.foreseen)
        labeled = ~np.isnan(training.labels)
        picked = np.flatnonzero(training.brought & (training.labels == 1))
        labeled[picked[len(picked) - training.examples.surplus :]] = False
        # From examples a boundary settles after few answers, which have tested few exceptions on the way.
        needed = CHECKS * (1 + (has_ground(rows) or bool(fit.presumed)))
        return cls(
            training.labels[labeled] == 1, foreseen[labeled], training.checked[labeled], np.flatnonzero(labeled), needed
        )

    @property
    def chances(self) -> Floats:
        """Of each label."""
        return np.where(self.matched, self.foreseen, 1 - self.foreseen)

    @property
    def checks_passed(self) -> int:
        """Since the model was last caught out."""
        surprises = np.flatnonzero(self.chances < SURPRISE)
        return int(self.checked[surprises.max(initial=-1) + 1 :].sum())

    @property
    def skill(self) -> float:
        """The log of the Bayes factor against labels that are tosses of one coin, of any bias."""
        by_coin = betaln(self.matched.sum() + 1, (~self.matched).sum() + 1)
        return float(np.log(np.maximum(self.chances, SUREST)).sum() - by_coin)

    @property
    def lacks_only_skill(self) -> bool:
        return self.checks_passed >= self.checks_needed and self.skill < SKILL

    @property
    def is_proven(self) -> bool:
        return self.checks_passed >= self.checks_needed and self.skill >= SKILL
