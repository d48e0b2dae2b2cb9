"""How often a search stops short of its recall, on simulated rankings."""

import numpy as np

from vswidget.engine.recall import ALPHA, Trail, may_miss

from .page import table
from .plan import Plan

ROWS, RUNS, RECALL = 2_000, 200, 0.95
MATCHES = (15, 45, 100)
LAST = 8  # matches short of the recall; a stop before those is too rare to count
RANKINGS = {
    "No better than chance": (1, 1),
    "Twice as likely to draw a match": (2, 2),
    "Finds four in five matches at once, and is blind to the rest": (100, 1),
}
"""The odds of drawing a match against another row: for most matches, and for the last fifth."""


def too_early(matches: int, odds: tuple[float, float], rng: np.random.Generator) -> tuple[bool, bool]:
    """For the stop as it is, and at the published level. The evidence is strongest just before a match."""
    weights = np.ones(ROWS)
    weights[:matches], weights[: matches // 5] = odds
    matched = np.argsort(rng.exponential(1 / weights)) < matches
    short = np.flatnonzero(matched)[: int(np.ceil(RECALL * matches))][-LAST:]
    trails = [Trail(matched[:end], np.ones(end, bool), ROWS - end) for end in short]
    tests = [(trail, may_miss(int(trail.matched.sum()), RECALL) + 1) for trail in trails]
    passed = [(trail, missed) for trail, missed in tests if trail.p_value(missed) < ALPHA]
    return any(trail.rules_out(missed) for trail, missed in passed), bool(passed)


def report(plan: Plan) -> str:
    rng, rows = np.random.default_rng(0), []
    for name, odds in RANKINGS.items():
        shares = np.array([np.mean([too_early(count, odds, rng) for _ in range(RUNS)], axis=0) for count in MATCHES])
        rows.append([name, *(", ".join(f"{share:.0%}" for share in column) for column in shares.T)])
    sizes = f"{', '.join(map(str, MATCHES))} matches in {ROWS:,} rows, {RUNS} runs each"
    return table([f"Stops short of the recall: {sizes}", "vswidget", "At 5% throughout"], rows)
