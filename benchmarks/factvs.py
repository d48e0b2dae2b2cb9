"""The time of an answer with FactVS, in rounds of Simple Margin that take turns with it."""

import time

import numpy as np

from .analyst import Analyst
from .baselines import SimpleMargin
from .plan import Plan


def report(plan: Plan) -> str:
    task = plan.task("sky-q6", "further-product")
    learners = Analyst(task, 0, method="factvs"), SimpleMargin(task, 0)
    times = np.array([[_cpu_seconds(learner) for learner in learners] for _ in range(110)])
    factvs, margin = np.median(times[90:], axis=0)
    return (
        f"On `{task.name}`, with {len(task.table):,} rows, an answer near the 100th takes {factvs / margin:.2f} rounds "
        f"of Simple Margin, which are {1000 * margin:.0f} ms each."
    )


def _cpu_seconds(learner: Analyst | SimpleMargin) -> float:
    start = time.process_time()
    learner.step()
    return time.process_time() - start
