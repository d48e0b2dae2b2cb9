"""The paper's selection rules: ask about the row that most nearly halves the version space."""

import numpy as np

from ..arrays import Floats
from ..factvs import Factored, Loss, Rows


def split_scores(model: Factored, rows: Rows, loss: Loss) -> Floats:
    """product: 2p̃(1 - p̃) for the chance p̃ of a match; squared: Σ 2p(1 - p); greedy: 1 - Π(1 - 2p(1 - p))."""
    if loss == "product":
        match = model.probability(rows, floor=0)
        return 2 * match * (1 - match)
    chances = model.chances(rows)
    splits = 2 * chances * (1 - chances)
    return np.asarray(splits.sum(axis=0) if loss == "squared" else 1 - (1 - splits).prod(axis=0))
