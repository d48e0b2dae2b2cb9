"""One method's fits, with the recent ones kept so that undo and looking ahead are free."""

from ..engine.learning import Fit
from ..methods.method import Method
from ..methods.situation import Situation

REMEMBERED = 16  # the answers that are tried ahead for one row, and a few steps to undo


class Fits:
    def __init__(self, method: Method) -> None:
        self.method, self._current = method, method.start
        self._fits: dict[bytes, Fit] = {}

    def fit(self, situation: Situation) -> Fit:
        """The model for the present answers. Later ones are narrowed from it."""
        self._current = self.imagine(situation)
        self._fits[situation.answers_key] = self._fits.pop(situation.answers_key)  # so that it counts as the newest
        return self._current

    def imagine(self, situation: Situation) -> Fit:
        """The model for answers that might come, or that once were."""
        if situation.answers_key not in self._fits:
            grown = len(situation.answers) >= len(self._current.answers)
            self._fits[situation.answers_key] = self.method.fit(
                situation, self._current if grown else self.method.start
            )
            if len(self._fits) > REMEMBERED:
                del self._fits[next(iter(self._fits))]
        return self._fits[situation.answers_key]
