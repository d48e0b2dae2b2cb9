"""What the session has found so far."""

from pathlib import Path
from typing import Any

import numpy as np

from ..engine.selection.pool import in_doubt
from ..results.progress import assess
from ..rules.rule import Rule
from .desk import Desk
from .listings import page_of


def progress(desk: Desk) -> dict[str, Any]:
    return vars(assess(desk.core.snapshot))


def rows(desk: Desk, show: str, page: int) -> dict[str, Any]:
    snapshot = desk.core.snapshot
    chances = snapshot.probabilities
    if show == "matches":
        positions = snapshot.matches()
    else:
        positions = np.flatnonzero(in_doubt(chances))
        positions = positions[np.argsort(np.abs(chances[positions] - 0.5), kind="stable")]
    return page_of(desk, positions, page, lambda position: f"{chances[position]:.0%}") | {"noteHeading": "Chance"}


def rule(desk: Desk) -> dict[str, Any]:
    found, forms = Rule(desk.core.snapshot), {}
    for name, write in (("text", found.__str__), ("pandas", found.to_pandas), ("SQL", found.to_sql)):
        try:
            forms[name] = write()
        except ValueError as error:
            forms[name] = str(error)
    return {"forms": forms, "agreement": found.agreement, "faithful": found.faithful}


def audit_report(desk: Desk) -> str:
    return "" if desk.audit is None else str(desk.audit)


def export(desk: Desk, path: str, replace: bool) -> dict[str, Any]:
    if Path(path).expanduser().exists() and not replace:
        return {"written": False}
    return {"written": True, "path": str(desk.session.export(path))}
