"""Writing the labeled table, the model or the journal to a file, for the kernel's disk or the browser's downloads."""

import base64
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NotRequired, TypedDict

from ..core.results import ONLY_GUESSES, Results
from ..handover.layouts import Layout
from .page import Page
from .routes import read

LARGEST_DOWNLOAD = 100_000_000  # bytes; it travels as one message, which the browser holds several times over
ENDING = {"table": ".csv", "model": ".vsw", "journal": ".jsonl"}


class Order(TypedDict):
    what: Literal["table", "model", "journal"]
    name: str
    to: Literal["new file", "existing file", "browser"]
    threshold: float | None
    layout: NotRequired[Layout]


class Written(TypedDict):
    outcome: Literal["exists", "written"]
    name: str
    content: str | None
    """In base 64, for a download."""


@read("write")
def write(page: Page, ticket: str, order: Order) -> Written | None:
    """On a thread of its own, so that answers go on meanwhile. The view repeats its ticket until it gets the result."""
    if ticket not in page.writing:
        page.writing[ticket] = ThreadPoolExecutor(1).submit(_carry_out, page, order)
    return page.writing.pop(ticket).result() if page.writing[ticket].done() else None


def _carry_out(page: Page, order: Order) -> Written:
    name = _file_name(order)
    save = _writer(page, order)
    if order["to"] == "browser":
        with TemporaryDirectory() as folder:
            save(path := Path(folder, Path(name).name))
            if (size := path.stat().st_size) > LARGEST_DOWNLOAD:
                raise ValueError(f"At {size / 1e6:,.0f} MB it is too large to download from here. Save it instead.")
            return {"outcome": "written", "name": path.name, "content": base64.b64encode(path.read_bytes()).decode()}
    path = Path(name).expanduser()
    if path.exists() and order["to"] == "new file":
        return {"outcome": "exists", "name": name, "content": None}
    save(path)
    return {"outcome": "written", "name": name, "content": None}


def _writer(page: Page, order: Order) -> Callable[[Path], object]:
    if order["what"] == "journal":
        if order["to"] != "browser":
            raise ValueError("The journal can only be downloaded.")
        return lambda path: path.write_bytes(page.journal_text())
    if Results(*page.result(), threshold=None).rest_on_nothing:
        raise ValueError(ONLY_GUESSES)
    session = page.session
    threshold = page.threshold(order["threshold"])
    if order["what"] == "model":
        return lambda path: session.classifier(threshold=threshold).save(path)
    return lambda path: session.export(path, threshold=threshold, layout=order.get("layout"))


def _file_name(order: Order) -> str:
    name = order["name"].strip()
    ending = ENDING[order["what"]]
    if not name:
        raise ValueError(f"Type a name for the file, such as {order['what']}{ending}.")
    if not Path(name).suffix:
        raise ValueError(f"End the file's name with its format, such as {ending}.")
    return name
