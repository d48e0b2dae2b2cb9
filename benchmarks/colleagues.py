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

MARKS = (20, 30, 40, 60)
"""Of the team's 30 and 60 answers, the two faultless people give 20 and 40."""
ALONE, TEAM = (0.0,), (0.0, 0.0, 0.25)
"""How often each person is wrong."""
SEEDS = 3  # a team is slow to simulate, as each of its sessions fits the model


def team(task: Task, seed: int, rates: tuple[float, ...]) -> dict[str, Any]:
    """Someone who is wrong about a row flips the answers that decide it."""
    rng, scores, truth = np.random.default_rng([seed, *task.name.encode()]), [], task.labels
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
    """On every second task: the others are for trying out changes."""
    tasks = plan.where(lambda task: task.is_formula and task.group != "sky")[1::2]
    seeds = min(plan.seeds, SEEDS)
    alone, together = (np.array(gather(team, tasks, seeds, rates=rates)["f"].tolist()) for rates in (ALONE, TEAM))
    behind = (alone - together)[:, 1::2]
    errors = behind.std(axis=0, ddof=1) / np.sqrt(len(behind))
    rows = [
        ["One faultless person", means(alone[:, 1::2], digits=1)],
        ["The same, with only two thirds of the answers", means(alone[:, ::2], digits=1)],
        ["Three people, one wrong a quarter of the time", means(together[:, 1::2], digits=1)],
        ["The team is behind by", ", ".join(map("{:.1f} ± {:.1f}".format, behind.mean(axis=0), errors))],
    ]
    return table([f"{len(tasks)} tasks, {seeds} seeds", f"F after {MARKS[1]}, {MARKS[3]} answers"], rows)
