"""The one plot: labelled axes, a read-out under the pointer, and a way onto paper."""

import html
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QGraphicsScene

from workbench.core import Ints, left_to_right
from workbench.gui.widgets.basics import Panel, button
from workbench.gui.widgets.saving import ChartDialog, on_sheet
from workbench.render import (
    Chart,
    Series,
    Theme,
    faded,
    font_for,
    round_ticks,
    save_picture,
    short_number,
    theme,
)

_MOST_POINTS = 1200


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """A few round ticks. A logarithmic axis is given the logarithms."""

    logarithmic = False
    whole = False

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        room = pixels / (19 if self.orientation == "left" else 36)
        return [round_ticks(low, high, room, self.logarithmic, self.whole)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [short_number(10**value if self.logarithmic else value) for value in values]


class Plot(Panel):
    point_clicked = Signal(int)  # an index into the data
    _colours: Theme | None = None

    def __init__(self) -> None:
        super().__init__()
        self.points = np.empty((2, 0))  # as drawn
        self._indices = np.empty(0, np.int64)
        self._describe: Callable[[int], str] = str
        self._labels = ("", "")
        self._axes = {side: _Axis(side) for side in ("bottom", "left")}
        self.canvas = pg.PlotWidget(axisItems=self._axes, background=None, enableMenu=False)
        self.canvas.setMouseEnabled(False, False)
        self.canvas.hideButtons()
        # Qt's index can keep a pointer to a removed item whose bounds follow the view.
        self.canvas.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.canvas.setMinimumSize(120, 64)
        self.canvas.getPlotItem().setContentsMargins(0, 4, 10, 0)
        self._curve = pg.PlotCurveItem(antialias=True)
        self._bars = pg.BarGraphItem(x=[0], height=[0], width=0.8)
        self._dots, self._cursor = pg.ScatterPlotItem(size=6), pg.ScatterPlotItem(size=8)
        self._marker = pg.InfiniteLine(angle=90)
        self.readout = pg.TextItem(anchor=(0, 0))
        for item in (self._bars, self._curve, self._dots, self._marker, self._cursor):
            self.canvas.addItem(item, ignoreBounds=True)
        self.readout.setParentItem(self.canvas.getPlotItem())
        self.readout.setZValue(10)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it has no use for keys
        about = "Save or copy this chart, at any size, in colour or grey."
        self.saver = button("Save…", lambda: ChartDialog(self, self.chart()).show(), "quiet", about)
        self.header.addStretch(1)
        self.header.addWidget(self.saver)
        self.body.addWidget(self.canvas, 1)
        self._restyle()
        self.clear()

    def name(self, title: str, x_label: str, y_label: str, logarithmic: str = "") -> None:
        """`logarithmic` holds `x`, `y` or both."""
        self.title.setText(title)
        self._axes["bottom"].logarithmic = "x" in logarithmic
        self._axes["left"].logarithmic = "y" in logarithmic
        if self._labels != (x_label, y_label):
            self._labels = (x_label, y_label)
            self._restyle()

    def clear(self) -> None:
        self.show_curve(np.empty(0), np.empty(0), str)

    def show_curve(
        self, x: NDArray[Any], y: NDArray[Any], describe: Callable[[int], str], bars: bool = False
    ) -> None:
        """A long curve is thinned, more towards its end. `describe` words a point by its index."""
        indices = np.arange(len(x))
        if len(x) > _MOST_POINTS:
            ranks = np.geomspace(1, len(x), _MOST_POINTS).round().astype(int)
            indices = ranks[np.diff(ranks, prepend=0) > 0] - 1
        self._set_points(x, y, indices, describe)
        nothing = np.empty((2, 0))
        self._curve.setData(*(nothing if bars else self.points))
        self._dots.setData(*(self.points if len(x) <= 40 and not bars else nothing))
        if len(x):
            if bars:
                self._bars.setOpts(x=self.points[0], height=self.points[1])
                self._bars.show()
            self._frame(bars)

    def _set_points(
        self, x: NDArray[Any], y: NDArray[Any], indices: Ints, describe: Callable[[int], str]
    ) -> None:
        self._indices, self._describe, drawn = indices, describe, []
        for axis, values in zip(self._axes.values(), (x, y), strict=True):
            axis.whole, thinned = values.dtype.kind == "i", values[indices].astype(float)
            axis.setStyle(showValues=bool(len(x)))  # or an empty plot would keep the last scale
            drawn.append(np.log10(np.maximum(thinned, 1e-9)) if axis.logarithmic else thinned)
        self.points, self._values = np.array(drawn), (x[indices], y[indices])
        self.saver.setEnabled(bool(len(x)))
        self._bars.hide()
        self.mark(None)
        self._hover(None)

    def _frame(self, bars: bool, reach: Iterable[float] = ()) -> None:
        """`reach` holds further heights that must be in view."""
        low, high = self.points.min(axis=1), self.points.max(axis=1)
        low[1], high[1] = min([low[1], *reach]), max([high[1], *reach])
        if bars:
            low, high = np.array([low[0] - 0.5, 0]), high + np.array([0.5, 0])
        pad = np.where(high > low, (high - low) * 0.04, 0.5)
        low, high = low - pad * (1, not bars), high + pad
        self.canvas.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)

    def mark(self, x: float | None) -> None:
        self._marked = x
        self._marker.setVisible(x is not None)
        if x is not None:
            self._marker.setPos(math.log10(max(x, 1)) if self._axes["bottom"].logarithmic else x)

    def chart(self) -> Chart:
        """What is saved. A plot that adds items of its own says here what they show."""
        logarithmic = "".join(
            name for name, axis in zip("xy", self._axes.values(), strict=True) if axis.logarithmic
        )
        x, y = self._values
        series = [Series("", y, x)]
        histogram = self._bars.isVisible()
        return Chart(
            self.title.text(),
            *self._labels,
            series,
            logarithmic=logarithmic,
            histogram=histogram,
            mark=self._marked,
        )

    def save(self, path: Path) -> None:
        """At the width of a page, in colour."""
        save_picture(on_sheet(self.chart()), path)

    def _nearest(self, position: QPointF | None) -> int | None:
        box = self.canvas.getViewBox()
        if (
            position is None
            or not self.points.size
            or not box.sceneBoundingRect().contains(position)
        ):
            return None
        return int(self._distances(box.mapSceneToView(position)).argmin())

    def _distances(self, position: QPointF) -> NDArray[Any]:
        return np.asarray(np.abs(self.points[0] - position.x()))

    def _hover(self, position: QPointF | None) -> None:
        point = self._nearest(position)
        self._cursor.setVisible(point is not None)
        self.readout.setVisible(point is not None)
        if point is not None:
            self._cursor.setData(*self.points[:, point : point + 1])
            self.readout.setText(self._describe(int(self._indices[point])))
            free = self.canvas.width() - self.readout.textItem.boundingRect().width()
            self.readout.setPos(max(0, free - 4), 0)

    def _click(self, event: Any) -> None:
        if (point := self._nearest(event.scenePos())) is not None:
            self.point_clicked.emit(int(self._indices[point]))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def changeEvent(self, event: QEvent) -> None:
        # With a style sheet, Qt also reports a new palette each time that a parent is laid out.
        if event.type() == QEvent.Type.PaletteChange and self._colours not in (None, theme()):
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        colours, small = theme(), font_for(scale=0.86)
        self._colours = colours
        self.canvas.setBackground(colours.panel)
        for axis, text in zip(self._axes.values(), self._labels, strict=True):
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setGrid(110)
            axis.setStyle(
                tickFont=small, tickLength=0, tickTextOffset=4, hideOverlappingLabels=False
            )
            axis.setZValue(-10)
            axis.enableAutoSIPrefix(False)
            scale = " (log)" if axis.logarithmic and text else ""
            axis.setLabel(html.escape(left_to_right(text) + scale), color=colours.muted)
            axis.label.setFont(small)
        self._axes["left"].setWidth(54)
        self._curve.setPen(pg.mkPen(colours.accent, width=2))
        self._bars.setOpts(brush=colours.accent, pen=pg.mkPen(None))
        self._marker.setPen(pg.mkPen(colours.warning, style=Qt.PenStyle.DashLine))
        for dots, colour in ((self._dots, colours.accent), (self._cursor, colours.warning)):
            dots.setBrush(colour)
            dots.setPen(colours.panel)
        self.readout.setFont(small)
        self.readout.setColor(colours.text)
        self.readout.fill = pg.mkBrush(faded(colours.panel, 0.92))
        self.readout.border = pg.mkPen(colours.border)
