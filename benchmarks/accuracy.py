"""F after so many answers to preset questions."""

from .default import default_run
from .page import means, table
from .plan import Plan, gather
from .trials import margin_curve


def report(plan: Plan) -> str:
    runs, margin = gather(default_run, plan.tasks, plan.seeds), gather(margin_curve, plan.tasks, 1)
    runs["half"] = [[mark["half"] for mark in marks] for marks in runs.marks]
    rows = []
    for group, marks in {task.group: task.marks for task in plan.tasks}.items():
        tasks, own = plan.where(lambda task, group=group: task.group == group), runs[runs.group == group]  # type: ignore[misc]
        peers = means(margin.f[margin.group == group]), means(task.authors_f for task in tasks if task.authors_f)
        rows.append(
            [f"{group} ({len(tasks)})", ", ".join(map(str, marks)), means(own.f, 1), means(own.half, 1), *peers]
        )
    groups = table(["Group (tasks)", "Answers", "Default", "Cut at 0.5", "Simple Margin", "Authors' code"], rows)
    rows = [[t.name, means(runs.f[runs.task == t.name]), means(filter(None, [t.authors_f]))] for t in plan.tasks]
    by_task = table(["Task", "Default", "Authors' code"], rows)
    return f"Seeds: {plan.seeds}.\n\n{groups}\n\n<details><summary>Task by task</summary>\n\n{by_task}\n\n</details>"
