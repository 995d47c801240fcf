"""A recorded drawing, with the spots that answer the pointer. Its text is never markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QTextLayout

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
            painter.drawText(origin, text)

        self.texts.append(text)
        self._add(step, area)

    def shaped(self, layout: QTextLayout, origin: QPointF, colour: Colour) -> None:
        def step(painter: QPainter) -> None:
            painter.setPen(QColor(colour))
            layout.draw(painter, origin)

        self.texts.append(layout.text())
        self._steps.append(step)

    def path(self, path: QPainterPath, colour: Colour, width: float = 1.0) -> None:
        pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        self._add(lambda painter: painter.strokePath(path, pen), path.boundingRect())

    def line(
        self, points: Sequence[tuple[float, float]], colour: Colour, width: float = 1.0
    ) -> None:
        path = QPainterPath(QPointF(*points[0]))
        for point in points[1:]:
            path.lineTo(*point)
        self.path(path, colour, width)

    def include(self, other: "Drawing", x: float, y: float) -> None:
        def step(painter: QPainter) -> None:
            painter.translate(x, y)
            other.paint(painter)
            painter.translate(-x, -y)

        self.spots += [Spot(s.area.translated(x, y), s.tip, s.target) for s in other.spots]
        self.texts += other.texts
        self._add(step, QRectF(x, y, other.width, other.height))

    def _add(self, step: Callable[[QPainter], None], area: QRectF) -> None:
        self._steps.append(step)
        self.width, self.height = max(self.width, area.right()), max(self.height, area.bottom())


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
