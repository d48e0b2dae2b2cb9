"""The evidence about each pair as a matrix, and what is believed of its weights before any answer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ....engine.arrays import Bools, Floats, Ints
from ..candidates.lining_up import OVERALL
from ..candidates.table import Candidates
from ..candidates.vectors import products
from .fitting import Evidence

STANDING = "its standing"
"""Among each record's other candidates."""
LEADS = ("first lead", "second lead")
FAR_AHEAD = 0.3  # of likeness; a greater lead over the next candidate says no more

# Each is a weight's prior mean and deviation, in log odds for the whole range of a measure.
LEVEL = (0.0, 3.0)
WHOLE = {"letters": (6.0, 3.0), "words": (1.0, 3.0), "code": (2.0, 3.0), "no other code": (2.0, 3.0)}
FIELD = (4.0, 3.0)  # for all of a field's measures together; the mean is divided by the root of the number of fields
GAP = (0.0, 0.7)  # a missing value
LEAD_IN_TWO_TABLES = (4.0, 4.0)
LEAD_IN_ONE_TABLE = (0.0, 4.0)
COMPANY = (3.0, 3.0)
HINT = (2.5, 1.5)  # between its yes and its no


class Term(NamedTuple):
    about: str
    """The name of a comparison, or `STANDING`, or nothing for the constant."""
    measure: str
    centre: float
    """Where it speaks neither for nor against a match. A missing value is put there."""
    typical: float
    """Of a clear match."""
    mean: float
    deviation: float


@dataclass(frozen=True, eq=False)
class Design:
    terms: Sequence[Term]

    @classmethod
    def of(cls, pairs: Candidates, fields: Collection[str]) -> "Design":
        """Each measure is centred midway between the pairs that are each other's best and the rest."""
        likeness = pairs.measures[OVERALL]["letters"]
        leads = _leads(pairs)
        is_one_table = pairs.compared.is_one_table
        best = (leads >= 0).any(axis=0) if is_one_table else (leads >= 0).all(axis=0)
        clear = best & (likeness >= _middle(likeness[best], np.median, 0))
        rest = ~best & (pairs.beyond == 0)
        used = [name for name in pairs.measures if name in fields]
        terms = [Term("", "constant", 0, 1, *LEVEL)]
        for name in used:
            measures = pairs.measures[name]
            shared = FIELD[0] / len(measures) / np.sqrt(max(len(used) - 1, 1)), FIELD[1] / np.sqrt(len(measures))
            for measure, values in measures.items():
                high, low = _middle(values[clear], np.mean, 1), _middle(values[rest], np.mean, 0)
                prior = WHOLE[measure] if name == OVERALL else shared
                terms.append(Term(name, measure, (high + low) / 2, high, *prior))
            if np.isnan(next(iter(measures.values()))).any():
                terms.append(Term(name, "missing", 0, 0, *GAP))
        for side, lead in zip(LEADS, leads, strict=True):
            prior = LEAD_IN_ONE_TABLE if is_one_table else LEAD_IN_TWO_TABLES
            terms.append(Term(STANDING, side, 0, _middle(lead[clear], np.mean, 0), *prior))
        if is_one_table:
            terms.append(Term(STANDING, "company", 0.5, 0.8, *COMPANY))
        return cls(terms)

    def matrix(self, pairs: Candidates) -> Floats:
        """Pairs by terms."""
        standing = dict(zip(LEADS, _leads(pairs), strict=True))
        if pairs.compared.is_one_table:
            standing["company"] = _company(pairs)
        matrix = np.ones((len(pairs), len(self.terms)), np.float32)
        for column, (about, measure, centre, *_) in zip(matrix.T[1:], self.terms[1:], strict=True):
            measures = standing if about == STANDING else pairs.measures[about]
            if measure == "missing":
                column[:] = np.isnan(next(iter(measures.values())))
            else:  # other files may lack a measure, as when their numbers are not whole
                column[:] = np.nan_to_num(measures.get(measure, np.nan) - centre)
        return matrix

    def evidence(self, pairs: Candidates, matrix: Floats, hints: Sequence[Floats]) -> Evidence:
        """The `matrix` with a term for each of `hints`, which has a chance of a match for each pair, or NaN."""
        if hints:
            matrix = np.column_stack([matrix, *(np.nan_to_num(says - 0.5).astype(np.float32) for says in hints)])
        priors = [(term.mean, term.deviation, term.typical - term.centre) for term in self.terms]
        means, deviations, typical = np.transpose(priors + [(*HINT, 0)] * len(hints))
        has_rivals = not pairs.compared.is_one_table
        return Evidence(matrix, means, deviations, typical, pairs.records, pairs.compared.count, has_rivals)

    def about(self, names: Collection[str]) -> Bools:
        return np.array([term.about in names for term in self.terms])


def _middle(values: Floats, average: Callable[[Floats], Any], otherwise: float) -> float:
    known = values[~np.isnan(values)]
    return float(average(known)) if len(known) else otherwise


def _leads(pairs: Candidates) -> Floats:
    """For each of a pair's records, how far it is ahead of that record's best other pair. In one table, in order."""
    likeness = np.tile(pairs.measures[OVERALL]["letters"], 2)
    rivals = best_other(likeness, np.concatenate(pairs.records), pairs.compared.count)
    leads = np.clip(likeness - rivals, -FAR_AHEAD, FAR_AHEAD).reshape(2, -1)
    return np.sort(leads, axis=0) if pairs.compared.is_one_table else leads


def best_other(values: Floats, groups: Ints, count: int) -> Floats:
    """For each value, the highest of the others in its group, or 0."""
    first, second = np.zeros((2, count), values.dtype)
    np.maximum.at(first, groups, values)
    is_first = values >= first[groups]
    np.maximum.at(second, groups[~is_first], values[~is_first])
    return np.where(is_first & (np.bincount(groups, is_first, count)[groups] < 2), second[groups], first[groups])


def _company(pairs: Candidates) -> Floats:
    """The cosine between two records' lists of candidates. Copies of one thing keep the same company."""
    left, right = pairs.records
    count = pairs.compared.count
    own = pairs.beyond == 0
    weights = pairs.measures[OVERALL]["letters"][own] ** 2
    half = sparse.csr_array((weights, (left[own], right[own])), (count, count))
    both = sparse.csr_array(half + half.T + sparse.eye_array(count, dtype=np.float32))
    lengths = np.sqrt(both.power(2).sum(axis=1))
    return np.asarray(products(both, left, right) / lengths[left] / lengths[right])
