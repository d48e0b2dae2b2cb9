"""Agreement between two labelings."""

import numpy as np

from .arrays import Bools


def precision_recall_f(predicted: Bools, truth: Bools) -> tuple[float, float, float]:
    """A ratio of nothing to nothing is 1: there was nothing to get wrong."""
    both, found, wanted = (int(np.count_nonzero(rows)) for rows in (predicted & truth, predicted, truth))
    return (
        both / found if found else 1.0,
        both / wanted if wanted else 1.0,
        2 * both / (found + wanted) if found + wanted else 1.0,
    )
