"""The card's actions, and working out the next row while the user reads this one."""

from functools import partial
from itertools import combinations
from math import prod

from .controller import Controller
from .routes import action, read

LIKELIEST = 8  # about as many as can be fitted while a row is read
RANK = 10  # after everything that the user can see

for kind in ("answer", "mark", "skip", "undo", "redo", "open", "want", "extend", "start over", "dismiss"):
    action(kind)(getattr(Controller, kind.replace(" ", "_")))
action("audit")(Controller.set_auditing)


@read("consider")
def consider(
    controller: Controller, position: int, answers: list[bool | None], guesses: list[float]
) -> dict[str, bool | None]:
    """The verdict of the toggles as they stand."""
    if not controller.auditing:
        look_ahead(controller, position, answers, guesses)
    return {"label": controller.port.status.questions.combine.label(answers)}


def look_ahead(controller: Controller, position: int, answers: list[bool | None], guesses: list[float]) -> None:
    """The toggles first, then the one-key answers and the model's own bets."""
    port, count = controller.port, len(answers)
    bets = _likeliest(guesses) if len(guesses) == count else []
    tries = [(tuple(answers), None), ((None,) * count, False), *((bet, None) for bet in [(True,) * count, *bets])]
    for number, given in enumerate(dict.fromkeys(tries)):
        work = partial(port.look_ahead, position, port.parse(*given))
        controller.background.collect(controller.version, (position, given), RANK + number, work)


def _likeliest(guesses: list[float]) -> list[tuple[bool, ...]]:
    closest = sorted(range(len(guesses)), key=lambda question: abs(guesses[question] - 0.5))[:5]
    flips = (flipped for size in range(len(closest) + 1) for flipped in combinations(closest, size))
    bets = [tuple((guess >= 0.5) != (k in flipped) for k, guess in enumerate(guesses)) for flipped in flips]
    return sorted(bets, key=lambda bet: -prod(p if yes else 1 - p for yes, p in zip(bet, guesses, strict=True)))[
        :LIKELIEST
    ]
