"""From a view's request to its reply.

A handler's signature is the one declaration of its message: arguments are checked against it on arrival, and the
page's TypeScript is generated from it by scripts/messages.py.
"""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, Literal, NotRequired, TypedDict, TypeVar

import msgspec

from ..engine.caching import cached_property
from ..table.sources.derived import postponing
from .page import Page

Handler = TypeVar("Handler", bound=Callable[Concatenate[Page, ...], Any])
Mode = Literal["action", "read", "background"]


class Request(TypedDict):
    id: str
    kind: str
    arguments: dict[str, Any]
    stamp: NotRequired[int]


class Reply(TypedDict, total=False):
    id: str
    result: Any
    """For an action, the new screen."""
    error: str
    unsaved: bool


@dataclass(frozen=True)
class Route:
    mode: Mode
    handler: Callable[..., Any]
    rank: int
    guests: bool
    """Whether people other than the session's owner may send it."""

    @cached_property
    def arguments(self) -> type[msgspec.Struct]:
        _, *parameters = inspect.signature(self.handler).parameters.values()
        fields: list[Any] = [
            (p.name, p.annotation) if p.default is p.empty else (p.name, p.annotation, p.default) for p in parameters
        ]
        return msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True)


ROUTES: dict[str, Route] = {}


def _route(mode: Mode, kind: str, *, rank: int = 2, guests: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ROUTES[kind] = Route(mode, handler, rank, guests)
        return handler

    return register


action = partial(_route, "action")
"""The handler changes something, and the view gets the new screen."""
read = partial(_route, "read")
"""The handler's result is sent at once."""
background = partial(_route, "background")
"""The handler runs in spare time, lowest `rank` first, and the view gets None until it has."""


@postponing()  # a program waits for a wider search, but a page must not
def respond(page: Page, message: Any) -> Reply:
    reply: Reply = {"id": str(message.get("id")) if isinstance(message, dict) else ""}
    try:
        request = msgspec.convert(message, Request)
        if (route := ROUTES.get(request["kind"])) is None:
            raise ValueError(f"The page asked for {request['kind']!r}, which this release does not have. Reload it.")
        if not (page.is_owner or route.guests):
            raise ValueError("Only the owner of this job can do that.")
        arguments = msgspec.structs.asdict(msgspec.convert(request["arguments"], route.arguments))
        work = partial(route.handler, page, **arguments)
        if route.mode == "action":
            return reply | _act(page, work, request.get("stamp"))
        if route.mode == "background":
            key = json.dumps([request["kind"], request["arguments"]])
            return reply | {"result": page.background.collect(page.version, key, route.rank, work)}
        with page.waiting():
            return reply | {"result": work()}
    except Exception as error:  # an exception in a handler would send the view nothing
        return reply | {"error": _in_words(error)}


def _act(page: Page, work: Callable[[], None], stamp: int | None) -> Reply:
    reply: Reply = {}
    with page.acting():
        try:
            page.begin(stamp)
            work()
        except OSError as error:
            reply["error"] = f"Not saved: {error}. Free some space or fix the permissions, then try again."
            reply["unsaved"] = True
        except Exception as error:
            reply["error"] = _in_words(error)
        return reply | {"result": ROUTES["screen"].handler(page)}


def _in_words(error: Exception) -> str:
    expected = isinstance(error, ValueError | OSError | ImportError | RuntimeError | msgspec.ValidationError)
    return str(error) if expected else f"{type(error).__name__}: {error}"
