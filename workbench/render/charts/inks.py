"""What tells series apart: colour, and where that fails or runs out, hatching, dashes and dots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from workbench.render.charts.chart import Series
from workbench.render.drawing import Drawing
from workbench.render.themes import SERIES, faded

BLACK, GREY, FAINT, WHITE = "#111111", "#666666", "#E2E2E2", "#FFFFFF"
_GREY_FILLS = ("#555555", "#E4E4E4", "#A0A0A0")
_GREY_LINES = (BLACK, "#777777")
_HATCHES = ((), (1,), (-1,), (1, -1))  # the slopes of the strokes
_DASHES = ((), (4, 2.5), (0.2, 2.2), (5, 2.2, 0.2, 2.2))
_DOTS = ((16, 0), (4, 45), (3, 0), (4, 0), (3, 180))  # a polygon's corners, and its turn
_HATCH_GAP = 5.0


@dataclass(frozen=True)
class Ink:
    fill: str
    stroke: str
    hatch: Sequence[int] = ()
    dashes: Sequence[float] = ()
    dot: tuple[int, int] | None = None
    edge: str = ""

    @classmethod
    def of(cls, series: Series, number: int, grey: bool) -> "Ink":
        if series.reference:
            return cls(FAINT, GREY, dashes=(7, 4), edge=GREY)
        dot = _DOTS[number % len(_DOTS)]
        if grey:
            fill, line = _GREY_FILLS[number % 3], _GREY_LINES[number // len(_DASHES) % 2]
            return cls(fill, line, _HATCHES[number // 3 % 4], _DASHES[number % 4], dot, BLACK)
        colour, lap = SERIES[number % len(SERIES)], number // len(SERIES) % 4
        return cls(colour, colour, _HATCHES[lap], _DASHES[lap], dot)

    def bar(self, drawing: Drawing, area: QRectF, hollow: bool = False) -> None:
        # In grey a paler bar would pass for another series, so only its label warns.
        fill = faded(self.fill, 0.25) if hollow and not self.edge else self.fill
        drawing.box(area, fill, radius=0)
        strokes = QPainterPath()
        for slope in self.hatch:
            _hatch(strokes, area, slope)
        if self.hatch:
            drawing.path(strokes, WHITE if self.fill == _GREY_FILLS[0] else BLACK, 0.7)
        outline = QPainterPath()
        outline.addRect(area)
        drawing.path(outline, self.edge or self.fill, 0.6)

    def curve(self, drawing: Drawing, points: Sequence[tuple[float, float]], dots: int) -> None:
        """With at most that many dots, evenly spread."""
        drawing.line(points, self.stroke, 1.5, self.dashes)
        for point in points[:: math.ceil(len(points) / dots)] if dots else ():
            self.point(drawing, *point)

    def point(self, drawing: Drawing, x: float, y: float) -> None:
        if self.dot is None:
            return
        corners, turn = self.dot
        radius = 2.7 if corners > 4 else 3.6
        angles = (math.radians(turn + 360 * k / corners) for k in range(corners))
        path = QPainterPath()
        path.addPolygon(
            QPolygonF([QPointF(x + radius * math.sin(a), y - radius * math.cos(a)) for a in angles])
        )
        drawing.shape(path, self.stroke)


def _hatch(path: QPainterPath, area: QRectF, slope: int) -> None:
    """As lines, since Qt's patterned brushes come out as pixels."""
    width, height = area.width(), area.height()
    for k in range(math.ceil((width + height) / _HATCH_GAP)):
        start = k * _HATCH_GAP - height
        for draw, x in ((path.moveTo, max(0.0, start)), (path.lineTo, min(width, start + height))):
            draw(
                area.left() + x,
                area.bottom() - (x - start) if slope > 0 else area.top() + x - start,
            )
