"""How much unexplored ground a row would cover."""

import numpy as np

from ..arrays import Floats
from ..data.points import Points

RECENT = 256  # visited rows that count, which bounds the time of a round


def ground_covered(candidates: Points, ground: Points, weights: Floats, visited: Points) -> Floats:
    """The weight of `ground` that each candidate is nearer to than any visited point, by how much nearer.

    A point counts fully when the candidate is on it, and not at all when a visited point is as near.
    """
    distances = ground.squared_distances(candidates, "even")
    if len(visited):
        nearest = ground.squared_distances(visited.take(slice(-RECENT, None)), "even").min(axis=1)
    else:
        nearest = distances.mean(axis=1)
    gains = np.maximum(np.sqrt(nearest)[:, None] - np.sqrt(distances), 0)
    # Dividing by the mean gap rather than each point's own prefers wide gaps to crowded ones.
    typical_gap = weights @ np.sqrt(nearest) / max(weights.sum(), 1e-300)
    return weights @ gains / max(typical_gap, 1e-6)
