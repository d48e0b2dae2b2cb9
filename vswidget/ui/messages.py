"""What the page and the controller say to each other. js/transport/protocol.ts has the same names."""

from typing import Any, NotRequired, TypedDict


class Request(TypedDict):
    id: str
    kind: str
    arguments: dict[str, Any]
    stamp: NotRequired[int]
    edition: NotRequired[int]


class Reply(TypedDict, total=False):
    id: str
    result: Any
    screen: dict[str, Any]
    error: str
    unsaved: bool
