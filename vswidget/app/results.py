"""What the session has found so far. js/pages/messages.ts has the same names."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypedDict

import numpy as np

from ..engine.arrays import Ints
from ..engine.selection.pool import in_doubt
from ..handover.rules.rule import Rule, readable
from ..handover.rules.to_sql import DIALECTS
from ..tasks.find.method import Search
from .controller import Controller
from .listings import Page, page_of, percent
from .routes import background

UNTESTED = {"mysql": "MySQL", "spark": "Spark", "tsql": "T-SQL", "bigquery": "BigQuery", "snowflake": "Snowflake"}


class Cut(TypedDict):
    """What to expect if rows above the threshold are called matches."""

    threshold: float
    matches: int
    precision: float
    recall: float


class Tradeoff(TypedDict):
    automatic: Cut
    cuts: list[Cut]
    """At each whole per cent from 1 to 99, so that the slider needs no round trip."""
    read: int
    """The matches that the user has seen for themselves."""
    searching: bool
    """The goal is to read every match."""


class Wording(TypedDict):
    text: str
    failed: bool
    """The rule cannot be written this way, and `text` says why."""


class WrittenRule(TypedDict):
    forms: dict[str, Wording]
    agreement: str
    faithful: bool


class Why(TypedDict):
    headline: str
    sections: list[tuple[str, list[str]]]


@background("tradeoff")
def tradeoff(controller: Controller) -> Tradeoff:
    snapshot = controller.port.snapshot()

    def cut(threshold: float) -> Cut:
        matches, precision, recall = snapshot.expected(threshold)
        return Cut(threshold=threshold, matches=matches, precision=round(precision, 4), recall=round(recall, 4))

    cuts = [cut(hundredths / 100) for hundredths in range(1, 100)]
    read = int(np.sum(snapshot.labeled_as == 1))
    return Tradeoff(automatic=cut(snapshot.threshold), cuts=cuts, read=read, searching=isinstance(snapshot, Search))


@background("rows")
def rows(
    controller: Controller,
    show: Literal["predicted", "borderline", "read", "doubt"],
    threshold: float | None,
    page: int,
) -> Page:
    snapshot = controller.port.snapshot()
    chances = snapshot.probabilities
    positions: Ints
    if show == "doubt":
        positions = np.flatnonzero(in_doubt(chances))
        distances = np.abs(chances[positions] - (snapshot.threshold if threshold is None else threshold))
        positions = positions[np.argsort(distances, kind="stable")]
    else:
        positions = snapshot.matches(threshold)[:: -1 if show == "borderline" else 1]
        positions = positions[np.isin(positions, snapshot.labeled) == (show == "read")]
    notes = {} if show == "read" else {"Chance": lambda position: percent(float(chances[position]))}
    return page_of(controller, positions, page, notes)


@background("rule", rank=3)
def rule(controller: Controller) -> WrittenRule:
    found = controller.port.target.rule(snapshot := controller.port.snapshot())
    single = isinstance(found, Rule)
    writers = (
        {"Readable": partial(readable, found), "pandas": found.to_pandas} if single else {"Readable": found.__str__}
    )
    dialects = DIALECTS | {name: f"{title} (not tested)" for name, title in UNTESTED.items()}
    writers["SQL: standard"] = found.to_sql
    writers |= {f"SQL: {title}": partial(found.to_sql, dialect) for dialect, title in dialects.items()}
    forms = {name: _written(write) for name, write in writers.items()}
    score = f"F = {found.agreement:.2f}" if single else f"{found.agreement:.0%} of rows"
    verdict = "It agrees with the model ({})."
    if not found.faithful:
        blind = any(column.is_rich and not column.prose for column in snapshot.questions.columns)
        why = "A rule cannot read pictures or vectors" if blind else "No short rule is faithful"
        verdict = why + " ({}). Prefer the model."
    return {"forms": forms, "agreement": verdict.format(score), "faithful": found.faithful}


@background("why", rank=0)
def why(controller: Controller, position: int, threshold: float | None) -> Why:
    explanation = controller.session.explain(controller.port.row(position), threshold=threshold)
    return {"headline": explanation.headline, "sections": explanation.sections}


def _written(write: Callable[[], str]) -> Wording:
    try:
        return {"text": write(), "failed": False}
    except ValueError as error:
        return {"text": str(error), "failed": True}
