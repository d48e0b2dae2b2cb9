"""Agreement between two labelings, and the doubt that is left in one."""

import numpy as np
from scipy.special import entr

from .arrays import Bools, Floats


def precision_recall_f(predicted: Bools, truth: Bools) -> tuple[float, float, float]:
    """A ratio of nothing to nothing is 1: there was nothing to get wrong."""
    both, found, wanted = (int(np.count_nonzero(rows)) for rows in (predicted & truth, predicted, truth))
    return (
        both / found if found else 1.0,
        both / wanted if wanted else 1.0,
        2 * both / (found + wanted) if found + wanted else 1.0,
    )


def bits_per_member(chances: Floats) -> list[float]:
    """From rows by labels: the entropy of which rows have each label, for each row that is expected to have it."""
    entropy = (entr(chances) + entr(1 - chances)).sum(axis=0) / np.log(2)
    return list((entropy / np.maximum(chances.sum(axis=0), 1e-9)).tolist())
