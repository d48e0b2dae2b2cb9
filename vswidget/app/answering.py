"""Answering yes or no, and working out the next row while the user reads this one."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import prod

import numpy as np

from ..core.query import Query
from ..journal.answers import Answer
from ..table.display import shorten
from .card import FORMS, Form, columns
from .conflicts import conflicts
from .controller import Controller
from .messages import Notice, Offer, Proposal
from .routes import action, background, read

LIKELIEST = 8  # about as many as can be fitted while a row is read
RANK = 10  # after everything that the user can see

Toggles = Sequence[bool | None]
Reasons = Sequence[Sequence[int]]
"""Groups of places in the card's columns. The cells of a group decide only together."""

action("skip")(Controller.skip)
action("undo")(Controller.undo)
action("redo")(Controller.redo)
action("open")(Controller.open)
action("want")(Controller.want)
action("extend")(Controller.extend)
action("audit")(Controller.set_auditing)


def propose(controller: Controller, query: Query) -> Proposal:
    """The user's earlier answers if there are any, or else the model's guesses."""
    status, blind = controller.port.status, controller.is_blind(query)
    earlier = None if blind else controller.port.own(query.position)
    wordings = [question.wording for question in status.toggles]
    hinted = not blind and status.modelled is status.questions
    guesses = [round(query.guesses[wording], 3) for wording in wordings if hinted and wording in query.guesses]
    if earlier:
        answers, label = [earlier.answers.get(wording) for wording in wordings], earlier.label
    else:
        # The likeliest row is often still less likely than not, and Enter must not lose a match that is sought.
        offered = guesses if len(wordings) > 1 or query.reason != "likely" else []
        answers = [guess >= 0.5 for guess in offered] or [None] * len(wordings)
        label = _verdict(controller, answers)
    reasons = earlier.because if earlier and status.pointing else ()
    places = {field.name: place for place, field in enumerate(columns(controller))} if reasons else {}
    return {
        "answers": answers,
        "guessed": not earlier,
        "label": label,
        "guesses": guesses,
        "because": [[places[name] for name in reason] for reason in reasons if places.keys() >= set(reason)],
        "conflicts": conflicts(controller, query.position) if earlier else [],
    }


FORMS.insert(0, Form("match", lambda _: True, propose))


@action("answer")
def answer(controller: Controller, position: int, answers: Toggles, label: bool | None, because: Reasons = ()) -> None:
    controller.answer(position, _parse(controller, answers, label, because))


@action("mark")
def mark(controller: Controller, position: int, label: bool) -> None:
    answer(controller, position, [None] * len(controller.toggles), label)


@read("consider")
def consider(
    controller: Controller, position: int, answers: Toggles, guesses: list[float], because: Reasons = ()
) -> dict[str, bool | None]:
    """The verdict of the toggles as they stand. What the user is likely to send next is fitted meanwhile."""
    for rank, given in enumerate(dict.fromkeys(_expected(controller, tuple(answers), guesses, because)), RANK):
        work = partial(_look_ahead, controller, position, *given)
        controller.background.collect(controller.version, (position, given), rank, work)
    return {"label": _verdict(controller, answers)}


@background("suggestions", rank=RANK - 1)
def suggestions(controller: Controller) -> list[Notice]:
    """Columns that the answers point to, though the user has not."""
    fields, dismissed = controller.port.table.fields, controller.port.dismissed()
    found: list[Notice] = []
    for group in controller.port.suggestions():
        text = f"{shorten(' with '.join(field.name for field in group), 80)} seems to matter."
        numbers = [fields.index(field) for field in group]
        offers: list[Offer] = [
            {"text": "Make it a question", "kind": "accept question", "arguments": {"columns": numbers}, "key": "+"},
            {"text": "It does not", "kind": "dismiss", "arguments": {"text": text}, "key": "-"},
        ]
        if text not in dismissed:
            found.append({"text": text, "offers": offers})
    return found


@action("accept question")
def accept(controller: Controller, columns: list[int]) -> None:
    controller.port.accept([controller.port.table.fields[number] for number in columns])


def _verdict(controller: Controller, answers: Toggles) -> bool | None:
    """The label that these toggles would be saved with."""
    label: bool | None = controller.port.parse(answers, None).label
    return label


def _parse(controller: Controller, answers: Toggles, label: bool | None, because: Reasons) -> Answer:
    """Yes, No and the cells pointed at have the last word over toggles that were set before them."""
    fields = list(columns(controller)) if because else []
    reasons = [[fields[place] for place in group] for group in because]
    answers = [
        None if any({column.field for column in question.columns}.issuperset(reason) for reason in reasons) else said
        for question, said in zip(controller.toggles, answers, strict=True)
    ]
    if label is not None and _verdict(controller, answers) is (not label):
        answers = [None] * len(answers)
    return controller.port.parse(answers, label, reasons)


def _expected(
    controller: Controller, answers: Toggles, guesses: list[float], because: Reasons
) -> Iterator[tuple[Toggles, bool | None, Reasons]]:
    """What the user may send next, the likeliest first."""
    blank, status = (None,) * len(answers), controller.port.status
    if controller.auditing:
        return
    if any(answer is not None for answer in answers) and not because:
        yield answers, None, ()
    yield blank, False, tuple(map(tuple, because))
    if status.pointing:
        yield blank, True, tuple(map(tuple, because))
        places = {field: place for place, field in enumerate(columns(controller))}
        for number in np.argsort(guesses or [0] * len(answers))[: 0 if because else LIKELIEST]:
            fields = [column.field for column in status.toggles[number].columns]
            yield blank, False, (tuple(places[field] for field in fields if field in places),)
    else:
        yield (True,) * len(answers), None, ()
    yield from ((bet, None, ()) for bet in _likeliest(guesses) if bet and not because)


def _look_ahead(controller: Controller, position: int, answers: Toggles, label: bool | None, because: Reasons) -> None:
    controller.port.look_ahead(position, _parse(controller, answers, label, because))


def _likeliest(guesses: list[float]) -> list[tuple[bool, ...]]:
    closest = sorted(range(len(guesses)), key=lambda question: abs(guesses[question] - 0.5))[:5]
    flips = (flipped for size in range(len(closest) + 1) for flipped in combinations(closest, size))
    bets = [tuple((guess >= 0.5) != (k in flipped) for k, guess in enumerate(guesses)) for flipped in flips]
    bets.sort(key=lambda bet: -prod(p if yes else 1 - p for yes, p in zip(bet, guesses, strict=True)))
    return bets[:LIKELIEST]
