"""What the session has found so far."""

from typing import Any

import numpy as np

from ..engine.selection.pool import in_doubt
from ..results.progress import assess
from ..rules.rule import Rule
from .controller import Controller
from .listings import Page, page_of
from .routes import background, read


@background("progress", rank=1)
def progress(controller: Controller) -> dict[str, Any]:
    return vars(assess(controller.port.snapshot()))


@background("rows")
def rows(controller: Controller, show: str, page: int) -> Page:
    snapshot = controller.port.snapshot()
    chances = snapshot.probabilities
    if show == "matches":
        positions = snapshot.matches()
    else:
        positions = np.flatnonzero(in_doubt(chances))
        positions = positions[np.argsort(np.abs(chances[positions] - 0.5), kind="stable")]
    return page_of(controller, positions, page, {"Chance": lambda position: f"{chances[position]:.0%}"})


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
