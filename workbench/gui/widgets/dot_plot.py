"""A row for each of many things, with a dot and an interval for each series."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from workbench.analysis.audit import UNREADABLE
from workbench.core import left_to_right
from workbench.gui.widgets.drawn_plot import RowsPlot
from workbench.gui.widgets.series_plot import Describe
from workbench.render import (
    LEFT,
    Chart,
    Drawing,
    Spot,
    faded,
    font_for,
    series_colour,
    text_width,
    theme,
)


class DotPlot(RowsPlot):
    """The highest row comes first. A spot's target is a series and an index into it."""

    def __init__(self) -> None:
        super().__init__()
        self.order: list[int] = []
        self._words: Describe = lambda *_: ""
        self._chart = Chart("", "", "", ())
        self._most = 1.0

    def show_chart(self, chart: Chart, describe: Describe) -> None:
        """Each of its groups is a row."""
        self._chart, self._words = chart, describe
        values = np.nan_to_num([each.y for each in chart.series])
        doubtful = [list(map(s.is_doubtful, range(len(chart.groups)))) for s in chart.series]
        sound = np.where(doubtful, 0, values)  # a figure that misleads must not dwarf the others
        highest = (sound if sound.any() else values).max(axis=0)
        self.order = np.argsort(-highest, kind="stable").tolist()
        self._most = 1.14 * (max(float(highest.max()), chart.level or 0) or 1)
        self.name(chart.title, chart.y_label, "")
        self.span((0, self._most), (0, 1))
        self.name_rows([chart.groups[index] for index in self.order])

    def chart(self) -> Chart:
        """On paper all rows are bars, which leaves room for every value."""
        series = [each.take(self.order) for each in self._chart.series]
        return replace(self._chart, series=series, groups=self.names)

    def draw(self, area: QRectF) -> Drawing:
        drawing = super().draw(area)
        self.draw_key(drawing, [each.name for each in self._chart.series], area)
        if self._chart.level is not None:
            x = self._x(self._chart.level, area)
            drawing.line([(x, area.top()), (x, area.bottom())], theme().text, 1, (4, 3))
        return drawing

    def draw_row(self, drawing: Drawing, number: int, area: QRectF) -> None:
        index, y, font = self.order[number], area.center().y(), font_for(scale=0.78)
        drawing.line([(area.left(), y), (area.right(), y)], faded(theme().border, 0.6))
        shown = [
            (float(s.y[index]), k)
            for k, s in enumerate(self._chart.series)
            if np.isfinite(s.y[index])
        ]
        taken = area.right()
        for value, k in sorted(shown, reverse=True):
            each, x = self._chart.series[k], self._x(value, area)
            end = x + 4
            low, high = (self._x(at, area) for at in each.interval(index) or (value, value))
            if high - low > 7:  # or the dot covers it
                for stroke in (
                    [(low, y), (high, y)],
                    *([(at, y - 5), (at, y + 5)] for at in (low, high)),
                ):
                    drawing.line(stroke, series_colour(k))
                end = max(end, high)
            dot = self.draw_dot(drawing, x, y, k, each.is_doubtful(index))
            drawing.spots.append(Spot(dot, self._words(k, index), (k, index)))
            text = self._chart.worded(value)
            if end + text_width(text, font) + 8 < taken:
                drawing.text(
                    QRectF(end + 4, area.top(), 1, area.height()), text, font, theme().muted, LEFT
                )
            taken = dot.left()

        self._name_missing(drawing, index, area)

    def _name_missing(self, drawing: Drawing, index: int, area: QRectF) -> None:
        """The series that have no dot because they cannot read it, in the widest gap of the row."""
        series, font = self._chart.series, font_for(scale=0.78)
        missing = [s.name for s in series if s.remarks and s.remarks[index] == UNREADABLE]
        if not missing:
            return
        text = f"{UNREADABLE}: {', '.join(missing)}"
        places = [self._x(each.y[index], area) for each in series if np.isfinite(each.y[index])]
        edges = sorted([area.left(), *places, area.right()])
        left, right = max(pairwise(edges), key=lambda gap: gap[1] - gap[0])
        room = QRectF(left + 50, area.top(), right - left - 62, area.height())
        text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        drawing.text(room, left_to_right(text), font, theme().warning)

    def _x(self, value: float, area: QRectF) -> float:
        """What is off the scale stands near its end."""
        return area.left() + area.width() * min(value / self._most, 0.91)
