"""What a chart shows, apart from how it is drawn."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.unicode.display import NO_FIGURE, WARNING_SIGN
from workbench.render.drawing import Drawing


@dataclass(frozen=True, eq=False)
class Series:
    """A `y` that is NaN is left out. Bars need no `x`, and a `doubtful` one is drawn hollow.

    A `reference` curve, such as a baseline, is grey and dashed. List those last.
    `low` and `high` bound each value's interval, and are NaN where it has none.
    On paper, each of the `remarks` follows the value of its bar, or stands for a missing one.
    """

    name: str
    y: NDArray[Any]
    x: NDArray[Any] | None = None
    doubtful: Sequence[bool] = ()
    reference: bool = False
    low: NDArray[Any] | None = None
    high: NDArray[Any] | None = None
    remarks: Sequence[str] = ()

    def take(self, order: list[int]) -> "Series":
        """Its bars in another order."""
        low, high = (None if ends is None else ends[order] for ends in (self.low, self.high))
        doubtful = list(map(self.is_doubtful, order))
        remarks = [self.remarks[at] for at in order] if self.remarks else ()
        return replace(
            self, y=self.y[order], doubtful=doubtful, low=low, high=high, remarks=remarks
        )

    def interval(self, at: int) -> tuple[float, float] | None:
        if self.low is None or self.high is None or not np.isfinite(self.low[at] + self.high[at]):
            return None
        return float(self.low[at]), float(self.high[at])

    def is_doubtful(self, at: int) -> bool:
        return bool(len(self.doubtful) and self.doubtful[at])


@dataclass(frozen=True, eq=False)
class Chart:
    """Bars if it has `groups`, and otherwise curves. `y_label` always names the values."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    groups: Sequence[str] = ()
    level: float | None = None  # of a dashed line, such as 1 for a premium
    pattern: str = ""  # words a value
    logarithmic: str = ""  # `x`, `y` or both
    histogram: bool = False  # a bar at each `x`, in place of a curve
    mark: float | None = None  # an `x`
    body: Callable[[float, float, bool], Drawing] | None = (
        None  # any other kind: width, height, grey
    )

    @property
    def description(self) -> str:
        """For those who cannot see it."""
        bars = (
            f" {group}, {each.name}: {self.told(each, at)}."
            for at, group in enumerate(self.groups)
            for each in self.series
        )
        return f"{self.y_label or self.title}.{''.join(bars)}"

    def heights(self) -> NDArray[Any]:
        """All that the axis of the values must reach."""
        parts = [v for each in self.series for v in (each.y, each.low, each.high) if v is not None]
        values = np.concatenate([*parts, [] if self.level is None else [self.level]])
        return np.asarray(values[np.isfinite(values)])

    def worded(self, value: float) -> str:
        if self.pattern:
            return self.pattern.format(value)
        whole = abs(value) >= 1000 or all(_is_whole(each.y) for each in self.series)
        return f"{value:,.0f}" if whole else f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.2g}"

    def told(self, series: Series, at: int) -> str:
        """What stands beside a bar."""
        remark = series.remarks[at] if series.remarks else ""
        if not np.isfinite(series.y[at]):
            return remark or NO_FIGURE
        parts = [self.worded(series.y[at])]
        if interval := series.interval(at):
            parts.append(f"[{'–'.join(self.worded(end).removesuffix('×') for end in interval)}]")
        if series.is_doubtful(at):
            parts.append(WARNING_SIGN)
        return " ".join(filter(None, [*parts, remark]))


def _is_whole(values: NDArray[Any]) -> bool:
    return not np.nan_to_num(values % 1).any()


def short_number(value: float) -> str:
    for size, unit in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.4g}{unit}".replace("-", "−")
    return f"{value:.4g}".replace("-", "−")


def round_ticks(
    low: float, high: float, room: float, logarithmic: bool = False, whole: bool = False
) -> tuple[float, list[float]]:
    """A step, and about `room` round values. A logarithmic axis takes and gives logarithms."""
    room = max(3.0, room)
    if logarithmic and high - low > 0.9:
        step = math.ceil((high - low) / room)
        parts = (1, 2, 5) if (high - low) * 3 <= room + 1 else (1,)
        decades = range(math.floor(low), math.ceil(high) + 1, step)
        ticks = [decade + math.log10(part) for decade in decades for part in parts]
        return step, [tick for tick in ticks if low <= tick <= high]
    low, high = (10**low, 10**high) if logarithmic else (low, high)
    rough = max((high - low) / room, 1.0 if whole else 1e-12)
    unit = 10.0 ** math.floor(math.log10(rough))
    gap = next(m * unit for m in (1, 2, 5, 10) if m * unit >= rough)
    values = [k * gap for k in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
    return gap, [math.log10(value) for value in values] if logarithmic else values
