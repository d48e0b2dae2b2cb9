"""Short texts with buttons that act on them."""

from typing import Any, NotRequired, TypedDict


class Offer(TypedDict):
    """A button. It sends an action, opens a tab, or both."""

    text: str
    kind: NotRequired[str]
    arguments: NotRequired[dict[str, Any]]
    tab: NotRequired[str]
    key: NotRequired[str]
    confirm: NotRequired[str]
    """What to ask before acting."""


class Notice(TypedDict):
    text: str
    offers: list[Offer]
    dismissible: NotRequired[bool]


class Pause(TypedDict):
    """What stands in place of a row."""

    title: str
    text: str
    choices: list[Notice]


def offer(text: str, kind: str, /, **arguments: Any) -> Offer:
    return {"text": text, "kind": kind, "arguments": arguments}
