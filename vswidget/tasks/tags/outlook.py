"""What the model expects of its own predictions, tag by tag."""

import numpy as np
from scipy.special import expit, logit

from ...engine.arrays import Floats
from ...engine.calibration import DRAWS
from ...engine.outlook import Outlook
from .snapshot import TagSnapshot

LEVELS = np.arange(-10, 10.1, 0.5)  # rows are counted by these log odds
SIDES = (0.15, 1.5)  # all tags' log odds deviate together by the first, plus the second over √yeses
OWN = (0.45, 1.4)  # and each tag's on its own
SLOPE = (0.05, 0.5)  # the same for the log of a factor on them


def tag_outlook(snapshot: TagSnapshot, thresholds: Floats) -> Outlook:
    """The probabilities were fitted to held-out answers. They may be off, and more so with few yeses."""
    positions, chances, weights = snapshot.sample
    said, yeses, rng = snapshot.said(positions), snapshot.fit.yeses, np.random.default_rng(0)
    tags, levels = len(yeses), np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, logit(chances))
    slots = ((chances > thresholds) * tags + np.arange(tags)) * len(LEVELS) + levels
    open_weights = (np.isnan(said) * weights[:, None]).ravel()
    rows = np.bincount(slots.ravel(), open_weights, 2 * tags * len(LEVELS)).reshape(2, tags, len(LEVELS))

    def drawn(deviation: tuple[float, float], count: np.ndarray, *shape: int) -> Floats:
        return np.asarray((deviation[0] + deviation[1] / np.sqrt(1 + count)) * rng.standard_normal((DRAWS, *shape)))

    shifts = drawn(SIDES, yeses.sum(), 2, 1) + drawn(OWN, yeses, 2, tags)
    slopes = np.exp(drawn(SLOPE, yeses.sum(), 1, 1))
    having = np.einsum(
        "dstl,stl->dst", expit((shifts[..., None] + slopes[..., None] * LEVELS).astype(np.float32)), rows
    )
    known = (said == 1).sum(axis=0)
    return Outlook(known + rows[1].sum(axis=1), known + having[:, 1], having[:, 0])
