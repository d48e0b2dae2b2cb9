"""From a view's request to its reply. Each page registers the handlers of its own kinds of request."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, TypeVar

from .controller import Controller
from .messages import Reply, Request

Handler = TypeVar("Handler", bound=Callable[Concatenate[Controller, ...], Any])
Step = Callable[[Controller, Request], Reply]

ROUTES: dict[str, Step] = {}


def action(kind: str) -> Callable[[Handler], Handler]:
    """The handler changes something, and every view gets the new screen."""
    return _route(kind, _act)


def read(kind: str) -> Callable[[Handler], Handler]:
    """The handler's result is sent at once."""
    return _route(kind, _read)


def background(kind: str, rank: int = 2) -> Callable[[Handler], Handler]:
    """The handler runs in spare time, lowest rank first, and the view gets None until it has."""
    return _route(kind, partial(_collect, rank))


def respond(controller: Controller, request: Request) -> Reply:
    try:
        return {"id": request["id"], **ROUTES[request["kind"]](controller, request)}
    except Exception as error:  # an exception in a handler would send the view nothing
        return {"id": request["id"], "error": _explain(error)}


def _route(kind: str, run: Callable[..., Reply]) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ROUTES[kind] = partial(run, handler)
        return handler

    return register


def _read(handler: Callable[..., Any], controller: Controller, request: Request) -> Reply:
    with controller.port.foreground():
        return {"result": handler(controller, **request["arguments"])}


def _collect(rank: int, handler: Callable[..., Any], controller: Controller, request: Request) -> Reply:
    key, work = (
        json.dumps([request["kind"], request["arguments"]]),
        partial(handler, controller, **request["arguments"]),
    )
    return {"result": controller.background.collect(controller.version, key, rank, work)}


def _act(handler: Callable[..., Any], controller: Controller, request: Request) -> Reply:
    reply: Reply = {}
    with controller.acting():
        try:
            controller.begin(request["stamp"], request["edition"])
            handler(controller, **request["arguments"])
        except OSError as error:
            reply["error"] = f"Not saved: {error}. Free some space or fix the permissions, then try again."
            reply["unsaved"] = True
        except Exception as error:
            reply["error"] = _explain(error)
        return reply | ROUTES["screen"](controller, request)


def _explain(error: Exception) -> str:
    expected = isinstance(error, ValueError | OSError | ImportError | RuntimeError)
    return str(error) if expected else f"{type(error).__name__}: {error}"
