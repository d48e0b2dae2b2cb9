"""The part of a column that a plot shows, in the user's units."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Floats, Ints
from ..table.display import format_value
from ..table.encoders.encoder import Encoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.names import unknown
from .style import Spec, axis, labels

STRIP = 1 / 12  # of an axis, for missing values: room for a mark, and a whole number of cells in every grid
FENCE = 4  # quartile ranges past a quartile; the middle half of the rows then fills at least a ninth of the axis
ZOOM = 0.45  # of the usual view; a milder zoom would hide rows and show little more


@dataclass(frozen=True)
class Scale:
    """A place on the axis is a value from `low` to `high` or, in a strip before `low`, stands for missing."""

    column: QuantityEncoder
    low: float
    high: float

    @classmethod
    def whole(cls, column: QuantityEncoder) -> "Scale":
        return cls._padded(column, -np.inf, np.inf)

    @classmethod
    def of(cls, column: QuantityEncoder, values: Floats) -> "Scale":
        """These values without their outliers."""
        values = values[np.isfinite(values)]
        if len(values) < 2:
            return cls.whole(column)
        bottom, lower, upper, top = np.quantile(values, [0.01, 0.25, 0.75, 0.99], method="nearest")
        reach = FENCE * (upper - lower) or top - bottom or np.inf
        kept = values[(values >= lower - reach) & (values <= upper + reach)]
        return cls._padded(column, kept.min(), kept.max())

    def closer(self, values: Floats) -> "Scale":
        """Most of these values with a margin, unless that is much the same view."""
        values = values[np.isfinite(values)]
        if len(values) < 2:
            return self
        low, high = np.quantile(values, [0.05, 0.95])
        margin = max(0.5 * (high - low), 0.03 * self.column.scale.spread, 6.0 * self.counts)
        near = self._padded(self.column, low - margin, high + margin)
        beyond = low < self.low or high > self.high
        return near if beyond or near.width < ZOOM * self.width else self

    @classmethod
    def _padded(cls, column: QuantityEncoder, low: float, high: float) -> "Scale":
        """With a margin, which stops at zero if the column is never negative."""
        first = max(column.scale.low, -1e150)
        last = min(column.scale.high, 1e150)
        low, high = np.clip([low, high], first, last).tolist()
        margin = 0.04 * (high - low) or max(0.5, 1e-6 * abs(low))
        return cls(column, max(low - margin, 0) if first >= 0 else low - margin, high + margin)

    @property
    def counts(self) -> bool:
        return self.column.counts

    @property
    def width(self) -> float:
        return (self.high - self.low) / (1 - STRIP * self.column.has_missing)

    @property
    def start(self) -> float:
        return self.high - self.width if self.column.has_missing else self.low

    def centres(self, count: int) -> Floats:
        return self.start + self.width * (np.arange(count) + 0.5) / count

    def values(self, places: Floats) -> Floats:
        return np.where(places < self.low, np.nan, places)

    def places(self, values: Floats) -> Floats:
        """A value out of view is put on the edge."""
        return np.where(np.isnan(values), (self.start + self.low) / 2, values.clip(self.low, self.high))

    def holds(self, values: Floats) -> Bools:
        return ~((values < self.low) | (values > self.high))

    def bins(self, places: Floats, count: int) -> Ints:
        return ((places - self.start) / self.width * count).astype(int).clip(0, count - 1)

    def shown(self, places: Floats) -> list[Any]:
        """Coordinates for plotly, with no more digits than a screen can show. NaN is a gap."""
        if self._is_calendar:
            instants = pd.to_datetime(np.round(places * 1e3), unit="ms", utc=True)
            instants = instants.tz_convert(self.column.time_zone or "UTC")
            unit: Any = "m" if self.width > 86_400 else "ms"
            texts = np.datetime_as_string(instants.tz_localize(None).to_numpy(), unit)
            return [None if text == "NaT" else text for text in texts.tolist()]
        digits = 4 - int(np.log10(self.width / self._unit[1]))
        return [None if v != v else v for v in np.round(places / self._unit[1], digits).tolist()]

    def named(self, place: float, precision: float, whole: Callable[[float], int]) -> tuple[float, str]:
        """The round value near a place, and its text. Of whole numbers, `whole` picks the one that is meant."""
        if self.counts and precision < 1:
            value: float = whole(place)
        elif self.column.noun == "number":
            value = round(float(place), -int(np.floor(np.log10(2 * precision))))
        else:
            value = next((near for near in self.column.landmarks(place) if abs(near - place) <= 2 * precision), place)
        return value, self.column.display(value) or ""

    def axis(self, beside: "Scale | None" = None) -> Spec:
        name = labels([self.column.name, beside.column.name if beside else ""], 28)[0]
        title = name + (f" − {self.column.origin}" if self.column.origin else "")
        title += f" ({self._unit[0]})" if self._unit[0] else ""
        kind = "date" if self._is_calendar else "linear"
        ticks = self._ticks() if self.column.has_missing else {}
        return axis(title, range=self.shown(np.array([self.start, self.high])), type=kind, showgrid=False, **ticks)

    def dividers(self, direction: str) -> list[Spec]:
        """The line that sets off the strip, on the axis "x" or "y"."""
        at = self.shown(np.array([self.low]))[0]
        other = "y" if direction == "x" else "x"
        ends = {f"{direction}0": at, f"{direction}1": at, f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1}
        line = {"color": "rgb(128,128,128)", "width": 1, "dash": "dot"}
        return [{"type": "line", "line": line, **ends}] if self.column.has_missing else []

    def _ticks(self) -> Spec:
        """plotly's own would give the strip a value."""
        if self._is_calendar:
            ticks = self.shown(self.low + (self.high - self.low) * np.array([0.25, 0.55, 0.85]))
            texts = [tick[:10] if self.width > 5 * 86_400 else tick[5:19].replace("T", " ") for tick in ticks]
        else:
            low, high = self.low / self._unit[1], self.high / self._unit[1]
            steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
            step = steps[steps >= (high - low) / 5][0]
            first = np.ceil((low + 0.05 * (high - low)) / step)  # clear of the word "missing"
            ticks = self.shown(np.arange(first, high // step + 1) * step * self._unit[1])
            texts = [format_value(tick) for tick in ticks]
        return {"tickvals": self.shown(self.places(np.array([np.nan]))) + ticks, "ticktext": ["missing", *texts]}

    @property
    def _is_calendar(self) -> bool:
        return self.column.noun == "date"

    @property
    def _unit(self) -> tuple[str, int]:
        size = max(abs(self.low), abs(self.high))
        return next((unit for unit in self.column.units if size > 3 * unit[1]), self.column.units[-1])


def check_axes(columns: Mapping[str, Encoder], x: str | None, y: str | None) -> None:
    for name in (x, y):
        if name is not None and name not in columns:
            raise ValueError(unknown("column of this plot", name, columns))
    if y is not None and not is_numeric(columns[y]):
        raise ValueError(f"{y!r} is not numeric, so it cannot be the vertical axis: pass it as x, with no y.")


def is_numeric(column: Encoder) -> TypeGuard[QuantityEncoder]:
    return column.quantity is column
