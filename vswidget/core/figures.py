"""A session's figures."""

from typing import TYPE_CHECKING, Any

from ..engine.da2 import represent
from ..plots.splitting import splitting
from ..plots.style import as_figure
from ..table import capacity
from ..table.frames import find_fields
from ..table.names import unknown, whole_number
from .learning.learner import Learner
from .learning.threads import ONE_BLAS_THREAD
from .view import PlotOptions

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Figures:
    """The widget's figures, as plotly figures. `Session.plot` is one of these."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def shrinkage(self) -> "Figure":
        """The volume left of each question's version space, and the rows in doubt, answer by answer.

        With classes, the doubt that is left about each; with goal="find", the matches found against the rows read.
        """
        with ONE_BLAS_THREAD:
            self._learner.choose()
            job, snapshot = self._learner.fitted()
            plot = job.task.progress_plot(snapshot, None)
            return as_figure(plot.figure, plot.title, plot.caption)

    def hypotheses(
        self, question: str | None = None, *, x: Any = None, y: Any = None, whole: bool = False, view: str | None = None
    ) -> "Figure":
        """Where the model says yes and no to a question, by default the first, under a few sampled hypotheses.

        `x` and `y` choose among its columns, by default those that matter most. The others are held at the values
        of the next row to be asked. The view follows the region in doubt, without outliers, unless `whole` is set.
        `view` draws one column as a "curve", "bars", "words" or a "map".
        With classes, the plot shows where each of them lies.
        """
        with ONE_BLAS_THREAD:
            position = self._learner.choose()[0].position
            job, snapshot = self._learner.fitted()
            wordings = job.questions.wordings
            if question not in (None, *wordings, *snapshot.questions.wordings):
                raise ValueError(unknown("question", question, wordings))
            number = 0 if question is None or job.method.joined else wordings.index(question)
            x, y = (None if axis is None else find_fields(job.table.frame, [axis])[0].name for axis in (x, y))
            plot = job.task.model_plot(snapshot, PlotOptions(position, number, x, y, view, whole))
            title = snapshot.questions.wordings[number] if job.labels.is_yes_or_no else plot.title
            return as_figure(plot.figure, title, plot.caption)

    def splitting(self, k: int | None = None) -> "Figure":
        """DA² on the session's columns: the kept half, `k` balls (by default the budget) and their centres."""
        job = self._learner.fitted()[0]
        count = min(whole_number("k", job.settings.budget if k is None else k, 1), len(job.table))
        capacity.check(count, capacity.MAX_REPRESENTATIVES, "representative rows", "Ask for fewer.")
        if not count:
            raise ValueError("The table has no rows to split.")
        with ONE_BLAS_THREAD:
            points = job.table.points(job.questions)
            return as_figure(
                splitting(represent(points, count), points, job.questions.columns), f"DA² with k = {count}"
            )
