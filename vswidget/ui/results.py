"""What the session has found so far."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.selection.pool import in_doubt
from ..results.progress import assess
from ..rules.rule import Rule
from .controller import Controller
from .listings import page_of
from .routes import background, read


@background("progress", rank=1)
def progress(controller: Controller) -> dict[str, Any]:
    return vars(assess(controller.port.snapshot()))


@background("rows")
def rows(controller: Controller, show: str, page: int) -> dict[str, Any]:
    snapshot = controller.port.snapshot()
    chances = snapshot.probabilities
    if show == "matches":
        positions = snapshot.matches()
    else:
        positions = np.flatnonzero(in_doubt(chances))
        positions = positions[np.argsort(np.abs(chances[positions] - 0.5), kind="stable")]
    return page_of(controller, positions, page, lambda position: f"{chances[position]:.0%}") | {"noteHeading": "Chance"}


@background("rule", rank=3)
def rule(controller: Controller) -> dict[str, Any]:
    found, forms = Rule(controller.port.snapshot()), {}
    for name, write in (("text", found.__str__), ("pandas", found.to_pandas), ("SQL", found.to_sql)):
        try:
            forms[name] = write()
        except ValueError as error:
            forms[name] = str(error)
    return {"forms": forms, "agreement": found.agreement, "faithful": found.faithful}


@read("audit report")
def audit_report(controller: Controller) -> str:
    return "" if controller.audit is None else str(controller.audit)


@read("export")
def export(controller: Controller, path: str, replace: bool) -> dict[str, Any] | None:
    """On a thread of its own, so that answers go on meanwhile. None until it is written."""
    if controller.exporting is None:
        if Path(path).expanduser().exists() and not replace:
            return {"written": False}
        controller.exporting = ThreadPoolExecutor(1).submit(controller.session.export, path)
    if not controller.exporting.done():
        return None
    finished, controller.exporting = controller.exporting, None
    return {"written": True, "path": str(finished.result())}
