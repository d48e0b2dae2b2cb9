"""Whether an audit can be believed."""

import numpy as np
import pandas as pd

from .default import AUDITED, default_run
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather


def report(plan: Plan) -> str:
    labeled = labeled_tasks(plan)
    tasks = [*plan.tasks, *([task for task in labeled if task.group == "binary"] or labeled)]
    runs = gather(default_run, tasks, plan.seeds)
    is_formula = runs.task.isin([task.name for task in tasks if task.is_formula])
    formula, real = _measures(runs[is_formula]), _measures(runs[~is_formula])
    rows = [[name, formula[name], real[name]] for name in formula]
    return f"Seeds: {plan.seeds}.\n\n{table(['', 'Formulas', 'Real labels'], rows)}"


def _measures(runs: pd.DataFrame) -> dict[str, str]:
    found = {}
    for place, when in enumerate(("first", "second")):
        audits = [audits[place] for audits in runs.audits]
        covered, widths = (
            np.mean([a["covered"] for a in audits], axis=0),
            np.median([a["widths"] for a in audits], axis=0),
        )
        found[f"Audit of {AUDITED} at the {when} mark: holds precision, recall"] = f"{covered[0]:.0%}, {covered[1]:.0%}"
        found[f"Its median widths at the {when} mark"] = f"{widths[0]:.2f}, {widths[1]:.2f}"
    return found
