"""Whether the advice, the range of matches and the audit can be believed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .default import AUDITED, LEVELS, default_run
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
    exact = list(runs.exact.dropna())
    pairs = (pair for run in runs.to_dict("records") for pair in zip(run["marks"], run["f"], strict=True))
    marks = [mark | {"gap": 100 * mark["expected_f"] - f} for mark, f in pairs]
    gaps, limited = [mark["gap"] for mark in marks], [mark["gap"] for mark in marks if mark["state"] == "limited"]
    found = {
        "Runs told that they are exact": f"{len(exact)} of {len(runs)}",
        f"Of those, with F below {LEVELS[0]}": str(sum(run["f"] < LEVELS[0] for run in exact)),
        "Of those, told later that they are not": str(int((runs.retractions > 0).sum())),
    }
    for place, level in enumerate(LEVELS):
        waits = [run["late"][place] for run in exact if run["f"] >= level]
        found[f"Answers from staying at F ≥ {level} to being told, median"] = _of(waits, np.median, ".0f")
    found |= {
        "Runs told at the last mark that the columns limit them": str(
            sum(m[-1]["state"] == "limited" for m in runs.marks)
        ),
        "Expected F less the true F when limited, mean": _of(limited, np.mean, "+.1f"),
        "The same at every mark": _of(gaps, np.mean, "+.1f"),
        "Its size: median, 95th percentile": "{:.0f}, {:.0f}".format(*np.quantile(np.abs(gaps), [0.5, 0.95])),
        "The 90% range holds the number of matches": _of(
            [m["range"][0] <= m["matches"] <= m["range"][1] for m in marks], np.mean, ".0%"
        ),
    }
    for place, when in enumerate(("first", "second")):
        audits = [audits[place] for audits in runs.audits]
        covered, widths = (
            np.mean([a["covered"] for a in audits], axis=0),
            np.median([a["widths"] for a in audits], axis=0),
        )
        found[f"Audit of {AUDITED} at the {when} mark: holds precision, recall"] = f"{covered[0]:.0%}, {covered[1]:.0%}"
        found[f"Its median widths at the {when} mark"] = f"{widths[0]:.2f}, {widths[1]:.2f}"
    return found


def _of(values: list[Any], summary: Callable[[Any], Any], style: str) -> str:
    return format(summary(values), style) if values else ""
