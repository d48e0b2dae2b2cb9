"""Pickles of the first release name this module before any other, so only opening one imports it and its reader."""

from typing import Any

from .handover.classifier import Classifier
from .handover.estimator import Estimator
from .handover.rules.rule import Rule
from .handover.stored.forms import BY_NAME, pack
from .handover.stored.released import provide, revived


class _Classifier(Classifier):
    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        self.__class__ = Classifier  # type: ignore[assignment]
        self._is_trusted = True
        self._predictor = BY_NAME["matches"].read(*revived((state[1]["_questions"], state[1]["_model"]), {}))


class _Rule(Rule):
    def __setstate__(self, state: Any) -> None:
        self.__class__ = Rule  # type: ignore[assignment]
        Rule.__setstate__(self, pack(revived(list(state.values()), {})))


provide("results.classifier", Classifier=_Classifier)
provide("results.estimator", Estimator=Estimator)
provide("results.rules.rule", Rule=_Rule)
