"""The time of an answer with FactVS, in rounds of Simple Margin that take turns with it."""

import numpy as np

from .analyst import Analyst
from .baselines import SimpleMargin
from .plan import Plan
from .speed import seconds


def report(plan: Plan) -> str:
    task = plan.task("sky-q6", "further-product")
    times = []
    for seed in range(min(plan.seeds, 3)):
        learners = Analyst(task, seed, method="factvs"), SimpleMargin(task, seed)
        times += [[seconds(learner.step) for learner in learners] for _ in range(110)][90:]
    factvs, margin = np.median(times, axis=0)
    return (
        f"On `{task.name}`, with {len(task.table):,} rows, an answer near the 100th takes {factvs / margin:.2f} rounds "
        f"of Simple Margin, which are {1000 * margin:.0f} ms each."
    )
