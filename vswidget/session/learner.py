"""Fitted models for one set of questions, with the recent ones kept so that undo and looking ahead are free."""

from ..engine.factvs import take
from ..engine.learning import SLIP_RATES, Fit, learn
from ..methods.options import Settings
from ..table.questions import Questions
from ..table.table import Table
from .situation import Situation

REMEMBERED = 16


class Learner:
    def __init__(self, table: Table, questions: Questions, settings: Settings) -> None:
        self.questions = questions.joined() if settings.method == "optvs" else questions
        self.joined = self.questions is not questions
        self.rows = self.questions.rows(table.values)
        self._prior = settings.prior(self.rows, self.questions.combine)
        self._start = self._current = Fit.start(self._prior, 0.0 if settings.published else float(SLIP_RATES[0]))
        self._fits: dict[bytes, Fit] = {}

    def fit(self, situation: Situation) -> Fit:
        """The model for the present answers. Later ones are narrowed from it."""
        self._current = self.imagine(situation)
        self._remember(situation, self._current)
        return self._current

    def imagine(self, situation: Situation) -> Fit:
        """The model for answers that might come, or that once were."""
        if situation.answers_key not in self._fits:
            answers = situation.answers
            earlier = self._current if len(answers) >= len(self._current.answers) else self._start
            fit = learn(self._prior, earlier, answers, take(self.rows, answers.positions))
            self._remember(situation, fit)
        return self._fits[situation.answers_key]

    def _remember(self, situation: Situation, fit: Fit) -> None:
        self._fits.pop(situation.answers_key, None)  # so that it counts as the newest
        self._fits[situation.answers_key] = fit
        if len(self._fits) > REMEMBERED:
            del self._fits[next(iter(self._fits))]
