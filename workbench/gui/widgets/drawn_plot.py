"""Plots whose marks are a `Drawing` over the axes: for scatters, and for long lists of rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QScrollBar

from workbench.core import left_to_right
from workbench.gui.widgets.basics import row
from workbench.gui.widgets.plot import Plot
from workbench.render import (
    LEFT,
    RIGHT,
    Chart,
    Drawing,
    Ink,
    Series,
    Spot,
    em,
    font_for,
    series_colour,
    text_width,
    theme,
)

_REACH = 8  # pixels from the pointer to a mark


class _Marks(QGraphicsItem):
    def __init__(self, plot: "DrawnPlot") -> None:
        super().__init__(plot.canvas.getPlotItem())
        self._plot = plot
        self.setZValue(5)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: object) -> None:
        self._plot.drawing.paint(painter)


class DrawnPlot(Plot):
    """It draws again for each size and colour scheme, and for paper."""

    clicked = Signal(object)  # a spot's target
    _marks: _Marks | None = None
    _drawn: tuple[object, Drawing] | None = None
    grey = False  # while it draws for a print without colour

    def __init__(self) -> None:
        super().__init__()
        self._marks = _Marks(self)
        self.canvas.getPlotItem().layout.setContentsMargins(0, self.line_height + 4, 10, 0)

    def draw(self, area: QRectF) -> Drawing:
        """`area` lies between the axes. There is a line of room above it."""
        raise NotImplementedError

    @property
    def line_height(self) -> int:
        return round(em(font_for()) * 1.5)

    @property
    def drawing(self) -> Drawing:
        box = self.canvas.getViewBox()
        area = box.mapRectToScene(box.rect())
        if not self._drawn or self._drawn[0] != (area, theme()):
            self._drawn = (area, theme()), self.draw(area)
        return self._drawn[1]

    def draw_sheet(self, width: float, height: float) -> Drawing:
        """The same for paper, with axes of its own."""
        raise NotImplementedError

    def chart(self) -> Chart:
        def body(width: float, height: float, grey: bool) -> Drawing:
            self.grey = grey
            drawing = self.draw_sheet(width, height)
            self.grey = False
            return drawing

        return Chart(self.title.text(), *self._labels, (), body=body)

    def draw_dot(
        self,
        drawing: Drawing,
        x: float,
        y: float,
        series: int,
        hollow: bool = False,
        size: float = 7,
    ) -> QRectF:
        area, colour = QRectF(x - size / 2, y - size / 2, size, size), series_colour(series)
        if self.grey:
            ink = Ink.of(Series("", np.empty(0)), series, grey=True)
            (ink if series else replace(ink, stroke="#AAAAAA")).point(drawing, x, y)
        else:
            drawing.box(
                area, theme().panel if hollow else colour, colour, 0 if series % 2 else size / 2
            )
        return area

    def draw_key(self, drawing: Drawing, names: Sequence[str], area: QRectF) -> None:
        """The series' dots and names in the line above the area, shortened if they must be."""
        font, x, height = font_for(scale=0.86), area.left(), self.line_height
        needed = sum(text_width(name, font) + 26 for name in names)
        most = area.width() if needed <= area.width() else area.width() / len(names) - 26
        for number, name in enumerate(names):
            shown = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideMiddle, most)
            width = text_width(shown, font)
            self.draw_dot(drawing, x + 4, height / 2, number)
            drawing.text(QRectF(x + 12, 0, width, height), shown, font, theme().text, LEFT)
            x += width + 26

    def redraw(self) -> None:
        self._drawn = None
        if self._marks:
            self._marks.update()

    def span(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """What the axes cover; on a logarithmic one, as logarithms."""
        for axis in self._axes.values():
            axis.whole = False
            axis.setStyle(showValues=True)
        self.canvas.setRange(xRange=x, yRange=y, padding=0)

    def _spot(self, position: QPointF | None) -> Spot | None:
        if position is None or not (spots := self.drawing.spots):
            return None
        near = [
            s for s in spots if s.area.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(position)
        ]
        return min(
            near,
            key=lambda s: (
                not s.area.contains(position),
                (s.area.center() - position).manhattanLength(),
            ),
            default=None,
        )

    def _hover(self, position: QPointF | None) -> None:
        spot = self._spot(position)
        self._cursor.hide()
        self.readout.setVisible(spot is not None)
        if spot:
            self.readout.setText(left_to_right(spot.tip))
            free = self.canvas.width() - self.readout.textItem.boundingRect().width()
            self.readout.setPos(max(0, free - 4), 0)

    def _click(self, event: Any) -> None:
        if (spot := self._spot(event.scenePos())) and spot.target is not None:
            self.clicked.emit(spot.target)

    def _restyle(self) -> None:
        super()._restyle()
        self.redraw()


class RowsPlot(DrawnPlot):
    """Named rows, as many as fit. The others are scrolled to."""

    names: Sequence[str] = ()

    def __init__(self) -> None:
        super().__init__()
        self.bar = QScrollBar()
        self.bar.setAccessibleName("Rows")
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.body.removeWidget(self.canvas)
        self.body.addLayout(row(self.canvas, self.bar, grow=self.canvas, gap=0), 1)
        self.canvas.viewport().installEventFilter(self)
        self.canvas.getViewBox().sigResized.connect(self._fit_bar)
        self.bar.valueChanged.connect(self.redraw)

    def draw_row(self, drawing: Drawing, number: int, area: QRectF) -> None:
        raise NotImplementedError

    def name_rows(self, names: Sequence[str]) -> None:
        if list(names) != list(self.names):
            self.bar.setValue(0)
        self.names = names
        self.saver.setEnabled(bool(names))
        self._restyle()
        self._fit_bar()

    def draw(self, area: QRectF) -> Drawing:
        drawing, font, first = Drawing(), font_for(scale=0.9), self.bar.value()
        rows = range(first, min(len(self.names), first + self._fitting(area.height())))
        height = min(area.height() / max(len(rows), 1), 2 * self.line_height)
        for place, number in enumerate(rows):
            top = area.top() + place * height
            room = QRectF(0, top, area.left() - 8, height)
            name = QFontMetricsF(font).elidedText(
                self.names[number], Qt.TextElideMode.ElideMiddle, room.width()
            )
            drawing.text(room, name, font, theme().text, RIGHT)
            self.draw_row(drawing, number, QRectF(area.left(), top, area.width(), height))
        if len(rows) < len(self.names):
            corner = QRectF(0, 0, area.left() - 8, self.line_height)
            shown = f"{first + 1:,}–{rows.stop:,} of {len(self.names):,}"
            drawing.text(corner, shown, font_for(scale=0.8), theme().muted, RIGHT)
        return drawing

    def draw_sheet(self, width: float, height: float) -> Drawing:
        """The rows that fit, from the first that is in view."""
        left, top = min(self._axes["left"].width(), width / 3), self.line_height + 4
        return self.draw(QRectF(left, top, width - left, height - top))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            return self.bar.event(event)
        return super().eventFilter(watched, event)

    def _fitting(self, height: float) -> int:
        return max(1, int(height // self.line_height))

    def _fit_bar(self) -> None:
        fitting = self._fitting(self.canvas.getViewBox().height())
        self.bar.setRange(0, max(0, len(self.names) - fitting))
        self.bar.setPageStep(fitting)
        self.bar.setVisible(self.bar.maximum() > 0)

    def _restyle(self) -> None:
        super()._restyle()
        font, left = font_for(scale=0.9), self._axes["left"]
        widest = text_width(max(self.names, key=len, default=""), font)
        left.setTicks([])
        left.showLabel(False)
        left.setWidth(float(np.clip(widest + 16, 7 * em(font), 13 * em(font))))
