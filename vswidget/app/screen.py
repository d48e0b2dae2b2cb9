"""All that a view shows after each action: the row or what stands in its place, and the frame around it."""

from ..table.display import plural
from ..tasks.classes.progress import ClassProgress
from ..tasks.find.progress import FindProgress
from ..tasks.match.progress import Progress
from . import card
from .controller import Controller
from .job import choice, notices
from .listings import percent
from .messages import Offer, Pause, Reply, Request, Screen, Summary
from .routes import ROUTES, background

_RESULTS: Offer = {"text": "See the results", "tab": "Results"}
_AUDIT: Offer = {"text": "Audit", "kind": "audit", "arguments": {"on": True}, "tab": "Label"}
_STATES = {"learning": ("Learning", []), "limited": ("Levelled off", [_AUDIT]), "exact": ("Exact", [_RESULTS])}
_SEARCH_STATES = {"learning": ("Searching", []), "exact": ("Done", [_RESULTS])}


def screen(controller: Controller, known_edition: int | None) -> Screen:
    """The layout is sent only to a view that does not have it."""
    query, status, audit = controller.query(), controller.port.status, controller.audit
    return {
        "stamp": controller.stamp,
        "revision": status.revision,
        "edition": status.edition,
        "layout": None if known_edition == status.edition else card.layout(controller),
        "answers": len(status.situation.said),
        "notices": notices(controller),
        "canUndo": status.can_undo,
        "canRedo": status.can_redo,
        "audit": None if audit is None else {"size": len(audit), "remaining": audit.remaining},
        "row": card.row(controller, query) if query else None,
        "pause": None if query else _pause(controller),
    }


@background("summary", rank=1)
def summary(controller: Controller) -> Summary:
    progress = controller.port.target.progress(controller.port.snapshot())
    caption, offers = (_SEARCH_STATES if isinstance(progress, FindProgress) else _STATES)[progress.state]
    return {
        "outlook": _outlook(progress),
        "state": progress.state,
        "caption": caption,
        "advice": progress.advice,
        "offers": [] if controller.auditing else offers,
    }


def _outlook(progress: Progress | ClassProgress) -> str:
    """Nothing until the model has seen two kinds of row, since its counts are only its prior's."""
    if isinstance(progress, FindProgress):
        return f"{progress.found:,} found · {progress.unread:,} unread"
    doubt = f" · {plural(progress.in_doubt, 'row')} in doubt" if progress.in_doubt else ""
    if isinstance(progress, ClassProgress):
        return "" if progress.accuracy is None else f"{percent(progress.accuracy)} expected right{doubt}"
    low, high = progress.matches_range
    count = f"{progress.matches:,} {'match' if progress.matches == 1 else 'matches'}"
    return "" if progress.expected_f is None else count + f" ({low:,} to {high:,})" * (low < high) + doubt


def _pause(controller: Controller) -> Pause:
    status = controller.port.status
    if controller.auditing:
        carry_on: Offer = {"text": "Carry on labeling", "kind": "audit", "arguments": {"on": False}, "key": "C"}
        return {"title": "The audit is finished", "text": str(controller.audit), "offers": [_RESULTS, carry_on]}
    if controller.choosing:
        return choice(controller)
    if status.can_extend:
        return {
            "title": f"The budget of {plural(len(status.situation.seen), 'row')} is spent",
            "text": "Every row of the table now has a prediction. Look them over, or answer more to sharpen them.",
            "offers": [_RESULTS, {"text": "Add 50 rows", "kind": "extend", "key": "A"}],
        }
    text = "You have answered or skipped them all. To change an answer, open its row under History."
    return {"title": "No rows are left", "text": text, "offers": [_RESULTS]}


def _show(controller: Controller, request: Request) -> Reply:
    with controller.acting():
        return {"screen": screen(controller, request.get("edition"))}


ROUTES["screen"] = _show
