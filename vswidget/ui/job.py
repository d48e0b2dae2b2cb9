"""The job as a whole: its notices, and the menu of what can be done with it."""

from pathlib import Path

from ..table.display import plural
from .conflicts import contradiction
from .controller import Controller
from .messages import Notice, Offer
from .routes import action, read


def notices(controller: Controller) -> list[Notice]:
    found: list[Notice] = [{"text": text, "offers": []} for text in contradiction(controller)]
    if controller.resumed:
        text = f"Resumed with {plural(controller.resumed, 'saved answer')}."
        found.append({"text": text, "offers": [_start_over(controller)]})
    texts = [*controller.notices, *(notice.text for notice in controller.port.notices())]
    found += [{"text": text, "offers": []} for text in texts]
    return [notice for notice in found if notice["text"] not in controller.dismissed]


def place(controller: Controller) -> str | None:
    """Where the journal is."""
    path, here = controller.session.path, Path.cwd()
    return None if path is None else str(path.relative_to(here) if path.is_relative_to(here) else path)


@read("job")
def menu(controller: Controller) -> list[Notice]:
    path = place(controller)
    text = f"Every answer is saved to {path}." if path else "Nothing is saved: the answers are in memory only."
    return [{"text": text, "offers": [_start_over(controller)] if controller.answer_count else []}]


@action("dismiss")
def dismiss(controller: Controller, text: str) -> None:
    controller.dismissed.add(text)


@action("start over")
def start_over(controller: Controller) -> None:
    kept = controller.session.start_over()
    controller.opened, controller.audit, controller.auditing, controller.resumed = None, None, False, 0
    controller.notices = [f"Started over. The earlier answers are kept in {kept.name}."] if kept else []


def _start_over(controller: Controller) -> Offer:
    question = f"Set aside {plural(controller.answer_count, 'answer')}?"
    return {"text": "Start over", "kind": "start over", "confirm": question}
