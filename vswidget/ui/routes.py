"""From a view's request to its reply."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from . import charts, listings, results, setup
from .controller import Controller
from .looking_ahead import look_ahead
from .screen import screen

Message = dict[str, Any]

ACTIONS: dict[str, Callable[..., None]] = {
    "answer": Controller.answer,
    "mark": Controller.mark,
    "skip": Controller.skip,
    "undo": Controller.undo,
    "redo": Controller.redo,
    "open": Controller.open,
    "open nearest": charts.open_nearest,
    "want": Controller.want,
    "extend": Controller.extend,
    "audit": Controller.set_auditing,
    "start over": Controller.start_over,
    "dismiss": Controller.dismiss,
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

IN_BACKGROUND: dict[str, Callable[..., Any]] = {
    "plots": charts.plots,
    "progress": results.progress,
    "rows": results.rows,
    "rule": results.rule,
}
"""These give None until they are ready, and run in this order."""


def respond(controller: Controller, request: Message) -> Message:
    reply: Message = {"id": request.get("id")}
    try:
        kind, arguments = request["kind"], request.get("arguments", {})
        if kind in IN_BACKGROUND:
            key, work = json.dumps([kind, arguments]), partial(IN_BACKGROUND[kind], controller, **arguments)
            reply["result"] = controller.background.collect(
                controller.version, key, list(IN_BACKGROUND).index(kind), work
            )
        elif kind == "look ahead":
            look_ahead(controller, len(IN_BACKGROUND), **arguments)
        elif kind in READS:
            with controller.port.foreground():
                reply["result"] = READS[kind](controller, **arguments)
        else:
            with controller.acting():
                if kind != "screen":
                    reply |= _act(controller, request)
                reply["screen"] = screen(controller, request.get("edition"))
    except Exception as error:  # an exception in a handler would send the view nothing
        reply["error"] = _explain(error)
    return reply


def _act(controller: Controller, request: Message) -> Message:
    if (request["stamp"], request["edition"]) != (controller.stamp, controller.port.status.edition):
        return {"error": "The screen had already moved on, so that press was ignored."}
    controller.stamp += 1
    controller.background.clear()
    try:
        ACTIONS[request["kind"]](controller, **request["arguments"])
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
