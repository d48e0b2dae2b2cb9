"""Pickles of version 0.1.0, which name its internal classes. Those open as bags of attributes, read as forms."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from .forms import BY_NAME

CLASSES: dict[str, dict[str, str]] = {
    "engine.axes": {"NumberAxis": "number axis", "CategoryAxis": "category axis"},
    "engine.bases": {"Monomials": "monomials", "Landmarks": "landmarks"},
    "engine.boxes": {"Boxes": "boxes"},
    "engine.categories": {"CategorySpace": "values"},
    "engine.derived": {"DerivedSpace": "derived", "Arithmetic": "arithmetic", "Whitening": "whitening"},
    "engine.ellipsoid": {"Ellipsoid": ""},
    "engine.factored": {"Factored": "factored"},
    "engine.kernels": {"Radial": "radial kernel", "Polynomial": "polynomial kernel"},
    "engine.optvs": {"KernelSpace": "votes", "Sampler": "sampler"},
    "engine.points": {"Points": "points"},
    "engine.propagation": {"Posterior": "posterior"},
    "engine.ranges": {"RangeSpace": "ranges"},
    "engine.smooth": {"SmoothSpace": "smooth"},
    "engine.space": {"Evidence": ""},
    "engine.union": {"UnionSpace": "mixture", "Member": ""},
    "table.columns": {"Column": "its kind"},
    "table.combine": {"Combine": "combine"},
    "table.frames": {"Field": "field"},
    "table.questions": {"Question": "question", "Questions": "questions"},
    "table.text": {"TextFormat": "text format"},
    "results.rules": {},
    "results.rules.conditions": {"Compare": "compare", "Among": "among", "Missing": "missing", "Junction": "junction"},
    "results.rules.measures": {"Measure": "measure"},
    "results.rules.storage": {"Storage": "storage"},
}
"""By module, each class and its form. Those without one are not needed for scoring."""
_FORMS = {name: form for classes in CLASSES.values() for name, form in classes.items()}


def provide(module: str, **classes: type) -> None:
    """Let pickle find these names in a module that may be gone."""
    names = vars(sys.modules.setdefault(f"vswidget.{module}", ModuleType(f"vswidget.{module}")))
    names |= classes | names


def revived(old: Any, done: dict[int, Any]) -> Any:
    """Today's objects for those of a released pickle. `done` keeps shared ones shared."""
    if type(old) in (list, tuple, dict):
        return type(old)(revived(part, done) for part in (list(old.items()) if type(old) is dict else old))
    if not type(old).__module__.startswith("vswidget."):
        return old
    if id(old) not in done:
        name = _FORMS[type(old).__name__]
        fields = vars(old)
        form = BY_NAME[old.kind if name == "its kind" else name]
        fields = {"shares": _shares(old.members)} if name == "mixture" else fields
        done[id(old)] = form.read(**{key: revived(fields[key], done) for key in form.fields if key in fields})
    return done[id(old)]


def _shares(members: Any) -> list[tuple[float, Any]]:
    """The release kept only the families that it scored, and tempered their weights by 0.7."""
    logs = np.array([m.log_prior + getattr(m.space, "inner", m.space).log_volume for m in members])
    return [(weight, member.space) for weight, member in zip(np.exp(0.7 * (logs - logs.max())), members, strict=True)]


for _module, _classes in CLASSES.items():
    provide(_module, **{name: type(name, (), {}) for name in _classes})
