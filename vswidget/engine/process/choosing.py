"""Which row to ask about: one that stands for many, one like no other, or one that tells most."""

import numpy as np

from ..arrays import Floats, Ints, largest, sample_of
from ..data.points import Points
from .kernel import NOISE, RowKernel

CANDIDATES = 60  # of the most doubtful rows; the best is seldom further down
WITNESSES = 300  # doubtful rows on which a candidate's worth is counted
PASSED = 100  # the latest of the rows passed over; it is as many as a usual batch has
OUTSKIRTS = 200  # rows: a few for each look at a remote place
OUTSKIRTS_SAMPLE = 30_000  # a class of one row in 10,000 is likely among them
RECENT = 512  # visited rows that distances are taken to


def most_typical(pool: Points, visited: Points) -> int:
    """The row that would bring the pool nearest to the visited rows: a greedy step of k-means."""
    distances = pool.squared_distances(pool, "even")
    if not len(visited):
        return int(distances.sum(axis=0).argmin())
    gaps = pool.squared_distances(visited.take(slice(-RECENT, None)), "even").min(axis=1)
    return int(np.maximum(gaps[:, None] - distances, 0).sum(axis=0).argmax())


def most_remote(pool: Points, visited: Points, kernel: RowKernel) -> int:
    return int(kernel(pool, visited.take(slice(-RECENT, None))).max(axis=1).argmin())


def outskirts(table: Points, among: Ints) -> Ints:
    """The rows farthest from the crowd. A very small class is often there, and a sample would miss it."""
    rng = np.random.default_rng(0)
    rows = sample_of(among, OUTSKIRTS_SAMPLE, rng)
    crowd = table.take(sample_of(among, 64, rng))
    return rows[largest(-RowKernel.untrained(crowd)(table.take(rows), crowd).max(axis=1), OUTSKIRTS)]


def most_telling(
    pool: Points, doubts: Floats, kernel: RowKernel, anchors: Points, inverse: Floats, passed: Points
) -> int:
    """Of the most doubtful rows, the one whose answer would tell most about the others.

    That is the largest doubt(x)·Σ doubt(z)·cov(x, z)²/var(x), under the process's posterior.
    Rows that were `passed` over count as answered, so that their like is not asked next.
    """
    rows = np.argsort(-doubts, kind="stable")[:WITNESSES]
    passed = passed.take(slice(-PASSED, None))
    doubts = doubts[rows]
    both = passed.join(pool.take(rows))
    count = len(passed)
    known = kernel(both, anchors)
    first_rows = slice(count + CANDIDATES)
    joint = kernel(both.take(first_rows), both) - known[first_rows] @ inverse @ known.T
    told = np.linalg.solve(joint[:count, :count] + NOISE * np.eye(count), joint[:count, count:])
    covariance = joint[count:, count:] - joint[count:, :count] @ told
    worth = covariance**2 @ doubts / (np.maximum(covariance.diagonal(), 0) + NOISE)
    return int(rows[np.argmax(worth * doubts[:CANDIDATES])])
