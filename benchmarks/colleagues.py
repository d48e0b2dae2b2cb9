"""Three people who take turns on one journal, against one faultless person who gives as many answers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import vswidget as vs

from .analyst import f_score, starting_rows
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

MARKS = (30, 60)
TEAMS = {"One faultless person": (0.0,), "Three people, one wrong a quarter of the time": (0.0, 0.0, 0.25)}
EVERY = 4  # of the tasks: a team is slow to simulate, as each of its sessions fits the model


def team(task: Task, seed: int, rates: tuple[float, ...]) -> dict[str, Any]:
    """Someone who is wrong about a row flips the answers that decide it."""
    rng, scores, truth = np.random.default_rng([seed, 3]), [], task.labels
    with TemporaryDirectory() as folder:
        options: dict[str, Any] = {"combine": task.combine, "seed": seed, "path": Path(folder, "labels.jsonl")}
        people = [vs.Session(task.table, task.questions, who=name, **options) for name in "abc"[: len(rates)]]
        for position in starting_rows(task, seed):
            people[0].answer(people[0].row(position=position), _reply(task, position, False, rng))
        for turn in range(MARKS[-1]):
            session = people[turn % len(rates)]
            if query := session.ask():
                session.answer(query, _reply(task, query.position, rng.random() < rates[turn % len(rates)], rng))
            if turn + 1 in MARKS:
                scores.append(f_score(session.predict(), truth))
    return {"f": scores}


def _reply(task: Task, position: int, wrong: bool, rng: np.random.Generator) -> dict[str, bool]:
    answers, decisive = task.answers[:, position].copy(), task.combine == "any"
    if wrong and (answers == decisive).any():
        answers[:] = not decisive
    elif wrong:
        answers[rng.integers(len(answers))] = decisive
    return dict(zip(task.questions, answers.tolist(), strict=True))


def report(plan: Plan) -> str:
    tasks = plan.where(lambda task: task.is_formula and task.group != "sky")[::EVERY]
    runs = {name: gather(team, tasks, 1, rates=rates) for name, rates in TEAMS.items()}
    heads = [f"{len(tasks)} tasks, one seed", f"F after {', '.join(map(str, MARKS))} answers"]
    return table(heads, [[name, means(trials["f"], digits=1)] for name, trials in runs.items()])
