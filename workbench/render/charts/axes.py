"""A chart's scales, and the lettering around them."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.core.unicode.display import left_to_right
from workbench.render.charts.chart import round_ticks, short_number
from workbench.render.charts.inks import BLACK, FAINT, GREY
from workbench.render.drawing import CENTRE, Drawing, em
from workbench.render.fonts import font_for

LETTERING = 0.92  # of the usual font


@dataclass(frozen=True)
class Scale:
    """The values from `low` to `high` lie between the places `start` and `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False
    whole: bool = False

    def place(self, value: float) -> float:
        low, high, value = map(self._measured, (self.low, self.high, value))
        return self.start + (value - low) / (high - low) * (self.end - self.start)

    def ticks(self, spacing: float) -> list[float]:
        low, high = map(self._measured, (self.low, self.high))
        room = abs(self.end - self.start) / spacing
        _, ticks = round_ticks(low, high, room, self.logarithmic, self.whole)
        return [10**tick for tick in ticks] if self.logarithmic else ticks

    def _measured(self, value: float) -> float:
        return math.log10(max(value, 1e-9)) if self.logarithmic else float(value)


def letter_size() -> float:
    return em(font_for(scale=LETTERING))


def write(
    drawing: Drawing,
    area: QRectF,
    text: str,
    align: Qt.AlignmentFlag = CENTRE,
    font: QFont | None = None,
) -> None:
    """Shortened if it is too long for the area."""
    font = font or font_for(text, LETTERING)
    metrics, elide = QFontMetricsF(font), Qt.TextElideMode.ElideMiddle
    drawing.text(
        area, metrics.elidedText(left_to_right(text), elide, area.width() + 1), font, BLACK, align
    )


def tick_text(value: float, pattern: str) -> str:
    """With the unit that the values have."""
    if pattern.endswith("%}"):
        return f"{short_number(100 * value)}%"
    return short_number(value) + (pattern[-1] if pattern.endswith(("×", "%")) else "")


def bottom_axis_height() -> float:
    return letter_size() * 3.1


def draw_bottom_axis(
    drawing: Drawing, scale: Scale, area: QRectF, label: str, pattern: str = ""
) -> None:
    """Under the area, with a grid line across it at each tick."""
    size, foot = letter_size(), area.bottom()
    for tick in scale.ticks(size * 4):
        x = scale.place(tick)
        drawing.line([(x, area.top()), (x, foot)], FAINT, 0.6)
        drawing.line([(x, foot), (x, foot + 3)], GREY, 0.7)
        write(
            drawing, QRectF(x - size * 2, foot + 3, size * 4, size * 1.3), tick_text(tick, pattern)
        )
    drawing.line([(area.left(), foot), (area.right(), foot)], GREY, 0.7)
    # Centred under the axis, as far as the chart's edges allow.
    needed = min(
        area.right(), QFontMetricsF(font_for(label, LETTERING)).horizontalAdvance(label) + 2
    )
    left = min(area.center().x() - needed / 2, area.right() - needed)
    write(drawing, QRectF(max(0.0, left), foot + size * 1.7, needed, size * 1.4), label)
