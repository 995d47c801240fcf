"""A plot of several named series with a legend: curves, or bars in groups."""

import html
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF
from PySide6.QtWidgets import QGraphicsTextItem

from workbench.core import contained, isolated
from workbench.gui.widgets.plot import Plot
from workbench.render import SERIES, Chart, Series, faded, font_for, theme

__all__ = ["Series", "SeriesPlot", "legend_html"]

Describe = Callable[[int, int], str]  # words a point, by its series and its index in that
_LINES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_DOTS = (("o", "●"), ("s", "■"), ("t1", "▲"))  # with each line, for when the colours come round
_GROUP_WIDTH = 0.8


class SeriesPlot(Plot):
    series_clicked = Signal(int, int)

    def __init__(self, shows_legend: bool = True) -> None:
        """Plots that share a legend show their own only when they are saved."""
        self._shows_legend = shows_legend
        self.series: Sequence[Series] = ()
        self._groups: Sequence[str] = ()
        self.level: float | None = None
        self.pattern = ""
        self._items: list[Any] = []
        self._owners: list[tuple[int, int]] = []  # of each point
        self.legend = QGraphicsTextItem()
        super().__init__()
        self.legend.setParentItem(self.canvas.getPlotItem())
        self.canvas.sigDeviceRangeChanged.connect(self._fit)
        self.point_clicked.connect(lambda point: self.series_clicked.emit(*self._owners[point]))

    def clear(self) -> None:
        self.show_curves((), lambda *_: "")

    def show_curves(
        self, series: Sequence[Series], describe: Describe, level: float | None = None
    ) -> None:
        """Each series has its own `x`. Every point is drawn, so thin long curves first.

        A dashed line is drawn across at `level`, such as 1 for a premium.
        """
        self.level, self.pattern = level, ""
        self._show(series, (), [np.asarray(each.x) for each in series], describe)

    def show_bars(
        self,
        groups: Sequence[str],
        series: Sequence[Series],
        describe: Describe,
        level: float | None = None,
        pattern: str = "",
    ) -> None:
        """Each series has one bar in each group. A dashed line is drawn across at `level`.

        `pattern`, such as `{:.2f}×`, words the values beside the bars of a saved chart.
        """
        self.level, self.pattern = level, pattern
        shifts = (np.arange(len(series)) + 0.5) / max(1, len(series)) - 0.5
        places = [np.arange(len(groups)) + shift * _GROUP_WIDTH for shift in shifts]
        self._show(series, groups, places, describe)

    def chart(self) -> Chart:
        return replace(
            super().chart(),
            series=self.series,
            groups=self._groups,
            level=self.level,
            pattern=self.pattern,
        )

    def _show(
        self,
        series: Sequence[Series],
        groups: Sequence[str],
        places: Sequence[NDArray[Any]],
        describe: Describe,
    ) -> None:
        self.series, self._groups = series, groups
        kept = [np.flatnonzero(np.isfinite(each.y)) for each in series]
        self._owners = [(number, k) for number, rows in enumerate(kept) for k in rows.tolist()]
        x = np.array([places[number][k] for number, k in self._owners])
        y = np.array([series[number].y[k] for number, k in self._owners])
        self._set_points(x, y, np.arange(len(x)), lambda point: describe(*self._owners[point]))
        reach = self._intervals()[1:].ravel()
        if self.level is not None:
            reach = np.append(reach, self._height(self.level))
        if groups:
            top = float(np.append(self.points[1], reach).max(initial=0)) or 1
            self.canvas.setRange(
                xRange=(-0.5, len(groups) - 0.5), yRange=(0, top * 1.06), padding=0
            )
        elif len(x):
            self._frame(bars=False, reach=reach)
        self._restyle()

    def _restyle(self) -> None:
        super()._restyle()
        for item in self._items:
            self.canvas.removeItem(item)
        self._items = [self._item(number) for number in range(len(self.series))]
        self._items += self._guides()
        for item in self._items:
            item.setZValue(-1)
            self.canvas.addItem(item, ignoreBounds=True)
        self._axes["bottom"].setGrid(False if self._groups else 110)
        self._axes["bottom"].showLabel(bool(self._labels[0]))
        self.legend.setFont(font_for(scale=0.86))
        self.legend.setDefaultTextColor(QColor(theme().text))
        self.legend.setHtml(legend_html(self.series, bars=bool(self._groups)))
        self._fit()

    def _item(self, number: int) -> Any:
        colour, doubtful = _colour(self.series, number), self.series[number].doubtful
        own = [point for point, owner in enumerate(self._owners) if owner[0] == number]
        x, y = self.points[:, own]
        if self.series[number].reference and not self._groups:
            pen = pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine)
            return pg.PlotDataItem(x, y, pen=pen, antialias=True)
        if not self._groups or not own:
            pen = pg.mkPen(colour, width=2, style=_LINES[_round(number)])
            dots = {
                "useCache": False,
                "symbolSize": 6,
                "symbolBrush": colour,
                "symbolPen": theme().panel,
            }
            symbol = _DOTS[_round(number)][0] if len(own) <= 40 else None
            return pg.PlotDataItem(x, y, pen=pen, antialias=True, symbol=symbol, **dots)
        hollow = [bool(doubtful and doubtful[self._owners[point][1]]) for point in own]
        return pg.BarGraphItem(
            x=x,
            height=y,
            width=_GROUP_WIDTH / len(self.series) * 0.86,
            brushes=[faded(colour, 0.18 if faint else 1) for faint in hollow],
            pen=pg.mkPen(colour),
        )

    def _height(self, values: Any) -> Any:
        return np.log10(np.maximum(values, 1e-9)) if self._axes["left"].logarithmic else values

    def _intervals(self) -> NDArray[Any]:
        """Rows of x, low and high as drawn, for the points that have an interval."""
        found = []
        for point, (number, k) in enumerate(self._owners):
            if interval := self.series[number].interval(k):
                found.append((self.points[0, point], *map(self._height, interval)))
        return np.array(found, np.float64).reshape(-1, 3).T

    def _guides(self) -> list[Any]:
        """The intervals and the level."""
        (x, low, high), guides = self._intervals(), []
        if len(x):
            beam = _GROUP_WIDTH / len(self.series) * 0.3 if self._groups else None
            pen = pg.mkPen(theme().text)
            guides.append(pg.ErrorBarItem(x=x, y=low, top=high - low, beam=beam, pen=pen))
        if self.level is not None and self._owners:
            pen = pg.mkPen(theme().text, style=Qt.PenStyle.DashLine)
            guides.append(pg.InfiniteLine(self._height(self.level), angle=0, pen=pen))
        return guides

    def _fit(self, *_: object) -> None:
        """Make room for the legend, and shorten the groups' names to their share of the width."""
        left = self._axes["left"].width()
        room = max(40.0, self.canvas.width() - left - 10)
        self.legend.setTextWidth(-1)
        indent = left if self.legend.boundingRect().width() <= room else 0  # wrapping takes height
        self.legend.setTextWidth(room + left - indent)
        self.legend.setPos(indent, -4)
        self.legend.setVisible(self._shows_legend)
        top = self.legend.boundingRect().height() if self.series and self._shows_legend else 4
        self.canvas.getPlotItem().layout.setContentsMargins(0, top, 10, 0)
        metrics, share = QFontMetricsF(self.legend.font()), room / max(1, len(self._groups)) - 4
        names = [metrics.elidedText(g, Qt.TextElideMode.ElideMiddle, share) for g in self._groups]
        self._axes["bottom"].setTicks([list(enumerate(names))] if names else None)

    def _distances(self, position: QPointF) -> NDArray[Any]:
        if self._groups:
            return super()._distances(position)
        across, up = self.canvas.getViewBox().viewPixelSize()
        x, y = self.points
        return np.asarray(np.hypot((x - position.x()) / across, (y - position.y()) / up))


def legend_html(series: Sequence[Series], bars: bool = False) -> str:
    """Left to right whatever the names, so that each stays beside its own key."""
    keys = []
    for number, each in enumerate(series):
        key = "■" if bars else "\u2011\u2011" if each.reference else _DOTS[_round(number)][1]
        name = each.name if each.name.isascii() else f"{isolated(each.name)}\u200e"
        keys.append(
            f"<nobr><span style='color:{_colour(series, number)}'>{key}</span>"
            f"&nbsp;{html.escape(contained(name)).replace(' ', '&nbsp;')}</nobr>"
        )
    return f"<div dir='ltr'>{'&nbsp;&nbsp;&nbsp; '.join(keys)}</div>"


def _colour(series: Sequence[Series], number: int) -> str:
    return theme().muted if series[number].reference else SERIES[number % len(SERIES)]


def _round(number: int) -> int:
    return number // len(SERIES) % len(_LINES)
