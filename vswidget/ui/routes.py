"""From a view's request to its reply."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from . import charts, listings, results, setup
from .desk import Desk
from .foresight import look_ahead
from .screen import screen

Message = dict[str, Any]

ACTIONS: dict[str, Callable[..., None]] = {
    "answer": Desk.answer,
    "mark": Desk.mark,
    "skip": Desk.skip,
    "undo": Desk.undo,
    "redo": Desk.redo,
    "open": Desk.open,
    "open nearest": charts.open_nearest,
    "want": Desk.want,
    "extend": Desk.extend,
    "audit": Desk.set_auditing,
    "start over": Desk.start_over,
    "dismiss": Desk.dismiss,
    "set up": setup.apply,
}
"""These change something, and every view gets the new screen."""

READS: dict[str, Callable[..., Any]] = {
    "history": listings.history,
    "find": listings.find,
    "columns": listings.searchable_columns,
    "setup": setup.describe,
    "python": setup.as_python,
    "audit report": results.audit_report,
    "export": results.export,
}

ERRANDS: dict[str, Callable[..., Any]] = {
    "plots": charts.plots,
    "progress": results.progress,
    "rows": results.rows,
    "rule": results.rule,
}
"""These give None until they are ready, and run in this order."""


def respond(desk: Desk, request: Message) -> Message:
    reply: Message = {"id": request.get("id")}
    try:
        kind, arguments = request["kind"], request.get("arguments", {})
        if kind in ERRANDS:
            key, work = json.dumps([kind, arguments]), partial(ERRANDS[kind], desk, **arguments)
            reply["result"] = desk.errands.collect(desk.version, key, list(ERRANDS).index(kind), work)
        elif kind == "look ahead":
            look_ahead(desk, len(ERRANDS), **arguments)
        elif kind in READS:
            with desk.core.working():
                reply["result"] = READS[kind](desk, **arguments)
        else:
            with desk.acting():
                if kind != "screen":
                    reply |= _act(desk, request)
                reply["screen"] = screen(desk, request.get("edition"))
    except Exception as error:  # an exception in a handler would send the view nothing
        reply["error"] = _explain(error)
    return reply


def _act(desk: Desk, request: Message) -> Message:
    if (request["stamp"], request["edition"]) != (desk.stamp, desk.core.edition):
        return {"error": "The screen had already moved on, so that press was ignored."}
    desk.stamp += 1
    desk.errands.clear()
    try:
        ACTIONS[request["kind"]](desk, **request["arguments"])
    except OSError as error:
        return {
            "error": f"Not saved: {error}. Free some space or fix the permissions, then try again.",
            "unsaved": True,
        }
    except Exception as error:
        return {"error": _explain(error)}
    return {}


def _explain(error: Exception) -> str:
    expected = isinstance(error, ValueError | OSError | ImportError | RuntimeError)
    return str(error) if expected else f"{type(error).__name__}: {error}"
