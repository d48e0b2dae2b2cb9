"""An audit of predicted matches. Each task that says yes or no ranks its own rows for it."""

from numbers import Real

from ..engine.bands import Design, Labels
from ..engine.strata import Estimate
from .audit import BaseAudit

WIDE = 0.3  # a recall interval wider than this comes with the rows that would narrow it
NARROWER = (0.75, 0.5)  # of the present interval, that more rows are offered for: a near goal and a farther one


class Audit(BaseAudit):
    """Measures precision and recall, for the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __repr__(self) -> str:
        return f"Audit(remaining={self.remaining}, precision={self.precision}, recall={self.recall})"

    def __str__(self) -> str:
        recall = self.recall
        text = f"Precision {self.precision} and recall {recall}, with 90% intervals. {self.measured}"
        if self.remaining or len(self) == sum(self._design["sizes"]):
            return text
        if recall.high - recall.low > WIDE and (rows := self.rows_for(WIDE)):
            text += f" About {rows:,} more rows would narrow the interval for recall to {100 * WIDE:.0f} points."
        return f"{text} So few rows cannot rule out rare matches that are unlike all the known ones."

    @property
    def precision(self) -> Estimate:
        """The share of predicted matches that are true ones, as (value, low, high) at 90%."""
        return Design(**self._design).precision(self._labels())

    @property
    def recall(self) -> Estimate:
        """The share of true matches that are predicted. Missed ones are taken to lie mostly near the known ones."""
        return Design(**self._design).recall(self._labels())

    def rows_for(self, width: float) -> int | None:
        """About how many rows to `extend` by, for a recall interval this wide. None if no audit of 1,000 would do."""
        if isinstance(width, bool) or not isinstance(width, Real) or not 0 < width <= 1:
            raise ValueError(f"width is a share above 0 and at most 1, such as 0.2, not {width!r}.")
        _, low, high = self.recall
        rows = 0 if high - low <= width else Design(**self._design).rows_for(self._labels(), float(width))
        return rows and max(rows - len(self), 0)

    def _estimates(self) -> dict[str, Estimate]:
        return {"Predicted matches that are right": self.precision, "True matches that are found": self.recall}

    def _worth_adding(self) -> list[int]:
        width = self.recall.high - self.recall.low
        return sorted({rows for share in NARROWER if width and (rows := self.rows_for(share * width))})

    def _labels(self) -> Labels:
        return {place: None if said.label is None else bool(said.label) for place, said in enumerate(self._said())}
