"""Why two records are, or are not, the same. The model is a sum, so each field's part in it is exact."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ...handover.explanation import SOURCES, Explanation
from ...handover.explanation.case import shown
from ...handover.rules.writing import in_words
from ...table.display import percent
from .candidates.lining_up import OVERALL
from .model.design import STANDING
from .snapshot import PairSnapshot

FAINT = 0.3  # log odds
SHOWN = 3
LEVEL = "the level"
WORDS = {
    LEVEL: "A pair of middling likeness",
    OVERALL: "The records as a whole",
    STANDING: "How it stands among their other candidates",
}


def _parts(snapshot: PairSnapshot, position: int) -> pd.Series:
    """What each comparison, each hint and the pair's standing add to its log odds, the heaviest first."""
    fit = snapshot.fit
    names = [term.about or LEVEL for term in snapshot.design.terms]
    names += [f"The hint {hint.name!r}" for hint in snapshot.training.hints]
    names += [STANDING] * fit.claims.shape[1]
    parts = pd.Series(fit.rows(np.array([position]))[0] * fit.weights * fit.steepness, names, name="weight")
    return parts.groupby(level=0).sum().sort_values(key=np.abs, ascending=False)


def explain_pair(snapshot: PairSnapshot, position: int, threshold: float | None) -> Explanation:
    fit = snapshot.fit
    parts = _parts(snapshot, position)
    is_match = bool(snapshot.links(threshold).predictions[position])
    heavy = parts[parts.abs() > FAINT] if snapshot.rule is None else parts[:0]
    distances = np.abs((fit.rows(fit.positions) - fit.rows(np.array([position]))) * fit.weights).sum(axis=1)
    similar = [number for number in np.argsort(distances) if fit.positions[number] != position][:SHOWN]
    sections = {
        "What weighs most": [
            f"{_subject(snapshot, position, str(name))}: {_factor(weight)}" for name, weight in heavy.items()
        ],
        "The other candidates of these rows": [
            f"{_name(snapshot, other)}: {percent(snapshot.probabilities[other])}"
            for other in _rivals(snapshot, position)
        ],
        "The most similar pairs that have an answer": [
            f"{_name(snapshot, fit.positions[n])}: {'' if fit.labels[n] else 'not '}a match" for n in similar
        ],
    }
    verdict = "a match" if is_match else "not a match"
    return Explanation(
        headline=f"{_name(snapshot, position)} are {verdict}{_because(snapshot, position, is_match, threshold)}.",
        sections=[(title, lines) for title, lines in sections.items() if lines],
        weights=parts if is_match else -parts,
        similar=snapshot.table.frame.index[fit.positions[similar]].tolist(),
        change=None,
    )


def _because(snapshot: PairSnapshot, position: int, is_match: bool, threshold: float | None) -> str:
    alone = f"chance of a match: {percent(float(expit(snapshot.fit.logits[position])))}"
    if not snapshot.table.admits[position]:
        return ": the pair is outside your limits"
    if position in snapshot.labeled:
        return f": {SOURCES[snapshot.training.origins.get(position, 'own')]} (the model's {alone})"
    if (snapshot.fit.implied.same if is_match else snapshot.fit.implied.different)[position]:
        return f": that follows from other answers (the model's {alone})"
    if is_match != (snapshot.probabilities[position] > snapshot.links(threshold).threshold):
        return f", because of the other rows in their group{'' if is_match else 's'} (alone, the {alone})"
    return f" ({alone})" if snapshot.rule is None else f" by your rule, {in_words(snapshot.rule)}"


def _subject(snapshot: PairSnapshot, position: int, name: str) -> str:
    for comparison in snapshot.pairs.compared.comparisons:
        if comparison.name == name:
            left, right = (shown(text or None) for text in snapshot.pairs.values(comparison, position))
            return f"{name} is {left} in both" if left == right else f"{name} is {left} and {right}"
    return WORDS.get(name, name)


def _factor(weight: float) -> str:
    times = np.exp(min(abs(weight), np.log(1000)))
    count = "over 1,000" if times > 999 else f"{times:.0f}" if times >= 10 else f"{times:.1f}"
    return f"{count} times {'more' if weight > 0 else 'less'} likely"


def _rivals(snapshot: PairSnapshot, position: int) -> list[int]:
    left, right = snapshot.pairs.records
    own = [left[position], right[position]]
    rivals = np.flatnonzero((np.isin(left, own) | np.isin(right, own)) & (snapshot.probabilities > 0.01))
    rivals = rivals[rivals != position]
    return list(rivals[np.argsort(-snapshot.probabilities[rivals], kind="stable")[:SHOWN]].tolist())


def _name(snapshot: PairSnapshot, position: int) -> str:
    return "Rows {!r} and {!r}".format(*snapshot.table.frame.index[[position]].tolist()[0])
