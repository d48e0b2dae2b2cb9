"""Whether `done` and the audit can be believed."""

from typing import Any

import numpy as np

from vswidget.engine.scores import precision_recall_f

from .analyst import Analyst, SampledScore
from .page import table
from .plan import Plan, gather
from .tasks import Task

GIVE_UP = 200


def until_advised(task: Task, seed: int) -> dict[str, Any]:
    """Answer until the advice is to stop, for either reason."""
    analyst, score, needed = Analyst(task, seed), SampledScore(task.labels), None
    sample = task.table.iloc[score.rows]
    while True:
        analyst.step()
        if needed is None and score(analyst.session.predict(sample)) >= 95:
            needed = analyst.given
        progress = analyst.session.progress()
        stalled = "stopped helping" in progress.advice
        if progress.done or stalled or analyst.given == GIVE_UP:
            outcome = "done" if progress.done else "stalled" if stalled else "neither"
            return {"outcome": outcome, "answers": analyst.given, "needed": needed, "f": analyst.f_after(0)}


def audited(task: Task, seed: int) -> dict[str, Any]:
    """An audit at the first mark, while the model is still often wrong."""
    analyst = Analyst(task, seed)
    analyst.f_after(task.marks[0])
    truths = precision_recall_f(analyst.session.predict().to_numpy(), task.labels)
    audit = analyst.session.audit()
    while query := audit.ask():
        audit.answer(query, analyst.reply(query.position, slips=0))
    estimates = audit.precision, audit.recall
    covered = [bool(e.low - 1e-9 <= truth <= e.high + 1e-9) for e, truth in zip(estimates, truths, strict=False)]
    return {"covered": covered, "widths": [e.high - e.low for e in estimates]}


def report(plan: Plan) -> str:
    runs = gather(until_advised, plan.tasks, plan.few_seeds)
    formula, real = runs[runs.group != "real"], runs[runs.group == "real"]
    done = formula[formula.outcome == "done"]
    lateness = (formula.answers.where(formula.outcome == "done", np.inf) / (2 * formula.needed + 10)).fillna(np.inf)
    audits = gather(audited, plan.tasks, plan.seeds)
    covered, widths = np.mean(audits.covered.tolist(), axis=0), np.median(audits.widths.tolist(), axis=0)
    rows: list[list[object]] = [
        [f"Formula runs that reach `done` within {GIVE_UP} answers", f"{len(done)} of {len(formula)}", ""],
        ["Of those, F ≥ 95 when it first turns true", f"{np.mean(done.f >= 95):.1%}", "95%"],
        ["Answers at `done` ÷ (2 × answers to F = 95, + 10), median", f"{lateness.median():.2f}", "1"],
        ["Formula runs told that answers have stopped helping", sum(formula.outcome == "stalled"), ""],
        [
            "`real` runs told so, told `done`, and told neither",
            ", ".join(str(sum(real.outcome == o)) for o in ("stalled", "done", "neither")),
            "",
        ],
        [
            f"Audits whose interval holds the precision, the recall ({len(audits)} runs)",
            f"{covered[0]:.0%}, {covered[1]:.0%}",
            "88%",
        ],
        ["Median width of those intervals", f"{widths[0]:.2f}, {widths[1]:.2f}", ""],
    ]
    return table(["Measure", "Result", "Target"], rows)
