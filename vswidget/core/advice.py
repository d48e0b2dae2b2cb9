"""What every task's advice has in common."""

from typing import Literal

from ..table.display import plural
from .situation import Situation

State = Literal["learning", "limited", "exact"]

SECOND_LOOK_ADVICE = "Nearly there: one of your answers disagrees with the others, so take a second look at it."


def budget_advice(situation: Situation, rows: int) -> str:
    """DA² chooses its rows without the answers, so it can neither check the model nor tell when it is good enough."""
    if (left := min(situation.budget, rows) - len(situation.seen)) > 0:
        return f"Keep going: the budget has {plural(left, 'row')} left."
    return "The budget is spent. An audit shows how good the labels are, and extending it adds rows."


def disputes_advice(situation: Situation) -> str:
    return f"Nearly there: settle the {plural(len(situation.disputed), 'row')} that people disagree on, under History."
