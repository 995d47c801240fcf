"""A recorded drawing, with the spots that answer the pointer. Its text is never markup."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QTextLayout,
)

from workbench.core.unicode.direction import visual_order

Colour = QColor | str
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Spot:
    area: QRectF
    tip: str
    target: object = None


@dataclass
class Drawing:
    width: float = 0.0
    height: float = 0.0
    spots: list[Spot] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # all that it says, for screen readers
    left: float = math.inf  # where it begins; right-to-left text leaves room before it
    _steps: list[Callable[[QPainter], None]] = field(default_factory=list)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for step in self._steps:
            step(painter)

    def box(
        self, area: QRectF, fill: Colour, edge: Colour | None = None, radius: float = 4
    ) -> None:
        def step(painter: QPainter) -> None:
            painter.setPen(QPen(QColor(edge), 1) if edge else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(area, radius, radius)

        self._add(step, area)

    def text(
        self, area: QRectF, text: str, font: QFont, colour: Colour, align: Qt.AlignmentFlag = CENTRE
    ) -> None:
        """On a baseline that does not move with the fallback font of another script."""
        metrics = QFontMetricsF(font)
        slack = area.width() - metrics.horizontalAdvance(text)
        x = area.left() + (0 if align == LEFT else slack if align == RIGHT else slack / 2)
        origin = QPointF(x, round(area.center().y() + metrics.capHeight() / 2))

        def step(painter: QPainter) -> None:
            painter.setPen(QColor(colour))
            painter.setFont(font)
            # As text, a token's letters would lose the forms that they have in the word.
            if _is_svg(painter) and "\u200d" in text:
                outlines = QPainterPath()
                outlines.setFillRule(Qt.FillRule.WindingFill)
                outlines.addText(origin, font, text)
                painter.fillPath(outlines, QColor(colour))
            else:
                painter.drawText(origin, text)

        self.texts.append(text)
        self._add(step, area)

    def shaped(self, layout: QTextLayout, origin: QPointF, colour: Colour) -> None:
        def step(painter: QPainter) -> None:
            painter.setPen(QColor(colour))
            # As text, it would be set in the reader's fonts, and slip from the cuts behind it.
            if _is_svg(painter):
                painter.fillPath(_outlines(layout).translated(origin), QColor(colour))
            else:
                layout.draw(painter, origin)

        self.texts.append(layout.text())
        self.left = min(self.left, 0)
        self._steps.append(step)

    def path(
        self, path: QPainterPath, colour: Colour, width: float = 1.0, dashes: Sequence[float] = ()
    ) -> None:
        """`dashes` holds the lengths of strokes and gaps in turn, in widths of the pen."""
        pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        if dashes:
            pen.setDashPattern(dashes)
        self._add(lambda painter: painter.strokePath(path, pen), path.boundingRect())

    def shape(self, path: QPainterPath, fill: Colour) -> None:
        self._add(lambda painter: painter.fillPath(path, QColor(fill)), path.boundingRect())

    def line(
        self,
        points: Sequence[tuple[float, float]],
        colour: Colour,
        width: float = 1.0,
        dashes: Sequence[float] = (),
    ) -> None:
        path = QPainterPath(QPointF(*points[0]))
        for point in points[1:]:
            path.lineTo(*point)
        self.path(path, colour, width, dashes)

    def include(self, other: "Drawing", x: float, y: float) -> None:
        def step(painter: QPainter) -> None:
            painter.translate(x, y)
            other.paint(painter)
            painter.translate(-x, -y)

        self.spots += [Spot(s.area.translated(x, y), s.tip, s.target) for s in other.spots]
        self.texts += other.texts
        blank = min(other.left, other.width)
        self._add(step, QRectF(x + blank, y, other.width - blank, other.height))

    def include_upright(self, other: "Drawing", x: float, y: float) -> None:
        """Turned to read upwards, with its top left corner, as it then stands, at `x` and `y`."""

        def step(painter: QPainter) -> None:
            painter.save()
            painter.translate(x, y + other.width)
            painter.rotate(-90)
            other.paint(painter)
            painter.restore()

        self.texts += other.texts
        self._add(step, QRectF(x, y, other.height, other.width))

    def trimmed(self) -> "Drawing":
        """Without the empty room at its left."""
        whole = Drawing()
        whole.include(self, -min(self.left, self.width), 0)
        return whole

    def _add(self, step: Callable[[QPainter], None], area: QRectF) -> None:
        self._steps.append(step)
        self.left = min(self.left, area.left())
        self.width, self.height = max(self.width, area.right()), max(self.height, area.bottom())


def _is_svg(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


def _outlines(layout: QTextLayout) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for run in layout.glyphRuns():
        for glyph, place in zip(run.glyphIndexes(), run.positions(), strict=True):
            path.addPath(run.rawFont().pathForGlyph(glyph).translated(place))
    return path


def text_width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def em(font: QFont) -> float:
    """The font's size in pixels, the unit of all figures."""
    return QFontMetricsF(font).capHeight() / 0.714


def flow(
    items: Sequence[Drawing],
    levels: Sequence[int],
    right_to_left: bool,
    width: float,
    gap: float = 0.0,
    line_gap: float = 0.0,
) -> Drawing:
    """Drawings wrapped into lines like words, in reading order, on a common bottom edge."""
    lines: list[list[int]] = []
    used = 0.0
    for index, item in enumerate(items):
        if not lines or used + item.width > width:
            lines.append([])
            used = 0.0
        lines[-1].append(index)
        used += item.width + gap
    whole, top = Drawing(), 0.0
    for line in lines:
        length = sum(items[index].width + gap for index in line) - gap
        x = max(0.0, width - length) if right_to_left else 0.0
        height = max(items[index].height for index in line)
        for place in visual_order([levels[index] for index in line]):
            item = items[line[place]]
            whole.include(item, x, top + height - item.height)
            x += item.width + gap
        top += height + line_gap
    return whole


def stack(items: Sequence[Drawing], gap: float) -> Drawing:
    whole = Drawing()
    for item in items:
        whole.include(item, 0, whole.height + (gap if whole.height else 0))
    return whole
