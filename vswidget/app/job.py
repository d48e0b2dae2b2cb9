"""The job as a whole: its notices, the choice among saved jobs, and starting over."""

from pathlib import Path

from ..core.port import JobSummary
from ..table.display import plural, shorten
from ..table.notices import ColumnNotice
from ..table.questions import DEFAULT_WORDING
from . import meaning
from .conflicts import contradiction
from .controller import Controller
from .messages import Notice, Offer, Pause
from .routes import action, read

_NEW_JOB: Offer = {"text": "Start another job", "kind": "switch job", "arguments": {"id": None}}
_CHANGE: Offer = {"text": "Change", "tab": "Set-up"}
_TAKE_BACK: Offer = {"text": "Bring the answers back", "kind": "take back"}


def notices(controller: Controller) -> list[Notice]:
    found: list[Notice] = [*meaning.progress(controller)]
    found += [{"text": text, "offers": []} for text in contradiction(controller)]
    for notice in controller.port.notices():
        carry_on: Offer = {"text": "Carry on with them", "kind": "adopt", "arguments": {"path": str(notice.adopt)}}
        offers = [carry_on] if notice.adopt else [meaning.OFFER] * notice.lacks_meaning
        if offers or notice.category is not ColumnNotice:
            found.append({"text": notice.text, "offers": offers})
        elif controller.arrival:  # after that, it is in the menu
            found.append({"text": notice.text, "offers": [_CHANGE]})
    if controller.arrival == "started over" and controller.port.status.can_take_back:
        found.insert(0, {"text": "Started over. The earlier answers are set aside.", "offers": [_TAKE_BACK]})
    elif controller.arrival == "resumed" and controller.answer_count and not controller.choosing:
        text = f"Resumed with {plural(controller.answer_count, 'saved answer')}."
        found.append({"text": text, "offers": _start_over(controller)})
    dismissed = controller.port.dismissed()
    return [notice for notice in found if notice["text"] not in dismissed]


def choice(controller: Controller) -> Pause:
    offers = [_open(job, f"{_name(job)} ({plural(job.answers, 'answer')})") for job in controller.port.jobs()]
    for number, offer in enumerate(offers[:9], 1):
        offer["key"] = str(number)
    text = "This table has several saved jobs, each with answers of its own. The latest is first."
    return {"title": "Which job?", "text": text, "offers": [*offers, _NEW_JOB]}


def place(controller: Controller) -> str | None:
    """Where the journal is."""
    path, here = controller.session.path, Path.cwd()
    return None if path is None else str(path.relative_to(here) if path.is_relative_to(here) else path)


@read("job")
def menu(controller: Controller) -> list[Notice]:
    path, port = place(controller), controller.port
    text = f"Every answer is saved to {path}." if path else "Nothing is saved: the answers are in memory only."
    entries: list[Notice] = [{"text": text, "offers": _start_over(controller) + [_NEW_JOB] * port.status.can_undo}]
    if port.status.can_take_back:
        entries.append({"text": "Starting over has set some answers aside.", "offers": [_TAKE_BACK]})
    for job in port.jobs():
        if not job.current:
            text = f"Another job, with {plural(job.answers, 'answer')}: {_name(job)}"
            entries.append({"text": text, "offers": [_open(job, "Open it")]})
    return entries + [{"text": n.text, "offers": [_CHANGE]} for n in port.notices() if n.category is ColumnNotice]


@action("dismiss")
def dismiss(controller: Controller, text: str) -> None:
    controller.port.dismiss(text)


@action("start over")
def start_over(controller: Controller) -> None:
    controller.session.start_over()
    controller.arrive("started over")


@action("take back")
def take_back(controller: Controller) -> None:
    controller.port.take_back()
    controller.arrive("resumed")


@action("switch job")
def switch(controller: Controller, id: str | None) -> None:
    controller.port.switch(id)
    controller.arrive("resumed")


@action("adopt")
def adopt(controller: Controller, path: str) -> None:
    """Only a journal that a notice has offered."""
    if Path(path) not in [notice.adopt for notice in controller.port.notices()]:
        raise ValueError("That journal is no longer on offer. Run the cell again.")
    controller.port.adopt(Path(path))
    controller.arrive("resumed")


def _start_over(controller: Controller) -> list[Offer]:
    offer: Offer = {"text": "Start over", "kind": "start over", "confirm": "Set your answers aside?"}
    return [offer] if controller.port.status.can_undo else []


def _open(job: JobSummary, text: str) -> Offer:
    return {"text": text, "kind": "switch job", "arguments": {"id": job.id}}


def _name(job: JobSummary) -> str:
    return "Plain yes or no" if job.names == [DEFAULT_WORDING] else shorten(", ".join(job.names), 48)
