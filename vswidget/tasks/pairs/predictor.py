"""What links tables that the session has never seen, and how it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from ...engine.arrays import Floats
from ...handover.classifier import Classifier
from ...handover.files import target_of
from ...handover.limited import parts_of
from ...handover.rules.conditions import Condition, selected
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder
from ...table.frames import Field
from ...table.where import inside
from .candidates.compared import ComparedTables
from .candidates.lining_up import Comparison
from .candidates.search import search
from .candidates.source import Pairs
from .candidates.table import Candidates
from .exporting import export_links
from .model.design import Design, Term
from .model.fitting import claims_on, logits_of
from .model.links import Links

NO_TABLE = "This model links rows. Give it vs.pairs({}), or in the shell --pairs{}."


class Linker(Classifier):
    """A frozen model of pairs. `Session.classifier` and `load` make these.

    Its methods take `vs.pairs(...)` of tables with the same columns, and search them for candidates afresh.
    """

    __module__ = "vswidget"
    __slots__ = ()

    def predict(self, table: Any) -> pd.Series:
        """True for each candidate pair that matches."""
        links = self._links(table)
        return pd.Series(links.predictions, links.pairs.table.frame.index, name="match")

    def predict_proba(self, table: Any, *, by_question: bool = False) -> pd.Series:
        """The probability of a match for each candidate pair."""
        links = self._links(table)
        return pd.Series(links.chances.astype(float), links.pairs.table.frame.index, name="probability")

    def matches(self, table: Any) -> pd.DataFrame:
        """As `Session.matches`."""
        return self._links(table).matches()

    def clusters(self, table: Any) -> pd.Series:
        """As `Session.clusters`."""
        return self._links(table).clusters()

    def export(self, table: Any, path: Any, *, only_matches: bool = False) -> Any:
        """As `Session.export`."""
        links = self._links(table)
        return export_links(links, target_of(path), pd.DataFrame(index=range(len(links.pairs))), only_matches)

    def to_sklearn(self) -> Any:
        raise ValueError(
            "A pair is judged beside its records' other pairs, so this model cannot score rows one by one."
        )

    def _links(self, table: Any) -> Links:
        predictor, limits = parts_of(self._predictor)
        assert isinstance(predictor, PairPredictor)
        self._with_consent(len)(pd.DataFrame())
        pairs = predictor.candidates(table)
        admits = inside(limits, pairs.table.frame)
        none = np.zeros(0, int)
        return Links(pairs, predictor.chances(pairs) * admits, predictor.threshold, none, none, admits)


@dataclass(frozen=True, eq=False, repr=False)
class PairPredictor:
    comparisons: Sequence[Comparison]
    readers: Mapping[str, Encoder]
    is_one_table: bool
    level: int
    design: Design
    hints: Sequence[tuple[Condition, float, float]]
    """Each rule, with what it says where it holds and where it does not."""
    weights: Floats
    steepness: float
    threshold: float
    rule: Condition | None = None
    """The user's own, which then decides alone."""
    label_name = "match"
    classes = (False, True)
    classifier_type = Linker

    def __repr__(self) -> str:
        return f"pairs={[it.name for it in self.comparisons if it.left and it.right]}"

    @property
    def encoders(self) -> Sequence[Encoder]:
        return list(self.readers.values())

    @property
    def columns(self) -> list[Field]:
        return [Field(it.name) for it in self.comparisons]

    @property
    def table_columns(self) -> Sequence[Field]:
        return self.columns

    def for_labels(self) -> Self:
        return self

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        raise ValueError(self._wanted)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series:
        raise ValueError(self._wanted)

    def candidates(self, given: Any) -> Candidates:
        if not isinstance(given, Pairs) or (given.left is given.right) != self.is_one_table:
            raise ValueError(self._wanted)
        for it in self.comparisons:
            for records, side, names in ((given.left, "left", it.left), (given.right, "right", it.right)):
                if lacking := set(names) - records.fields.keys():
                    raise ValueError(f"The model reads the column {min(lacking)!r}, which the {side} table lacks.")
        compared = ComparedTables(given.left, given.right, self.comparisons, self.readers)
        return search(compared, self.level, scouting=False)

    def chances(self, pairs: Candidates) -> Floats:
        frame = pairs.table.frame
        none = np.zeros(0, int)
        if self.rule is not None:
            return selected(self.rule, frame).astype(float)
        says = [np.where(selected(rule, frame), yes, no) for rule, yes, no in self.hints]
        evidence = self.design.evidence(pairs, self.design.matrix(pairs), says)
        claims = claims_on(evidence, self.weights, none, none > 0)
        return np.asarray(expit(self.steepness * logits_of(evidence.matrix, claims, self.weights)))

    @property
    def _wanted(self) -> str:
        return NO_TABLE.format("table", "") if self.is_one_table else NO_TABLE.format("left, right", " RIGHT")


form("pairs", PairPredictor, "comparisons readers is_one_table level design hints weights steepness threshold rule")
form("comparison", Comparison, "name left right kind")
form("pair design", Design, "terms")
form("pair term", Term, "about measure centre typical mean deviation")
