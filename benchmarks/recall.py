"""How often a search stops short of its recall, on simulated rankings."""

from collections.abc import Callable

import numpy as np

from vswidget.engine.arrays import Bools, Ints, Rng
from vswidget.engine.recall import Trail, may_miss

from .page import table

RUNS = 200
LEAD = 3.0  # deviations by which the ranking puts a match that it can see ahead of the other rows
CASES = (
    (5_000, 300, 0.2, 0.95),
    (2_000, 200, 0.45, 0.7),
    (2_000, 100, 1.0, 0.95),
    (2_000, 100, 0.06, 0.95),
    (500, 20, 0.1, 0.95),
    (20_000, 1_000, 0.012, 0.99),
    (20_000, 200, 0.21, 0.8),
)
"""The rows, the matches, the share of those that look like any other row, and the recall."""


def read(truth: Bools, start: Ints, rank: Callable[[Ints], Ints], recall: float, stride: int, rng: Rng) -> Trail:
    """Read until the stop. `rank` orders the rows given those read; a step reads a `stride`-th more of them."""
    order, sampled, shuffled = start, np.zeros(len(start), bool), rng.permutation(len(truth))
    while not _stops(trail := Trail(truth[order], sampled, len(truth) - len(order)), recall):
        is_due, is_unread = trail.is_due_a_sample(recall), np.ones(len(truth), bool)
        is_unread[order] = False
        rows = shuffled if is_due else rank(order)
        rows = rows[is_unread[rows]][: 1 + len(order) // stride]
        order, sampled = np.append(order, rows), np.append(sampled, np.full(len(rows), is_due))
    # The stop may have come within the last step, or just before a match that an earlier one went on to.
    ends = [*np.flatnonzero(trail.matched)[-3:], *range(len(order) - len(rows) + 1, len(order) + 1)]
    short = np.flatnonzero(trail.matched)[: int(np.ceil(recall * truth.sum() - 1e-9))][-1]
    trails = (Trail(trail.matched[:end], sampled[:end], len(truth) - end) for end in sorted([short, *ends]))
    return next(trail for trail in trails if _stops(trail, recall))


def stops_table() -> str:
    rows = []
    for case, (size, matches, hidden, recall) in enumerate(CASES):
        trails = [_simulated(size, matches, hidden, recall, np.random.default_rng([case, run])) for run in range(RUNS)]
        early = np.mean([trail.found < recall * matches - 1e-9 for trail in trails])
        saved = np.mean([trail.unread for trail in trails]) / size
        rows.append([f"{size:,}", f"{matches:,}", f"{hidden:.0%}", recall, f"{early:.1%}", f"{saved:.0%}"])
    heads = ["Rows", "Matches", "Of those, like any other row", "Recall asked", f"Early stops in {RUNS} runs"]
    return table([*heads, "Left unread"], rows)


def _simulated(size: int, matches: int, hidden: float, recall: float, rng: Rng) -> Trail:
    ranking = np.argsort(-rng.standard_normal(size) - LEAD * (np.arange(size) < round((1 - hidden) * matches)))
    return read(np.arange(size) < matches, np.zeros(1, int), lambda _: ranking, recall, 20, rng)


def _stops(trail: Trail, recall: float) -> bool:
    return trail.rules_out(may_miss(trail.found, recall) + 1)
