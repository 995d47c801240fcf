"""A row for each of many things, with a dot and an interval for each series."""

import numpy as np
from PySide6.QtCore import QRectF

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
        highest = np.nan_to_num([each.y for each in chart.series]).max(axis=0)
        self.order = np.argsort(-highest, kind="stable").tolist()
        self._most = 1.14 * (float(chart.heights().max(initial=0)) or 1)
        self.name(chart.title, chart.y_label, "")
        self.span((0, self._most), (0, 1))
        self.name_rows([chart.groups[index] for index in self.order])

    def chart(self) -> Chart:
        """On paper all rows are bars, which leaves room for every value."""
        return self._chart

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
            if interval := each.interval(index):
                low, high = (self._x(at, area) for at in interval)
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

    def _x(self, value: float, area: QRectF) -> float:
        return area.left() + area.width() * value / self._most
