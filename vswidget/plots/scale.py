"""The part of a column that a plot shows, in the user's units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Floats, Ints
from ..engine.data.axes import NumberAxis
from ..table.encoders.numbers import NumberEncoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.encoders.times import DateEncoder, DurationEncoder
from .style import Spec, axis, plain

_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1))


@dataclass(frozen=True)
class Scale:
    column: QuantityEncoder
    low: float
    high: float

    @classmethod
    def whole(cls, column: QuantityEncoder) -> "Scale":
        assert isinstance(column.axis, NumberAxis)
        low, high = max(column.axis.low, -1e150), min(column.axis.high, 1e150)
        margin = 0.04 * (high - low) or max(0.5, 1e-6 * abs(low))
        return cls(column, low - margin, high + margin)

    @classmethod
    def around(cls, column: QuantityEncoder, values: Floats) -> "Scale":
        """Most of these values with a margin, unless that is most of the column anyway."""
        whole, values = cls.whole(column), values[np.isfinite(values)]
        if len(values) < 2:
            return whole
        assert isinstance(column.axis, NumberAxis)
        low, high = np.quantile(values, [0.05, 0.95])
        margin = max(
            0.55 * (high - low), 0.03 * column.axis.spread, 6.0 * (column.whole and isinstance(column, NumberEncoder))
        )
        near = cls(column, max(low - margin, whole.low), min(high + margin, whole.high))
        return near if 0 < near.width < 0.7 * whole.width else whole

    @property
    def width(self) -> float:
        return self.high - self.low

    def centres(self, count: int) -> Floats:
        return self.low + self.width * (np.arange(count) + 0.5) / count

    def holds(self, values: Floats) -> Bools:
        return (values >= self.low) & (values < self.high)

    def bins(self, values: Floats, count: int) -> Ints:
        return np.minimum(((values - self.low) / self.width * count).astype(int), count - 1)

    def shown(self, values: Floats) -> list[Any]:
        """Coordinates for plotly, with no more digits than a screen can show. NaN is a gap."""
        if isinstance(self.column, DateEncoder):
            instants = pd.to_datetime(np.round(values * 1e3), unit="ms", utc=True).tz_convert(self.column.zone or "UTC")
            unit: Any = "m" if self.width > 86_400 else "ms"
            texts = np.datetime_as_string(instants.tz_localize(None).to_numpy(), unit)
            return [None if text == "NaT" else text for text in texts.tolist()]
        digits = 4 - int(np.log10(self.width / self._unit[1]))
        return [None if v != v else v for v in np.round(values / self._unit[1], digits).tolist()]

    def axis(self) -> Spec:
        title = plain(self.column.name) + (f" − {self.column.origin}" if self.column.origin else "")
        title += f" ({self._unit[0]})" if self._unit[0] else ""
        kind = "date" if isinstance(self.column, DateEncoder) else "linear"
        return axis(title, range=self.shown(np.array([self.low, self.high])), type=kind, showgrid=False)

    @property
    def _unit(self) -> tuple[str, int]:
        if not isinstance(self.column, DurationEncoder):
            return "", 1
        size = max(abs(self.low), abs(self.high))
        return next((unit for unit in _UNITS if size > 3 * unit[1]), _UNITS[-1])
