"""The readable rule against the truth."""

import ast

from .default import default_run
from .page import table
from .plan import Plan, gather
from .tasks import Task


def true_comparisons(task: Task) -> int:
    """`a < x < b` is two. A set of values or a text search is one, as it is in a rule."""
    nodes = [node for truth in task.truths for node in ast.walk(ast.parse(truth.replace("`class`", "column")))]
    return sum(len(node.ops) if isinstance(node, ast.Compare) else isinstance(node, ast.Call) for node in nodes)


def report(plan: Plan) -> str:
    tasks = plan.where(lambda task: task.is_formula)
    runs = gather(default_run, tasks, plan.seeds)
    runs["ratio"] = runs.comparisons / runs.task.map({task.name: true_comparisons(task) for task in tasks})
    rows = [
        [name, f"{group.rule_f.mean():.1f}", f"{group.ratio.mean():.2f}", f"{sum(group.ratio > 2)} of {len(group)}"]
        for name, group in [*runs.groupby("group"), ("**All**", runs)]
    ]
    return table(["Tasks", "F against the truth", "Comparisons ÷ the truth's", "Runs with over twice as many"], rows)
